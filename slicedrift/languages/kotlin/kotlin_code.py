"""Kotlin's expressions and statements."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import Any, ClassVar

from tree_sitter import Node

from slicedrift.languages.common.form import (
    NOTHING,
    SPREAD,
    TRAILING,
    Argument,
    Assign,
    Block,
    Call,
    Choice,
    Code,
    Constant,
    Declare,
    ForEach,
    Index,
    Lambda,
    Leave,
    Member,
    Name,
    Operation,
    Unread,
    While,
    dotted,
    list_of,
)
from slicedrift.languages.common.lowering import (
    Lowering,
    part_of_type,
    parts_of,
    parts_of_type,
    text_of_parts,
    unescaped,
)
from slicedrift.languages.common.program import FUNCTION_WITH_RECEIVER, NO_TYPE, WrittenType

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type")
_WORDS: dict[str, Code] = {
    "true": Constant(True),
    "false": Constant(False),
    "null": NOTHING,
    "break": Leave("break", NOTHING),
    "continue": Leave("continue", NOTHING),
}
_NAME_IN_TEXT = re.compile(r"(\\.)|\$([^\W\d]\w*)")
_CLASS_OF = ("class", "java")


class KotlinCode(Lowering):
    """Lowers the code of one Kotlin file."""

    def name_of(self, node: Node | None) -> str:
        """Of an identifier, or of a declaration that has one."""
        if node is not None and node.type != "identifier":
            node = part_of_type(node, "identifier")
        return self.text(node).strip("`") if node else ""

    def written_type(self, node: Node | None) -> WrittenType:
        if node is None:
            return NO_TYPE
        if node.type == "user_type":
            name = ".".join(map(self.name_of, parts_of_type(node, "identifier")))
            arguments = parts_of_type(part_of_type(node, "type_arguments"), "type_projection")
            return WrittenType(name, tuple(map(self.type_in, arguments)))
        if node.type == "function_type":
            return NO_TYPE if self.text(node).startswith("(") else FUNCTION_WITH_RECEIVER
        return self.type_in(node)._replace(nullable=node.type == "nullable_type")

    def type_in(self, node: Node) -> WrittenType:
        return self.written_type(part_of_type(node, *TYPES))

    def after(self, node: Node, token: str) -> Node | None:
        """The part that follows a token, such as a value after its `=`."""
        children = [child for child in node.children if not child.is_extra]
        pairs = pairwise(children)
        return next((following for child, following in pairs if child.type == token), None)

    def arguments(self, node: Node) -> tuple[Argument, ...]:
        """Of a call, an annotation or a base class."""
        return tuple(map(self._argument, parts_of_type(part_of_type(node, "value_arguments"), "value_argument")))

    def _argument(self, node: Node) -> Argument:
        *before, value = parts_of(node)
        is_spread = value.type == "spread_expression"
        lowered = self.inner(value) if is_spread else self.lower(value)
        if before and before[-1].type == "identifier":
            return Argument(lowered, self.name_of(before[-1]))
        return Argument(lowered, SPREAD if is_spread else None)

    def target(self, node: Node) -> Code:
        """Of a variable's declaration, which may take a value apart."""
        if node.type == "multi_variable_declaration":
            return list_of([Name(self.name_of(one)) for one in parts_of(node)])
        return Name(self.name_of(node))

    def _declared(self, node: Node) -> Code:
        return self.target(part_of_type(node, "variable_declaration", "multi_variable_declaration") or node)

    def initial_value(self, node: Node) -> Code:
        if value := self.after(node, "="):
            return self.lower(value)
        name = self.name_of(part_of_type(node, "variable_declaration"))
        return Unread(f"`{name}` is given no value that can be seen")

    def local_variable(self, node: Node) -> Code:
        return Declare(self._declared(node), self.initial_value(node))

    def _name(self, node: Node) -> Code:
        written = self.text(node)
        return _WORDS.get(written) or Name(written.strip("`"))

    def _this(self, node: Node) -> Code:
        written = self.text(node)
        return Name(written) if written in ("this", "super") else Unread(f"`{written}` is not evaluated")

    def _character(self, node: Node) -> Code:
        return Constant(unescaped(self.text(node)[1:-1]))

    def _string(self, node: Node) -> Code:
        is_raw = node.type == "multiline_string_literal"
        parts: list[Code] = []
        written = ""
        for part in node.named_children:
            if part.type == "interpolation":
                parts += [*_plain_text(written, is_raw), self.inner(part)]
                written = ""
            else:
                written += self.text(part)
        return text_of_parts([*parts, *_plain_text(written, is_raw)])

    def _navigation(self, node: Node) -> Code:
        owner, *_, member = node.children
        name = self.text(member).strip("`")
        if name in _CLASS_OF and "::class" in self.text(node):
            return self.lower(owner)
        return Member(self.lower(owner), name)

    def _call(self, node: Node) -> Code:
        callee_node = node.named_children[0]
        callee = self.lower(callee_node)
        trailing = part_of_type(node, "annotated_lambda")
        if trailing is None:
            return Call(callee, self.arguments(node), self._type_argument(node))
        block = Argument(self.lower(parts_of(trailing)[-1]), TRAILING)
        if isinstance(callee, Call) and callee_node.type == "call_expression":
            return callee._replace(arguments=(*callee.arguments, block))
        return Call(callee, (*self.arguments(node), block), self._type_argument(node))

    def _type_argument(self, call: Node) -> str | None:
        written = part_of_type(call, "type_arguments")
        return self.type_in(parts_of(written)[0]).name if written else None

    def _index(self, node: Node) -> Code:
        owner, *keys = self.lower_parts(node)
        return Index(owner, keys[0]) if len(keys) == 1 else self.unread(node)

    def _unary(self, node: Node) -> Code:
        operator = self.field_text(node, "operator")
        operand = self.lower_field(node, "argument")
        if operator == "!!":
            return operand
        if operator not in ("++", "--"):
            return self.operation(node)
        inverse = "-" if operator == "++" else "+"
        result = operand if self.text(node).startswith(operator) else Operation(inverse, (operand, Constant(1)))
        return Block((Assign(operand, Constant(1), operator[0]), result))

    def _infix(self, node: Node) -> Code:
        left, name, right = parts_of(node)
        return Call(Member(self.lower(left), self.name_of(name)), (Argument(self.lower(right)),))

    def _range(self, node: Node) -> Code:
        first, last = self.lower_parts(node)
        is_open = any(child.type == "..<" for child in node.children)
        return Call(Member(first, "until" if is_open else "rangeTo"), (Argument(last),))

    def _instance_test(self, node: Node) -> Code:
        tested = Operation("instanceof", (self.inner(node), dotted(self.type_in(node).name)))
        return Operation("not", (tested,)) if self.after(node, "!is") else tested

    def _lambda(self, node: Node) -> Code:
        written = part_of_type(node, "lambda_parameters")
        parameters = tuple(map(self.target, parts_of(written))) if written else (Name("it"),)
        statements = (self.lower(part) for part in parts_of(node) if part != written)
        return Lambda(parameters, Block(tuple(statements)))

    def _local_function(self, node: Node) -> Code:
        written = parts_of_type(part_of_type(node, "function_value_parameters"), "parameter")
        parameters = tuple(Name(self.name_of(one)) for one in written)
        return Declare(Name(self.name_of(node)), Lambda(parameters, self.lower(part_of_type(node, "function_body"))))

    def _function_body(self, node: Node) -> Code:
        value = self.after(node, "=")
        return Leave("return", self.lower(value)) if value else self.inner(node)

    def _choice(self, node: Node) -> Code:
        then = self.after(node, ")")
        return Choice(self.lower_field(node, "condition"), self.lower(then), self.lower(self.after(node, "else")))

    def _for_each(self, node: Node) -> Code:
        return ForEach(self._declared(node), self.lower(self.after(node, "in")), self.lower(self.after(node, ")")))

    def _while(self, node: Node) -> Code:
        return While(self.lower_field(node, "condition"), self.lower(self.after(node, ")")), NOTHING)

    def _leave(self, node: Node) -> Code:
        values = [part for part in parts_of(node) if part != node.child_by_field_name("label")]
        return Leave(node.type.removesuffix("_expression"), self.lower(values[0] if values else None))

    def _last_part(self, node: Node) -> Code:
        return self.lower(parts_of(node)[-1])

    by_node_type: ClassVar[Mapping[str, Callable[[Any, Node], Code]]] = {
        "identifier": _name,
        **dict.fromkeys(("this_expression", "super_expression"), _this),
        **dict.fromkeys(("number_literal", "float_literal"), Lowering.number),
        "character_literal": _character,
        **dict.fromkeys(("string_literal", "multiline_string_literal"), _string),
        "collection_literal": lambda code, node: list_of(list(code.lower_parts(node))),
        "navigation_expression": _navigation,
        "call_expression": _call,
        "index_expression": _index,
        "unary_expression": _unary,
        "binary_expression": Lowering.operation,
        "infix_expression": _infix,
        "range_expression": _range,
        "is_expression": _instance_test,
        "lambda_literal": _lambda,
        **dict.fromkeys(("parenthesized_expression", "as_expression", "anonymous_initializer"), Lowering.inner),
        **dict.fromkeys(("annotated_expression", "labeled_expression"), _last_part),
        "block": Lowering.block,
        "function_body": _function_body,
        "function_declaration": _local_function,
        "property_declaration": local_variable,
        "assignment": Lowering.assignment,
        "if_expression": _choice,
        "for_statement": _for_each,
        "while_statement": _while,
        **dict.fromkeys(("return_expression", "throw_expression"), _leave),
    }


def _plain_text(written: str, is_raw: bool) -> Iterator[Code]:
    """The grammar does not see a `$name` in a plain string."""
    if is_raw:
        yield Constant(written)
        return
    start = 0
    for found in _NAME_IN_TEXT.finditer(written):
        if found[2]:
            yield Constant(unescaped(written[start : found.start()]))
            yield Name(found[2])
            start = found.end()
    yield Constant(unescaped(written[start:]))
