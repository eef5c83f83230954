"""The commands, events and read models of a design."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from slicedrift.core.declarations import Family
from slicedrift.core.names import name_key, same_stem
from slicedrift.core.steps import Kind, Marks
from slicedrift.core.values import Data

NUMBER_TYPES = ("int", "integer", "long", "double", "decimal", "number", "float")
BOOLEAN_TYPES = ("boolean", "bool")

_FAMILIES = {
    **dict.fromkeys(("string", "text", "uuid", "date", "datetime"), Family.TEXT),
    **dict.fromkeys(NUMBER_TYPES, Family.NUMBER),
    **dict.fromkeys(BOOLEAN_TYPES, Family.BOOLEAN),
    "list": Family.LIST,
}


def family_of(design_type: str) -> Family | None:
    """None for `Custom`, which takes anything."""
    return _FAMILIES.get(name_key(design_type))


class Field(NamedTuple):
    """One field of an element, as the design declares it."""

    name: str
    type: str
    is_list: bool
    required: bool
    is_technical: bool = False
    is_generated: bool = False
    subfields: tuple[Field, ...] = ()


class FieldList(NamedTuple):
    """What a design says of the fields of one element."""

    fields: dict[str, Field]
    examples: Data
    marks: Marks


class SavedFields:
    """An element's fields as its design file has them. They are read on first use, as a run looks at few of them."""

    def __init__(self, saved: Any, read: Callable[[Any], FieldList]) -> None:
        self._saved = saved
        self._read = read

    @cached_property
    def content(self) -> FieldList:
        return self._read(self._saved)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SavedFields):
            return NotImplemented
        return bool(self._saved == other._saved) or self.content == other.content


_NO_FIELDS = SavedFields([], lambda _: FieldList({}, {}, {}))


class Link(NamedTuple):
    """An arrow on the board, as one of its ends lists it."""

    is_inbound: bool
    id: str | None
    """That of the other end, as are the title and the kind."""
    title: str
    kind: Kind | None
    """None for an automation."""


class Processor(NamedTuple):
    """An automation on the board."""

    id: str | None
    title: str
    links: tuple[Link, ...]


class Element(NamedTuple):
    """A command, event or read model on the board."""

    id: str | None
    title: str
    kind: Kind
    saved_fields: SavedFields = _NO_FIELDS
    aggregate: str | None = None
    is_reference: bool = False
    """Known only as another element's dependency, so its fields are not."""
    is_external: bool = False
    """An event of another system."""
    links: tuple[Link, ...] = ()

    @property
    def fields(self) -> dict[str, Field]:
        """By name key."""
        return self.saved_fields.content.fields

    @property
    def examples(self) -> Data:
        """By the field's name."""
        return self.saved_fields.content.examples

    @property
    def marks(self) -> Marks:
        """The fields that are not compared."""
        return self.saved_fields.content.marks

    def field(self, name: str) -> Field | None:
        """The field with this name, or else with this name and another ending."""
        fields = self.fields
        key = name_key(name)
        return fields.get(key) or fields.get(same_stem(key, fields) or "")
