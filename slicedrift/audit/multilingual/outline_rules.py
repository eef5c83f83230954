"""The rules, applied to a file's outline. The result is the summary that a TypeScript file has too."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slicedrift.audit.edge_cases import names_an_edge
from slicedrift.audit.file_rules import Comparable, focus_problem, repeated
from slicedrift.audit.multilingual import check_words
from slicedrift.audit.multilingual.audited_languages import AuditedLanguage
from slicedrift.audit.multilingual.helper_index import HelperIndex
from slicedrift.audit.multilingual.outlines import FileOutline, OutlinedTest
from slicedrift.audit.summary import FileSummary, TestSummary, finding_about, heading_of, refusals_in
from slicedrift.audit.test_rules import no_assertion_problem, says_it_only_runs
from slicedrift.core.findings import Finding
from slicedrift.core.settings import Settings
from slicedrift.core.steps import Scenario

_TOKEN = re.compile(
    r"""(?s:"{3}.*?"{3}|'{3}.*?'{3})|(?<=\n)[ \t]+(?=\S)|"(?:[^"\\]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`|\w+|\S"""
)
_USES_ITS_NAME = re.compile(r"(?i:snapshot|golden|approv|testname|test_name|TestInfo)|\.Name\(\)|\bVerify\(|node\.name")
_ONLY_RUNS = re.compile(r"\b(not|n ?t|never|without|no) (\w+ )?(raise|panic|segfault|race|leak)|\bcontext loads")
_NEGATIVE_LABEL = re.compile(r"^\W*negative( case| test| path)?[ \d]*[:\]-]", re.IGNORECASE)
_ODD_INPUT = re.compile(r"\b(spaces|whitespace|unicode|special char\w*|very (long|large)|huge|corner case)\b")


class _Problem(NamedTuple):
    """What a rule finds in a test."""

    rule: str
    text: str
    is_mild: bool = False


class OutlineRules:
    """Judges the tests of one file."""

    def __init__(
        self,
        file: FileOutline,
        language: AuditedLanguage,
        settings: Settings,
        helpers: HelperIndex,
    ) -> None:
        self._file = file
        self._language = language
        self._severities = settings.severity
        self._helpers = helpers

    def summary(self, scenarios: Sequence[Scenario]) -> FileSummary:
        """`scenarios` are what `check` reads in the file. They tie its tests to slices."""
        findings = list(self._focused())
        repeats = dict(repeated(list(map(self._comparable, self._file.tests))))
        tests = []
        tries_an_edge = False
        for position, test in enumerate(self._file.tests):
            own = [one for one in scenarios if one.line <= test.end_line and test.line <= one.end_line]
            line = own[0].line if own else test.line
            heading = heading_of(test.code.name, self._file.path, line, test.end_line, test.code.suites)
            unchecked = self._no_assertion(test)
            problems = [unchecked] if unchecked else []
            if position in repeats and self._reports("duplicate-test", test.allowed_rules):
                problems.append(_Problem("duplicate-test", repeats[position]))
            findings += [self._finding(heading, problem) for problem in problems]
            tests.append(_summary_of(test, heading, own, unchecked))
            tries_an_edge |= not unchecked and is_edge_case(test)
        can_refuse = any(True in test.refusals for test in tests)
        return FileSummary(self._file.path, tuple(tests), tuple(findings), tries_an_edge, can_refuse, self._file.broken)

    def _reports(self, rule: str, allowed_rules: frozenset[str]) -> bool:
        is_off = rule in self._severities and self._severities[rule] is None
        return not is_off and rule not in allowed_rules

    def _finding(self, heading: Scenario, problem: _Problem) -> Finding:
        return finding_about(
            heading, problem.rule, problem.text, problem.is_mild and problem.rule not in self._severities
        )

    def _no_assertion(self, test: OutlinedTest) -> _Problem | None:
        if not self._reports("no-assertion", test.allowed_rules):
            return None
        if self._helpers.may_check(self._file, test.code):
            return None
        if any(self._helpers.checks_afterwards(self._file, hook) for hook in test.checked_by):
            return None
        if test.runs_code and _only_runs(test):
            return None
        problem = no_assertion_problem(test.has_constant_check, test.runs_code, has_teardown=bool(test.checked_by))
        return _Problem("no-assertion", problem, test.runs_code)

    def _focused(self) -> Iterator[Finding]:
        left_out = sum(not test.is_focused for test in self._file.tests)
        for focus in self._file.focused:
            if self._reports("focused-test", focus.allowed_rules):
                heading = heading_of(focus.title, self._file.path, focus.line, focus.end_line, ())
                yield self._finding(heading, _Problem("focused-test", focus_problem(left_out), not left_out))

    def _comparable(self, test: OutlinedTest) -> Comparable:
        has_title = test.has_fixed_title and not (self._language.has_methods and test.code.name.isidentifier())
        has_code = (test.code.calls or test.code.checks) and not _USES_ITS_NAME.search(test.text)
        code = tuple(_TOKEN.findall(test.text)) if has_code else None
        return Comparable((test.block, test.code.suites), test.code.name if has_title else "", code, test.line)


def _title_in_words(test: OutlinedTest) -> str:
    return check_words.in_words(f"{test.code.name} {test.description}")


def _only_runs(test: OutlinedTest) -> bool:
    title = _title_in_words(test)
    return says_it_only_runs(title.replace("doesnt", "does not")) or bool(_ONLY_RUNS.search(title))


def is_edge_case(test: OutlinedTest) -> bool:
    title = check_words.in_words(f"{_NEGATIVE_LABEL.sub('', test.code.name)} {test.description}")
    is_named_so = names_an_edge(title) or bool(_ODD_INPUT.search(title))
    return test.passes_an_edge or is_named_so or any(map(check_words.row_has_edge, test.rows))


def _summary_of(
    test: OutlinedTest, heading: Scenario, scenarios: list[Scenario], unchecked: _Problem | None
) -> TestSummary:
    return TestSummary(
        heading,
        scenario_titles=tuple(scenario.title for scenario in scenarios),
        refusals=() if unchecked else refusals_in(scenarios) or _refusals(test),
        kinds=frozenset(),
        checks_nothing=bool(unchecked and not unchecked.is_mild),
        has_weak_check=bool(unchecked),
        shares_state=test.shares_state,
        is_unsteady=test.is_unsteady,
        name_in_words=_title_in_words(test) if test.has_fixed_title else "named by its row",
    )


def _refusals(test: OutlinedTest) -> tuple[bool, ...]:
    """One for each row. A table may mix both kinds."""
    by_row = tuple(check_words.row_expects_refusal(row, test.text) for row in test.rows)
    if any(by_row):
        return by_row
    is_named_so = check_words.names_a_refusal(_title_in_words(test)) and not _only_runs(test)
    is_labelled_so = bool(_NEGATIVE_LABEL.match(test.code.name))
    return (test.expects_refusal or is_named_so or is_labelled_so,) * max(1, len(test.rows))
