"""A test as its runner finds it, and what evaluating it gives."""

from typing import NamedTuple

from slicedrift.core.names import split_words
from slicedrift.core.steps import Steps, Style
from slicedrift.languages.common.program import ClassCode, Routine

MAX_ROWS = 200


class FoundTest(NamedTuple):
    """One test function, with what its annotations say."""

    routine: Routine
    classes: tuple[ClassCode, ...]
    """Those around it, outermost first."""
    display_name: str | None = None
    suites: tuple[str, ...] = ()
    skipped: bool = False
    may_be_skipped: bool = False
    expected_to_fail: bool = False


class FoundChain(NamedTuple):
    """One given/when/then that a test went through."""

    style: Style = Style.OTHER
    given: Steps = ()
    when: Steps = ()
    then: Steps = ()
    projection: str | None = None
    problem: str | None = None
    unread_assertion: str | None = None


class TestRow(NamedTuple):
    """What a test does with one row of its parameters. A test without parameters has one row."""

    chains: list[FoundChain]
    number_of_rows: int = 1
    name: str = ""
    """The row's own, where the test gives it one."""
    unknown_rows: str | None = None
    """Why it is not known which rows there are."""
    skipped: bool = False
    may_be_skipped: bool = False
    display_name: str | None = None
    """The test's, where it takes evaluating."""


def name_in_words(function_name: str) -> str:
    """`rents a bike` for `test_rents_a_bike` and `rentsABikeTest`. A Kotlin name with spaces stays as it is."""
    if " " in function_name:
        return function_name
    words = [word if word.isupper() and len(word) > 1 else word.lower() for word in split_words(function_name)]
    if len(words) > 1 and words[0] == "test":
        del words[0]
    elif len(words) > 1 and words[-1] == "test":
        del words[-1]
    return " ".join(words) or function_name
