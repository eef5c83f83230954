"""One project's findings at other commits. Each step redoes only the slices that the difference can touch."""

import posixpath
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from slicedrift.core.elements import Element
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.files import MAX_DESIGN_BYTES, MEGABYTE, base_name, parent, relative
from slicedrift.core.findings import Finding
from slicedrift.core.model import Model, Slice, State
from slicedrift.core.names import name_key, stem
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.core.steps import TestFile
from slicedrift.design.loader import load_model
from slicedrift.drift.assignment import Assignment
from slicedrift.drift.docket import Docket
from slicedrift.drift.judgement import Judge, Judgement
from slicedrift.drift.results import Counts, counts_of
from slicedrift.drift.selection import Selection
from slicedrift.drift.unsupported import unsupported_tests
from slicedrift.drift.verdict import Verdict
from slicedrift.history.memory import Memory
from slicedrift.history.repository import Repository
from slicedrift.history.snapshot import Snapshot
from slicedrift.project.ignores import ignored_by_git, is_ignored
from slicedrift.project.roots import Overrides, Project, open_project

_COMMITTED: frozenset[str] = frozenset()
"""Git ignores nothing that is in a commit."""


class Standing(NamedTuple):
    counts: Counts
    findings: dict[str, Finding]
    """By fingerprint."""
    covered: set[tuple[str | None, str | None]]
    """The ids of the specs that have a test, each after its slice's."""


class _Judged:
    """What is kept of one slice's verdict."""

    def __init__(self, verdict: Verdict, model: Model) -> None:
        self._storylines = model.behaviour(verdict.slice).storylines
        self.verdict = verdict
        self.counts = counts_of(verdict)
        self.covered: set[tuple[str | None, str | None]] = {
            (verdict.slice.id, pair.spec.id) for pair in verdict.pairs if pair.spec and not pair.scenario.left_out
        }
        self.files = {placed.scenario.file for placed in verdict.placed}

    @cached_property
    def mentions(self) -> set[str | None]:
        """The names and ids of the elements that it depends on."""
        verdict = self.verdict
        steps = [step for placed in verdict.placed for step in placed.scenario.steps]
        steps += [step for spec in verdict.specs for step in spec.given + spec.when + spec.then]
        steps += [step for storyline in self._storylines for step in storyline.beats]
        names = {step.name for step in steps} | {placed.scenario.projection or "" for placed in verdict.placed}
        return (
            {stem(name_key(name)) for name in names}
            | {step.element_id for step in steps}
            | _marks(verdict.slice.dependencies)
        )


class Replay:
    def __init__(self, repository: Repository, today: Judgement, overrides: Overrides, memory: Memory) -> None:
        """Starts from the work tree, where `today` was judged with `memory`."""
        self._repository = repository
        self._overrides = overrides
        self._memory = memory
        self._project = today.project
        self._model = today.model
        self._prefix = relative(today.project.root, repository.top)
        self.snapshot = Snapshot(repository, self._prefix)
        files = today.project.files
        self._settings = files.read(SETTINGS_FILE, MEGABYTE) if files.is_file(SETTINGS_FILE) else b""
        self._is_work_tree = True
        self._slices: dict[str, _Judged] = {}
        self._findings: list[Finding] = []
        self._homes: dict[str, str] = {}
        """For each test file that only its name places: its slice's id."""
        self._unsettled: set[str] = set()
        """The slices that the other files bear on."""
        self._holds: object = None
        self._old_orphans: set[str] = set()
        memory.tests.update(today.test_files)
        self._is_whole = today.project.is_wholly_selected
        if self._is_whole:
            assignment = Assignment(today.model, today.project.settings)
            self._homes = self._homes_of(assignment, today.test_files.values())
            assignment.add(file for path, file in today.test_files.items() if path not in self._homes)
            self._note(assignment, today)

    def at(self, commit: str) -> Standing:
        changed, came_or_went = self._move_to(commit)
        if changed or self._is_work_tree:
            self._rejudge(changed, came_or_went)
        self._is_work_tree = False
        counts = Counts(*map(sum, zip(*(judged.counts for judged in self._slices.values()), strict=True)))
        covered = {spec for judged in self._slices.values() for spec in judged.covered}
        return Standing(counts, {finding.fingerprint: finding for finding in self._findings}, covered)

    @property
    def has_designs(self) -> bool:
        return self._model.has_designs

    def _move_to(self, commit: str) -> tuple[set[str], set[str]]:
        if not self._is_work_tree:
            changed, came_or_went = self.snapshot.move_to(commit)
            return self._from_root(changed), self._from_root(came_or_went)
        head = self._repository.commit_named("HEAD") or commit
        self.snapshot.move_to(head)
        inventory = self._project.inventory
        read = {*inventory.model_files, *inventory.code_slices, *inventory.tests}
        read.update(*(file.imports for file in self._memory.tests.values()))
        self._add_ignored({path for path in read if path and not self.snapshot.is_file(path)})
        unknown = {path for path in read if path and not self.snapshot.is_file(path)}
        unknown |= self._from_root(self._repository.uncommitted())
        changed, came_or_went = self.snapshot.move_to(commit)
        return unknown | self._from_root(changed), unknown | self._from_root(came_or_went)

    def _add_ignored(self, uncommitted: set[str]) -> None:
        """Such as a generated fixture. A design is not among them: its past is what is asked for."""
        wanted = uncommitted - {slice_.file for slice_ in self._model.slices} - set(self._project.inventory.code_slices)
        files, by_git, contents = self._project.files, ignored_by_git(self._project.root) if wanted else None, {}
        for path in sorted(wanted) if by_git else ():
            with suppress(BrokenFile):
                if is_ignored(files, by_git, path):
                    contents[path] = files.read(path, MAX_DESIGN_BYTES)
        self.snapshot.add_ignored(contents)

    def _from_root(self, paths: set[str]) -> set[str]:
        return {posixpath.relpath(f"/{path}", f"/{self._prefix}") for path in paths} if self._prefix else paths

    def _rejudge(self, changed: set[str], came_or_went: set[str]) -> None:
        before, old_model = self._project, self._model
        if came_or_went or self._is_work_tree or SETTINGS_FILE in changed:
            self._project = self._opened()
        project = self._project
        changed |= self._through_links(changed)
        stale = self._memory.forget(changed, {path for path in came_or_went if self.snapshot.is_file(path)})
        if project is not before or not changed.isdisjoint(project.inventory.model_files):
            self._model = load_model(project, remember=self._memory.remember)
        model = self._model
        assignment = Assignment(model, project.settings)
        dirty = self._dirty_slices(old_model, changed | stale)
        has_broken_designs = model.broken or old_model.broken
        has_unsupported_tests = project.inventory.unsupported_tests or before.inventory.unsupported_tests
        if not self._is_whole or project.settings != before.settings or has_broken_designs or has_unsupported_tests:
            dirty = {slice_.id for slice_ in model.slices}
        dirty |= {slice_.id for slice_ in model.slices if slice_.state is not State.DESIGNED or slice_.copies}
        dirty |= {s.id for path in self._orphans() for s in assignment.placer.pinned(base_name(parent(path)))}
        self._is_whole = True

        tests = [self._memory.test_file(project.files, path) for path in project.inventory.tests]
        is_same_layout = model is old_model or _layout(model) == _layout(old_model)
        known = {} if not is_same_layout else {path: home for path, home in self._homes.items() if path not in stale}
        homes = {file.path: known[file.path] for file in tests if file.path in known}
        homes |= self._homes_of(assignment, (file for file in tests if file.path not in known))
        dirty |= {home for _, home in homes.items() ^ self._homes.items()} | {homes[p] for p in stale if p in homes}
        self._homes = homes

        assignment.add(file for file in tests if file.path not in homes)
        dirty |= self._unsettled | {slice_.id for slices in assignment.by_file.values() for slice_ in slices}
        if _holds(assignment) != self._holds:
            dirty |= {slice_.id for slice_ in model.slices}
        self._note(
            assignment,
            self._judged(assignment, dirty, [file for file in tests if homes.get(file.path) in dirty]),
            dirty,
        )

    def _opened(self) -> Project:
        """Today's settings stand in where the commit has none, or wrong ones."""
        snapshot = self.snapshot
        if snapshot.is_file(SETTINGS_FILE):
            with suppress(UsageError):
                return open_project(self._project.root, snapshot, self._overrides, _COMMITTED)
        snapshot.stand_ins = {SETTINGS_FILE: self._settings}
        project = open_project(self._project.root, snapshot, self._overrides, _COMMITTED)
        snapshot.stand_ins = {}
        return project

    def _through_links(self, changed: set[str]) -> set[str]:
        """Git names a file where it really lies, and the project may know it by a link."""
        if not self.snapshot.has_links:
            return set()
        inventory, real = self._project.inventory, {self.snapshot.from_top(path) for path in changed}
        read = {*inventory.model_files, *inventory.code_slices, *inventory.tests}
        read.update(*(file.imports for file in self._memory.tests.values()))
        return {path for path in read if self.snapshot.identity(path) in real}

    def _dirty_slices(self, old_model: Model, changed: set[str]) -> set[str]:
        old, new = ({slice_.id: slice_ for slice_ in model.slices} for model in (old_model, self._model))
        dirty = {id_ for id_, slice_ in new.items() if slice_.file in changed or slice_.code_slice in changed}
        dirty |= {id_ for id_, judged in self._slices.items() if not judged.files.isdisjoint(changed)}
        if old_model is self._model:
            return dirty
        differing = {id_ for id_ in old.keys() | new.keys() if _outline(old.get(id_)) != _outline(new.get(id_))}
        marks: set[str | None] = set()
        for id_ in differing:
            sides = [
                (s.elements + s.dependencies, s.context) if (s := side.get(id_)) else ((), "") for side in (old, new)
            ]
            if sides[0] != sides[1]:
                marks |= _marks(sides[0][0] + sides[1][0])
        marks.discard(None)
        return (
            dirty | differing | {id_ for id_, j in self._slices.items() if marks and not marks.isdisjoint(j.mentions)}
        )

    def _orphans(self) -> set[str]:
        """The `code-slice.json` files that lie beside no design. Every step looks at these."""
        written = set(self._project.inventory.code_slices)
        return written and written - {slice_.code_slice for slice_ in self._model.slices}

    def _homes_of(self, assignment: Assignment, files: Iterable[TestFile]) -> dict[str, str]:
        homes = {}
        for file in files:
            named = assignment.placer.by_path(file.path)
            is_plain = not file.broken and not any(one.slice_pin or one.spec_pin for one in file.scenarios)
            if (
                named.firm
                and len(named.slices) == 1
                and is_plain
                and assignment.placer.stale_pointer(file.path) is None
            ):
                homes[file.path] = named.slices[0].id
        return homes

    def _judged(self, assignment: Assignment, dirty: set[str], files: list[TestFile]) -> Judgement:
        model, inventory = self._model, self._project.inventory
        unsettled = list(assignment.by_file)
        assignment.add(files)
        project = self._project._replace(selected=(*unsettled, *self._orphans(), *inventory.pointers))
        selection = Selection(project)
        selection.slices = {slice_ for slice_ in model.slices if slice_.id in dirty}
        selection.implied_ids = set(assignment.unplaced)
        docket = Docket(model, unsupported_tests(inventory, assignment.placer))
        return Judge(project, model, assignment, selection, docket).judgement(report_stale=True)

    def _note(self, assignment: Assignment, judgement: Judgement, dirty: set[str] | None = None) -> None:
        designed = {slice_.id for slice_ in self._model.slices if slice_.state is State.DESIGNED}
        kept = set() if dirty is None else designed - dirty
        self._slices = {id_: judged for id_, judged in self._slices.items() if id_ in kept}
        self._slices |= {verdict.slice.id: _Judged(verdict, judgement.model) for verdict in judgement.verdicts}
        self._findings = [f for f in self._findings if f.slice_id in kept and f.file not in self._old_orphans]
        self._findings += judgement.findings
        self._old_orphans = self._orphans()
        by_file = assignment.by_file.items()
        self._unsettled = {slice_.id for path, slices in by_file if path not in self._homes for slice_ in slices}
        self._holds = _holds(assignment)


def _holds(assignment: Assignment) -> object:
    return assignment.holds_everything, set(assignment.strays)


def _marks(elements: Iterable[Element]) -> set[str | None]:
    return {mark for element in elements for mark in (element.id, stem(name_key(element.title)))}


def _outline(slice_: Slice | None) -> object:
    if slice_ is None:
        return None
    about = slice_.titles, slice_.context, slice_.status, slice_.state, slice_.file, slice_.folder, slice_.copies
    return about, slice_.position is None, slice_.elements, slice_.dependencies


def _layout(model: Model) -> object:
    """All that decides where a file's name and folder send it."""
    return model.pointers, [(s.id, s.titles, s.folder, s.copies, s.elements) for s in model.slices]
