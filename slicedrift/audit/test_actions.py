"""All that a function does, with the helpers that it calls."""

import re
from functools import cache, partial
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.audit.checks import Check, Strength, WrittenChain, chain_of, check_of
from slicedrift.frontends.emmett.test_files import has_test_name
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.definitions import External
from slicedrift.languages.typescript.imports.config_files import is_relative
from slicedrift.languages.typescript.symbols import CallPath, NameResolver, Referent, SourceNode, function_in
from slicedrift.languages.typescript.syntax import field, parts, text_of

_MOST_FUNCTIONS = 200
_SUPPORT = re.compile(r"(?<![a-z])(test(s|ing)?|specs?|helpers?|fixtures?|support|e2e)(?![a-z])|Test|Helper|Fixture")
_TESTING = re.compile(
    rb"""Specification\b|ProjectionSpec\b|\bexpect[(A-Z]|\bassert(Equal|Deep|True|False|Ok|Matches|That)|\.when\("""
    rb"""|['"]((node:)?assert(/strict)?|node:test|vitest|chai|@jest/globals|supertest)['"]"""
)
_ACTIONS = frozenset({"call_expression", "new_expression", "throw_statement"}) | nodes.FUNCTIONS
_LEAVES = nodes.NAMES | nodes.LITERALS | {"property_identifier", "type_annotation"}
_DATA = frozenset({"object", "array", "arguments", "lexical_declaration", "member_expression", "formal_parameters"})
_SIGN_OF_AN_ACTION = re.compile(rb"[(`]|=>|new\b")


class WrittenCall(NamedTuple):
    """A whole row of calls and members, with what it means to a test."""

    code: SourceNode
    call_path: CallPath
    meaning: WrittenChain | Check | None


class Actions:
    """The chains, checks and other calls in a function and its helpers."""

    def __init__(self) -> None:
        self.chains: list[WrittenChain] = []
        self.checks: list[Check] = []
        self.calls: list[WrittenCall] = []
        self.may_check = False
        """It throws, waits for something, or calls what cannot be seen."""

    def add(self, call: WrittenCall) -> None:
        self.calls.append(call)
        if isinstance(call.meaning, WrittenChain):
            self.chains.append(call.meaning)
        elif call.meaning:
            self.checks.append(call.meaning)

    @property
    def asserts(self) -> bool:
        if self.may_check or self.chains:
            return True
        return any(check.strength is not Strength.CONSTANT for check in self.checks)


class ActionFinder:
    """Finds the actions of a function. It follows calls into test code, but not into the code under test."""

    def __init__(self, resolver: NameResolver) -> None:
        self._resolver = resolver
        self._action_nodes = cache(_action_nodes)
        self._is_test_code = cache(partial(_holds_test_code, resolver))
        # A callback is walked as a part of its test, and again by itself.
        self._read_call = cache(partial(_read_call, resolver))
        self._targets = cache(partial(_targets_of, resolver))

    def actions_of(self, start: SourceNode) -> Actions:
        actions = Actions()
        functions = [start]
        seen = {start}
        for function in functions:
            for helper in self._walk(function, actions):
                if helper not in seen and self._is_test_code(helper.path):
                    seen.add(helper)
                    functions.append(helper)
            if len(functions) > _MOST_FUNCTIONS:
                actions.may_check = True
                break
        return actions

    def _walk(self, function: SourceNode, actions: Actions) -> list[SourceNode]:
        """Notes what one function does, with those written in it. Returns the functions that it calls or hands on."""
        called = []
        for node, ends_chain in self._action_nodes(function.node):
            code = function.at(node)
            if node.type in nodes.FUNCTIONS:
                called += self._walk(code, actions)
            elif node.type == "throw_statement":
                actions.may_check = True
            elif node.type == "new_expression":
                actions.may_check |= _waits_for_another(node)
            elif ends_chain:
                actions.add(self._read_call(code))
            if node.type == "call_expression":
                is_unseen, functions = self._targets(code)
                actions.may_check |= is_unseen
                called += functions
        return called


def _holds_test_code(resolver: NameResolver, path: str) -> bool:
    """The code under test throws and validates too, and that is no check by the test."""
    if has_test_name(path) or _SUPPORT.search(path):
        return True
    return bool(_TESTING.search(resolver.root(path).node.text or b""))


def _read_call(resolver: NameResolver, code: SourceNode) -> WrittenCall:
    call_path = resolver.call_path(code)
    return WrittenCall(code, call_path, chain_of(code, call_path) or check_of(code, call_path))


def _targets_of(resolver: NameResolver, call: SourceNode) -> tuple[bool, list[SourceNode]]:
    """Whether the call may lead to test code that cannot be followed, and the functions that it leads to."""
    callee = resolver.value(call.at(field(call.node, "function")))
    return _is_unseen(resolver, callee), _functions_of(resolver, call, callee)


def _functions_of(resolver: NameResolver, call: SourceNode, callee: Referent) -> list[SourceNode]:
    """The one that is called, and those that are handed to it by name."""
    functions = []
    function = function_in(callee)
    if function and not _is_recursive(call, function.node):
        functions.append(function.entered_by(call))
    for argument in nodes.arguments_of(call.node):
        is_name = argument.type in ("identifier", "member_expression")
        if is_name and (handed := function_in(resolver.value(call.at(argument)))):
            functions.append(handed)
    return functions


def _is_unseen(resolver: NameResolver, callee: Referent) -> bool:
    """Whether it may be test code that cannot be followed."""
    if isinstance(callee, External):
        is_helper = callee.package != "node:test" and bool(_SUPPORT.search(callee.package))
        return is_helper or is_relative(callee.package)
    node = callee.node
    if node.type == "identifier":  # handed in, or chosen at run time
        return resolver.declaration(node) is not None
    if node.type == "member_expression":
        return _is_instance_of_helper(resolver, resolver.value(callee.at(field(node, "object"))))
    return node.type == "subscript_expression"


def _is_instance_of_helper(resolver: NameResolver, owner: Referent) -> bool:
    if not isinstance(owner, SourceNode) or owner.node.type != "new_expression":
        return False
    declaration = resolver.declaration(field(owner.node, "constructor"))
    if declaration is None:
        return False
    _, declarer = declaration
    if declarer.type == "class_declaration":
        return True
    statement = next((above for above in nodes.ancestors(declarer) if above.type == "import_statement"), None)
    return statement is not None and bool(_SUPPORT.search(text_of(field(statement, "source"))))


def _waits_for_another(construction: Node) -> bool:
    """A promise that something else must resolve fails the test by its timeout."""
    return field(construction, "constructor").text == b"Promise" and "setTimeout" not in text_of(construction)


def _is_recursive(call: SourceNode, function: Node) -> bool:
    while call.frames:
        if call.frames[-1].function == function:
            return True
        call = call.frames[-1].call
    return False


def _action_nodes(function: Node) -> list[tuple[Node, bool]]:
    """In the order of the source, each with whether it ends its row of calls. Inner functions count as one node.

    A member that stands alone is an action too, as Chai asserts with those.
    """
    found = []
    continued = set()
    pending = function.named_children[::-1]
    while pending:
        node = pending.pop()
        node_type = node.type
        if node_type in _LEAVES or (node_type in _DATA and not _has_sign_of_an_action(node)):
            continue  # most of a test is plain data
        if node_type in _ACTIONS:
            found.append((node, node not in continued))
        if node_type == "call_expression":
            continued.add(before_members(field(node, "function")))
        elif node_type == "expression_statement" and (member := _lone_member(node)):
            found.append((member, True))
            continued.add(before_members(member))
        if node_type not in nodes.FUNCTIONS:
            pending += reversed(node.named_children)
    return found


def _lone_member(statement: Node) -> Node | None:
    expression = nodes.unwrapped(parts(statement)[0])
    return expression if expression.type == "member_expression" else None


def _has_sign_of_an_action(node: Node) -> bool:
    """Its first byte is left out, as that may be the bracket of a list of arguments."""
    return bool(_SIGN_OF_AN_ACTION.search(node.text or b"", 1))


def before_members(node: Node) -> Node:
    """The `a()` of `a().b.c`."""
    node = nodes.unwrapped(node)
    while node.type == "member_expression":
        node = nodes.unwrapped(field(node, "object"))
    return node
