"""The rules that compare the tests of a file."""

from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.audit.cases import Case
from slicedrift.audit.flaws import Flaw
from slicedrift.core.text import count
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import NameResolver

_LAYOUT = b" \t\r\n;'\""


def focused(resolver: NameResolver, cases: list[Case], tests: list[Case]) -> Iterator[tuple[Case, Flaw]]:
    """`tests` are those of the cases that are tests, and not skipped."""
    marked = [case for case in cases if case.focused and not case.skipped]
    left_out = sum(set(marked).isdisjoint((*test.around, test)) for test in tests)
    for case in marked:
        is_mild = True
        if case.runs_under_node_test(resolver):
            result = "with --test-only, node:test leaves out all others"
        elif left_out:
            result = f"the runner leaves out {count(left_out, 'other test')}"
            is_mild = False
        else:
            result = "the runner leaves out any test added beside it"
        yield case, Flaw("focused-test", case.call, f"It is focused, so {result}.", is_mild=is_mild)


def duplicates(tests: list[Case]) -> Iterator[tuple[Case, Flaw]]:
    code_of = _tokens_of_similar_tests(tests)
    first_with_title: dict[object, Case] = {}
    first_with_code: dict[object, Case] = {}
    for test in tests:
        neighbours = _neighbours(test)
        same_title = same_code = test
        if test.title:
            same_title = first_with_title.setdefault((neighbours, test.title), test)
        if test in code_of:
            same_code = first_with_code.setdefault((neighbours, code_of[test]), test)
        if same_code is not test:
            what = "code and title" if same_title is same_code else "code"
            yield test, _duplicate(test, same_code, what)
        elif same_title is not test:
            yield test, _duplicate(test, same_title, "title")


def _duplicate(test: Case, first: Case, what: str) -> Flaw:
    return Flaw("duplicate-test", test.call, f"It has the same {what} as the test on line {first.line}.")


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
