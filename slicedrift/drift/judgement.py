"""From scenarios that are sorted into slices to verdicts, findings and a plan, for one project."""

from collections.abc import Iterator
from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import base_name, is_within, parent
from slicedrift.core.findings import Finding
from slicedrift.core.model import Model, Slice, State
from slicedrift.core.names import name_key, stem
from slicedrift.core.rules import UNJUDGED
from slicedrift.core.steps import TestFile
from slicedrift.core.text import count
from slicedrift.drift.assignment import Assignment, Placed, broken_file
from slicedrift.drift.docket import Docket
from slicedrift.drift.fingerprints import finished
from slicedrift.drift.placement import NOWHERE
from slicedrift.drift.plan import Action, Change, Planner, damage_to, is_ours, read_previous
from slicedrift.drift.rules.pairs import skipped, unreadable
from slicedrift.drift.selection import Selection
from slicedrift.drift.verdict import Status, Verdict
from slicedrift.drift.writer import leads_outside
from slicedrift.project.roots import Project
from slicedrift.project.sight import Unseen, unseen_designs, unseen_tests


class Judgement(NamedTuple):
    project: Project
    model: Model
    verdicts: list[Verdict]
    findings: list[Finding]
    changes: list[Change]
    homeless: list[Placed]
    """Tests that are in no verdict: they fit no slice or several."""
    test_files: dict[str, TestFile]
    has_unplaced_unread_tests: bool = False
    """Tests that could not be read may belong to any slice."""

    @property
    def is_of_everything(self) -> bool:
        """The whole project was asked for, and no file of it was broken or ambiguous."""
        return self.project.is_wholly_selected and all(finding.rule not in UNJUDGED for finding in self.findings)

    def may_miss_tests(self) -> bool:
        """Whether any slice may have tests that were not read. This can ask git."""
        return self.has_unplaced_unread_tests or bool(unseen_tests(self.project))


class Judge:
    def __init__(
        self, project: Project, model: Model, assignment: Assignment, selection: Selection, docket: Docket
    ) -> None:
        self._docket = docket
        self._project = project
        self._model = model
        self._assignment = assignment
        self._selection = selection
        self._homeless = list(assignment.ambiguous)
        self._waits_for_design = False
        self._has_asked_git = False
        for folder, error in project.inventory.unlisted.items():
            if folder not in model.broken:
                assignment.add_broken(folder or ".", error, NOWHERE)
        assignment.check_pins(project.files)
        self._existing = set(project.inventory.code_slices)
        owned = {slice_.code_slice for slice_ in model.slices}
        self._orphans = {path: self._orphan(path) for path in project.inventory.code_slices if path not in owned}

    def judgement(self, report_stale: bool) -> Judgement:
        project, model, assignment = self._project, self._model, self._assignment
        verdicts = [self._verdict(slice_, assignment.by_slice.get(slice_, [])) for slice_ in self._designed()]
        verdicts += self._implied()
        leftovers = [Verdict(model, slice_, []) for slice_ in self._abandoned(verdicts)]
        planner = Planner(project, self._existing, model, assignment)
        findings = [finding for verdict in verdicts for finding in self._docket.findings(verdict)]
        changes = []
        for verdict in verdicts + leftovers:
            try:
                change = planner.change(verdict)
            except Exception as error:
                findings += self._docket.give_up(verdict, error)
                continue
            if change and change.action is not Action.KEEP and leads_outside(project, change.path):
                findings.append(_outside(change, verdict.slice))
            elif change:
                changes.append(change)
                findings += _about_the_file(project, change, verdict.slice) if report_stale else ()
        if planner.held_for_unseen or (report_stale and self._selection.is_whole and planner.unseen):
            findings.append(_unseen(planner.unseen))
        findings += self._docket.unsupported.findings(None if self._selection.is_whole else {v.slice for v in verdicts})
        held_by = {id(scenario): scenario for scenario in planner.held_by if scenario.is_plain}
        findings += [unreadable(scenario, " Its entry in code-slice.json is kept.") for scenario in held_by.values()]
        # What a test names and the model lacks may lie in a broken design, even one that was not asked for.
        if model.broken and any(v.words.misses_elements or v.slice in assignment.blocked for v in verdicts):
            self._waits_for_design = True
        findings += self._loose_findings({verdict.slice for verdict in verdicts})
        shown = [v for v in verdicts if v.slice.state is not State.UNDESIGNED or v.placed]
        findings = finished(findings, project.settings)
        return Judgement(
            project, model, shown, findings, changes, self._homeless, assignment.files, assignment.holds_everything
        )

    def _designed(self) -> list[Slice]:
        return [slice_ for slice_ in self._model.slices if self._selection.is_whole or slice_ in self._selection.slices]

    def _verdict(self, slice_: Slice, placed: list[Placed]) -> Verdict:
        is_blocked = slice_ in self._assignment.blocked
        if slice_.state is State.UNDESIGNED and not is_blocked and (placed or slice_.code_slice in self._existing):
            is_blocked = self._must_wait()
        return self._docket.verdict(slice_, placed, is_blocked)

    def _must_wait(self) -> bool:
        """What seems to have no design may have one in a file that cannot be read."""
        if not self._has_asked_git:
            self._has_asked_git = True
            for path, cause, advice in unseen_designs(self._project)[:1]:
                self._model.broken[path] = BrokenFile(cause, advice=advice)
        self._waits_for_design = not self._model.is_whole()
        return self._waits_for_design

    def _implied(self) -> Iterator[Verdict]:
        earlier = {slice_.id: slice_ for slice_ in self._orphans.values() if slice_}
        taken = {slice_.folder for slice_ in self._model.slices}
        groups: dict[str, tuple[Slice, list[Placed]]] = {}
        wanted = set()
        for id_, placed in sorted(self._assignment.unplaced.items()):
            placed.sort(key=lambda p: (p.scenario.file, p.scenario.line))
            counted = [p.scenario for p in placed if not p.scenario.skipped and p.scenario.ignored is None]
            telling = [scenario for scenario in counted if scenario.steps]
            is_uncertain = any(s.problem for s in counted) or (counted and not telling)
            # Its context may have come from steps that cannot be read now, so it stays where it was.
            slice_ = earlier.get(id_) if is_uncertain else None
            slice_ = slice_ or (self._assignment.undesigned.slice_for(telling) if telling else None)
            is_wanted = self._selection.is_whole or id_ in self._selection.implied_ids
            if slice_ is None:
                self._homeless += placed if is_wanted else []
                continue
            while slice_.folder in taken:
                slice_.folder += "-undesigned"
            groups.setdefault(slice_.folder, (slice_, []))[1].extend(placed)
            if is_wanted or self._selection.has(slice_.code_slice):
                wanted.add(slice_.folder)
        for folder, (slice_, placed) in groups.items():
            self._orphans.pop(slice_.code_slice, None)
            if folder in wanted and self._must_wait():
                self._homeless += placed
            elif folder in wanted:
                yield self._docket.verdict(slice_, placed, is_blocked=False)

    def _orphan(self, path: str) -> Slice | None:
        """The slice that a `code-slice.json` with no design beside it was written for."""
        document, folder = read_previous(self._project.files, path) or {}, parent(path)
        title = str(document.get("title") or base_name(folder))
        if not any(is_within(path, tree) for tree in self._project.inventory.trees):
            # Anywhere but beside a slice's code it is somebody's sample, and not ours to remove.
            is_named = stem(name_key(base_name(folder))) == stem(name_key(title))
            if not document or not (is_named or any(parent(test) == folder for test in self._project.inventory.tests)):
                return None
        return Slice(str(document.get("id") or folder), title, base_name(parent(folder)), folder, State.UNDESIGNED)

    def _abandoned(self, verdicts: list[Verdict]) -> Iterator[Slice]:
        """Slices whose tests are gone, or whose design has turned up elsewhere."""
        if not self._orphans:
            return
        judged = [verdict.slice for verdict in verdicts]
        names = {name for slice_ in judged for name in _names(slice_)} | self._selection.implied_ids
        unsure = [v.slice for v in verdicts if not v.is_judged or v.status is Status.UNVERIFIED]
        unsure += [*self._assignment.blocked, *(s for s in self._model.slices if s.state is State.STUB)]
        spared = {name for slice_ in unsure for name in _names(slice_)}
        # Through a link, or where case does not count, two paths may be one file.
        identity = self._project.files.identity
        in_use = {identity(slice_.folder) for slice_ in (*self._model.slices, *judged)}
        for path, slice_ in self._orphans.items():
            if identity(parent(path)) in in_use:
                continue
            is_selected = slice_ and (self._selection.has(path) or not names.isdisjoint(_names(slice_)))
            is_selected = is_selected and is_ours(read_previous(self._project.files, path) or {})
            if slice_ and is_selected and spared.isdisjoint(_names(slice_)) and not self._must_wait():
                yield slice_

    def _loose_findings(self, judged: set[Slice]) -> Iterator[Finding]:
        selection = self._selection
        for finding, concerns in self._assignment.loose:
            if selection.has(finding.file) or (judged if concerns is None else not judged.isdisjoint(concerns)):
                yield finding
        for scenario, placement in self._homeless:
            if not placement.slices and scenario.ignored is None and not scenario.is_plain:
                if scenario.skipped:
                    yield skipped(scenario)
                elif scenario.problem:
                    yield unreadable(scenario)
        by_file = {slice_.file: slice_ for slice_ in self._model.slices}
        for path, error in self._model.broken.items():
            owner = by_file.get(path) if base_name(path).lower() == "slice.json" else None
            if owner is None or owner in judged or self._waits_for_design:
                yield broken_file(path, error, owner)


def _names(slice_: Slice) -> set[str]:
    return {slice_.id, *(stem(name_key(title)) for title in slice_.titles)}


def _outside(change: Change, slice_: Slice) -> Finding:
    problem = f"{change.path} cannot be written: a symbolic link leads its folder out of the project."
    advice = "Remove the link, or name the model's real folder with --slices."
    return Finding("broken-file", problem, advice, file=change.path, slice=slice_.title, slice_id=slice_.id)


def _about_the_file(project: Project, change: Change, slice_: Slice) -> list[Finding]:
    if (
        change.action is not Action.CREATE
        and change.previous is None
        and (damage := damage_to(project.files, change.path))
    ):
        return [broken_file(change.path, damage, slice_)]
    return [_stale(change, slice_)] if change.action in (Action.UPDATE, Action.REMOVE) else []


def _unseen(parts: list[Unseen]) -> Finding:
    path, cause, advice = parts[0]
    more = f" The same holds for {count(len(parts) - 1, 'other path')}." if len(parts) > 1 else ""
    consequence = "Tests there are not judged, and no drift is cleared for want of a test."
    problem = f"{path} is out of sight: {cause}.{more} {consequence}"
    return Finding("unreadable-test", problem, advice, file=path)


def _stale(change: Change, slice_: Slice) -> Finding:
    problem = f"{change.path} is {'no longer needed' if change.action is Action.REMOVE else 'out of date'}."
    advice = "Run `slicedrift analyze`, and commit the result."
    return Finding("stale-code-slice", problem, advice, file=change.path, slice=slice_.title, slice_id=slice_.id)
