"""Emmett's commands and events as TypeScript types. `check`, `generate` and `cover` all read them through this."""

import re
from typing import NamedTuple

from slicedrift.core.names import name_key
from slicedrift.core.steps import Kind
from slicedrift.languages.typescript.symbols import NameResolver
from slicedrift.languages.typescript.type_remarks import Remarks
from slicedrift.languages.typescript.type_shapes import UNKNOWN, Type, choice, is_whole
from slicedrift.languages.typescript.types import FindDeclaration, TypeReader

_KINDS = {"Event": Kind.EVENT, "Command": Kind.COMMAND}
_REVISION_KEYS = ("schemaversion", "eventversion", "revision", "version")
_REVISION = re.compile(r"[vV]?\d{1,9}(?:\.\d{1,9})*")


class MessageType(NamedTuple):
    """An object type with `data`, and with a literal text as its `type`."""

    type: str
    data: Type
    metadata: Type | None
    kind: Kind | None
    revision: str | None


def type_reader(
    resolver: NameResolver,
    find_declaration: FindDeclaration = lambda name, module: None,
    remarks: Remarks | None = None,
) -> TypeReader:
    """One that knows Emmett's own types."""
    return TypeReader(resolver, _emmett_type, find_declaration, remarks)


def message_types_in(type_: Type) -> list[MessageType]:
    """The commands and events among a type and the types of its union."""
    messages = []
    for option in type_.alternatives:
        members = option.members or {}
        for tag in _tags(members):
            kind = _KINDS.get(members.get("kind", UNKNOWN).only_text or "")
            messages.append(MessageType(tag, members["data"], members.get("metadata"), kind, _revision(option)))
    return messages


def _tags(members: dict[str, Type]) -> list[str]:
    """A type with several tags and with no fields of its own is an envelope for other messages."""
    tags = [tag for tag in members.get("type", UNKNOWN).choices or () if tag]
    if "data" not in members or (len(tags) > 1 and not is_whole(members["data"])):
        return []
    return tags


def has_unread_tag(type_: Type) -> bool:
    """Whether it may be a message whose name cannot be read."""
    members = type_.members or {}
    if "type" not in members:
        return not type_.is_followed
    tag = members["type"]
    return "data" in members and tag.kind != "string" and not _tags(members)


def _revision(message: Type) -> str | None:
    """The highest that a field such as `schemaVersion: 2` allows, be it in the data, in the metadata or beside them."""
    members = message.members or {}
    owners = message, members["data"], members.get("metadata", UNKNOWN)
    fields = (field for owner in owners for field in (owner.members or {}).items())
    stated = (type_ for name, type_ in fields if name_key(name) in _REVISION_KEYS)
    revisions = [text for type_ in stated for text in type_.choices or type_.values or () if _REVISION.fullmatch(text)]
    return max(revisions, key=lambda text: list(map(int, re.findall(r"\d+", text))), default=None)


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
