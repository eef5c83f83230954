"""For which of its commands a decider can reach a piece of its code."""

import re
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import NameResolver, SourceNode
from slicedrift.languages.typescript.syntax import field, parts, text_of

Commands = frozenset[str]

_EXITS = ("return_statement", "throw_statement")
_LISTS_OF_STATEMENTS = ("statement_block", "switch_case", "switch_default")
_TYPE = re.compile(rb"\btype\b")
_MAX_CONDITION_DEPTH = 50
_MAX_CONDITIONS = 5000


class Reach(NamedTuple):
    """The commands that may reach some code."""

    commands: Commands
    is_named: bool = False
    """A `case` or an `if` names them. If not, they are only what is left, and other code may tell them apart."""

    def only(self, commands: Commands, is_named: bool = False) -> "Reach":
        is_narrower = not self.commands <= commands
        return Reach(self.commands & commands, self.is_named or (is_named and is_narrower))


class Branches:
    """Reads the `switch` and `if` statements by which one decider tells its commands apart."""

    def __init__(self, resolver: NameResolver, commands: Commands) -> None:
        self._resolver = resolver
        self._all = commands
        self._splits: dict[SourceNode, tuple[Commands, Commands]] = {}

    def at(self, code: SourceNode, reach: Reach) -> Reach:
        """What is left of `reach` after the branches between the code and the start of its function."""
        inner = code.node
        for outer in nodes.ancestors(code.node):
            if outer.type in nodes.FUNCTIONS:
                break
            reach = self._inside(code.at(outer), inner, reach)
            inner = outer
        return reach

    def is_unclear(self, code: SourceNode) -> bool:
        """Whether an `if` around the code looks at a `type` through a call that is not read, such as `includes`."""
        if len(self._all) == 1:
            return False
        ifs = (outer for outer in nodes.ancestors(code.node) if outer.type == "if_statement")
        inside = (node for outer in ifs for node in nodes.descendants(field(outer, "condition")))
        calls = (node for node in inside if node.type == "call_expression" and _TYPE.search(node.text or b""))
        return any(self._split(code.at(call), 0) == (self._all, self._all) for call in calls)

    def _inside(self, outer: SourceNode, inner: Node, reach: Reach) -> Reach:
        node = outer.node
        if node.type in ("if_statement", "ternary_expression") and inner != field(node, "condition"):
            if_true, if_false = self._split(outer.at(field(node, "condition")), 0)
            if inner == field(node, "consequence"):
                return reach.only(if_true, is_named=True)
            return reach.only(if_false)
        if node.type == "switch_body":
            return self._in_case(outer, inner, reach)
        if node.type in _LISTS_OF_STATEMENTS:
            for earlier in parts(node):
                if earlier == inner:
                    break
                reach = reach.only(self._passing(outer.at(earlier)))
        return reach

    def _in_case(self, body: SourceNode, case: Node, reach: Reach) -> Reach:
        by_case = self._commands_by_case(body)
        if not by_case:
            return reach
        return reach.only(by_case[case], is_named=case.type == "switch_case")

    def _commands_by_case(self, body: SourceNode) -> dict[Node, Commands]:
        """Empty for a switch that is not about the command. A case that does not end falls through to the next."""
        cases = parts(body.node)
        labels = [self._label(body.at(case)) for case in cases]
        named = frozenset().union(*labels)
        by_case = {}
        falling: Commands = frozenset()
        for case, label in zip(cases, labels, strict=True):
            by_case[case] = falling | (label if case.type == "switch_case" else self._all - named)
            falling = frozenset() if _ends_with(case, (*_EXITS, "break_statement")) else by_case[case]
        return by_case if named else {}

    def _label(self, case: SourceNode) -> Commands:
        value = case.node.child_by_field_name("value")
        return self._named_by(case.at(value)) if value else frozenset()

    def _named_by(self, code: SourceNode) -> Commands:
        if code.node.type == "member_expression" and text_of(field(code.node, "property")) == "type":
            return frozenset()
        return self._all & {self._resolver.text(code) or ""} - {""}

    def _passing(self, statement: SourceNode) -> Commands:
        """The commands that may get past a statement."""
        node = statement.node
        if node.type == "if_statement" and _ends_with(field(node, "consequence"), _EXITS):
            _, if_false = self._split(statement.at(field(node, "condition")), 0)
            return if_false
        if node.type == "switch_statement":
            by_case = self._commands_by_case(statement.at(field(node, "body")))
            return self._all.difference(*(commands for case, commands in by_case.items() if _ends_with(case, _EXITS)))
        return self._all

    def _split(self, condition: SourceNode, depth: int) -> tuple[Commands, Commands]:
        """The commands for which a condition may be true, and those for which it may be false."""
        if condition not in self._splits and len(self._splits) < _MAX_CONDITIONS:  # guards may call each other
            self._splits[condition] = self._split_anew(condition, depth)
        return self._splits.get(condition, (self._all, self._all))

    def _split_anew(self, condition: SourceNode, depth: int) -> tuple[Commands, Commands]:
        value = self._resolver.value(condition)  # it may be kept in a constant, or be a function's
        if not isinstance(value, SourceNode) or depth > _MAX_CONDITION_DEPTH:
            return self._all, self._all
        if value.node.type == "unary_expression" and field(value.node, "operator").type == "!":
            if_true, if_false = self._split(value.at(field(value.node, "argument")), depth + 1)
            return if_false, if_true
        if value.node.type == "binary_expression":
            return self._split_by_operator(value, depth)
        return self._all, self._all

    def _split_by_operator(self, condition: SourceNode, depth: int) -> tuple[Commands, Commands]:
        node = condition.node
        operator = field(node, "operator").type
        left, right = condition.at(field(node, "left")), condition.at(field(node, "right"))
        if operator in ("&&", "||"):
            left_true, left_false = self._split(left, depth + 1)
            right_true, right_false = self._split(right, depth + 1)
            if operator == "&&":
                return left_true & right_true, left_false | right_false
            return left_true | right_true, left_false & right_false
        if operator in ("===", "==", "!==", "!=") and (named := self._named_by(right) or self._named_by(left)):
            others = self._all - named
            return (others, named) if operator.startswith("!") else (named, others)
        return self._all, self._all


def _ends_with(statement: Node, kinds: tuple[str, ...]) -> bool:
    while statement.type in _LISTS_OF_STATEMENTS and parts(statement):
        statement = parts(statement)[-1]
    return statement.type in kinds
