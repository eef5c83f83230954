"""The tests, suites and hooks that the front end found in a file, as code that the rules can look into."""

from __future__ import annotations

import re
from dataclasses import dataclass

from tree_sitter import Node

from slicedrift.core.grouping import grouped
from slicedrift.frontends.emmett.declared import SUITE, TEST, CallSite, Declared
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.evaluator.js_values import Closure
from slicedrift.languages.typescript.symbols import NameResolver, SourceNode, function_in
from slicedrift.languages.typescript.syntax import line_of

_ESCAPED_QUOTE = re.compile(r"\\(['\"`\\])")


@dataclass(frozen=True, eq=False)
class Case:
    """A test, a suite or a hook, as it is written. It stands for all the rows of a table, and all turns of a loop."""

    kind: str
    """`test`, `suite`, or when the hook runs. A test with subtests is their suite."""
    title: str
    call: SourceNode
    """Where the test file declares it: the call of `it`, or that of a helper."""
    runner_call: SourceNode
    """The call of `it`, `describe` or the hook, in whichever file."""
    body: SourceNode | None
    """None where it has none, or none that can be found."""
    around: tuple[Case, ...]
    skipped: bool
    focused: bool
    row_titles: frozenset[str]
    """The titles that a run gives it."""

    @property
    def line(self) -> int:
        if self.call.node.type == "program":  # an imported file declares it as it loads
            return 1
        return line_of(self.call.node)

    @property
    def end_line(self) -> int:
        return self.call.node.end_point.row + 1

    @property
    def is_declared_by_helper(self) -> bool:
        return self.call is not self.runner_call

    @property
    def own_code(self) -> Node | None:
        """What the test file says of it: its body, or all that it hands to a helper."""
        if self.is_declared_by_helper:
            return self.call.node
        return self.body.node if self.body else None

    def serves(self, test: Case) -> bool:
        """Whether this hook runs for the test."""
        return not self.around or self.around[-1] in (*test.around, test)

    def runs_under_node_test(self, resolver: NameResolver) -> bool:
        called = resolver.call_path(self.runner_call)
        is_subtest = bool(self.around) and called.words[1:2] == ("test",)  # `t.test(…)`
        return is_subtest or called.package == "node:test"


def cases_of(resolver: NameResolver, root: SourceNode, declared: list[Declared]) -> list[Case]:
    """In the order of the file."""
    written = [row for row in declared if row.stack and not _is_mark_on_a_test(row)]
    holding_tests = _holding_tests(written)
    cases: dict[object, Case] = {}
    for identity, rows in grouped(written, lambda row: [_identity(row)]).items():
        outer_identities = map(_identity, rows[0].suite.enclosing)
        around = tuple(cases[outer] for outer in outer_identities if outer in cases)
        kind = SUITE if identity in holding_tests else rows[0].kind
        cases[identity] = _case(resolver, root, kind, rows, around)
    return sorted(cases.values(), key=lambda case: case.call.node.start_byte)


def _holding_tests(declared: list[Declared]) -> set[object]:
    suites = {row.suite for row in declared if row.kind == TEST}
    return {_identity(outer) for suite in suites for outer in suite.enclosing}


def _is_mark_on_a_test(declared: Declared) -> bool:
    """Such as Playwright's `test.skip(condition)`, which stands in the test that it speaks of."""
    return declared.suite.holds_subtests and declared.body is None


def _calls_from_test_file(declared: Declared) -> list[CallSite]:
    """From its place in the test file to the runner. A callback that is written inside that place is no helper."""
    stack, place = list(declared.stack), declared.place
    for position, (call, scope) in enumerate(stack):
        if call is place:
            runner_call, runner_scope = stack[-1]
            is_written_out = runner_scope.module is scope.module and nodes.contains(call, runner_call)
            return stack[-1:] if is_written_out else stack[position:]
    return stack


def _identity(declared: Declared) -> object:
    """The same for all the rows of one case. One call of a helper may hand in several bodies."""
    calls = tuple(call for call, _ in _calls_from_test_file(declared))
    if len(calls) > 1 and type(declared.body) is Closure:
        return calls, declared.body.node
    return calls


def _case(resolver: NameResolver, root: SourceNode, kind: str, rows: list[Declared], around: tuple[Case, ...]) -> Case:
    first = rows[0]
    calls = [_located(resolver, scope.module.path, call) for call, scope in _calls_from_test_file(first)]
    call = calls[0] if first.place else root
    runner_call = _through_helpers(resolver, calls)
    if call is runner_call:
        title = _written_title(resolver, call)
        body = _written_body(resolver, call)
    else:
        title = first.title
        body = _body_in_helper(resolver, runner_call, first)
    skipped = all(map(_is_skipped, rows))
    focused = any(row.mode.is_only for row in rows)
    return Case(kind, title, call, runner_call, body, around, skipped, focused, frozenset(row.title for row in rows))


def _is_skipped(declared: Declared) -> bool:
    return declared.skipped or any(outer.skipped for outer in declared.suite.enclosing)


def _located(resolver: NameResolver, path: str, node: Node) -> SourceNode:
    """The evaluator may have had another tree of the file, and nodes of two trees are never equal."""
    root = resolver.root(path)
    return root.at(root.node.descendant_for_byte_range(node.start_byte, node.end_byte) or node)


def _through_helpers(resolver: NameResolver, calls: list[SourceNode]) -> SourceNode:
    """The last of the calls, with the arguments of the helpers that lead to it, as far as those can be followed."""
    call = calls[0]
    for inner in calls[1:]:
        callee = call.node.child_by_field_name("function")
        helper = function_in(resolver.value(call.at(callee))) if callee else None
        if helper and helper.path == inner.path and nodes.contains(helper.node, inner.node):
            call = helper.entered_by(call).at(inner.node)
        else:
            call = inner
    return call


def _written_title(resolver: NameResolver, call: SourceNode) -> str:
    """With its placeholders, as it stands for all rows."""
    if not call.arguments:
        return ""
    title = call.arguments[0]
    value = resolver.value(title)
    if isinstance(value, SourceNode) and value.node.type in ("string", "template_string"):
        title = value
    if title.node.type in nodes.FUNCTIONS:
        return ""
    return _ESCAPED_QUOTE.sub(r"\1", nodes.plain_text(title.node))


def _written_body(resolver: NameResolver, runner_call: SourceNode) -> SourceNode | None:
    for argument in reversed(runner_call.arguments):
        if function := function_in(resolver.value(argument)):
            return function
    return None


def _body_in_helper(resolver: NameResolver, runner_call: SourceNode, declared: Declared) -> SourceNode | None:
    """Where the helper's code does not show which function it hands on, the evaluator may still know."""
    body = _written_body(resolver, runner_call)
    if body is None and type(declared.body) is Closure:
        return function_in(_located(resolver, declared.body.scope.module.path, declared.body.node))
    return body
