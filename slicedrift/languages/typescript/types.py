"""Reading TypeScript types, as far as their syntax tells."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.languages.typescript.constant_types import type_of_constant, type_of_enum, type_of_literal
from slicedrift.languages.typescript.definitions import External
from slicedrift.languages.typescript.nodes import declarers_in, holder, operands_of, plain_text
from slicedrift.languages.typescript.symbols import NameResolver, Referent, SourceNode
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of
from slicedrift.languages.typescript.type_remarks import Remarks
from slicedrift.languages.typescript.type_shapes import (
    NEVER,
    UNKNOWN,
    Type,
    array_of,
    bounded,
    choice,
    extended,
    indexed,
    intersection,
    is_whole,
    object_of,
    union,
    utility_type,
)
from slicedrift.languages.typescript.zod_schemas import ZodReader, is_zod

TYPE_DECLARATIONS = ("type_alias_declaration", "interface_declaration", "enum_declaration")

_REST_OR_OPTIONAL = re.compile(r"\.\.\.|\?")
_PREDEFINED = {"string": Type("string"), "number": Type("number"), "boolean": Type("boolean"), "never": NEVER}
_NO_VALUE = {"null": NEVER._replace(nullable=True), "undefined": NEVER._replace(may_be_undefined=True)}
_ZOD_TYPES = ("infer", "output", "input", "TypeOf")
_MAX_DEPTH = 100
_MAX_GENERICS = 2000
"""How often one question may fill in a generic type's parameters."""


LibraryType = Callable[[str, list[Type]], Type | None]
"""A type that is known by its name and its type arguments, wherever it is declared."""
FindDeclaration = Callable[[str, External | None], SourceNode | None]
"""The declaration of a name that the resolver cannot follow. It is told the module that the name is imported from."""


class _TypeScope(NamedTuple):
    """The file that a type is read in, and the type parameters that are bound there."""

    path: str
    parameters: dict[str, Type]


class TypeReader:
    """Reads types, following their names through the resolver. What it cannot read is UNKNOWN.

    So is a type where it occurs inside itself. Each declaration is read once, so any type is read quickly.
    """

    def __init__(
        self,
        resolver: NameResolver,
        library_type: LibraryType = lambda name, arguments: None,
        find_declaration: FindDeclaration = lambda name, module: None,
        remarks: Remarks | None = None,
    ) -> None:
        self._remarks = remarks or Remarks()
        self._resolver = resolver
        self._library_type = library_type
        self._find_declaration = find_declaration
        self._declared: dict[Node, Type] = {}
        self._interfaces: dict[Node, dict[str, list[Node]]] = {}
        self._being_read: set[Node] = set()
        self._depth = 0
        self._generics = 0

    def read(self, written: SourceNode) -> Type:
        """A type as it is written, such as an annotation."""
        self._generics = 0
        return self._read(written.node, _TypeScope(written.path, {}))

    def read_name(self, name: SourceNode) -> Type:
        """The type that a name stands for, wherever the name is written, as in an import."""
        self._generics = 0
        return self._named(name.node, _TypeScope(name.path, {}))

    def declared_by(self, declaration: SourceNode) -> Type:
        """The type of an alias, an interface or an enum."""
        self._generics = 0
        return self._declared_by(declaration, ())

    def _read(self, node: Node, scope: _TypeScope) -> Type:
        read = _READERS.get(node.type)
        self._depth += 1
        try:
            type_ = read(self, node, scope) if read and self._depth <= _MAX_DEPTH else UNKNOWN
        finally:
            self._depth -= 1
        if type_.is_followed:
            return type_
        return self._remarks.on_type(type_, SourceNode(node, scope.path), scope.parameters)

    # Names and declarations

    def _declaration(self, name: Node, found: Referent | None) -> SourceNode | None:
        if not isinstance(found, SourceNode):
            return self._find_declaration(text_of(name), found)
        if found.node.type == "export_statement":  # `export default Name`
            return self._find_declaration(text_of(parts(found.node)[-1]), None)
        return found

    def _named(self, node: Node, scope: _TypeScope) -> Type:
        name = text_of(node)
        if name in scope.parameters:
            return scope.parameters[name]
        if name in ("Date", "bigint"):
            return Type(name)
        return self._library_type(name, []) or self._followed(node, scope, [])

    def _qualified(self, node: Node, scope: _TypeScope) -> Type:
        """`module.Name`, or a member of an enum."""
        owner = self._resolver.definition(SourceNode(field(node, "module"), scope.path), is_type=True)
        if isinstance(owner, SourceNode) and owner.node.type == "enum_declaration":
            return indexed(type_of_constant(owner), text_of(field(node, "name")))
        return self._followed(node, scope, [])

    def _generic(self, node: Node, scope: _TypeScope) -> Type:
        name, written = parts(node)
        if schema := self._zod_type(name, parts(written)[0], scope):
            return schema
        arguments = [self._read(argument, scope) for argument in parts(written)]
        known = utility_type(text_of(name), arguments) or self._library_type(text_of(name), arguments)
        return known or self._followed(name, scope, arguments)

    def _zod_type(self, name: Node, argument: Node, scope: _TypeScope) -> Type | None:
        if argument.type != "type_query":
            return None
        found = self._resolver.definition(SourceNode(name, scope.path), is_type=True)
        if not isinstance(found, External) or not is_zod(found.package) or found.name not in _ZOD_TYPES:
            return None
        schema = SourceNode(parts(argument)[0], scope.path)
        return ZodReader(self._resolver, self._remarks, is_input=found.name == "input").read(schema)

    def _followed(self, name: Node, scope: _TypeScope, arguments: list[Type]) -> Type:
        found = self._resolver.definition(SourceNode(name, scope.path), is_type=True)
        if isinstance(found, External) and (renamed := self._library_type(found.name, arguments)):
            return renamed
        return self._declared_by(self._declaration(name, found), arguments)

    def _declared_by(self, declaration: SourceNode | None, arguments: Sequence[Type]) -> Type:
        if declaration is None or declaration.node.type not in TYPE_DECLARATIONS:
            return UNKNOWN
        node = declaration.node
        if not arguments and node in self._declared:
            return self._declared[node]
        self._generics += bool(arguments)
        if node in self._being_read or (arguments and self._generics > _MAX_GENERICS):
            return UNKNOWN
        self._being_read.add(node)
        try:
            type_ = self._body_of(declaration, arguments)
        finally:
            self._being_read.remove(node)
        if not arguments:
            self._declared[node] = type_
        return type_

    def _body_of(self, declaration: SourceNode, arguments: Sequence[Type]) -> Type:
        node = declaration.node
        if node.type == "enum_declaration":
            return type_of_enum(declaration)
        scope = _TypeScope(declaration.path, {})
        self._bind_parameters(node, arguments, scope)
        if node.type == "type_alias_declaration":
            return self._read(field(node, "value"), scope)
        return intersection([self._interface(part, scope) for part in self._parts_of_interface(node)])

    def _parts_of_interface(self, declaration: Node) -> list[Node]:
        """TypeScript merges the interfaces of one name."""
        block = holder(declaration)
        if block.type == "export_statement":
            block = holder(block)
        if block not in self._interfaces:
            self._interfaces[block] = _interfaces_in(block)
        return self._interfaces[block].get(text_of(field(declaration, "name")), [declaration])

    def _interface(self, node: Node, scope: _TypeScope) -> Type:
        bases = [base for part in parts(node) if part.type == "extends_type_clause" for base in parts(part)]
        return extended([self._read(base, scope) for base in bases], self._read(field(node, "body"), scope))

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

    def _typeof(self, node: Node, scope: _TypeScope) -> Type:
        name = parts(node)[0]
        if name.type == "member_expression":
            return indexed(self._typeof(name, scope), text_of(field(name, "property")))
        constant = self._declaration(name, self._resolver.definition(SourceNode(name, scope.path)))
        return type_of_constant(constant) if constant else UNKNOWN

    # Objects

    def _object(self, node: Node, scope: _TypeScope) -> Type:
        members = {}
        is_open = False
        for signature in parts(node):
            kind = signature.type
            if kind == "index_signature" and parts(signature)[0].type == "mapped_type_clause":
                return self._mapped(signature, scope)
            if kind == "property_signature" and (key := field(signature, "name")).type != "computed_property_name":
                members[plain_text(key)] = self._remarks.on_member(self._member(signature, scope), signature, node)
            elif kind != "method_signature":
                is_open = True
        return object_of(members, is_open)

    def _member(self, signature: Node, scope: _TypeScope) -> Type:
        annotation = signature.child_by_field_name("type")
        member = self._read(parts(annotation)[0], scope) if annotation else UNKNOWN
        is_optional = has_token(signature, "?")
        return member if member.optional == is_optional else member._replace(optional=is_optional)

    def _mapped(self, signature: Node, scope: _TypeScope) -> Type:
        """`{ [Key in Keys]: Value }`."""
        clause, annotation = parts(signature)
        written_keys = field(clause, "type")
        keys = self._read(written_keys, scope).choices or {}
        self._generics += len(keys)
        if not keys or clause.child_by_field_name("alias") or self._generics > _MAX_GENERICS:
            return UNKNOWN
        # Over `keyof Original`, each member is as optional as it was there.
        original = self._wrapped(written_keys, scope) if written_keys.type == "index_type_query" else UNKNOWN
        members = {}
        for key in keys:
            inner = scope._replace(parameters=scope.parameters | {text_of(field(clause, "name")): choice([key])})
            was_optional = (original.members or {}).get(key, UNKNOWN).optional
            members[key] = _mapped_member(self._wrapped(annotation, inner), annotation.type, was_optional)
        return object_of(members)

    def _keyof(self, node: Node, scope: _TypeScope) -> Type:
        owner = self._wrapped(node, scope)
        keys = list(owner.members or ())
        if not is_whole(owner) or any(map(str.isdigit, keys)):
            return UNKNOWN
        return choice(keys)

    def _indexed(self, node: Node, scope: _TypeScope) -> Type:
        owner_node, key_node = parts(node)
        owner = self._read(owner_node, scope)
        if owner.item and text_of(key_node) == "number":
            return owner.item
        keys = self._read(key_node, scope).choices or [""]
        return union([indexed(owner, key) for key in keys])

    # The other forms

    def _wrapped(self, node: Node, scope: _TypeScope) -> Type:
        return self._read(parts(node)[0], scope)

    def _array(self, node: Node, scope: _TypeScope) -> Type:
        return array_of(self._wrapped(node, scope))

    def _tuple(self, node: Node, scope: _TypeScope) -> Type:
        if not parts(node) or _REST_OR_OPTIONAL.search(text_of(node)):
            return UNKNOWN
        items = [bounded(self._read(item.child_by_field_name("type") or item, scope)) for item in parts(node)]
        return array_of(union(items))._replace(items=tuple(items))

    def _union(self, node: Node, scope: _TypeScope) -> Type:
        return union([self._read(operand, scope) for operand in operands_of(node)])

    def _intersection(self, node: Node, scope: _TypeScope) -> Type:
        return intersection([self._read(operand, scope) for operand in operands_of(node)])

    def _predefined(self, node: Node, scope: _TypeScope) -> Type:
        return _PREDEFINED.get(text_of(node), UNKNOWN)

    def _template(self, node: Node, scope: _TypeScope) -> Type:
        return Type("string")

    def _literal(self, node: Node, scope: _TypeScope) -> Type:
        literal = parts(node)[0]
        return _NO_VALUE.get(literal.type) or type_of_literal(literal)


_READERS: dict[str, Callable[[TypeReader, Node, _TypeScope], Type]] = {
    "array_type": TypeReader._array,
    "generic_type": TypeReader._generic,
    "index_type_query": TypeReader._keyof,
    "interface_body": TypeReader._object,
    "intersection_type": TypeReader._intersection,
    "literal_type": TypeReader._literal,
    "lookup_type": TypeReader._indexed,
    "nested_type_identifier": TypeReader._qualified,
    "object_type": TypeReader._object,
    "parenthesized_type": TypeReader._wrapped,
    "predefined_type": TypeReader._predefined,
    "readonly_type": TypeReader._wrapped,
    "template_literal_type": TypeReader._template,
    "tuple_type": TypeReader._tuple,
    "type_annotation": TypeReader._wrapped,
    "type_identifier": TypeReader._named,
    "type_query": TypeReader._typeof,
    "union_type": TypeReader._union,
}


def _interfaces_in(block: Node) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for statement in block.named_children:
        for declarer in declarers_in(statement):
            if declarer.type == "interface_declaration":
                found.setdefault(text_of(field(declarer, "name")), []).append(declarer)
    return found


def _mapped_member(member: Type, annotation: str, was_optional: bool) -> Type:
    """`annotation` is the grammar's name for `:`, `?:`, `+?:` or `-?:`."""
    is_optional = {"type_annotation": was_optional, "omitting_type_annotation": False}.get(annotation, True)
    return member._replace(optional=is_optional, may_be_undefined=member.may_be_undefined and not was_optional)
