"""Which findings about tests follow from a rename: those that are gone once the tests use the board's name."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slicedrift.core.findings import Finding, Rename
from slicedrift.core.grouping import grouped
from slicedrift.core.model import Model, Slice, State
from slicedrift.core.names import bare_title, name_key, short_key, title_key
from slicedrift.core.settings import Dialect
from slicedrift.core.steps import Kind, Scenario, Step
from slicedrift.core.values import Data
from slicedrift.drift.judging import judge_slice
from slicedrift.drift.placing.assignment import SliceTests
from slicedrift.drift.source.against_the_board import RenameInTests
from slicedrift.drift.source.board_index import Board
from slicedrift.drift.source.renames import rename_finding
from slicedrift.drift.verdict import Verdict


class Consequences(NamedTuple):
    """What renames explain among the findings about tests."""

    renames: dict[int, Rename]
    """By the `id` of a finding."""
    renamed_slices: list[Finding]


class _Renamer:
    """Gives scenarios the board's names."""

    def __init__(self, board: Board, renames: Sequence[RenameInTests]) -> None:
        self._board = board
        self._elements = {short_key(one.rename.coded): one for one in renames if not one.owner}
        self._fields = {(one.kind, one.owner, name_key(one.rename.coded)): one for one in renames if one.owner}

    def renames_in(self, scenario: Scenario) -> list[RenameInTests]:
        found = [self._elements.get(short_key(name)) for name in (scenario.projection or "", *_names(scenario))]
        found += [self._field_rename(step, name) for step in scenario.steps for name in step.data]
        return [one for one in found if one]

    def _field_rename(self, step: Step, name: str) -> RenameInTests | None:
        if not self._fields or step.kind is Kind.ERROR:
            return None
        return self._fields.get((step.kind, self._board.key_for(step.kind, step.name) or "", name_key(name)))

    def renamed(self, scenario: Scenario) -> Scenario:
        return scenario._replace(
            given=tuple(map(self._step, scenario.given)),
            when=tuple(map(self._step, scenario.when)),
            then=tuple(map(self._step, scenario.then)),
            projection=scenario.projection and self._name(scenario.projection),
        )

    def _name(self, name: str) -> str:
        found = self._elements.get(short_key(name))
        return found.rename.designed if found else name

    def _step(self, step: Step) -> Step:
        if step.kind is Kind.ERROR:
            return step
        rows = tuple(self._data(step, row) for row in step.rows)
        return step._replace(name=self._name(step.name), data=self._data(step, step.data), rows=rows)

    def _data(self, step: Step, data: Data) -> Data:
        renames = {name: self._field_rename(step, name) for name in data}
        return {(found.rename.designed if found else name): data[name] for name, found in renames.items()}


def _names(scenario: Scenario) -> list[str]:
    return [step.name for step in scenario.steps if step.kind is not Kind.ERROR]


def consequences_of(
    model: Model, board: Board, renames: Sequence[RenameInTests], verdicts: Sequence[Verdict]
) -> Consequences:
    undesigned = [verdict for verdict in verdicts if verdict.slice.state is State.UNDESIGNED and verdict.drift]
    found = Consequences({}, [])
    if not renames and not undesigned:
        return found
    trial = _Trial(model, board, renames, verdicts)
    for verdict in undesigned:
        if not trial.move_by_element(verdict) and (finding := trial.move_by_slice(verdict)):
            found.renamed_slices.append(finding)
    found.renames.update(trial.findings_that_end())
    return found


class _Trial:
    """Judges slices again, with the renames applied, and with the tests of an undesigned slice where they would go."""

    def __init__(
        self, model: Model, board: Board, renames: Sequence[RenameInTests], verdicts: Sequence[Verdict]
    ) -> None:
        self._model = model
        self._board = board
        self._renames = list(renames)
        self._renamer = _Renamer(board, renames)
        self._designed = {one.slice: one for one in verdicts if one.is_judged and one.slice.state is State.DESIGNED}
        self._moved: dict[Slice, list[tuple[Verdict, Rename]]] = {}
        untested = [verdict for verdict in self._designed.values() if not verdict.tests]
        self._untested_by_title = grouped(
            untested, lambda one: {title_key(spec.title, one.slice.keys) for spec in one.specs}
        )

    def move_by_element(self, undesigned: Verdict) -> bool:
        """Tests lose their slice where its command or its read model is renamed along with it."""
        for pair in undesigned.drift:
            for one in self._renamer.renames_in(pair.scenario):
                if not one.owner and one.kind is not Kind.EVENT and one.slice in self._designed:
                    self._moved.setdefault(one.slice, []).append((undesigned, one.rename))
                    return True
        return False

    def move_by_slice(self, undesigned: Verdict) -> Finding | None:
        """A slice with no tests is a look-alike, if it has the titles of these tests, and most of them are in sync."""
        titles = {title_key(pair.scenario.title, undesigned.slice.keys) for pair in undesigned.drift} - {""}
        candidates = (verdict for title in sorted(titles) for verdict in self._untested_by_title.get(title, ()))
        for verdict in list(dict.fromkeys(candidates))[:10]:
            rename = Rename("slice", bare_title(verdict.slice.title), bare_title(undesigned.slice.title))
            renames = self._renames + _with_its_command(rename, undesigned, verdict.slice)
            renamer = _Renamer(self._board, renames)
            in_sync = self._judged(verdict, [undesigned], renamer).counts.in_sync
            if verdict.slice not in self._moved and 2 * in_sync >= len(undesigned.drift):
                self._renames, self._renamer = renames, renamer
                self._moved[verdict.slice] = [(undesigned, rename)]
                first = undesigned.drift[0].scenario
                return rename_finding(rename)._replace(file=first.file, line=first.line).about(verdict.slice)
        return None

    def _judged(self, verdict: Verdict, moved: list[Verdict], renamer: _Renamer) -> Verdict:
        tests = [
            test._replace(scenario=renamer.renamed(one.vocabulary.link(test.scenario)))
            for one in (verdict, *moved)
            for test in one.tests
        ]
        # A test's title may start with its slice's name.
        slice_ = verdict.slice._replace(titles=verdict.slice.titles + tuple(one.slice.title for one in moved))
        return judge_slice(self._model, SliceTests(slice_, tests), Dialect.BOARD)

    def findings_that_end(self) -> Iterator[tuple[int, Rename]]:
        for slice_, verdict in self._designed.items():
            moved = self._moved.get(slice_, [])
            if not verdict.findings and not moved:
                continue
            causes = [rename for _, rename in moved]
            causes += [one.rename for pair in verdict.pairs for one in self._renamer.renames_in(pair.scenario)]
            if causes:
                after = self._judged(verdict, [undesigned for undesigned, _ in moved], self._renamer)
                yield from self._ended(verdict, after, causes[0])
            yield from ((id(finding), rename) for undesigned, rename in moved for finding in undesigned.findings)

    def _ended(self, before: Verdict, after: Verdict, cause: Rename) -> Iterator[tuple[int, Rename]]:
        remaining = set(map(_identity, after.findings))
        for finding in before.findings:
            if _identity(finding) not in remaining:
                own = self._renamer.renames_in(finding.scenario) if finding.scenario else []
                named = [one.rename for one in own if name_key(one.rename.coded) in finding.subject.split()]
                yield id(finding), next(iter(named or [one.rename for one in own]), cause)


def _with_its_command(rename: Rename, undesigned: Verdict, slice_: Slice) -> list[RenameInTests]:
    """A slice's command is often named after it, and renamed with it."""
    coded = {step.name for pair in undesigned.drift for step in pair.scenario.when}
    designed = slice_.own(Kind.COMMAND)
    if len(coded) != 1 or len(designed) != 1 or short_key(min(coded)) != short_key(rename.coded):
        return []
    return [RenameInTests(Rename("command", designed[0].title, coded.pop()), Kind.COMMAND, slice_)]


def _identity(finding: Finding) -> object:
    if finding.scenario:
        return finding.rule, finding.file, finding.line, finding.test, finding.subject
    return finding.rule, finding.spec, finding.subject
