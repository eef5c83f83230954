"""`describe`, `it` and the hooks, as node:test, Vitest, Jest and Mocha have them. They only collect."""

from __future__ import annotations

from functools import cache, partial
from typing import NamedTuple, Protocol, cast

from tree_sitter import Node

from slicedrift.core.text import shorten
from slicedrift.frontends.emmett.fixtures import declared_fixtures
from slicedrift.frontends.emmett.tables import row_title, table_rows
from slicedrift.languages.typescript.evaluator.coercion import to_text, truth
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import (
    IN_DOUBT,
    PREFERENCE,
    UNDEFINED,
    Closure,
    Function,
    Gap,
    Js,
    Lazy,
    Native,
    Runaway,
    Unknown,
    argument,
    forced,
)
from slicedrift.languages.typescript.evaluator.operators import unary
from slicedrift.languages.typescript.syntax import field, parts, text_of

MAX_TESTS = 20_000
TOO_MANY_TESTS = f"the file declares more than {MAX_TESTS:,} tests"
_LONGEST_TITLE = 1000
_STEPS_A_SUITE = 40
_STEPS_A_TEST = 150
"""What each test adds to the steps of the code that declares it, and of its file."""


class Mode(NamedTuple):
    """What `.skip`, `.only` and their kin say of a test or a suite."""

    skipped: bool = False
    expected_to_fail: bool = False
    may_be_skipped: bool = False
    is_only: bool = False
    is_left_out: bool = False
    """By another test's `.only`."""
    fixtures: tuple[tuple[str, Js], ...] = ()
    """From `test.extend`. A later one replaces an earlier one of its name."""

    def skipped_if(self, is_skipped: bool | None) -> Mode:
        """None where only a run would know."""
        if is_skipped is None:
            return self._replace(may_be_skipped=True)
        return self._replace(skipped=self.skipped or is_skipped)

    def failing(self) -> Mode:
        """A test that is expected to fail is no more evidence than one that does not run."""
        return self._replace(skipped=True, expected_to_fail=True)


class Case(NamedTuple):
    """A test or a suite, as it was declared."""

    title: str
    body: Js
    arguments: list[Js]
    mode: Mode
    calls: list[Node]
    """The calls in the test file that led to it, innermost first."""
    place: Node | None
    hidden_by: str | None
    """Set where it stands for cases that cannot be told apart without a run."""
    has_context: bool = True
    """Whether the runner's context follows its arguments."""

    @property
    def skipped(self) -> bool:
        return self.mode.skipped


class Suite:
    def __init__(self, case: Case | None, parent: Suite | None) -> None:
        self.case = case
        self.parent = parent
        self.members: list[Suite | Case] = []
        self.hooks: dict[str, list[Js]] = {}
        self.titles: tuple[str, ...] = (*parent.titles, case.title) if parent and case else ()
        self.skipped: bool = bool(parent and case and (parent.skipped or case.skipped))
        self.hidden_by: str | None = (parent.hidden_by or case.hidden_by) if parent and case else None
        self.may_be_skipped: bool = bool(parent and case and (parent.may_be_skipped or case.mode.may_be_skipped))
        self.fixtures: dict[str, Js] = {}
        """From `test.scoped`, which replaces fixtures for a suite."""
        self.cut_short: str | None = None
        self.caller_depth = 0
        self.missed: str | None = None
        """Why a function that may declare tests in it could not be read."""
        self.unseen: Unknown | None = None
        """A function of another package that was called in it, and may declare tests."""
        self.started = 0
        """How many of its members have been run."""
        self.in_test = False
        """It holds the subtests of a test."""


class Collector(Protocol):
    path: str
    suite: Suite
    declared: int
    this: dict[str, Js]

    def collected(self, suite: Suite) -> None:
        """The suite has a new member."""


def _collector(run: Interpreter) -> Collector:
    return cast(Collector, run.host)


def size_of(function: Js) -> int:
    return function.node.end_byte - function.node.start_byte if type(function) is Closure else 0


def calls_in_file(run: Interpreter, path: str, since: int = 0) -> list[Node]:
    sites = [*run.callers[since:], *([run.site] if run.site else [])]
    return [node for node, scope in reversed(sites) if scope.module.path == path]


def first_argument_text(call: Node) -> str:
    given = parts(field(call, "arguments"))
    return text_of(given[0]).strip("'\"`") if given else ""


def _case(run: Interpreter, arguments: list[Js], mode: Mode) -> Case:
    collector = _collector(run)
    first = argument(arguments, 0)
    body = _body(arguments)
    mode = mode.skipped_if(body is None)
    for options in arguments:
        mode = _with_options(mode, options) if isinstance(options, dict) else mode
    title = first.name if isinstance(first, Function) else to_text(first)
    hidden_by = None
    if isinstance(title, Unknown):
        hidden_by = title.reason if run.journal is not None or title.failed else None
        title = first_argument_text(run.site[0]) if run.site else ""
    own = calls_in_file(run, collector.path, collector.suite.caller_depth)
    # A helper that is handed the title is where the test is written, as its reader sees it.
    written_out = own and run.site and own[0] is run.site[0] and (len(own) == 1 or _has_literal_title(own[0]))
    calls = calls_in_file(run, collector.path) if collector.suite.caller_depth else own
    place = own[0 if written_out else -1] if own else calls[0] if calls else None
    return Case(shorten(title, _LONGEST_TITLE), body, [], mode, calls, place, hidden_by)


def _body(arguments: list[Js]) -> Js:
    for given in arguments[1:] or arguments:
        if isinstance(given, Function):
            return given
    return next((given for given in arguments[1:] if isinstance(given, Unknown) and given.type is None), None)


def _with_options(mode: Mode, options: dict[str, Js]) -> Mode:
    def says(key: str) -> bool | None:
        return truth(forced(options.get(key)))

    for key in ("skip", "todo", "ignore"):
        mode = mode.skipped_if(says(key))
    if says("fails") or says("expectFailure"):
        mode = mode.failing()
    return mode._replace(is_only=True) if says("only") else mode


def _has_literal_title(call: Node) -> bool:
    return any(given.type == "string" for given in parts(field(call, "arguments"))[:1])


def _declare(run: Interpreter, is_suite: bool, case: Case) -> None:
    collector = _collector(run)
    collector.declared += 1
    if collector.declared > MAX_TESTS:
        raise Runaway(TOO_MANY_TESTS)
    if is_suite or collector.suite.in_test:
        run.spend(_STEPS_A_SUITE)
    else:
        run.allow(_STEPS_A_TEST)
    if not is_suite:
        collector.suite.members.append(case)
        collector.collected(collector.suite)
        return
    outer = collector.suite
    suite = collector.suite = Suite(case, outer)
    suite.caller_depth = len(run.callers)
    outer.members.append(suite)
    try:
        if type(case.body) is Native and PREFERENCE in case.body.properties:  # an import called `suite` or the like
            suite.unseen = Unknown("its body is a function of a package")
        elif isinstance(case.body, Function):
            action = partial(run.call, case.body, case.arguments, collector.this)
            suite.cut_short = run.as_root(action, size_of(case.body), may_throw=False)
        elif isinstance(case.body, Unknown) and case.body.failed:
            suite.cut_short = case.body.reason
        elif isinstance(case.body, Unknown):
            suite.unseen = case.body
    finally:
        collector.suite = outer


def _declarer(is_suite: bool, mode: Mode) -> Native:
    def declare(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        _declare(run, is_suite, _case(run, arguments, mode))
        return UNDEFINED

    def variant(changed: Mode) -> Lazy:
        return Lazy("", cache(partial(_declarer, is_suite, changed)))

    def skip_if(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        return _declarer(is_suite, mode.skipped_if(truth(argument(arguments, 0))))

    def run_if(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        return skip_if(run, this, [unary("!", argument(arguments, 0))])

    def extend(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        return _declarer(is_suite, mode._replace(fixtures=(*mode.fixtures, *declared_fixtures(arguments).items())))

    def scoped(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        _collector(run).suite.fixtures.update(declared_fixtures(arguments))
        return made

    made = Native("describe" if is_suite else "it", declare, {PREFERENCE: not mode.skipped})
    made.properties |= {
        **dict.fromkeys(("concurrent", "sequential", "serial", "shuffle"), made),
        **dict.fromkeys(("skip", "todo", "ignore"), variant(mode.skipped_if(True))),
        **dict.fromkeys(("fails", "failing", "expectFailure"), variant(mode.failing())),
        **dict.fromkeys(("scoped", "override"), Native("scoped", scoped)),
        **_HOOKS,
        IN_DOUBT: variant(mode.skipped_if(None)),
        "only": variant(mode._replace(is_only=True)),
        "skipIf": Native("skipIf", skip_if),
        "runIf": Native("runIf", run_if),
        "each": _table(is_suite, mode, spreads=True),
        "for": _table(is_suite, mode, spreads=False),
        "extend": Native("extend", extend),
    }
    return made


def _table(is_suite: bool, mode: Mode, spreads: bool) -> Native:
    def take_rows(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        is_template = run.site is not None and field(run.site[0], "arguments").type == "template_string"
        rows = table_rows(run, arguments, is_template)
        if _collector(run).declared + len(rows) > MAX_TESTS:
            rows = [Gap(Unknown(TOO_MANY_TESTS))]
        return Native(
            "each", lambda run, this, given: _declare_rows(run, is_suite, _case(run, given, mode), rows, spreads)
        )

    return Native("each", take_rows)


def _declare_rows(run: Interpreter, is_suite: bool, case: Case, rows: list[Js], spreads: bool) -> Js:
    case = case._replace(has_context=not spreads)
    spreads = spreads and all(type(row) in (list, Gap) for row in rows)
    for number, row in enumerate(rows):
        run.spend(1)
        if type(row) is Gap:
            _declare(run, is_suite, case._replace(arguments=[row], hidden_by=row.reason))
        else:
            title = shorten(row_title(run, case.title, row, number), _LONGEST_TITLE)
            cells = row.copy() if spreads else [row]
            _declare(run, is_suite, case._replace(title=title, arguments=cells))
    return UNDEFINED


def _hook(moment: str) -> Native:
    def register(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        _collector(run).suite.hooks.setdefault(moment, []).extend(a for a in arguments[:2] if isinstance(a, Function))
        return UNDEFINED

    return Native(moment, register)


_HOOKS = {
    **dict.fromkeys(("before", "beforeAll", "suiteSetup"), _hook("before")),
    **dict.fromkeys(("after", "afterAll", "suiteTeardown"), _hook("after")),
    "beforeEach": _hook("beforeEach"),
    "afterEach": _hook("afterEach"),
}
TEST = _declarer(False, Mode())
RUNNER: dict[str, Js] = {
    **dict.fromkeys(("describe", "suite", "context"), _declarer(True, Mode())),
    **dict.fromkeys(("xdescribe", "xcontext"), _declarer(True, Mode(skipped=True))),
    **dict.fromkeys(("it", "test", "specify"), TEST),
    **dict.fromkeys(("xit", "xtest", "xspecify"), _declarer(False, Mode(skipped=True))),
    "fdescribe": _declarer(True, Mode(is_only=True)),
    "fit": _declarer(False, Mode(is_only=True)),
    **_HOOKS,
}
TEST.properties.update(RUNNER)  # node:test's default export has them all
