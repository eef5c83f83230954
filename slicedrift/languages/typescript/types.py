"""Reading TypeScript types, as far as their syntax tells."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.languages.typescript.definitions import External
from slicedrift.languages.typescript.nodes import descendants, number_value, string_value
from slicedrift.languages.typescript.symbols import NameResolver, SourceNode
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of
from slicedrift.languages.typescript.type_shapes import UNKNOWN, Type, choice, intersection, union, utility_type

TYPE_DECLARATIONS = ("type_alias_declaration", "interface_declaration", "enum_declaration")
_ITEM_OF_CONSTANT = re.compile(r"\(?typeof \w+\)?\[number\]")
_REST_OR_OPTIONAL = re.compile(r"\.\.\.|\?")
_MAX_DEPTH = 20


LibraryType = Callable[[str, list[Type]], Type | None]
"""A type that is known by its name and its type arguments, wherever it is declared."""
FindDeclaration = Callable[[str, External | None], SourceNode | None]
"""The declaration of a name that the resolver cannot follow. It is told the module that the name is imported from."""


class _TypeScope(NamedTuple):
    """The file that a type is read in, and the type parameters that are bound there."""

    path: str
    depth: int
    parameters: dict[str, Type]

    @property
    def deeper(self) -> _TypeScope:
        return self._replace(depth=self.depth + 1)


class TypeReader:
    """Reads types, following their names through the resolver. What it cannot read is UNKNOWN."""

    def __init__(
        self,
        resolver: NameResolver,
        library_type: LibraryType = lambda name, arguments: None,
        find_declaration: FindDeclaration = lambda name, module: None,
    ) -> None:
        self._resolver = resolver
        self._library_type = library_type
        self._find_declaration = find_declaration

    def read(self, written: SourceNode) -> Type:
        """A type as it is written, such as an annotation."""
        return self._read(written.node, _TypeScope(written.path, 0, {}))

    def read_name(self, name: SourceNode) -> Type:
        """The type that a name stands for, wherever the name is written, as in an import."""
        return self._named(name.node, _TypeScope(name.path, 0, {}))

    def declared_by(self, declaration: SourceNode) -> Type:
        """The type of an alias, an interface or an enum."""
        return self._declared_by(declaration, 0, ())

    def _read(self, node: Node, scope: _TypeScope) -> Type:
        read = _READERS.get(node.type)
        return read(self, node, scope) if read else UNKNOWN

    def _definition(self, name: Node, scope: _TypeScope, is_type: bool) -> SourceNode | None:
        found = self._resolver.definition(SourceNode(name, scope.path), is_type)
        if not isinstance(found, SourceNode):
            return self._find_declaration(text_of(name), found)
        if found.node.type == "export_statement":  # `export default Name`
            return self._find_declaration(text_of(parts(found.node)[-1]), None)
        return found

    def _declared_by(self, declaration: SourceNode | None, depth: int, arguments: Sequence[Type]) -> Type:
        if declaration is None or declaration.node.type not in TYPE_DECLARATIONS or depth > _MAX_DEPTH:
            return UNKNOWN
        node = declaration.node
        if node.type == "enum_declaration":
            return _enum(declaration)
        scope = _TypeScope(declaration.path, depth + 1, {})
        self._bind_parameters(node, arguments, scope)
        bases = [base for part in parts(node) if part.type == "extends_type_clause" for base in parts(part)]
        body = node.child_by_field_name("value") or field(node, "body")
        return intersection([self._read(part, scope) for part in (*bases, body)])

    def _bind_parameters(self, declaration: Node, arguments: Sequence[Type], scope: _TypeScope) -> None:
        parameters = declaration.child_by_field_name("type_parameters")
        if parameters is None:
            return
        for position, parameter in enumerate(parts(parameters)):
            bound = UNKNOWN
            if position < len(arguments):
                bound = arguments[position]
            elif default := parameter.child_by_field_name("value"):
                bound = self._read(parts(default)[0], scope)
            scope.parameters[text_of(field(parameter, "name"))] = bound

    def _named(self, node: Node, scope: _TypeScope) -> Type:
        name = text_of(node)
        if name in ("Date", "bigint") and name not in scope.parameters:
            return Type(name)
        known = scope.parameters.get(name) or self._library_type(name, [])
        return known or self._declared_by(self._definition(node, scope, is_type=True), scope.depth, ())

    def _generic(self, node: Node, scope: _TypeScope) -> Type:
        name, written = parts(node)
        arguments = [self._read(argument, scope.deeper) for argument in parts(written)]
        known = utility_type(text_of(name), arguments) or self._library_type(text_of(name), arguments)
        return known or self._declared_by(self._definition(name, scope, is_type=True), scope.depth + 1, arguments)

    def _wrapped(self, node: Node, scope: _TypeScope) -> Type:
        return self._read(parts(node)[0], scope)

    def _array(self, node: Node, scope: _TypeScope) -> Type:
        return Type("array", item=self._read(parts(node)[0], scope.deeper))

    def _tuple(self, node: Node, scope: _TypeScope) -> Type:
        if not parts(node) or _REST_OR_OPTIONAL.search(text_of(node)):
            return UNKNOWN
        items = [self._read(item.child_by_field_name("type") or item, scope.deeper) for item in parts(node)]
        return Type("array", item=union(items), items=tuple(items))

    def _object(self, node: Node, scope: _TypeScope) -> Type:
        members = {}
        for signature in parts(node):
            if signature.type == "property_signature":
                annotation = signature.child_by_field_name("type")
                member = self._read(annotation, scope.deeper) if annotation else UNKNOWN
                members[_unquoted(field(signature, "name"))] = member._replace(optional=has_token(signature, "?"))
        return Type("object", members)

    def _combined(self, node: Node, scope: _TypeScope) -> Type:
        operands = [self._read(part, scope) for part in parts(node) if text_of(part) not in ("null", "undefined")]
        is_nullable = "null" in map(text_of, parts(node)) or any(operand.nullable for operand in operands)
        combine = union if node.type == "union_type" else intersection
        return combine(operands)._replace(nullable=is_nullable)

    def _keyof(self, node: Node, scope: _TypeScope) -> Type:
        keys = list(self._read(parts(node)[0], scope.deeper).members or ())
        if keys and keys[0].isdigit():
            return UNKNOWN
        return choice(keys)

    def _indexed(self, node: Node, scope: _TypeScope) -> Type:
        owner_node, key_node = parts(node)
        if _ITEM_OF_CONSTANT.fullmatch(text_of(node)):
            return self._texts_of_constant(owner_node, scope)
        owner = self._read(owner_node, scope.deeper)
        if owner.item and text_of(key_node) == "number":
            return owner.item
        keys = self._read(key_node, scope.deeper).choices or [""]
        members = owner.members or {}
        return union([members.get(key, UNKNOWN) for key in keys])

    def _texts_of_constant(self, type_query: Node, scope: _TypeScope) -> Type:
        name = [*descendants(type_query)][-1]
        constant = self._definition(name, scope, is_type=False)
        if constant is None:
            return UNKNOWN
        value = constant.node.child_by_field_name("value") or constant.node
        return choice(list(filter(None, map(string_value, descendants(value)))))

    def _typeof(self, node: Node, scope: _TypeScope) -> Type:
        """Known for an enum, and for an object that is written out."""
        constant = self._definition(parts(node)[0], scope, is_type=False)
        if constant and constant.node.type == "enum_declaration":
            enum = _enum(constant)
            return Type("object", {key.strip("'\""): enum for key in enum.values or ()})
        if constant and constant.node.type == "variable_declarator":
            return _type_of_object(constant.node.child_by_field_name("value"))
        return UNKNOWN

    def _predefined(self, node: Node, scope: _TypeScope) -> Type:
        name = text_of(node)
        return Type(name) if name in ("string", "number", "boolean") else UNKNOWN

    def _literal(self, node: Node, scope: _TypeScope) -> Type:
        return _type_of_literal(parts(node)[0])


_READERS: dict[str, Callable[[TypeReader, Node, _TypeScope], Type]] = {
    "array_type": TypeReader._array,
    "generic_type": TypeReader._generic,
    "index_type_query": TypeReader._keyof,
    "interface_body": TypeReader._object,
    "intersection_type": TypeReader._combined,
    "literal_type": TypeReader._literal,
    "lookup_type": TypeReader._indexed,
    "object_type": TypeReader._object,
    "parenthesized_type": TypeReader._wrapped,
    "predefined_type": TypeReader._predefined,
    "readonly_type": TypeReader._wrapped,
    "tuple_type": TypeReader._tuple,
    "type_annotation": TypeReader._wrapped,
    "type_identifier": TypeReader._named,
    "type_query": TypeReader._typeof,
    "union_type": TypeReader._combined,
}


def _unquoted(key: Node) -> str:
    return text_of(key).strip("'\"")


def _type_of_literal(literal: Node) -> Type:
    text = string_value(literal)
    if text is not None:
        return choice([text])
    if literal.type in ("true", "false"):
        return Type("boolean", values={text_of(literal): literal.type == "true"})
    if literal.type in ("number", "unary_expression"):
        return Type("number", values={text_of(literal): number_value(literal)})
    return UNKNOWN


def _type_of_object(value: Node | None) -> Type:
    is_const = False
    while value and value.type in ("as_expression", "satisfies_expression"):
        is_const |= text_of(value).endswith("as const")
        value = parts(value)[0]
    if value is None or value.type != "object":
        return UNKNOWN
    members = {}
    for pair in parts(value):
        if pair.type != "pair" or field(pair, "key").type == "computed_property_name":
            return UNKNOWN
        members[_unquoted(field(pair, "key"))] = _type_of_property(field(pair, "value"), is_const)
    return Type("object", members)


def _type_of_property(value: Node, is_const: bool) -> Type:
    if value.type not in ("string", "number"):
        return UNKNOWN
    return _type_of_literal(value) if is_const else Type(value.type)


def _enum(declaration: SourceNode) -> Type:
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
