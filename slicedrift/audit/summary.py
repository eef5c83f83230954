"""What is kept of an examined file: plain values, which hold on to no syntax tree and can leave a worker."""

from typing import NamedTuple

from slicedrift.audit.cases import Case
from slicedrift.audit.edge_cases import tries_an_edge
from slicedrift.audit.examination import Examination, Examined, line_in_test
from slicedrift.audit.flaws import Flaw
from slicedrift.audit.shared_state import sharing_state
from slicedrift.audit.test_kinds import kinds_by_code
from slicedrift.audit.time_and_chance import unsteady
from slicedrift.core.errors import BrokenFile
from slicedrift.core.findings import Finding, Severity
from slicedrift.core.rules import RULES
from slicedrift.core.steps import Kind, Scenario, Spec, Style
from slicedrift.core.text import shorten
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import NameResolver
from slicedrift.languages.typescript.syntax import line_of

_NOT_ABOUT_CHECKS = ("focused-test", "duplicate-test")


class TestSummary(NamedTuple):
    """What the scores and the plan need to know of a test that runs."""

    heading: Scenario
    """Its title and place, with no steps."""
    scenario_titles: tuple[str, ...]
    """Of the scenarios that `check` reads in it."""
    refusals: tuple[bool, ...]
    """For each case that it makes: whether that expects a refusal."""
    kinds: frozenset[str]
    """The kinds of test that its code shows it to be."""
    checks_nothing: bool
    has_weak_check: bool
    shares_state: bool
    is_unsteady: bool
    name_in_words: str | None = None
    """Where its title is the name of a function."""


class FileSummary(NamedTuple):
    """One test file's findings, and what its score is made of."""

    path: str
    tests: tuple[TestSummary, ...] = ()
    findings: tuple[Finding, ...] = ()
    """They do not name their slices yet."""
    tries_an_edge: bool = False
    can_refuse: bool = False
    """A test expects a refusal, or the `decide` that one runs has a `throw`."""
    broken: BrokenFile | None = None
    """Why it could not be examined, although it was read."""


def summarize(resolver: NameResolver, file: Examination, rules_with_set_severity: frozenset[str]) -> FileSummary:
    with_shared_state = sharing_state(resolver, file)
    with_time_or_chance = unsteady(resolver, file)
    tests = [_of_test(test, test.case in with_shared_state, test.case in with_time_or_chance) for test in file.tests]
    return FileSummary(
        file.root.path,
        tuple(tests),
        tuple(_finding(case, flaw, rules_with_set_severity) for case, flaw in file.flaws),
        tries_an_edge=any(tries_an_edge(test) for test in file.tests if not test.checks_nothing),
        can_refuse=any(True in test.refusals for test in tests) or _decide_throws(resolver, file),
    )


def _of_test(test: Examined, shares_state: bool, is_unsteady: bool) -> TestSummary:
    return TestSummary(
        _heading(test.case),
        scenario_titles=tuple(scenario.title for scenario in test.scenarios),
        refusals=_refusals(test),
        kinds=kinds_by_code(test),
        checks_nothing=test.checks_nothing,
        has_weak_check=any(flaw.rule not in _NOT_ABOUT_CHECKS for flaw in test.flaws),
        shares_state=shares_state,
        is_unsteady=is_unsteady,
    )


def _heading(case: Case) -> Scenario:
    suites = tuple(outer.title for outer in case.around)
    return heading_of(case.title, case.call.path, case.line, case.end_line, suites)


def heading_of(title: str, path: str, line: int, end_line: int, suites: tuple[str, ...]) -> Scenario:
    """It has a `problem`, so that reports do not take its lack of steps for "given nothing, then nothing"."""
    return Scenario(title, path, line, end_line, suites, Style.OTHER, problem="its steps are not read")


def _finding(case: Case, flaw: Flaw, rules_with_set_severity: frozenset[str]) -> Finding:
    problem = flaw.problem
    line_of_flaw = line_of(flaw.at.node)
    if flaw.at.path != case.call.path or not case.line <= line_of_flaw <= case.end_line:
        problem += f" See {flaw.at.path}:{line_of_flaw}."
    is_mild = flaw.is_mild and flaw.rule not in rules_with_set_severity
    finding = finding_about(_heading(case), flaw.rule, problem, is_mild)
    return finding._replace(line=line_in_test(case, flaw.at), subject=flaw.subject)


def finding_about(test: Scenario, rule: str, problem: str, is_mild: bool) -> Finding:
    return Finding(
        rule,
        f"'{shorten(test.title, 100)}': {problem}",
        RULES[rule].fix,
        file=test.file,
        line=test.line,
        scenario=test,
        at_most=Severity.WARNING if is_mild else Severity.ERROR,
    )


def is_refusal(subject: Spec | Scenario) -> bool:
    """It ends in an error, or its command leads to nothing."""
    if subject.then:
        return any(step.kind is Kind.ERROR for step in subject.then)
    return any(step.kind is Kind.COMMAND for step in subject.when)


def refusals_in(scenarios: list[Scenario]) -> tuple[bool, ...]:
    """For each one whose steps were read: whether it expects a refusal."""
    read = [scenario for scenario in scenarios if scenario.style is not Style.OTHER and not scenario.problem]
    return tuple(map(is_refusal, read))


def _refusals(test: Examined) -> tuple[bool, ...]:
    return refusals_in(test.scenarios) or (_expects_refusal(test),) * max(1, len(test.scenarios))


def _expects_refusal(test: Examined) -> bool:
    if any(chain.end in ("thenThrows", "thenNothingHappened") for chain in test.actions.chains):
        return True
    return any(check.expects_error or check.name == "expectError" for check in test.actions.checks)


def _decide_throws(resolver: NameResolver, file: Examination) -> bool:
    chains = [chain for test in file.tests for chain in test.actions.chains]
    functions = {decide.node for chain in chains if (decide := chain.decide(resolver))}
    return any(node.type == "throw_statement" for function in functions for node in nodes.descendants(function))
