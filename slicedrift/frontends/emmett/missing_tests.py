"""Why a suite may have more tests than were collected, and what is kept of one whose evaluation ran away."""

from collections import Counter

from tree_sitter import Node

from slicedrift.frontends.emmett.declared import Declared, TestSuite
from slicedrift.frontends.emmett.suites import TOO_MANY_TESTS
from slicedrift.frontends.emmett.unknown_calls import is_named_like_a_suite
from slicedrift.languages.typescript.evaluator.js_values import Unknown

MOST_REPEATS = 20
"""Of the tests or chains that a runaway loop has made, this many are kept."""
_MOST_PLACES = 1000
_STATEMENT_LIKE = ("expression_statement", "unary_expression", "arrow_function")


def stands_alone(call: Node) -> bool:
    """Whether a call is made for what it does, and not for its result. Only such a call is taken to declare tests."""
    parent = call.parent
    return parent is not None and parent.type in _STATEMENT_LIKE


def why_tests_may_be_missing(suite: TestSuite, may_hold_scenarios: bool, is_named_as_a_test: bool) -> str | None:
    if may_hold_scenarios and (reason := suite.cut_short or suite.missed):
        return reason
    if suite.unseen is not None:
        return _why_a_call_may_hide_tests(suite, suite.unseen, may_hold_scenarios)
    if is_named_as_a_test and not suite.members:
        return suite.missed
    return None


def _why_a_call_may_hide_tests(suite: TestSuite, function: Unknown, may_hold_scenarios: bool) -> str | None:
    is_likely = suite.parent is not None or is_named_like_a_suite(function)
    if not suite.members or (may_hold_scenarios and is_likely):
        return function.reason
    return None


def drop_if_written_in_too_many_places(file: TestSuite) -> None:
    """A file with too many tests then gets one finding, and not one for each place."""
    if len({test.place for test in file.all_tests()}) > _MOST_PLACES:
        file.members = []
        file.cut_short = TOO_MANY_TESTS


def without_repeats(members: list[TestSuite | Declared]) -> list[TestSuite | Declared]:
    seen: Counter[Node | None] = Counter()
    kept = []
    for member in members:
        declared = member.declared if isinstance(member, TestSuite) else member
        place = declared.place if declared else None
        seen[place] += 1
        if seen[place] <= MOST_REPEATS:
            kept.append(member)
    return kept
