"""A test file's score: eight criteria, worth 100 points together."""

from collections.abc import Sequence
from typing import NamedTuple

from slicedrift.audit import habits
from slicedrift.audit.examination import Examination, Examined
from slicedrift.core.names import bare_title, name_key
from slicedrift.core.steps import Kind, Scenario, Spec, Style
from slicedrift.core.text import count, shorten
from slicedrift.drift.pairing.pair import Result
from slicedrift.drift.verdict import Verdict
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import Program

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

Places = set[tuple[str, int]]


class Criterion(NamedTuple):
    name: str
    points: int
    out_of: int
    next: str | None
    """What would earn the other points."""


class FileScore(NamedTuple):
    file: str
    slices: tuple[str, ...]
    tests: int
    criteria: tuple[Criterion, ...]
    hollow_tests: int
    """Those with a check that cannot fail."""

    @property
    def score(self) -> int:
        return sum(criterion.points for criterion in self.criteria)

    @property
    def certified(self) -> bool:
        return self.score >= CERTIFIED and not self.hollow_tests


def score(program: Program, file: Examination, verdicts: list[Verdict], hollow: Places) -> FileScore:
    """`verdicts` are the slices that the file tests, and `hollow` the project's tests that check nothing."""
    tests, keys = file.tests, tuple(key for verdict in verdicts for key in verdict.slice.keys)
    real = [test for test in tests if not test.checks_nothing]
    specs = [spec for verdict in verdicts for spec in verdict.specs]
    refusals = [is_refusal for test in real for is_refusal in _refusals(test)]
    positive = min(_POSITIVE_CASES, sum(not _refuses(spec) for spec in specs)) if specs else _POSITIVE_CASES
    negative = _NEGATIVE_CASES if _can_refuse(program, tests, specs) else 0
    weak = [test for test in tests if any(flaw.rule not in ("focused-test", "duplicate-test") for flaw in test.flaws)]
    unnamed = [test for test in tests if not habits.states_behaviour(test, keys)]
    edge = "Add a test at a boundary: zero, empty, or a rule's limit."
    criteria = (
        _share("isolation", tests, habits.sharing_state(program, file), "Stop sharing variables or database ids"),
        _cases("positive", refusals.count(False), positive, "in which it succeeds"),
        _cases("negative", refusals.count(True), negative, "in which it refuses, or does nothing"),
        _criterion("edges", any(map(habits.tries_an_edge, real)), 1, edge),
        _share("assertions", tests, weak, "Make the checks specific, as the findings say"),
        _coverage(verdicts, hollow),
        _share("names", tests, unnamed, "Say in the title what should happen"),
        _share("determinism", tests, habits.unsteady(program, file), "Replace sleeps, the clock and random values"),
    )
    titles = tuple(verdict.slice.title for verdict in verdicts)
    return FileScore(file.root.path, titles, len(tests), criteria, len(tests) - len(real))


def _criterion(name: str, have: int, need: int, next_step: str) -> Criterion:
    most = POINTS[name]
    return Criterion(name, most, most, None) if have >= need else Criterion(name, most * have // need, most, next_step)


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else "")


def _share(name: str, tests: list[Examined], lacking: list[Examined], advice: str) -> Criterion:
    lines = _some([str(test.case.line) for test in lacking])
    where = f"the test on line {lines}" if len(lacking) == 1 else f"the tests on lines {lines}"
    return _criterion(name, len(tests) - len(lacking), len(tests), f"{advice}: {where}.")


def _cases(name: str, have: int, need: int, what: str) -> Criterion:
    return _criterion(name, have, need, f"Add {count(need - have, 'case')} {what}.")


def _refuses(subject: Spec | Scenario) -> bool:
    if subject.then:
        return any(step.kind is Kind.ERROR for step in subject.then)
    return any(step.kind is Kind.COMMAND for step in subject.when)


def _refusals(test: Examined) -> list[bool]:
    """For each case that a test makes: whether it expects a refusal."""
    read = [one for one in test.scenarios if one.style is not Style.OTHER and one.problem is None]
    if read:
        return [_refuses(scenario) for scenario in read]
    is_refusal = any(chain.end in ("thenThrows", "thenNothingHappened") for chain in test.reach.chains) or any(
        check.expects_error or check.name == "expectError" for check in test.reach.checks
    )
    return [is_refusal] * max(1, len(test.scenarios))


def _can_refuse(program: Program, tests: list[Examined], specs: list[Spec]) -> bool:
    if any(map(_refuses, specs)) or any(any(_refusals(test)) for test in tests):
        return True
    deciders = {decide.node for test in tests for chain in test.reach.chains if (decide := chain.decide(program))}
    return any(node.type == "throw_statement" for decide in deciders for node in nodes.descendants(decide))


def _coverage(verdicts: list[Verdict], hollow: Places) -> Criterion:
    """Counts all of a slice's tests, in whichever files."""
    total, missing = 0, []
    for verdict in (verdict for verdict in verdicts if verdict.is_judged):
        pairs = [
            pair
            for pair in verdict.pairs
            if pair.result is not Result.SKIPPED and (pair.scenario.file, pair.scenario.line) not in hollow
        ]
        used = (verdict.vocabulary.element(step) for pair in pairs for step in pair.scenario.steps)
        names = {name_key(element.title) for element in used if element}
        elements = [*verdict.slice.own(Kind.COMMAND), *verdict.slice.own(Kind.EVENT)]
        elements += [] if elements else [one for one in verdict.slice.dependencies if one.kind is Kind.EVENT]
        wanted = {name_key(element.title): element.title for element in elements if element.title}
        lost = {pair.spec.id for pair in verdict.pairs if pair.spec} - {pair.spec.id for pair in pairs if pair.spec}
        untested = [spec for spec in verdict.specs if spec.id in lost or spec in verdict.untested]
        total += len(wanted) + len(verdict.specs)
        missing += [spec.title for spec in untested] + [title for key, title in wanted.items() if key not in names]
    named = _some([f"'{shorten(bare_title(title), 60)}'" for title in missing])
    return _criterion("coverage", 100 * (total - len(missing)), _ENOUGH_COVERAGE * total, f"Test {named}.")
