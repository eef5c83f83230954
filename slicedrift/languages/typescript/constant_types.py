"""The types of enums and constants, as `typeof` gives them."""

from tree_sitter import Node

from slicedrift.languages.typescript.nodes import key_of, number_value, string_value
from slicedrift.languages.typescript.symbols import SourceNode
from slicedrift.languages.typescript.syntax import field, parts, text_of
from slicedrift.languages.typescript.type_shapes import UNKNOWN, Type, choice, object_of, union


def type_of_literal(literal: Node) -> Type:
    text = string_value(literal)
    if text is not None:
        return choice([text])
    if literal.type in ("true", "false"):
        return Type("boolean", values={text_of(literal): literal.type == "true"})
    if literal.type in ("number", "unary_expression"):
        return Type("number", values={text_of(literal): number_value(literal)})
    return UNKNOWN


def type_of_enum(declaration: SourceNode) -> Type:
    choices = {}
    values: dict[str, str | float | bool] = {}
    number = -1.0
    for member in parts(field(declaration.node, "body")):
        name = text_of(member.child_by_field_name("name") or member)
        value = member.child_by_field_name("value")
        number += 1
        if value is not None and value.type != "string":
            number = number_value(value)
        choices[string_value(value) or name] = name
        values[name] = string_value(value) or number
    declared = text_of(field(declaration.node, "name")), declaration.path
    return Type("enum", choices=choices, declared=declared, values=values)


def type_of_constant(declaration: SourceNode) -> Type:
    """Known for an enum, a text, and an object or a list that is written out."""
    if declaration.node.type == "enum_declaration":
        return _enum_as_object(type_of_enum(declaration))
    value = declaration.node.child_by_field_name("value")
    if declaration.node.type != "variable_declarator" or value is None:
        return UNKNOWN
    is_const = False
    while value.type in ("as_expression", "satisfies_expression"):
        is_const |= text_of(value).endswith("as const")
        value = parts(value)[0]
    if value.type == "object":
        return _type_of_object(value, is_const)
    if value.type == "array" and parts(value):
        return Type("array", item=union([_type_of_part(item, is_const) for item in parts(value)]))
    return type_of_literal(value)


def _enum_as_object(enum: Type) -> Type:
    members = {}
    for text, name in (enum.choices or {}).items():
        value = (enum.values or {})[name]
        members[name.strip("'\"")] = enum._replace(choices={text: name}, values={name: value})
    return object_of(members)


def _type_of_object(value: Node, is_const: bool) -> Type:
    members = {}
    for pair in parts(value):
        if pair.type != "pair" or field(pair, "key").type == "computed_property_name":
            return UNKNOWN
        members[key_of(pair) or ""] = _type_of_part(field(pair, "value"), is_const)
    return object_of(members)


def _type_of_part(value: Node, is_const: bool) -> Type:
    if value.type not in ("string", "number"):
        return UNKNOWN
    return type_of_literal(value) if is_const else Type(value.type)
