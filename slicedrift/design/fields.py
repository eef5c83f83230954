"""The fields of a step or an element: their examples, and which of them are not compared."""

import re

from slicedrift.core.names import name_key
from slicedrift.core.steps import Mark, Marks
from slicedrift.core.values import Data, Value
from slicedrift.design.shapes import Raw, flag, is_list, objects, text

_RESULT_TYPES = ("int", "integer", "long", "double", "decimal", "number", "float", "boolean", "bool")
_NUMBER_OR_BOOLEAN = re.compile(r"-?\d+([.,]\d+)?|true|false", re.IGNORECASE)


def fields_of(owner: Raw, key: str = "fields") -> list[Raw]:
    """A list of fields. An object is one field where it looks like one, else names and their values."""
    fields = owner.get(key)
    if isinstance(fields, dict) and not _is_one_field(fields):
        return [{"name": name, "example": value} for name, value in fields.items()]
    return objects(owner, key)


def _is_one_field(raw: Raw) -> bool:
    if "name" not in raw:
        return False
    return "example" in raw or "cardinality" in raw or raw.keys() == {"name", "type"}


def is_blank(example: Value) -> bool:
    return example is None or (isinstance(example, str) and not example.strip())


def examples_of(fields: list[Raw]) -> Data:
    """The fields that have an example. A blank one says nothing."""
    examples = {text(field, "name"): example_of_field(field) for field in fields}
    return {name: example for name, example in examples.items() if example is not None}


def example_of_field(field: Raw) -> Value:
    """Its own example, else those of its subfields, else None."""
    example: Value = field.get("example")
    if not is_blank(example):
        return example
    if field.get("subfields") and not is_list(field):
        return examples_of(fields_of(field, "subfields")) or None
    return None


def example_rows(owner: Raw) -> tuple[Data, ...]:
    """The rows in the `examples` of a spec or a step, without blank values and blank rows."""
    examples = owner.get("examples")
    listed = examples if isinstance(examples, list) else [examples]
    rows = (_filled(row) for row in listed if isinstance(row, dict))
    return tuple(row for row in rows if row)


def _filled(row: Data) -> Data:
    return {name: value for name, value in row.items() if not is_blank(value)}


def marks_of(fields: list[Raw], parent: str = "") -> Marks:
    marks: dict[str, Mark] = {}
    for field in fields:
        if mark := _mark(field):
            marks[parent + name_key(text(field, "name"))] = mark
        elif field.get("subfields"):
            marks.update(marks_of(fields_of(field, "subfields"), f"{parent}{name_key(text(field, 'name'))}."))
    return marks


def _mark(field: Raw) -> Mark | None:
    if flag(field, "idAttribute"):
        return Mark.KEY
    if text(field, "type").lower() == "uuid":
        return Mark.IDENTIFIER
    if flag(field, "generated") and not _is_number_or_boolean(field):
        return Mark.GENERATED
    return None


def _is_number_or_boolean(field: Raw) -> bool:
    """These are worked out from the inputs, where generated text and times come from a clock or by chance."""
    if declared := text(field, "type"):
        return declared.lower() in _RESULT_TYPES
    return _NUMBER_OR_BOOLEAN.fullmatch(str(field.get("example")).strip()) is not None
