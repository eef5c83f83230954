"""Declared fields in the official Event Modeling format."""

from collections.abc import Mapping

from slicedrift.core.declarations import Family, Shape
from slicedrift.core.names import name_key
from slicedrift.drift.code_slice.entries import Json
from slicedrift.drift.source.field_pairs import ROWS

_TYPES = {Family.TEXT: "String", Family.NUMBER: "Decimal", Family.BOOLEAN: "Boolean"}


def with_declared_fields(from_tests: list[Json], declared: Mapping[str, Shape]) -> list[Json]:
    """The declared ones come first. A test's value tells more than a type does, so it is kept where there is one."""
    tested = {name_key(field["name"]): field for field in from_tests}
    if ROWS in tested and ROWS not in declared and tested[ROWS]["subfields"]:
        return with_declared_fields(tested[ROWS]["subfields"], declared)
    fields = [_field(name, shape, tested.pop(name_key(name), None)) for name, shape in declared.items()]
    return fields + list(tested.values())


def _field(name: str, shape: Shape, tested: Json | None) -> Json:
    item = shape.item or shape
    field: Json = {
        "name": name,
        "type": _type_name(item),
        "subfields": [],
        "cardinality": "List" if shape.families == {Family.LIST} else "Single",
        "example": "",
    }
    if tested and tested["example"] not in ("", "[]", "null"):
        field = dict(tested)
    if item.whole_fields:
        field["subfields"] = with_declared_fields(field["subfields"], item.whole_fields)
    if shape.optional:
        field["optional"] = True
    return field


def _type_name(shape: Shape) -> str:
    if shape.is_time:
        return "DateTime"
    return _TYPES.get(next(iter(shape.families)), "Custom") if len(shape.families) == 1 else "Custom"
