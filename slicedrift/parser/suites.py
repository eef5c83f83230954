"""`describe`, `it` and the hooks, as node:test, Vitest, Jest and Mocha have them. They only collect."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple, Protocol, cast

from tree_sitter import Node

from slicedrift.core.text import shorten
from slicedrift.parser.tables import row_title, table_rows
from slicedrift.typescript.coercion import to_text, truth
from slicedrift.typescript.interpreter import Interpreter
from slicedrift.typescript.syntax import field, parts, text_of
from slicedrift.typescript.values import (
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

MAX_TESTS = 20_000
_LONGEST_TITLE = 1000
_STEPS_TO_DECLARE = 10


class Case(NamedTuple):
    """A test or a suite, as it was declared."""

    title: str
    body: Js
    arguments: list[Js]
    skipped: bool
    calls: list[Node]
    """The calls in the test file that led to it, innermost first."""
    place: Node | None
    hidden_by: str | None
    """Set where it stands for cases that cannot be told apart without a run."""
    has_context: bool = True
    """Whether the runner's context follows its arguments."""


class Suite:
    def __init__(self, case: Case | None, parent: Suite | None) -> None:
        self.case = case
        self.parent = parent
        self.members: list[Suite | Case] = []
        self.hooks: dict[str, list[Js]] = {}
        self.titles: tuple[str, ...] = (*parent.titles, case.title) if parent and case else ()
        self.skipped: bool = bool(parent and case and (parent.skipped or case.skipped))
        self.hidden_by: str | None = (parent.hidden_by or case.hidden_by) if parent and case else None
        self.cut_short: str | None = None
        self.caller_depth = 0
        self.missed: str | None = None
        """Why a function that may declare tests in it could not be read."""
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


def _case(run: Interpreter, arguments: list[Js], skipped: bool) -> Case:
    collector = _collector(run)
    first = argument(arguments, 0)
    body = _body(arguments)
    skipped = skipped or body is None or any(map(_says_skip, arguments))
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
    return Case(shorten(title, _LONGEST_TITLE), body, [], skipped, calls, place, hidden_by)


def _body(arguments: list[Js]) -> Js:
    for given in arguments[1:] or arguments:
        if isinstance(given, Function):
            return given
    return next((given for given in arguments[1:] if isinstance(given, Unknown) and given.type is None), None)


def _says_skip(options: Js) -> bool:
    return isinstance(options, dict) and any(truth(forced(options.get(key))) for key in ("skip", "todo", "fails"))


def _has_literal_title(call: Node) -> bool:
    return any(given.type == "string" for given in parts(field(call, "arguments"))[:1])


def _declare(run: Interpreter, is_suite: bool, case: Case) -> None:
    collector = _collector(run)
    collector.declared += 1
    run.spend(_STEPS_TO_DECLARE * (4 if is_suite or collector.suite.in_test else 1))
    if collector.declared > MAX_TESTS:
        raise Runaway(f"the file declares more than {MAX_TESTS:,} tests")
    if not is_suite:
        collector.suite.members.append(case)
        collector.collected(collector.suite)
        return
    outer = collector.suite
    suite = collector.suite = Suite(case, outer)
    suite.caller_depth = len(run.callers)
    outer.members.append(suite)
    try:
        if isinstance(case.body, Function):
            action = partial(run.call, case.body, case.arguments, collector.this)
            suite.cut_short = run.as_root(action, size_of(case.body), may_throw=False)
        elif isinstance(case.body, Unknown) and case.body.failed:
            suite.cut_short = case.body.reason
    finally:
        collector.suite = outer


def _declarer(is_suite: bool, skipped: bool = False) -> Native:
    def declare(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        _declare(run, is_suite, _case(run, arguments, skipped))
        return UNDEFINED

    def conditional(skip_when: bool) -> Native:
        return Native(
            "if", lambda run, this, given: _declarer(is_suite, skipped or truth(argument(given, 0)) is skip_when)
        )

    def table(spreads: bool) -> Native:
        def take_rows(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
            is_template = run.site is not None and field(run.site[0], "arguments").type == "template_string"
            rows = table_rows(run, arguments, is_template)
            return Native(
                "each", lambda run, this, given: _declare_rows(run, is_suite, _case(run, given, skipped), rows, spreads)
            )

        return Native("each", take_rows)

    made = Native("describe" if is_suite else "it", declare, {PREFERENCE: not skipped})
    skipping = made if skipped else Lazy("skip", partial(_declarer, is_suite, True))
    made.properties.update(dict.fromkeys(("only", "concurrent", "sequential", "serial", "shuffle"), made))
    # A test that is expected to fail is no more evidence than one that does not run.
    made.properties.update(dict.fromkeys(("skip", "todo", "fails", "failing"), skipping))
    made.properties.update(skipIf=conditional(True), runIf=conditional(False), each=table(True))
    made.properties.update({"for": table(False), "extend": Native("extend", lambda *_: made)})
    return made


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


TEST = _declarer(is_suite=False)
RUNNER: dict[str, Js] = {
    **dict.fromkeys(("describe", "suite", "context", "fdescribe"), _declarer(is_suite=True)),
    **dict.fromkeys(("xdescribe", "xcontext"), _declarer(is_suite=True, skipped=True)),
    **dict.fromkeys(("it", "test", "specify", "fit"), TEST),
    **dict.fromkeys(("xit", "xtest", "xspecify"), _declarer(is_suite=False, skipped=True)),
    **dict.fromkeys(("before", "beforeAll", "suiteSetup"), _hook("before")),
    **dict.fromkeys(("after", "afterAll", "suiteTeardown"), _hook("after")),
    "beforeEach": _hook("beforeEach"),
    "afterEach": _hook("afterEach"),
}
TEST.properties.update(RUNNER)  # node:test's default export has them all
