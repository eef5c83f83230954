"""All that a function does, with the helpers that it calls."""

import re
from functools import cache

from tree_sitter import Node

from slicedrift.audit.checks import Chain, Check, Strength, chain_of, check_of
from slicedrift.frontends.emmett.test_files import has_test_name
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.imports.config_files import is_relative
from slicedrift.languages.typescript.symbols import CALL, Code, External, Program, Spine, function_in
from slicedrift.languages.typescript.syntax import field, parts, text_of

_MOST_FUNCTIONS = 200
_SUPPORT = re.compile(r"(?<![a-z])(test(s|ing)?|specs?|helpers?|fixtures?|support|e2e)(?![a-z])|Test|Helper|Fixture")
_TESTING = re.compile(
    rb"""Specification\b|ProjectionSpec\b|\bexpect[(A-Z]|\bassert(Equal|Deep|True|False|Ok|Matches|That)|\.when\("""
    rb"""|['"]((node:)?assert(/strict)?|node:test|vitest|chai|@jest/globals|supertest)['"]"""
)


class Reach:
    def __init__(self) -> None:
        self.chains: list[Chain] = []
        self.checks: list[Check] = []
        self.calls: list[tuple[Code, Spine]] = []
        self.may_check = False
        """It throws, waits for something, or calls what cannot be seen."""

    @property
    def asserts(self) -> bool:
        is_real = (check.strength is not Strength.CONSTANT for check in self.checks)
        return self.may_check or bool(self.chains) or any(is_real)


class Walker:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._actions = cache(_actions)
        self._is_support = cache(self._holds_test_code)

    def reach(self, start: Code) -> Reach:
        found, pending, seen = Reach(), [start], {start}
        for function in pending:
            for node in self._actions(function.node):
                code = function.at(node)
                self._note(code, found)
                for entered in self._entered(code, found) if node.type == "call_expression" else ():
                    if entered not in seen and self._is_support(entered.path):
                        seen.add(entered)
                        pending.append(entered)
            if len(pending) > _MOST_FUNCTIONS:
                found.may_check = True
                break
        return found

    def _holds_test_code(self, path: str) -> bool:
        """The code under test throws and validates too, and that is no check by the test."""
        return bool(
            has_test_name(path) or _SUPPORT.search(path) or _TESTING.search(self._program.root(path).node.text or b"")
        )

    def _note(self, code: Code, found: Reach) -> None:
        node = code.node
        if node.type == "throw_statement":
            found.may_check = True
        elif node.type == "new_expression":
            # A promise that something else must resolve fails the test by its timeout.
            found.may_check |= field(node, "constructor").text == b"Promise" and "setTimeout" not in text_of(node)
        elif _is_outermost(node):
            spine = self._program.spine(code)
            found.calls.append((code, spine))
            if chain := chain_of(code, spine):
                found.chains.append(chain)
            elif check := check_of(code, spine):
                found.checks.append(check)

    def _entered(self, call: Code, found: Reach) -> list[Code]:
        callee = self._program.value(call.at(field(call.node, "function")))
        if isinstance(callee, External):
            is_helper = callee.package != "node:test" and _SUPPORT.search(callee.package)
            found.may_check |= is_relative(callee.package) or bool(is_helper)
        elif isinstance(callee, Code):
            found.may_check |= self._is_hidden(callee)
        function = function_in(callee)
        entered = [function.entered_by(call)] if function and not _is_within(call, function.node) else []
        for argument in call.arguments:
            if argument.node.type in ("identifier", "member_expression"):
                entered += filter(None, [function_in(self._program.value(argument))])
        return entered

    def _is_hidden(self, callee: Code) -> bool:
        """Whether it is a function that the tests hand in or choose at run time, or a method of a helper's class."""
        node = callee.node
        if node.type == "identifier":
            return self._program.declaration(node) is not None
        if node.type != "member_expression":
            return node.type == "subscript_expression"
        owner = self._program.value(callee.at(field(node, "object")))
        if not isinstance(owner, Code) or owner.node.type != "new_expression":
            return False
        name = field(owner.node, "constructor")
        declared = self._program.declaration(name)
        if declared is None or declared[1].type == "class_declaration":
            return declared is not None
        statement = next((above for above in nodes.ancestors(declared[1]) if above.type == "import_statement"), None)
        return statement is not None and bool(_SUPPORT.search(text_of(field(statement, "source"))))


def _is_within(call: Code, function: Node) -> bool:
    """Whether a call is recursive."""
    while call.frames:
        if call.frames[-1].function == function:
            return True
        call = call.frames[-1].call
    return False


def _actions(function: Node) -> list[Node]:
    return [
        node
        for node in nodes.descendants(function)
        if node.type in ("call_expression", "new_expression", "throw_statement")
        or (node.type == "member_expression" and nodes.holder(node).type == "expression_statement")
    ]


def _is_outermost(node: Node) -> bool:
    """Whether no further call of the same chain follows."""
    above = nodes.holder(node)
    while above.type == "member_expression":
        node, above = above, nodes.holder(above)
        if above.type == "expression_statement":
            return False
    return above.type != "call_expression" or nodes.unwrapped(field(above, "function")) != node


def is_discarded(code: Code) -> bool:
    """Whether nothing is done with a value, but perhaps to await it."""
    above = nodes.holder(code.node)
    while above.type == "await_expression" or _is_void(above):
        above = nodes.holder(above)
    return above.type == "expression_statement"


def is_result_of(code: Code, function: Code) -> bool:
    for result in map(nodes.unwrapped, nodes.returned_by(function.node)):
        if code.node == (parts(result)[0] if result.type == "await_expression" else result):
            return code.path == function.path
    return False


def dropped_at(code: Code, program: Program) -> Code | None:
    """The place where a promise is let go, so that the test does not wait for it."""
    while True:
        above = nodes.holder(code.node)
        if above.type == "expression_statement" or _is_void(above):
            return code
        if above.type not in ("await_expression", "return_statement", "arrow_function"):
            return None
        function = next((node for node in nodes.ancestors(code.node) if node.type in nodes.FUNCTIONS), None)
        if function is None:
            return None
        if code.frames and code.frames[-1].function == function:
            code = code.frames[-1].call
            continue
        taker = nodes.holder(nodes.holder(function))
        is_loop = taker.type == "call_expression" and program.spine(code.at(taker)).words[-2:] == ("forEach", CALL)
        return code.at(taker) if is_loop else None


def _is_void(node: Node) -> bool:
    return node.type == "unary_expression" and field(node, "operator").type == "void"
