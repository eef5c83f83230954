"""What is kept of a file once it has been read: plain values, the same for every language."""

from typing import NamedTuple

from slicedrift.core.errors import BrokenFile


class OutlinedCall(NamedTuple):
    """A call, or a name that is handed to other code, which may call it."""

    name: str
    owner: str = ""
    """The first and the last word before the dot, such as `self` or `fixture.when`. Empty for a bare name."""
    is_statement: bool = False
    """Its result is not used."""
    hands_over_test: bool = False
    """It is given the means to fail the test, as Go's `t` is."""
    is_only_named: bool = False


class OutlinedCode(NamedTuple):
    """What a test, a hook or a helper does."""

    name: str
    suites: tuple[str, ...]
    """The classes or groups around it, outermost first."""
    calls: tuple[OutlinedCall, ...]
    checks: bool
    """It holds a check that the language's query knows as such, or code that does not parse."""
    overrides: bool


class OutlinedTest(NamedTuple):
    """A test that runs. It stands for all the rows of its table."""

    code: OutlinedCode
    line: int
    end_line: int
    description: str
    """Its docstring or display name."""
    text: str
    """Its code, with no comments and no name. Empty if it does not parse."""
    block: int
    """Where the block that declares it starts."""
    has_fixed_title: bool
    rows: tuple[str, ...]
    allowed_rules: frozenset[str]
    checked_by: tuple[OutlinedCode, ...]
    """The teardowns that run after it, and the tests that it is a subtest of."""
    is_focused: bool
    has_constant_check: bool
    runs_code: bool
    expects_refusal: bool
    passes_an_edge: bool
    """It gives the code under test a zero, or a negative, empty or extreme value."""
    is_unsteady: bool
    shares_state: bool


class OutlinedFocus(NamedTuple):
    """A test or a group that is marked to run alone."""

    title: str
    line: int
    end_line: int
    allowed_rules: frozenset[str]


class FileOutline(NamedTuple):
    """A file of tests, or of their helpers."""

    path: str
    text: str = ""
    tests: tuple[OutlinedTest, ...] = ()
    functions: tuple[OutlinedCode, ...] = ()
    focused: tuple[OutlinedFocus, ...] = ()
    bases: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each class, with the classes that it extends."""
    borrowed: frozenset[str] = frozenset()
    """The names that it imports from a module which is meant for tests."""
    setups: tuple[str, ...] = ()
    has_teardown: bool = False
    broken: BrokenFile | None = None
    damaged_line: int | None = None
    """Where the grammar first trips."""
