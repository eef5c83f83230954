"""Java's expressions and statements."""

import textwrap
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from tree_sitter import Node

from slicedrift.languages.common.evaluation.primitives import FRACTION_TYPES, NUMBER_TYPES
from slicedrift.languages.common.form import (
    NOTHING,
    Argument,
    Assert,
    Assign,
    Block,
    Call,
    Character,
    Choice,
    Code,
    Constant,
    Declare,
    Delegation,
    ForEach,
    Index,
    Lambda,
    Leave,
    ListOf,
    Member,
    Name,
    Operation,
    Unread,
    While,
    call_of,
    dotted,
)
from slicedrift.languages.common.lowering import Lowering, part_of_type, parts_of, parts_of_type, unescaped
from slicedrift.languages.common.program import NO_TYPE, WrittenType

_NUMBER_CASTS = {"int": "int", "long": "int", "double": "float", "float": "float"}


class JavaCode(Lowering):
    """Lowers the code of one Java file."""

    def written_type(self, node: Node | None) -> WrittenType:
        if node is None:
            return NO_TYPE
        if node.type == "array_type":
            return WrittenType("List", (self.written_type(node.child_by_field_name("element")),))
        if node.type == "generic_type":
            name, arguments = parts_of(node)
            return WrittenType(self.text(name), tuple(map(self.written_type, parts_of(arguments))))
        if node.type in ("wildcard", "annotated_type") and parts_of(node):
            return self.written_type(parts_of(node)[-1])
        return WrittenType(self.text(node))

    def arguments(self, node: Node | None) -> tuple[Argument, ...]:
        return tuple(map(Argument, self.lower_parts(node))) if node else ()

    def initial_value(self, declarator: Node) -> Code:
        value = declarator.child_by_field_name("value")
        missing = Unread(f"`{self.field_text(declarator, 'name')}` is given no value that can be seen")
        return self.as_type_of(declarator.parent or declarator, self.lower(value) if value else missing)

    def as_type_of(self, typed: Node, value: Code) -> Code:
        """With the conversion that Java makes for a number's type."""
        type_name = self.field_text(typed, "type").rstrip("[] ")
        return Operation("as primitive", (Constant(type_name), value)) if type_name in NUMBER_TYPES else value

    def method_body(self, method: Node) -> Code:
        body = self.lower_field(method, "body")
        if self.field_text(method, "type") not in FRACTION_TYPES:
            return body
        return Leave("return", self.as_type_of(method, Call(Lambda((), body))))

    def _name(self, node: Node) -> Code:
        return Name(self.text(node))

    def _string(self, node: Node) -> Code:
        written = self.text(node)
        if not written.startswith('"""'):
            return Constant(unescaped(written[1:-1]))
        # The closing quotes count when the common indent is found.
        block = textwrap.dedent(written.partition("\n")[2])[:-3]
        return Constant(unescaped("\n".join(line.rstrip() for line in block.split("\n"))))

    def _character(self, node: Node) -> Code:
        return Constant(Character(unescaped(self.text(node)[1:-1])))

    def _field_access(self, node: Node) -> Code:
        return Member(self.lower_field(node, "object"), self.field_text(node, "field"))

    def _array_access(self, node: Node) -> Code:
        return Index(self.lower_field(node, "array"), self.lower_field(node, "index"))

    def _invocation(self, node: Node) -> Code:
        owner = node.child_by_field_name("object")
        name = self.field_text(node, "name")
        callee = Member(self.lower(owner), name) if owner else Name(name)
        return Call(callee, self.arguments(node.child_by_field_name("arguments")))

    def _creation(self, node: Node) -> Code:
        if part_of_type(node, "class_body"):
            return self.unread(node)
        name = self.written_type(node.child_by_field_name("type")).name
        return Call(dotted(name), self.arguments(node.child_by_field_name("arguments")))

    def _array_creation(self, node: Node) -> Code:
        items = node.child_by_field_name("value")
        return self.as_type_of(node, self.lower(items)) if items else self.unread(node)

    def _array(self, node: Node) -> Code:
        return ListOf(self.arguments(node), is_an_array=True)

    def _class_literal(self, node: Node) -> Code:
        return dotted(self.written_type(parts_of(node)[0]).name)

    def _cast(self, node: Node) -> Code:
        if self.field_text(node, "type") in ("char", "byte", "short"):
            return self.unread(node)
        value = self.as_type_of(node, self.lower_field(node, "value"))
        conversion = _NUMBER_CASTS.get(self.field_text(node, "type"))
        return call_of(conversion, value) if conversion else value

    def _instance_test(self, node: Node) -> Code:
        tested = dotted(self.written_type(node.child_by_field_name("right")).name)
        return Operation("instanceof", (self.lower_field(node, "left"), tested))

    def _lambda(self, node: Node) -> Code:
        written = node.child_by_field_name("parameters") or node
        parameters = [written] if written.type == "identifier" else parts_of(written)
        names = (self.field_text(parameter, "name") or self.text(parameter) for parameter in parameters)
        return Lambda(tuple(map(Name, names)), self.lower_field(node, "body"))

    def _method_reference(self, node: Node) -> Code:
        """Read as a lambda with one parameter, which is what `map` and `forEach` take."""
        owner = self.lower(parts_of(node)[0])
        name = self.text(node).rpartition("::")[2].strip()
        callee = owner if name == "new" else Member(owner, name)
        return Lambda((Name("it"),), Call(callee, (Argument(Name("it")),)))

    def _update(self, node: Node) -> Code:
        target = self.inner(node)
        written = self.text(node)
        operator, inverse = ("+", "-") if "++" in written else ("-", "+")
        result = target if written.startswith(operator) else Operation(inverse, (target, Constant(1)))
        return Block((Assign(target, Constant(1), operator), result))

    def declarations(self, node: Node) -> list[Code]:
        declarators = node.children_by_field_name("declarator")
        return [Declare(Name(self.field_text(one, "name")), self.initial_value(one)) for one in declarators]

    def _statements(self, nodes: list[Node]) -> list[Code]:
        statements: list[Code] = []
        for node in nodes:
            is_declaration = node.type == "local_variable_declaration"
            statements += self.declarations(node) if is_declaration else [self.lower(node)]
        return statements

    def _block(self, node: Node) -> Code:
        return Block(tuple(self._statements(parts_of(node))))

    def _local_variables(self, node: Node) -> Code:
        return Block(tuple(self.declarations(node)))

    def _choice(self, node: Node) -> Code:
        return Choice(*(self.lower_field(node, name) for name in ("condition", "consequence", "alternative")))

    def _for_each(self, node: Node) -> Code:
        target = Name(self.field_text(node, "name"))
        body = Block((Declare(target, self.as_type_of(node, target)), self.lower_field(node, "body")))
        return ForEach(target, self.lower_field(node, "value"), body)

    def _loop(self, node: Node) -> Code:
        condition = node.child_by_field_name("condition")
        test = self.lower(condition) if condition else Constant(True)
        update = Block(tuple(map(self.lower, node.children_by_field_name("update"))))
        loop = While(test, self.lower_field(node, "body"), update)
        return Block((*self._statements(node.children_by_field_name("init")), loop))

    def _try(self, node: Node) -> Code:
        if part_of_type(node, "catch_clause"):
            return self.unread(node)
        finish = [self.inner(clause) for clause in parts_of_type(node, "finally_clause")]
        return Block((self.lower_field(node, "resources"), self.lower_field(node, "body")), *finish)

    def _leave(self, node: Node) -> Code:
        return Leave(node.type.removesuffix("_statement"), self.inner(node))

    def _assert(self, node: Node) -> Code:
        return Assert(self.inner(node))

    def _delegation(self, node: Node) -> Code:
        is_to_base = self.field_text(node, "constructor") == "super"
        return Delegation(is_to_base, self.arguments(node.child_by_field_name("arguments")))

    by_node_type: ClassVar[Mapping[str, Callable[[Any, Node], Code]]] = {
        **dict.fromkeys(("identifier", "type_identifier", "this", "super"), _name),
        "string_literal": _string,
        "character_literal": _character,
        **dict.fromkeys(("decimal_integer_literal", "hex_integer_literal", "octal_integer_literal"), Lowering.number),
        **dict.fromkeys(("binary_integer_literal", "decimal_floating_point_literal"), Lowering.number),
        "true": lambda *_: Constant(True),
        "false": lambda *_: Constant(False),
        "null_literal": lambda *_: NOTHING,
        "field_access": _field_access,
        "array_access": _array_access,
        "method_invocation": _invocation,
        "object_creation_expression": _creation,
        "array_creation_expression": _array_creation,
        **dict.fromkeys(("array_initializer", "element_value_array_initializer"), _array),
        "class_literal": _class_literal,
        "cast_expression": _cast,
        "instanceof_expression": _instance_test,
        "lambda_expression": _lambda,
        "method_reference": _method_reference,
        **dict.fromkeys(("binary_expression", "unary_expression"), Lowering.operation),
        "assignment_expression": Lowering.assignment,
        "update_expression": _update,
        **dict.fromkeys(("parenthesized_expression", "expression_statement", "static_initializer"), Lowering.inner),
        **dict.fromkeys(("block", "constructor_body"), _block),
        "local_variable_declaration": _local_variables,
        **dict.fromkeys(("if_statement", "ternary_expression"), _choice),
        "enhanced_for_statement": _for_each,
        **dict.fromkeys(("for_statement", "while_statement"), _loop),
        **dict.fromkeys(("try_statement", "try_with_resources_statement"), _try),
        **dict.fromkeys(("return_statement", "throw_statement", "break_statement", "continue_statement"), _leave),
        "assert_statement": _assert,
        "explicit_constructor_invocation": _delegation,
    }
