"""The type that a Zod schema stands for, as `z.infer` gives it. It covers Zod 3 and 4."""

from collections.abc import Iterator
from typing import NamedTuple

from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.constant_types import type_of_constant, type_of_literal
from slicedrift.languages.typescript.symbols import CALL, CallPath, NameResolver, SourceNode
from slicedrift.languages.typescript.syntax import parts
from slicedrift.languages.typescript.type_remarks import Remarks
from slicedrift.languages.typescript.type_shapes import (
    NEVER,
    UNKNOWN,
    Type,
    array_of,
    bounded,
    choice,
    extended,
    intersection,
    object_of,
    union,
    utility_type,
    with_optionality,
)

_MAX_DEPTH = 20
_MAX_STEPS = 2000

_NAMESPACES = ("z", "coerce", "iso")
_TEXTS = """string email uuid uuidv4 uuidv7 guid url httpUrl hostname cuid cuid2 ulid nanoid base64 ipv4 ipv6 jwt
    datetime time duration templateLiteral""".split()  # noqa: SIM905
_PLAIN_TYPES = {
    **dict.fromkeys(_TEXTS, Type("string")),
    **dict.fromkeys(("number", "int", "int32", "uint32", "float32", "float64"), Type("number")),
    **dict.fromkeys(("bigint", "int64", "uint64"), Type("bigint")),
    "boolean": Type("boolean"),
    "date": Type("Date"),
    "never": NEVER,
    "null": NEVER._replace(nullable=True),
    "undefined": NEVER._replace(optional=True),
}
_WRAPPERS = ("optional", "nullable", "nullish", "readonly", "array")
"""These are both functions and methods: `z.optional(x)` is `x.optional()`."""
_KEEP_AN_OBJECT = ("strict", "strip", "refine", "superRefine", "check", "describe", "meta", "brand", "readonly")
_OPEN_AN_OBJECT = ("passthrough", "loose", "catchall")


def is_zod(package: str) -> bool:
    return package == "zod" or package.startswith("zod/")


class _Link(NamedTuple):
    """One part of a schema's chain, such as `.min(1)`."""

    name: str
    arguments: list[SourceNode] | None
    """None for a member that is not called, such as `.shape`."""


class ZodReader:
    """Reads one schema. With `is_input` it gives what the schema takes, and otherwise what it puts out."""

    def __init__(self, resolver: NameResolver, remarks: Remarks, is_input: bool) -> None:
        self._remarks = remarks
        self._resolver = resolver
        self._is_input = is_input
        self._depth = 0
        self._steps = 0

    def read(self, schema: SourceNode) -> Type:
        type_ = self._read(schema)
        # What a method such as `.extend` adds is only in the outer schema, so the remark on an inner one will not do.
        return type_ if type_.is_followed else self._remarks.on_type(type_._replace(unread=""), schema, {})

    def _read(self, schema: SourceNode) -> Type:
        self._steps += 1
        if self._depth > _MAX_DEPTH or self._steps > _MAX_STEPS:
            return UNKNOWN
        value = self._resolver.value(schema)
        if not isinstance(value, SourceNode):
            return UNKNOWN
        self._depth += 1
        try:
            return self._object(value) if value.node.type == "object" else self._chain(value)
        finally:
            self._depth -= 1

    def _chain(self, schema: SourceNode) -> Type:
        path = self._resolver.call_path(schema)
        links = list(_links(path))
        namespaces = []
        while links and links[0].arguments is None and links[0].name in _NAMESPACES:
            namespaces.append(links.pop(0).name)
        if not is_zod(path.package) or not links:
            return UNKNOWN
        type_ = self._of_namespace(namespaces, path.package) or self._start(links[0].name, links[0].arguments or [])
        for name, arguments in links[1:]:
            type_ = _part(type_, name) if arguments is None else self._after_method(type_, name, arguments)
        return type_

    def _of_namespace(self, namespaces: list[str], package: str) -> Type | None:
        if "iso" in namespaces:
            return Type("string")
        # Since Zod 4, a schema that coerces takes any value.
        if "coerce" in namespaces and self._is_input and package != "zod/v3":
            return UNKNOWN
        return None

    def _start(self, name: str, arguments: list[SourceNode]) -> Type:
        if name in _PLAIN_TYPES:
            return _PLAIN_TYPES[name]
        if name == "stringbool":
            return Type("string" if self._is_input else "boolean")
        if not arguments:
            return UNKNOWN
        if name in _WRAPPERS:
            return self._after_method(self.read(arguments[0]), name, [])
        if name in ("object", "strictObject"):
            return self.read(arguments[0])
        if name == "looseObject":
            return self.read(arguments[0])._replace(is_open=True)
        if name in ("literal", "enum", "nativeEnum"):
            return self._literals(arguments[0])
        return self._combination(name, arguments)

    def _combination(self, name: str, arguments: list[SourceNode]) -> Type:
        if name in ("union", "discriminatedUnion"):
            return _any_of(self._listed(arguments[name != "union" :][:1]))
        if name == "intersection":
            return intersection([self.read(argument) for argument in arguments[:2]])
        if name == "tuple":
            items = [bounded(item) for item in self._listed(arguments[:1])]
            return array_of(_any_of(items))._replace(items=tuple(items))
        if name == "record":
            return object_of({}, is_open=True)
        return UNKNOWN

    def _listed(self, lists: list[SourceNode]) -> list[Type]:
        """The schemas in an argument that is a list."""
        for value in map(self._resolver.value, lists):
            if isinstance(value, SourceNode) and value.node.type == "array":
                return [self.read(value.at(item)) for item in parts(value.node)]
        return [UNKNOWN]

    def _literals(self, argument: SourceNode) -> Type:
        """A literal, a list of them, or an enum."""
        value = self._resolver.value(argument)
        if isinstance(value, SourceNode) and value.node.type == "array":
            return union([type_of_literal(item) for item in parts(value.node)])
        if argument.node.type == "identifier" and isinstance(found := self._resolver.definition(argument), SourceNode):
            constant = type_of_constant(found)
            return union(list(constant.members.values())) if constant.members else constant
        text = self._resolver.text(argument)
        return type_of_literal(argument.node) if text is None else choice([text])

    def _object(self, shape: SourceNode) -> Type:
        members: dict[str, Type] = {}
        is_open = False
        for member in parts(shape.node):
            key = nodes.key_of(member)
            if member.type == "spread_element":
                spread = self.read(shape.at(parts(member)[0]))
                members |= spread.members or {}
                is_open |= spread.members is None or spread.is_open
            elif key is None or key.startswith("[") or member.type == "method_definition":
                is_open = True
            else:
                type_ = self.read(shape.at(member.child_by_field_name("value") or member))
                members[key] = self._remarks.on_member(type_, member, shape.node)
        return object_of(members, is_open)

    def _after_method(self, type_: Type, name: str, arguments: list[SourceNode]) -> Type:
        if name in ("optional", "nullable", "nullish"):
            optional = type_.optional or name != "nullable"
            return type_._replace(optional=optional, nullable=type_.nullable or name != "optional")
        if name in ("default", "prefault", "catch", "nonoptional"):
            return type_._replace(optional=self._is_input and name != "nonoptional")
        if name in ("transform", "pipe"):
            return self._transformed(type_, name, arguments)
        if name == "array":
            return array_of(type_)
        if name in ("or", "and") and arguments:
            both = [type_, self.read(arguments[0])]
            return _any_of(both) if name == "or" else intersection(both)
        if type_.members is None:
            return type_  # the other methods of a text, a number or a list only check it
        return self._after_object_method(type_, name, arguments)

    def _transformed(self, type_: Type, name: str, arguments: list[SourceNode]) -> Type:
        if self._is_input:
            return type_
        return self.read(arguments[0]) if name == "pipe" and arguments else UNKNOWN

    def _after_object_method(self, type_: Type, name: str, arguments: list[SourceNode]) -> Type:
        if name in _KEEP_AN_OBJECT:
            return type_
        if name in _OPEN_AN_OBJECT:
            return type_._replace(is_open=True)
        given = self.read(arguments[0]) if arguments else None
        if name in ("partial", "required"):
            return _with_optional(type_, given or type_, optional=name == "partial")
        if given and name in ("extend", "safeExtend", "merge"):
            return extended([type_], given)
        if given and name in ("pick", "omit"):
            return utility_type(name.title(), [type_, choice(list(given.members or ()))]) or UNKNOWN
        return UNKNOWN


def _links(path: CallPath) -> Iterator[_Link]:
    calls = iter(path.calls)
    for word, following in zip(path.words, (*path.words[1:], ""), strict=False):
        if word != CALL:
            yield _Link(word, next(calls).arguments if following == CALL else None)


def _part(type_: Type, name: str) -> Type:
    """`.shape`, one of its members, or a list's `.element`."""
    if name == "shape":
        return type_
    if name == "element" and type_.item:
        return type_.item
    return (type_.members or {}).get(name, UNKNOWN)


def _any_of(types: list[Type]) -> Type:
    required = [type_._replace(optional=False) for type_ in types]
    return union(required)._replace(optional=any(type_.optional for type_ in types))


def _with_optional(type_: Type, mask: Type, optional: bool) -> Type:
    members = dict(type_.members or {})
    for name in members.keys() & (mask.members or {}).keys():
        members[name] = with_optionality(members[name], optional)
    return object_of(members, type_.is_open)
