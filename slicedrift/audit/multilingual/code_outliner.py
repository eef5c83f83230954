"""What a piece of code calls and checks."""

import re
from functools import cached_property

from tree_sitter import Node

from slicedrift.audit.multilingual import check_words
from slicedrift.audit.multilingual.captured import Captured
from slicedrift.audit.multilingual.file_structure import FileStructure
from slicedrift.audit.multilingual.outlines import OutlinedCall, OutlinedCode
from slicedrift.languages.typescript.nodes import ancestors, contains
from slicedrift.languages.typescript.syntax import lines_of, text_of

# The types of node, in all six grammars.
_HOLDS_STATEMENTS = re.compile(
    r"expression_statement|block|lambda\w*|function_body|arrow_expression_clause|with_item|(defer|go)_statement"
    r"|when_entry|if_expression|compound_statement|do_group|list|pipeline|redirected_statement"
)
_PART_OF_A_CHAIN = re.compile(r"await|call|attribute|method_invocation|invocation|member_access|navigation|selector")


class CodeOutliner:
    """Outlines the tests, hooks and functions of one file."""

    def __init__(self, captured: Captured, structure: FileStructure, damaged_lines: tuple[int, ...]) -> None:
        self._found = captured
        self._structure = structure
        self._damaged_lines = damaged_lines

    def code(self, declaration: Node, start: int = 0) -> OutlinedCode:
        """`start` leaves out what stands before that byte."""
        structure = self._structure
        body = structure.part(declaration, "body")

        def own(capture: str, outer: Node) -> list[Node]:
            nodes = self._found.within(capture, outer)
            return [node for node in nodes if node.start_byte >= start and node not in self._constants]

        calls = dict.fromkeys(self._calls[call] for call in own("call", body))
        handed_on = sorted(filter(str.isidentifier, set(map(text_of, own("argument", body)))))
        return OutlinedCode(
            structure.name(declaration),
            tuple(map(structure.name, reversed(structure.groups_around(declaration)))),
            calls=(*calls, *(OutlinedCall(name, is_only_named=True) for name in handed_on)),
            checks=not all(map(self._is_condition, own("check", structure.with_marks(declaration))))
            or self.is_damaged(declaration),
            overrides=self._found.has("override", declaration),
        )

    def _is_condition(self, check: Node) -> bool:
        return self._found.has("condition", check) or self._found.lies_in("condition", check)

    def is_damaged(self, node: Node) -> bool:
        if not self._damaged_lines:
            return False
        lines = lines_of(node)
        return any(line in lines for line in self._damaged_lines) or any(outer.is_error for outer in ancestors(node))

    def constants_in(self, test: Node) -> list[Node]:
        return [constant for constant in self._constants if contains(test, constant)]

    def runs_code(self, test: Node) -> bool:
        """Then it can fail, even with no check."""
        found = self._found
        if any(found.has("runs", suite) for suite in self._structure.groups_around(test)):
            return True
        if not self._constants.issuperset(found.within("call", self._structure.part(test, "body"))):
            return True
        constants = self.constants_in(test)
        return any(not any(contains(constant, node) for constant in constants) for node in found.within("runs", test))

    def is_checked(self, value: Node) -> bool:
        """Whether it is given to a check, and not to the code under test."""
        for node in ancestors(value):
            if self._found.has("check", node):
                return True
            if node in self._calls:
                return check_words.sounds_like_check(self._calls[node])
        return False

    @cached_property
    def _constants(self) -> set[Node]:
        """The checks that cannot fail, each with the calls that its chain starts with."""
        found = self._found
        checks = [*found.all("constant"), *(one for one in self._calls if check_words.is_constant_check(text_of(one)))]
        calls = [
            call for check in checks for call in found.within("call", check) if call.start_byte == check.start_byte
        ]
        return {*checks, *calls}

    @cached_property
    def _calls(self) -> dict[Node, OutlinedCall]:
        return {node: self._call(node) for node in self._found.all("call")}

    def _call(self, node: Node) -> OutlinedCall:
        name, owner = (self._found.part("call", node, part) for part in ("name", "owner"))
        return OutlinedCall(
            text_of(name or node).strip("`"),
            _ends_of(text_of(owner)) if owner else "",
            is_statement=_is_statement(node),
            hands_over_test=self._found.has("handover", node),
        )


def _ends_of(owner: str) -> str:
    words = re.findall(r"\w+", owner) or [owner]
    return ".".join(dict.fromkeys((words[0], words[-1])))


def _is_statement(call: Node) -> bool:
    """The head of a chain counts too, as `verify` does in `verify(mock).save()`."""
    holder = next((node for node in ancestors(call) if not _PART_OF_A_CHAIN.match(node.type)), call)
    return bool(_HOLDS_STATEMENTS.fullmatch(holder.type))
