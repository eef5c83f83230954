"""The tests, suites and hooks that a file declares."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.languages.typescript.evaluator.js_values import Js, Unknown
from slicedrift.languages.typescript.evaluator.lexical_scope import LexicalScope

TEST = "test"
SUITE = "suite"

CallSite = tuple[Node, LexicalScope]


class Mode(NamedTuple):
    """What `.skip`, `.only` and the like say of a test or a suite."""

    skipped: bool = False
    expected_to_fail: bool = False
    may_be_skipped: bool = False
    is_only: bool = False
    fixtures: tuple[tuple[str, Js], ...] = ()
    """From `test.extend`. A later one replaces an earlier one of its name."""

    def skipped_if(self, is_skipped: bool | None) -> Mode:
        """`is_skipped` is None where only a run would know."""
        if is_skipped is None:
            return self._replace(may_be_skipped=True)
        if is_skipped:
            return self._replace(skipped=True)
        return self

    def failing(self) -> Mode:
        """A test that is expected to fail is no more evidence than one that does not run."""
        return self._replace(skipped=True, expected_to_fail=True)


@dataclass(slots=True, eq=False)
class Declared:
    """A test, a suite or a hook, as it was declared. Each row of a table and each turn of a loop gives one."""

    kind: str
    """TEST, SUITE, or when the hook runs: `before`, `beforeEach`, `afterEach` or `after`."""
    title: str
    suite: TestSuite
    """The suite that it is part of."""
    body: Js = None
    mode: Mode = Mode()  # noqa: RUF009 (it is immutable)
    stack: Sequence[CallSite] = ()
    """The calls that led to it, in any file. The last is the call of `it`, `describe` or the hook."""
    place: Node | None = None
    """The call in the test file where a reader would say that it is written."""
    hidden_by: str | None = None
    """Set where it stands for tests that cannot be told apart without a run."""
    arguments: Sequence[Js] = ()
    """Its row of a table."""
    has_context: bool = True
    """Whether the runner's context follows its arguments."""
    is_left_out: bool = False
    """By another test's `.only`."""

    @property
    def skipped(self) -> bool:
        return self.mode.skipped


class TestSuite:
    """A group of tests with its hooks: a whole file, a `describe`, or the subtests of a test."""

    def __init__(self, declared: Declared | None = None, caller_depth: int = 0) -> None:
        self.declared = declared
        """None for the whole file."""
        self.caller_depth = caller_depth
        """How many calls were under way when it was opened."""
        self.members: list[TestSuite | Declared] = []
        self.members_run = 0
        self.hooks: dict[str, list[Js]] = {}
        self.fixtures: dict[str, Js] = {}
        """From `test.scoped`, which replaces fixtures for a suite."""
        self.cut_short: str | None = None
        """Why its body was not evaluated to the end."""
        self.missed: str | None = None
        """Why a function that may declare tests in it could not be read."""
        self.unseen: Unknown | None = None
        """A function of another package that was called in it, and may declare tests."""

        self.parent: TestSuite | None = None
        self.enclosing: tuple[Declared, ...] = ()
        """Its own declaration and those around it, outermost first."""
        self.titles: tuple[str, ...] = ()
        self.skipped = False
        self.may_be_skipped = False
        self.hidden_by: str | None = None
        self.holds_subtests = False
        if declared is not None:
            self._inherit(declared, declared.suite)

    def _inherit(self, declared: Declared, parent: TestSuite) -> None:
        self.parent = parent
        self.enclosing = (*parent.enclosing, declared)
        self.titles = (*parent.titles, declared.title)
        self.skipped = parent.skipped or declared.skipped
        self.may_be_skipped = parent.may_be_skipped or declared.mode.may_be_skipped
        self.hidden_by = parent.hidden_by or declared.hidden_by
        self.holds_subtests = declared.kind == TEST

    def outward(self) -> Iterator[TestSuite]:
        """This suite, and then those around it."""
        suite: TestSuite | None = self
        while suite is not None:
            yield suite
            suite = suite.parent

    def all_tests(self) -> Iterator[Declared]:
        for member in self.members:
            if isinstance(member, TestSuite):
                yield from member.all_tests()
            else:
                yield member


def calls_in(path: str, stack: Sequence[CallSite]) -> list[Node]:
    """Those calls of a stack that stand in one file, innermost first."""
    return [node for node, scope in reversed(stack) if scope.module.path == path]
