"""What each `code-slice.json` should become. What could not be read clears nothing."""

import re
from collections import ChainMap, Counter
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_DESIGN_BYTES, Files
from slicedrift.core.jsonio import parse_json
from slicedrift.core.model import Model
from slicedrift.core.names import name_key
from slicedrift.core.steps import Kind, Scenario, Spec
from slicedrift.design.specs import read_spec
from slicedrift.drift.assignment import Assignment
from slicedrift.drift.entries import Json, entry
from slicedrift.drift.pair import Pair, Result
from slicedrift.drift.verdict import DRIFT, Verdict
from slicedrift.project.roots import Project
from slicedrift.project.sight import Unseen, unseen_tests

_PARTS = ("given", "when", "then")
_GENERATED_ID = re.compile(r"GENERATED-SPEC-[0-9a-f]{12}")
_NUMBERED = re.compile(r" \(\d+\)$")


class Action(StrEnum):
    CREATE = "create"
    UPDATE = "update"
    REMOVE = "remove"
    KEEP = "keep"


class Change(NamedTuple):
    action: Action
    path: str
    document: Json | None
    """What the file should hold."""
    previous: Json | None
    """What it holds now, where that can be read."""


def read_previous(files: Files, path: str) -> Json | None:
    """None for a damaged file, and for a link: what that leads to is not ours."""
    try:
        document = None if files.is_link(path) else parse_json(files.read(path, MAX_DESIGN_BYTES))
    except BrokenFile:
        return None
    return document if isinstance(document, dict) and isinstance(document.get("specifications"), list) else None


def damage_to(files: Files, path: str) -> BrokenFile | None:
    """Why a `code-slice.json` is not JSON, as after a merge."""
    try:
        if not files.is_link(path):
            parse_json(files.read(path, MAX_DESIGN_BYTES))
    except BrokenFile as error:
        return BrokenFile(error.cause, error.line, "Run `slicedrift analyze`, which writes it anew.")
    return None


def is_ours(document: Json) -> bool:
    """Whether slicedrift wrote it. A coding agent or a person may have written a file of the same name."""
    entries = entries_of(document)
    return bool(entries) and all(_GENERATED_ID.fullmatch(one["id"]) for one in entries)


def entries_of(document: Json | None) -> list[Json]:
    return [old for old in (document["specifications"] if document else ()) if _is_entry(old)]


def _is_entry(old: object) -> bool:
    return (
        isinstance(old, dict)
        and all(isinstance(old.get(key), str) for key in ("id", "title"))
        and all(isinstance(old.get(part), list) for part in _PARTS)
        and all(isinstance(step, dict) and isinstance(step.get("title"), str) for part in _PARTS for step in old[part])
    )


class Planner:
    def __init__(self, project: Project, existing: set[str], model: Model, assignment: Assignment) -> None:
        self._project = project
        self._files = project.files
        self._existing = existing
        self._model = model
        self._assignment = assignment
        self._dialect = project.settings.dialect
        self.held_by: list[Scenario] = []
        """Tests that yield no scenario now, and whose entries were therefore kept."""
        self.held_for_unseen = False
        """Whether an entry was kept because its test may lie in a part of the project that is out of sight."""

    @cached_property
    def unseen(self) -> list[Unseen]:
        return unseen_tests(self._project)

    def change(self, verdict: Verdict) -> Change | None:
        path, drift = verdict.slice.code_slice, verdict.drift
        exists = path in self._existing
        if not exists and not drift:
            return None
        previous = read_previous(self._files, path) if exists else None
        if not verdict.is_judged or verdict.has_only_unknown_tests:
            return Change(Action.KEEP, path, previous, previous) if exists else None
        entries = self._entries(verdict, entries_of(previous))
        if not entries:
            is_held = previous is None and self._assignment.holds_everything
            return Change(Action.KEEP if is_held else Action.REMOVE, path, None, previous)
        document = {"id": verdict.slice.id, "title": verdict.slice.title, "specifications": entries}
        action = Action.CREATE if not exists else Action.KEEP if document == previous else Action.UPDATE
        return Change(action, path, document, previous)

    def _entries(self, verdict: Verdict, old: list[Json]) -> list[Json]:
        new = [
            entry(verdict.slice, p.scenario, verdict.words, self._dialect) if p.result in DRIFT else None
            for p in verdict.pairs
        ]
        if not old:
            return list({e["id"]: e for e in new if e}.values())
        new_ids = {e["id"] for e in new if e}
        unclaimed: dict[str, list[Json]] = {}
        for one in old:
            if one["id"] not in new_ids:
                unclaimed.setdefault(one["title"], []).append(one)
        settled = {pair.scenario.title for pair in verdict.pairs if not _is_unread(pair)}
        old_ids, entries = {e["id"] for e in old}, []
        for pair, fresh in zip(verdict.pairs, new, strict=True):
            if _is_unread(pair) and not (fresh and fresh["id"] in old_ids) and pair.scenario.title in unclaimed:
                entries += [e for e in unclaimed.pop(pair.scenario.title) if not _is_designed(e, pair.spec)]
            elif fresh:
                entries.append(fresh)
        # An entry whose test was only edited gives way to the new one with its title.
        successors = Counter(e["title"] for e in entries if e["id"] not in old_ids)
        gone = [title for title, same in unclaimed.items() if len(same) > successors[title]]
        held = [e for title in self._held(verdict, gone, settled) for e in unclaimed[title]]
        merged = _in_old_order(entries, held, old)
        self._keep_links(merged, old)
        return merged

    def _held(self, verdict: Verdict, titles: list[str], settled: set[str]) -> list[str]:
        """The titles whose tests may still be there, unread."""
        if self._assignment.holds_everything or not titles:
            return titles
        unread = [pair.scenario for pair in verdict.pairs if _is_unread(pair)]
        unsettled = [title for title in titles if title not in settled]
        if any(scenario.hides_tests for scenario in unread):
            return unsettled
        if unsettled and self.unseen:
            self.held_for_unseen = True
            return unsettled
        holders = ChainMap({s.title: s for s in [*reversed(verdict.plain), *unread]}, self._assignment.strays)
        found = {title: holders.get(title) or holders.get(_NUMBERED.sub("", title)) for title in unsettled}
        self.held_by += filter(None, found.values())
        return [title for title, holder in found.items() if holder]

    def _keep_links(self, entries: list[Json], old: list[Json]) -> None:
        """An element that is not found may lie in a design that cannot be read."""
        linked = {
            (str(step.get("type")), name_key(step["title"])): step for step in _steps(old) if step.get("linkedId")
        }
        for step in _steps(entries):
            earlier = None if step.get("linkedId") else linked.get((str(step.get("type")), name_key(step["title"])))
            if earlier and not self._model.is_whole():
                step.update(title=earlier["title"], linkedId=earlier["linkedId"])


def _is_unread(pair: Pair) -> bool:
    if pair.scenario.skipped or pair.result is Result.IGNORED:
        return False
    return pair.scenario.problem is not None or (
        pair.scenario.unread_assertion is not None and pair.result not in DRIFT
    )


def _steps(entries: list[Json]) -> list[Json]:
    return [step for one in entries for part in _PARTS for step in one[part]]


def _is_designed(old: Json, spec: Spec | None) -> bool:
    """The entry has been taken onto the board since, and would otherwise stay for ever."""
    if spec is None:
        return False
    try:
        return spec.id == old["id"] or _outline(read_spec(old)) == _outline(spec)
    except BrokenFile:
        return False


def _outline(spec: Spec) -> list[object]:
    steps = spec.given + spec.when + spec.then
    return [None if step.kind is Kind.ERROR else (name_key(step.name), step.data, step.empty) for step in steps]


def _in_old_order(entries: list[Json], held: list[Json], old: list[Json]) -> list[Json]:
    """Each held entry stays behind the one that it followed, so a file that has not changed is not rewritten."""
    present, held_ids = {e["id"] for e in entries}, {e["id"] for e in held}
    following: dict[str | None, list[Json]] = {}
    anchor = None
    for one in old:
        if one["id"] in present:
            anchor = one["id"]
        elif one["id"] in held_ids:
            following.setdefault(anchor, []).append(one)
    merged = [*following.get(None, ()), *(e for one in entries for e in (one, *following.get(one["id"], ())))]
    return list({one["id"]: one for one in merged}.values())
