"""The code's own types of commands, events and rows, as far as their syntax tells."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.core.names import NameIndex
from slicedrift.languages.typescript.nodes import descendants
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of
from slicedrift.toolchain.codebase import Codebase, declared_by, number_value, string_value

_TYPE_DECLARATIONS = ("type_alias_declaration", "interface_declaration", "enum_declaration")
_DECLARES_A_TYPE = re.compile(r"\b(type|interface|enum)\s+\w+")
_MAX_DEPTH = 20


class Type(NamedTuple):
    kind: str = "unknown"
    """`string`, `number`, `bigint`, `boolean`, `Date`, `array`, `object`, `choice`, `enum` or `unknown`."""
    members: dict[str, Type] | None = None
    item: Type | None = None
    choices: dict[str, str] | None = None
    """Each allowed text, with its member's name in an enum."""
    declared: tuple[str, str] | None = None
    """An enum's name and file."""
    optional: bool = False
    nullable: bool = False
    options: tuple[Type, ...] = ()
    """The sides of a union that is no `choice`. Its kind is `unknown`."""
    values: dict[str, str | float | bool] | None = None
    """What an enum's members stand for, by name; or a literal number or boolean, by its text."""
    items: tuple[Type, ...] = ()
    """A tuple's."""

    @property
    def sides(self) -> tuple[Type, ...]:
        return self.options or (self,)

    @property
    def tag(self) -> str | None:
        """The `type` of a command or an event."""
        members = self.members or {}
        tags = members.get("type", UNKNOWN).choices or {}
        return next(iter(tags)) if len(tags) == 1 and "data" in members else None


UNKNOWN = Type()
_KNOWN = {
    "Date": Type("Date"),
    "bigint": Type("bigint"),
    "DefaultCommandMetadata": Type("object", {"now": Type("Date")}),
}


class Message(NamedTuple):
    type: str
    data: Type
    metadata: Type | None
    name: str
    """Of the TypeScript type. Empty for one that is only a side of a union."""
    file: str


class _Scope(NamedTuple):
    path: str
    depth: int
    bound: dict[str, Type]
    """The type parameters."""

    @property
    def deeper(self) -> _Scope:
        return self._replace(depth=self.depth + 1)


class Types:
    def __init__(self, code: Codebase) -> None:
        self._code = code

    @cached_property
    def _declared(self) -> dict[str, dict[str, Node]]:
        """By name, then by file."""
        found: dict[str, dict[str, Node]] = {}
        for path in self._code.paths:
            for statement in self._code.statements(path) if _DECLARES_A_TYPE.search(self._code.text(path)) else ():
                node = statement.child_by_field_name("declaration") or statement
                for name in declared_by(statement) if node.type in _TYPE_DECLARATIONS else ():
                    found.setdefault(name, {})[path] = node
        return found

    @cached_property
    def _messages(self) -> NameIndex[Message]:
        index: NameIndex[Message] = NameIndex()
        for name, files in self._declared.items():
            for path in files:
                type_ = self.named(name, path)
                for message in messages_in(type_, "" if type_.options else name, path):
                    index.add(message.type, message)
        return index

    def message(self, title: str, near: list[str]) -> Message | None:
        return min(self._messages.find(title), key=lambda one: (not one.name, one.file not in near), default=None)

    def of(self, annotation: Node, path: str) -> Type:
        return self._read(annotation, _Scope(path, 0, {}))

    def in_file(self, path: str) -> dict[str, Type]:
        return {name: self.named(name, path) for name, files in self._declared.items() if path in files}

    def named(self, name: str, path: str, depth: int = 0, given: Sequence[Type] = ()) -> Type:
        files = self._declared.get(name)
        if not files or depth > _MAX_DEPTH:
            return UNKNOWN
        if path not in files:
            path = next((file for file in self._code.imported_files(path) if file in files), next(iter(files)))
        node = files[path]
        if node.type != "enum_declaration":
            bases = [base for part in parts(node) if part.type == "extends_type_clause" for base in parts(part)]
            own = node.child_by_field_name("value") or field(node, "body")
            scope, parameters = _Scope(path, depth + 1, {}), node.child_by_field_name("type_parameters")
            for i, parameter in enumerate(parts(parameters) if parameters else ()):
                default = parameter.child_by_field_name("value")
                bound = given[i] if i < len(given) else self._read(parts(default)[0], scope) if default else UNKNOWN
                scope.bound[text_of(field(parameter, "name"))] = bound
            return _combined([self._read(side, scope) for side in (*bases, own)], is_union=False)
        names = [(text_of(m.child_by_field_name("name") or m), m) for m in parts(field(node, "body"))]
        choices = {string_value(member.child_by_field_name("value")) or own: own for own, member in names}
        values: dict[str, str | float | bool] = {}
        number = -1.0
        for key, member in names:
            value = member.child_by_field_name("value")
            number = number_value(value) if value is not None and value.type != "string" else number + 1
            values[key] = string_value(value) or number
        return Type("enum", choices=choices, declared=(name, path), values=values)

    def _read(self, node: Node, scope: _Scope) -> Type:
        inner = parts(node)
        match node.type:
            case "predefined_type" if text_of(node) in ("string", "number", "boolean"):
                return Type(text_of(node))
            case "type_identifier":
                name = text_of(node)
                return scope.bound.get(name) or _KNOWN.get(name) or self.named(name, scope.path, scope.depth)
            case "literal_type" if (text := string_value(inner[0])) is not None:
                return Type("choice", choices={text: ""})
            case "literal_type" if inner[0].type in ("true", "false"):
                return Type("boolean", values={text_of(node): inner[0].type == "true"})
            case "literal_type" if inner[0].type in ("number", "unary_expression"):
                return Type("number", values={text_of(node): number_value(inner[0])})
            case "type_annotation" | "parenthesized_type" | "readonly_type":
                return self._read(inner[0], scope)
            case "array_type":
                return Type("array", item=self._read(inner[0], scope.deeper))
            case "tuple_type" if inner and not re.search(r"\.\.\.|\?", text_of(node)):
                items = tuple(self._read(one.child_by_field_name("type") or one, scope.deeper) for one in inner)
                return Type("array", item=_combined(list(items), is_union=True), items=items)
            case "type_query":
                return self._constant(text_of(inner[0]), scope)
            case "index_type_query":
                keys = list(self._read(inner[0], scope.deeper).members or ())
                return Type("choice", choices=dict.fromkeys(keys, "")) if keys and not keys[0].isdigit() else UNKNOWN
            case "object_type" | "interface_body":
                return Type("object", dict(self._member(m, scope) for m in inner if m.type == "property_signature"))
            case "union_type" | "intersection_type":
                sides = [self._read(side, scope) for side in inner if text_of(side) not in ("null", "undefined")]
                is_nullable = any(text_of(side) == "null" for side in inner) or any(side.nullable for side in sides)
                return _combined(sides, is_union=node.type == "union_type")._replace(nullable=is_nullable)
            case "lookup_type" if listed := re.fullmatch(r"\(?typeof (\w+)\)?\[number\]", text_of(node)):
                files = (scope.path, *self._code.imported_files(scope.path))
                arrays = [array for file in files if (array := self._code.declarations(file).get(listed[1]))]
                texts = [text for array in arrays[:1] for one in descendants(array) if (text := string_value(one))]
                return Type("choice", choices=dict.fromkeys(texts, "")) if texts else UNKNOWN
            case "lookup_type":
                holder, key = (self._read(side, scope.deeper) for side in inner)
                if holder.item and text_of(inner[1]) == "number":
                    return holder.item
                return _combined([(holder.members or {}).get(one, UNKNOWN) for one in key.choices or [""]], True)
            case "generic_type":
                name, given = text_of(inner[0]), [self._read(one, scope.deeper) for one in parts(inner[1])]
                known = _applied(name, given)
                return self.named(name, scope.path, scope.depth + 1, given) if known is UNKNOWN else known
        return UNKNOWN

    def _constant(self, name: str, scope: _Scope) -> Type:
        """What `typeof` says of an enum, or of an object that is written out."""
        if any(node.type == "enum_declaration" for node in self._declared.get(name, {}).values()):
            enum = self.named(name, scope.path, scope.depth + 1)
            return Type("object", {key.strip("'\""): enum for key in enum.values or ()})
        files = (scope.path, *self._code.imported_files(scope.path))
        declared = (declared_by(statement).get(name) for file in files for statement in self._code.statements(file))
        value = next((node for node in declared if node and node.type not in _TYPE_DECLARATIONS), None)
        is_exact = False
        while value and value.type in ("as_expression", "satisfies_expression"):
            is_exact, value = is_exact or text_of(value).endswith("as const"), parts(value)[0]
        if value is None or value.type != "object":
            return UNKNOWN
        members = {}
        for pair in parts(value):
            if pair.type != "pair" or field(pair, "key").type == "computed_property_name":
                return UNKNOWN
            own, member = field(pair, "value"), UNKNOWN
            if own.type == "string":
                member = Type("choice", choices={string_value(own) or "": ""}) if is_exact else Type("string")
            elif own.type == "number":
                member = Type("number", values={text_of(own): number_value(own)} if is_exact else None)
            members[text_of(field(pair, "key")).strip("'\"")] = member
        return Type("object", members)

    def _member(self, signature: Node, scope: _Scope) -> tuple[str, Type]:
        annotation = signature.child_by_field_name("type")
        type_ = self._read(annotation, scope.deeper) if annotation else UNKNOWN
        return text_of(field(signature, "name")).strip("'\""), type_._replace(optional=has_token(signature, "?"))


def messages_in(type_: Type, name: str, path: str) -> list[Message]:
    tagged = ((side.tag, side.members or {}) for side in type_.sides)
    return [Message(tag, members["data"], members.get("metadata"), name, path) for tag, members in tagged if tag]


def _combined(sides: list[Type], is_union: bool) -> Type:
    if sides and all(side == sides[0] for side in sides):
        return sides[0]
    if is_union and sides and all(side.kind == "choice" for side in sides):
        return Type("choice", choices={text: "" for side in sides for text in side.choices or ()})
    if is_union and sides and all(side.values and side.kind == sides[0].kind != "enum" for side in sides):
        return Type(sides[0].kind, values={text: one for side in sides for text, one in (side.values or {}).items()})
    if is_union:
        return Type(options=tuple(option for side in sides for option in side.sides))
    members = {name: member for side in sides for name, member in (side.members or {}).items()}
    return next((side for side in sides if side.kind in ("string", "number")), Type("object", members))


def _applied(generic: str, given: list[Type]) -> Type:
    first, members = given[0], given[0].members or {}
    keys = (given[1].choices or {}) if len(given) > 1 else {}
    match generic:
        case "Event" | "Command" if len(given) > 1:
            return Type("object", dict(zip(("type", "data", "metadata"), given, strict=False)))
        case "Record" if len(given) > 1:
            return Type("object", dict.fromkeys(first.choices or (), given[1]))
        case "Array" | "ReadonlyArray":
            return Type("array", item=first)
        case "Readonly" | "Flavour" | "Brand" | "DeepReadonly":
            return first
        case "Omit" | "Pick" if first.members is not None:
            return Type("object", {name: m for name, m in members.items() if (name in keys) == (generic == "Pick")})
        case "Partial" | "Required" if first.members is not None:
            return Type("object", {name: m._replace(optional=generic == "Partial") for name, m in members.items()})
    return UNKNOWN
