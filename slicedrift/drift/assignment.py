"""Sorting all scenarios into slices, and noting what that leaves uncertain."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_SOURCE_BYTES, Files, base_name, join
from slicedrift.core.findings import Finding
from slicedrift.core.model import Model, Slice
from slicedrift.core.names import has_spec_prefix
from slicedrift.core.settings import Settings
from slicedrift.core.steps import Scenario, TestFile
from slicedrift.core.text import to_utf8
from slicedrift.drift.placement import Doubtful, Placement, Placer
from slicedrift.drift.undesigned import Undesigned


class Placed(NamedTuple):
    scenario: Scenario
    placement: Placement


class Loose(NamedTuple):
    """A finding that no single slice's verdict holds."""

    finding: Finding
    concerns: tuple[Slice, ...] | None
    """None where it may concern any slice."""


def broken_file(path: str, error: BrokenFile, slice_: Slice | None = None) -> Finding:
    finding = Finding(
        "broken-file",
        f"{path} cannot be read: {error.cause}.",
        error.advice,
        file=path,
        line=error.line,
        traceback=error.traceback,
    )
    return finding._replace(slice=slice_.title, slice_id=slice_.id) if slice_ else finding


def _opens_with_pin(files: Files, path: str) -> bool:
    try:
        before, pin, _ = to_utf8(files.read(path, MAX_SOURCE_BYTES)).partition(b"@slice")
    except BrokenFile:
        return False
    return bool(pin) and not re.search(rb"\b(describe|suite|it|test)\s*[.(]", before)


class Assignment:
    def __init__(self, model: Model, settings: Settings) -> None:
        self.placer = Placer(model)
        self.undesigned = Undesigned(model, settings.context_hints)
        self._require_prefix = settings.require_prefix
        self.by_slice: dict[Slice, list[Placed]] = {}
        self.unplaced: dict[str, list[Placed]] = {}
        """By the id of the slice that they imply."""
        self.ambiguous: list[Placed] = []
        self.files: dict[str, TestFile] = {}
        self.by_file: dict[str, set[Slice]] = {}
        self.blocked: set[Slice] = set()
        self.loose: list[Loose] = []
        self._stale_pins: set[str] = set()
        self._placed_by_pin: dict[str, int] = {}
        """Broken files, each with its place in `loose`."""
        self.holds_everything = any(base_name(path) == ".slice.json" for path in model.broken)
        """Tests that could not be read may belong to any slice, so no entry may be removed."""
        self.strays: dict[str, Scenario] = {}
        """By title: tests that may have left an entry in any slice, when they could still be read."""

    def add(self, test_files: Iterable[TestFile]) -> None:
        for file in test_files:
            self.files[file.path] = file
            named = self.placer.by_path(file.path)
            self.by_file[file.path] = set(self.placer.narrow(named.slices, file.path))
            if file.broken:
                self.add_broken(file.path, file.broken, named, file.slice_pins)
            elif (folder := self.placer.stale_pointer(file.path)) is not None:
                self._note_stale_pin(Finding("", "The .slice.json", "", file=join(folder, ".slice.json")), file.path)
            for scenario in file.scenarios:
                if (
                    not self._require_prefix
                    or has_spec_prefix(scenario.title)
                    or (scenario.hides_tests and not scenario.steps)
                ):
                    self._add_scenario(scenario, is_settled=named.firm)

    def add_broken(self, path: str, error: BrokenFile, named: Placement, pins: tuple[str, ...] = ()) -> None:
        pinned = [slice_ for pin in pins for slice_ in self.placer.pinned(pin)]
        concerned = tuple(dict.fromkeys([*pinned, *self.placer.may_take(named.slices, path)]))
        self.blocked.update(concerned)
        self.by_file.setdefault(path, set()).update(concerned)
        self.loose.append(Loose(broken_file(path, error, concerned[0] if len(concerned) == 1 else None), concerned))
        if not named.firm and pins and self.placer.pinned(pins[0]):
            self._placed_by_pin[path] = len(self.loose) - 1
        elif not named.firm:
            self._hold_everything(len(self.loose) - 1)

    def check_pins(self, files: Files) -> None:
        """A pin places a broken file only from its top. One further down says nothing of the other tests."""
        while self._placed_by_pin:
            path, position = self._placed_by_pin.popitem()
            if not _opens_with_pin(files, path):
                self._hold_everything(position)

    def _hold_everything(self, position: int) -> None:
        self.holds_everything = True
        finding = self.loose[position].finding
        advice = f"{finding.advice} Until then, no drift is cleared in any slice."
        self.loose[position] = Loose(finding._replace(advice=advice), None)

    def _add_scenario(self, scenario: Scenario, is_settled: bool) -> None:
        placement = self.placer.place(scenario)
        placed = Placed(scenario, placement)
        self.by_file[scenario.file].update(placement.slices)
        if scenario.slice_pin and not self.placer.pinned(scenario.slice_pin):
            about = f"`@slice {scenario.slice_pin}`"
            self._note_stale_pin(Finding("", about, "", file=scenario.file, line=scenario.line), scenario.file)
        counts = not scenario.skipped and scenario.ignored is None
        if counts and not (placement.firm or is_settled) and (scenario.is_plain or scenario.problem):
            self.strays.setdefault(scenario.title, scenario)
            self.holds_everything |= scenario.hides_tests
        if counts and type(placement) is Doubtful:
            self.blocked.update(placement.slices)
        if len(placement.slices) == 1:
            self.by_slice.setdefault(placement.slices[0], []).append(placed)
        elif not placement.slices:
            self.unplaced.setdefault(self.undesigned.id_for(scenario.file), []).append(placed)
        elif counts and not scenario.is_plain:
            self._note_ambiguity(placed)

    def _note_stale_pin(self, about: Finding, path: str) -> None:
        finding = about._replace(
            rule="stale-pin",
            problem=f"{about.problem} names no slice of the model.",
            advice="Correct it, or remove it.",
            subject=f"{about.file} {about.problem}",
        )
        if finding.subject not in self._stale_pins:
            self._stale_pins.add(finding.subject)
            self.loose.append(Loose(finding, tuple(self.by_file[path])))

    def _note_ambiguity(self, placed: Placed) -> None:
        scenario, slices = placed.scenario, placed.placement.slices
        is_repeat = (
            bool(self.ambiguous)
            and (last := self.ambiguous[-1]).scenario.file == scenario.file
            and last.placement.slices == slices
        )
        self.ambiguous.append(placed)
        self.blocked.update(slices)
        if not is_repeat:
            names = ", ".join(
                f"'{slice_.title}' in {slice_.context or slice_.folder} (id {slice_.id})" for slice_ in slices
            )
            finding = Finding(
                "ambiguous-slice",
                f"The tests of {scenario.file} fit {len(slices)} slices: {names}.",
                f"Put `// @slice {slices[0].id}`, or another of these ids, at the top of the file.",
                file=scenario.file,
                line=scenario.line,
                subject=scenario.file,
            )
            self.loose.append(Loose(finding, slices))
