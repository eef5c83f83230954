"""Emmett's commands and events as TypeScript types. `check`, `generate` and `cover` all read them through this."""

from typing import NamedTuple

from slicedrift.core.steps import Kind
from slicedrift.languages.typescript.symbols import NameResolver
from slicedrift.languages.typescript.type_shapes import UNKNOWN, Type, choice
from slicedrift.languages.typescript.types import FindDeclaration, TypeReader

_KINDS = {"Event": Kind.EVENT, "Command": Kind.COMMAND}


class MessageType(NamedTuple):
    """An object type with `data`, and with one text as its `type`."""

    type: str
    data: Type
    metadata: Type | None
    kind: Kind | None


def type_reader(resolver: NameResolver, find_declaration: FindDeclaration = lambda name, module: None) -> TypeReader:
    """One that knows Emmett's own types."""
    return TypeReader(resolver, _emmett_type, find_declaration)


def message_types_in(type_: Type) -> list[MessageType]:
    """The commands and events among a type and the types of its union."""
    messages = []
    for option in type_.alternatives:
        members = option.members or {}
        tag = members.get("type", UNKNOWN).only_text
        if tag and "data" in members:
            kind = _KINDS.get(members.get("kind", UNKNOWN).only_text or "")
            messages.append(MessageType(tag, members["data"], members.get("metadata"), kind))
    return messages


def _emmett_type(name: str, arguments: list[Type]) -> Type | None:
    if name in _KINDS and arguments:
        members = {"data": UNKNOWN} | dict(zip(("type", "data", "metadata"), arguments, strict=False))
        return Type("object", members | {"kind": choice([name])._replace(optional=True)})
    if name in ("EventDataOf", "CommandDataOf") and arguments:
        return (arguments[0].members or {}).get("data")
    if name in ("Flavour", "Brand", "DeepReadonly") and arguments:
        return arguments[0]
    if name == "DefaultCommandMetadata":
        return Type("object", {"now": Type("Date")})
    return None
