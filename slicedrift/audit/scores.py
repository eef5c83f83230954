"""A test file's score: eight criteria, worth 100 points together."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from slicedrift.audit.summary import FileSummary, TestSummary, is_refusal
from slicedrift.core.model import Slice
from slicedrift.core.names import bare_title, name_key, title_words
from slicedrift.core.steps import Kind, Spec
from slicedrift.core.text import count, shorten
from slicedrift.drift.pairing.pair import Pair, Result
from slicedrift.drift.verdict import Verdict

CERTIFIED = 80
POINTS = {
    "isolation": 10,
    "positive": 15,
    "negative": 15,
    "edges": 10,
    "assertions": 20,
    "coverage": 10,
    "names": 10,
    "determinism": 10,
}
_POSITIVE_CASES = 3
_NEGATIVE_CASES = 2
_ENOUGH_COVERAGE = 60
_NAMED = 3
_FILLERS = frozenset(
    {"a", "the", "it", "is", "as", "be", "should", "test", "tests", "case", "scenario", "spec", "example", "todo"}
    | {"work", "works", "ok", "fine", "correctly", "properly", "expected", "pass", "passes", "placeholder", "basic"}
    | {"foo", "bar", "something", "stuff"}
)
_NUMBER_OR_LETTER = re.compile(r"(test|case)?\d*|.")


class ScenarioKey(NamedTuple):
    """What tells one scenario of a project from the others."""

    file: str
    line: int
    title: str


class CriterionScore(NamedTuple):
    """The points that a file earns on one criterion."""

    name: str
    points: int
    out_of: int
    next: str | None
    """What would earn the other points."""


class FileScore(NamedTuple):
    """The points that a file earns on all criteria."""

    file: str
    slices: tuple[str, ...]
    tests: int
    criteria: tuple[CriterionScore, ...]
    tests_that_cannot_fail: int

    @property
    def score(self) -> int:
        return sum(criterion.points for criterion in self.criteria)

    @property
    def certified(self) -> bool:
        return self.score >= CERTIFIED and not self.tests_that_cannot_fail


def tests_that_check_nothing(files: Iterable[FileSummary]) -> set[ScenarioKey]:
    tests = [test for file in files for test in file.tests if test.checks_nothing]
    return {
        ScenarioKey(test.heading.file, test.heading.line, title) for test in tests for title in test.scenario_titles
    }


def score(file: FileSummary, verdicts: list[Verdict], checking_nothing: Set[ScenarioKey]) -> FileScore:
    """`verdicts` are of the slices that the file tests. `checking_nothing` is for the whole project."""
    specs = [spec for verdict in verdicts for spec in verdict.specs]
    real_tests = [test for test in file.tests if not test.checks_nothing]
    refusals = [refuses for test in real_tests for refuses in test.refusals]
    criteria = (
        _share("isolation", file, lambda test: test.shares_state, "Stop sharing variables or database ids"),
        _cases("positive", refusals.count(False), _successes_wanted(specs), "in which it succeeds"),
        _cases("negative", refusals.count(True), _refusals_wanted(file, specs), "in which it refuses, or does nothing"),
        in_proportion("edges", int(file.tries_an_edge), 1, "Add a test at a boundary: zero, empty, or a rule's limit."),
        _share("assertions", file, lambda test: test.has_weak_check, "Make the checks specific, as the findings say"),
        _coverage(verdicts, checking_nothing),
        _names(file, verdicts),
        _share("determinism", file, lambda test: test.is_unsteady, "Replace sleeps, the clock and random values"),
    )
    titles = tuple(verdict.slice.title for verdict in verdicts)
    return FileScore(file.path, titles, len(file.tests), criteria, len(file.tests) - len(real_tests))


def in_proportion(
    name: str, have: int, need: int, next_step: str, points: Mapping[str, int] = POINTS
) -> CriterionScore:
    most = points[name]
    if have >= need:
        return CriterionScore(name, most, most, None)
    return CriterionScore(name, most * have // need, most, next_step)


def _first_few(names: Sequence[str]) -> str:
    listed = ", ".join(names[:_NAMED])
    if len(names) > _NAMED:
        return f"{listed} and {len(names) - _NAMED:,} more"
    return listed


def _share(name: str, file: FileSummary, fails: Callable[[TestSummary], bool], advice: str) -> CriterionScore:
    """For a criterion that each test meets or fails."""
    lines = [str(test.heading.line) for test in file.tests if fails(test)]
    where = "the test on line" if len(lines) == 1 else "the tests on lines"
    next_step = f"{advice}: {where} {_first_few(lines)}."
    return in_proportion(name, len(file.tests) - len(lines), len(file.tests), next_step)


def _cases(name: str, have: int, need: int, what: str) -> CriterionScore:
    return in_proportion(name, have, need, f"Add {count(need - have, 'case')} {what}.")


def _successes_wanted(specs: list[Spec]) -> int:
    if not specs:
        return _POSITIVE_CASES
    return min(_POSITIVE_CASES, sum(not is_refusal(spec) for spec in specs))


def _refusals_wanted(file: FileSummary, specs: list[Spec]) -> int:
    if file.can_refuse or any(map(is_refusal, specs)):
        return _NEGATIVE_CASES
    return 0


def _names(file: FileSummary, verdicts: list[Verdict]) -> CriterionScore:
    slice_keys = tuple(key for verdict in verdicts for key in verdict.slice.keys)

    def has_empty_title(test: TestSummary) -> bool:
        titles = test.scenario_titles or (test.heading.title,)
        if test.name_in_words is not None:
            titles = (test.name_in_words,)
        return any(all(map(_is_filler, title_words(title, slice_keys))) for title in titles)

    return _share("names", file, has_empty_title, "Say in the title what should happen")


def _is_filler(word: str) -> bool:
    return word in _FILLERS or bool(_NUMBER_OR_LETTER.fullmatch(word))


def _coverage(verdicts: list[Verdict], checking_nothing: Set[ScenarioKey]) -> CriterionScore:
    """Counts all of a slice's tests, in whichever files."""
    total = 0
    missing: list[str] = []
    for verdict in verdicts:
        if verdict.is_judged:
            pairs = [pair for pair in verdict.pairs if _is_evidence(pair, checking_nothing)]
            elements = _elements_to_test(verdict.slice)
            total += len(elements) + len(verdict.specs)
            missing += _untested_specs(verdict, pairs) + _untested_elements(verdict, pairs, elements)
    named = _first_few([f"'{shorten(bare_title(title), 60)}'" for title in missing])
    return in_proportion("coverage", 100 * (total - len(missing)), _ENOUGH_COVERAGE * total, f"Test {named}.")


def _is_evidence(pair: Pair, checking_nothing: Set[ScenarioKey]) -> bool:
    key = ScenarioKey(pair.scenario.file, pair.scenario.line, pair.scenario.title)
    return pair.result is not Result.SKIPPED and key not in checking_nothing


def _elements_to_test(slice_: Slice) -> dict[str, str]:
    """Titles by name key: its commands and events, or for a view the events that it takes in."""
    elements = [*slice_.own(Kind.COMMAND), *slice_.own(Kind.EVENT)]
    if not elements:
        elements = [element for element in slice_.dependencies if element.kind is Kind.EVENT]
    return {name_key(element.title): element.title for element in elements if element.title}


def _untested_specs(verdict: Verdict, evidence: list[Pair]) -> list[str]:
    paired_in_vain = _spec_ids(verdict.pairs) - _spec_ids(evidence)
    return [spec.title for spec in verdict.specs if spec.id in paired_in_vain or spec in verdict.untested]


def _spec_ids(pairs: Iterable[Pair]) -> set[str]:
    return {pair.spec.id for pair in pairs if pair.spec}


def _untested_elements(verdict: Verdict, evidence: list[Pair], elements: dict[str, str]) -> list[str]:
    used = (verdict.vocabulary.element(step) for pair in evidence for step in pair.scenario.steps)
    used_keys = {name_key(element.title) for element in used if element}
    return [title for key, title in elements.items() if key not in used_keys]
