"""Stand-ins for `describe`, `it` and the hooks of node:test, Vitest, Jest and Mocha. They collect, and run no test."""

from dataclasses import replace
from functools import cache, partial
from typing import Protocol, cast

from tree_sitter import Node

from slicedrift.core.text import shorten
from slicedrift.frontends.emmett.declared import SUITE, TEST, CallSite, Declared, Mode, TestSuite, calls_in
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


class Collector(Protocol):
    """What the stand-ins need of the session that they report to."""

    path: str
    suite: TestSuite
    """The one that is being filled."""
    declared: list[Declared]
    number_declared: int
    """Of tests and suites."""
    this: dict[str, Js]

    def run_subtests(self, suite: TestSuite) -> None: ...


def _collector(run: Interpreter) -> Collector:
    return cast(Collector, run.host)


def size_of(function: Js) -> int:
    if type(function) is not Closure:
        return 0
    return function.node.end_byte - function.node.start_byte


def call_stack(run: Interpreter) -> list[CallSite]:
    """The calls that are under way, outermost first."""
    if run.site is None:
        return list(run.callers)
    return [*run.callers, run.site]


def first_argument_text(call: Node) -> str:
    given = parts(field(call, "arguments"))
    return text_of(given[0]).strip("'\"`") if given else ""


def first_argument_type(call: Node) -> str | None:
    given = parts(field(call, "arguments"))
    return given[0].type if given else None


# Reading one call of `it` or `describe`


def _read_call(run: Interpreter, kind: str, arguments: list[Js], mode: Mode) -> Declared:
    collector = _collector(run)
    body = _body(arguments)
    mode = mode.skipped_if(body is None)
    for given in arguments:
        if isinstance(given, dict):
            mode = _with_options(mode, given)
    title, hidden_by = _title(run, argument(arguments, 0))
    stack = call_stack(run)
    place = _place(collector, stack)
    return Declared(kind, shorten(title, _LONGEST_TITLE), collector.suite, body, mode, stack, place, hidden_by)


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
    if says("only"):
        mode = mode._replace(is_only=True)
    return mode


def _title(run: Interpreter, given: Js) -> tuple[str, str | None]:
    """The title, and the reason if it may stand for several tests. An unknown one is taken as it is written."""
    if isinstance(given, Function):
        return given.name, None
    title = to_text(given)
    if not isinstance(title, Unknown):
        return title, None
    written = first_argument_text(run.site[0]) if run.site else ""
    if run.journal is not None or title.failed:
        return written, title.reason
    return written, None


def _place(collector: Collector, stack: list[CallSite]) -> Node | None:
    """A helper that is handed the title is where the test is written, as its reader sees it."""
    in_suite = calls_in(collector.path, stack[collector.suite.caller_depth :])
    if not in_suite:
        return next(iter(calls_in(collector.path, stack)), None)
    if len(in_suite) == 1:
        return in_suite[0]
    innermost, outermost = in_suite[0], in_suite[-1]
    runner_call, _ = stack[-1]
    if innermost is runner_call and first_argument_type(innermost) == "string":
        return innermost
    return outermost


# Adding it to its suite


def _declare(run: Interpreter, declared: Declared) -> None:
    collector = _collector(run)
    collector.number_declared += 1
    if collector.number_declared > MAX_TESTS:
        raise Runaway(TOO_MANY_TESTS)
    suite = declared.suite
    if declared.kind == SUITE or suite.holds_subtests:
        run.spend(_STEPS_A_SUITE)
    else:
        run.allow(_STEPS_A_TEST)
    collector.declared.append(declared)
    if declared.kind == SUITE:
        _collect_suite(run, declared)
        return
    suite.members.append(declared)
    if suite.holds_subtests:
        collector.run_subtests(suite)


def _collect_suite(run: Interpreter, declared: Declared) -> None:
    collector = _collector(run)
    body = declared.body
    suite = TestSuite(declared, len(run.callers))
    declared.suite.members.append(suite)
    collector.suite = suite
    try:
        if type(body) is Native and PREFERENCE in body.properties:  # an import called `suite` or the like
            suite.unseen = Unknown("its body is a function of a package")
        elif isinstance(body, Function):
            call_body = partial(run.call, body, list(declared.arguments), collector.this)
            suite.cut_short = run.as_root(call_body, size_of(body), may_throw=False)
        elif isinstance(body, Unknown) and body.failed:
            suite.cut_short = body.reason
        elif isinstance(body, Unknown):
            suite.unseen = body
    finally:
        collector.suite = declared.suite


# The functions that a test file sees


def _declarer(kind: str, mode: Mode) -> Native:
    """`it` or `describe`, with all that can follow it after a dot."""

    def declare(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        _declare(run, _read_call(run, kind, arguments, mode))
        return UNDEFINED

    def variant(changed: Mode) -> Lazy:
        return Lazy("", cache(partial(_declarer, kind, changed)))

    def skip_if(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        return _declarer(kind, mode.skipped_if(truth(argument(arguments, 0))))

    def run_if(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        return skip_if(run, this, [unary("!", argument(arguments, 0))])

    def extend(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        fixtures = (*mode.fixtures, *declared_fixtures(arguments).items())
        return _declarer(kind, mode._replace(fixtures=fixtures))

    def scoped(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        _collector(run).suite.fixtures.update(declared_fixtures(arguments))
        return declarer

    declarer = Native("describe" if kind == SUITE else "it", declare, {PREFERENCE: not mode.skipped})
    declarer.properties |= {
        **dict.fromkeys(("concurrent", "sequential", "serial", "parallel", "shuffle"), declarer),
        **dict.fromkeys(("skip", "todo", "ignore", "fixme"), variant(mode.skipped_if(True))),
        **dict.fromkeys(("fail", "fails", "failing", "expectFailure"), variant(mode.failing())),
        **dict.fromkeys(("scoped", "override"), Native("scoped", scoped)),
        **_HOOKS,
        IN_DOUBT: variant(mode.skipped_if(None)),
        "only": variant(mode._replace(is_only=True)),
        "skipIf": Native("skipIf", skip_if),
        "runIf": Native("runIf", run_if),
        "each": _table(kind, mode, spreads_rows=True),
        "for": _table(kind, mode, spreads_rows=False),
        "extend": Native("extend", extend),
    }
    return declarer


def _table(kind: str, mode: Mode, spreads_rows: bool) -> Native:
    """`each` or `for`: it takes the rows, and gives a function that declares a test for each."""

    def take_rows(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        is_template = run.site is not None and field(run.site[0], "arguments").type == "template_string"
        rows = table_rows(run, arguments, is_template)
        if _collector(run).number_declared + len(rows) > MAX_TESTS:
            rows = [Gap(Unknown(TOO_MANY_TESTS))]

        def declare(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
            _declare_rows(run, _read_call(run, kind, arguments, mode), rows, spreads_rows)
            return UNDEFINED

        return Native("each", declare)

    return Native("each", take_rows)


def _declare_rows(run: Interpreter, template: Declared, rows: list[Js], spreads_rows: bool) -> None:
    template.has_context = not spreads_rows
    has_cells = spreads_rows and all(type(row) in (list, Gap) for row in rows)
    for number, row in enumerate(rows):
        run.spend(1)
        if type(row) is Gap:
            _declare(run, replace(template, arguments=[row], hidden_by=row.reason))
        else:
            title = shorten(row_title(run, template.title, row, number), _LONGEST_TITLE)
            cells = row.copy() if has_cells else [row]
            _declare(run, replace(template, title=title, arguments=cells))


def _hook(moment: str) -> Native:
    def register(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        collector = _collector(run)
        functions = [given for given in arguments[:2] if isinstance(given, Function)]
        collector.suite.hooks.setdefault(moment, []).extend(functions)
        stack = call_stack(run)
        body = next(iter(functions), None)
        collector.declared.append(Declared(moment, "", collector.suite, body, Mode(), stack, _place(collector, stack)))
        return UNDEFINED

    return Native(moment, register)


_HOOKS = {
    **dict.fromkeys(("before", "beforeAll", "suiteSetup"), _hook("before")),
    **dict.fromkeys(("after", "afterAll", "suiteTeardown"), _hook("after")),
    "beforeEach": _hook("beforeEach"),
    "afterEach": _hook("afterEach"),
}
IT = _declarer(TEST, Mode())
RUNNER: dict[str, Js] = {
    **dict.fromkeys(("describe", "suite", "context"), _declarer(SUITE, Mode())),
    **dict.fromkeys(("xdescribe", "xcontext"), _declarer(SUITE, Mode(skipped=True))),
    **dict.fromkeys(("it", "test", "specify"), IT),
    **dict.fromkeys(("xit", "xtest", "xspecify"), _declarer(TEST, Mode(skipped=True))),
    "fdescribe": _declarer(SUITE, Mode(is_only=True)),
    "fit": _declarer(TEST, Mode(is_only=True)),
    **_HOOKS,
}
IT.properties.update(RUNNER)  # node:test's default export has them all
