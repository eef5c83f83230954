"""The rules that compare the tests of a file."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.audit.cases import Case
from slicedrift.audit.flaws import Flaw
from slicedrift.core.text import count
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import NameResolver

_LAYOUT = b" \t\r\n;'\""


class Comparable(NamedTuple):
    """What tells a test from the others. An empty title or code is not compared."""

    neighbours: object
    title: str
    code: object
    line: int


def focused(resolver: NameResolver, cases: list[Case], tests: list[Case]) -> Iterator[tuple[Case, Flaw]]:
    """`tests` are those of the cases that are tests, and not skipped."""
    marked = [case for case in cases if case.focused and not case.skipped]
    left_out = sum(set(marked).isdisjoint((*test.around, test)) for test in tests)
    for case in marked:
        if case.runs_under_node_test(resolver):
            problem = "It is focused, so with --test-only, node:test leaves out all others."
            yield case, Flaw("focused-test", case.call, problem, is_mild=True)
        else:
            yield case, Flaw("focused-test", case.call, focus_problem(left_out), is_mild=not left_out)


def focus_problem(left_out: int) -> str:
    others = count(left_out, "other test") if left_out else "any test added beside it"
    return f"It is focused, so the runner leaves out {others}."


def duplicates(tests: list[Case]) -> Iterator[tuple[Case, Flaw]]:
    code_of = _tokens_of_similar_tests(tests)
    comparable = [Comparable(_neighbours(test), test.title, code_of.get(test), test.line) for test in tests]
    for position, problem in repeated(comparable):
        yield tests[position], Flaw("duplicate-test", tests[position].call, problem)


def repeated(tests: list[Comparable]) -> Iterator[tuple[int, str]]:
    """The position of each test that repeats an earlier one, and what it repeats."""
    first_with_title: dict[object, Comparable] = {}
    first_with_code: dict[object, Comparable] = {}
    for position, test in enumerate(tests):
        same_title = same_code = test
        if test.title:
            same_title = first_with_title.setdefault((test.neighbours, test.title), test)
        if test.code:
            same_code = first_with_code.setdefault((test.neighbours, test.code), test)
        if same_code is not test:
            what = "code and title" if same_title is same_code else "code"
            yield position, f"It has the same {what} as the test on line {same_code.line}."
        elif same_title is not test:
            yield position, f"It has the same title as the test on line {same_title.line}."


def _neighbours(test: Case) -> object:
    """The same for tests that can be compared. Elsewhere, the same code may meet other variables and hooks."""
    call = test.call.node
    block = next((above for above in nodes.ancestors(call) if above.type in ("statement_block", "program")), call)
    callee = call.child_by_field_name("function")
    called = nodes.tokens(callee) if callee else ()
    if test.is_declared_by_helper:
        return block, called, test.runner_call.node, test.around
    return block, called


def _tokens_of_similar_tests(tests: list[Case]) -> dict[Case, tuple[bytes, ...]]:
    """Tokens are costly, so they are made only for tests whose text is much like another's."""
    code = {test: node for test in tests if (node := _written_code(test))}
    outlines = {test: _without_layout(node) for test, node in code.items()}
    times_seen = Counter(outlines.values())
    similar = {test: nodes.tokens(code[test]) for test in code if times_seen[outlines[test]] > 1}
    return {test: tokens for test, tokens in similar.items() if len(tokens) > len("{}")}


def _written_code(test: Case) -> Node | None:
    """With a helper, that is a body which it is given along with a title. Any other argument may change the test."""
    if not test.is_declared_by_helper:
        return test.body and test.body.node.child_by_field_name("body")
    given = nodes.arguments_of(test.call.node)[1:]
    if len(given) == 1 and given[0].type in nodes.FUNCTIONS:
        return given[0].child_by_field_name("body")
    return None


def _without_layout(node: Node) -> bytes:
    text = node.text or b""
    if b"//" in text or b"/*" in text:
        text = b"".join(nodes.tokens(node))  # without its comments
    return text.translate(None, _LAYOUT)
