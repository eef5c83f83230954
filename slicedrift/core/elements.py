"""The commands, events and read models of a design."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from slicedrift.core.names import name_key, same_stem
from slicedrift.core.steps import NO_MARKS, Kind, Marks
from slicedrift.core.values import Value

NUMBER_TYPES = ("int", "integer", "long", "double", "decimal", "number", "float")
BOOLEAN_TYPES = ("boolean", "bool")


class Field(NamedTuple):
    """One field of an element, as the design declares it."""

    name: str
    type: str
    is_list: bool
    required: bool


class Element(NamedTuple):
    """A command, event or read model on the board."""

    id: str | None
    title: str
    kind: Kind
    fields: dict[str, Field]
    """By name key."""
    aggregate: str | None = None
    is_reference: bool = False
    """Known only as another element's dependency, so its fields are not."""
    marks: Marks = NO_MARKS
    """The fields that are not compared."""
    examples: Mapping[str, Value] = MappingProxyType({})
    """By the field's name."""

    def field(self, name: str) -> Field | None:
        key = name_key(name)
        return self.fields.get(key) or self.fields.get(same_stem(key, self.fields) or "")
