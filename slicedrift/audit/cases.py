"""The tests, suites and hooks that a file declares."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import CALL, Code, Program, function_in
from slicedrift.languages.typescript.syntax import field, line_of, text_of

_TESTS = frozenset({"it", "test", "specify", "fit", "xit", "xtest", "xspecify"})
_SUITES = frozenset({"describe", "suite", "context", "fdescribe", "xdescribe", "xcontext"})
_HOOKS = frozenset({"before", "beforeAll", "beforeEach", "after", "afterAll", "afterEach"})
_FACTORIES = frozenset({"each", "for", "skipIf", "runIf", "extend"})
"""Calling one of these declares nothing yet."""
_OFF = frozenset({"skip", "todo", "fixme", "fails", "failing", "fail"})
_MODIFIERS = _OFF | _FACTORIES | {CALL, "only", "concurrent", "sequential", "serial", "parallel", "shuffle"}
_ALLOW = re.compile(r"slicedrift-allow:?[ \t]+([a-z-]+(?:[ \t]*,[ \t]*[a-z-]+)*)")


class Case(NamedTuple):
    """One call of `it`, `describe` or a hook."""

    kind: str
    """`test`, `suite`, or the hook's name."""
    title: str
    call: Code
    body: Code | None
    """None where it has none, or none that can be found."""
    around: tuple["Case", ...]
    skipped: bool
    focused: bool
    under_node: bool
    """Its runner is node:test."""

    @property
    def line(self) -> int:
        return line_of(self.call.node)

    def serves(self, test: "Case") -> bool:
        """Whether this hook runs for the test."""
        return not self.around or nodes.contains(self.around[-1].call.node, test.call.node)


def cases_in(program: Program, root: Code) -> list[Case]:
    found: list[Case] = []
    around: tuple[Case, ...] = ()
    for node in nodes.descendants(root.node):
        if node.type == "call_expression":
            while around and not nodes.contains(around[-1].call.node, node):
                around = around[:-1]
            if case := _case(program, root.at(node), around):
                found.append(case)
                around = (*around, case)
    # A test with subtests is their suite.
    parents = {case.around[-1].call for case in found if case.around and case.kind == "test"}
    return [case._replace(kind="suite") if case.call in parents else case for case in found]


def _case(program: Program, call: Code, around: tuple[Case, ...]) -> Case | None:
    given = call.arguments
    if not given:
        return None
    package, words, _ = program.spine(call)
    if package == "node:test" and words[0] not in _TESTS | _SUITES | _HOOKS:
        words = ("test", *words)
    if words[1:2] == ("test",) and around and around[-1].kind == "test" and len(given) > 1:
        package, words = "node:test", words[1:]
    if words[0] in _TESTS and words[1] in _SUITES | _HOOKS:
        words = words[1:]
    name, modifiers = words[0], set(words[1:])
    if name not in _TESTS | _SUITES | _HOOKS or not modifiers <= _MODIFIERS or words[-2] in _FACTORIES:
        return None
    if not package and function_in(program.value(call.at(field(call.node, "function")))):
        return None  # the project's own function of that name, which may do anything with its arguments
    body = next(filter(None, (function_in(program.value(one)) for one in reversed(given))), None)
    if body is None and len(given) < 2 and (around and around[-1].kind == "test"):
        return None  # `test.skip(condition)`
    options = {nodes.key_of(one): one for code in given if code.node.type == "object" for one in code.node.children}
    modifiers |= {key for key, one in options.items() if key and not text_of(one).endswith("false")}
    title = program.value(given[0])
    is_text = isinstance(title, Code) and title.node.type in ("string", "template_string")
    written = title.node if isinstance(title, Code) and is_text else given[0].node
    return Case(
        "test" if name in _TESTS else "suite" if name in _SUITES else name,
        "" if written.type in nodes.FUNCTIONS else re.sub(r"\\(['\"`\\])", r"\1", nodes.plain_text(written)),
        call,
        body,
        around,
        skipped=name[0] == "x" or bool(modifiers & _OFF) or any(outer.skipped for outer in around),
        focused="only" in modifiers or name in ("fit", "fdescribe"),
        under_node=package == "node:test",
    )


def allowed_rules(case: Case) -> set[str]:
    """What `slicedrift-allow` comments name: in the test, above it, or above a suite around it."""
    comments = [comment for outer in (*case.around, case) for comment in _comments_above(outer.call.node)]
    if case.kind == "test":
        comments += [node for node in nodes.descendants(case.call.node) if node.type == "comment"]
    return {rule.strip() for node in comments for rules in _ALLOW.findall(text_of(node)) for rule in rules.split(",")}


def _comments_above(call: Node) -> Iterator[Node]:
    statement = next((node for node in nodes.ancestors(call) if node.type.endswith("_statement")), call)
    before = statement.prev_named_sibling
    while before is not None and before.type == "comment":
        yield before
        before = before.prev_named_sibling
