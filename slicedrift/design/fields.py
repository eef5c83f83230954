"""The fields of a step or an element: their examples, and which of them are not compared."""

import re
from functools import lru_cache
from typing import NamedTuple

from slicedrift.core.elements import BOOLEAN_TYPES, NUMBER_TYPES, Field
from slicedrift.core.names import name_key
from slicedrift.core.steps import Mark, Marks
from slicedrift.core.values import Data, Value
from slicedrift.design.lenient_json import Raw, flag, is_list, objects, text

_DECLARING_KEYS = ("name", "type", "cardinality", "optional", "generated", "technicalAttribute", "idAttribute")
_RESULT_TYPES = (*NUMBER_TYPES, *BOOLEAN_TYPES)
_NUMBER_OR_BOOLEAN = re.compile(r"-?\d+([.,]\d+)?|true|false", re.IGNORECASE)


class Fields(NamedTuple):
    """What a list of fields says."""

    declared: dict[str, Field]
    """By name key."""
    examples: Data
    """By name. A blank example says nothing, and is left out."""
    marks: Marks


def read_fields(owner: Raw, key: str = "fields") -> Fields:
    declared, examples, marks = {}, {}, {}
    for raw in _listed(owner, key):
        field_key, field, mark = _declaration(raw)
        example = None if is_blank(raw.get("example")) else raw["example"]
        if raw.get("subfields"):
            inner = read_fields(raw, "subfields")
            marks.update({f"{field_key}.{path}": inner_mark for path, inner_mark in inner.marks.items()})
            if example is None and not field.is_list:
                example = inner.examples or None
        if field.name:
            declared[field_key] = field
        if example is not None:
            examples[field.name] = example
        if mark and not (mark is Mark.GENERATED and _looks_like_a_result(field, example)):
            marks[field_key] = mark
    return Fields(declared, examples, marks)


def _listed(owner: Raw, key: str) -> list[Raw]:
    """An object is one field where it looks like one, else names and their values."""
    fields = owner.get(key)
    if isinstance(fields, dict) and not _is_one_field(fields):
        return [{"name": name, "example": value} for name, value in fields.items()]
    return objects(owner, key)


def _is_one_field(raw: Raw) -> bool:
    if "name" not in raw:
        return False
    return "example" in raw or "cardinality" in raw or raw.keys() == {"name", "type"}


def _declaration(raw: Raw) -> tuple[str, Field, Mark | None]:
    try:
        return _known_declaration(*map(raw.get, _DECLARING_KEYS))
    except TypeError:  # a list or an object cannot be remembered
        return _read_declaration(raw)


@lru_cache(maxsize=4096, typed=True)
def _known_declaration(*values: object) -> tuple[str, Field, Mark | None]:
    """The same few fields recur all over a model, and even a one-file run reads every element."""
    return _read_declaration(dict(zip(_DECLARING_KEYS, values, strict=True)))


def _read_declaration(raw: Raw) -> tuple[str, Field, Mark | None]:
    required = not (flag(raw, "optional") or flag(raw, "generated") or flag(raw, "technicalAttribute"))
    field = Field(text(raw, "name"), text(raw, "type"), is_list(raw), required)
    return name_key(field.name), field, _mark(raw, field)


def _mark(raw: Raw, field: Field) -> Mark | None:
    if flag(raw, "idAttribute"):
        return Mark.KEY
    if field.type.lower() == "uuid":
        return Mark.IDENTIFIER
    return Mark.GENERATED if flag(raw, "generated") else None


def _looks_like_a_result(field: Field, example: Value) -> bool:
    """Numbers and booleans are worked out from the inputs. Generated text and times come from a clock or by chance."""
    if field.type:
        return field.type.lower() in _RESULT_TYPES
    return _NUMBER_OR_BOOLEAN.fullmatch(str(example).strip()) is not None


def is_blank(example: Value) -> bool:
    return example is None or (isinstance(example, str) and not example.strip())


def example_rows(owner: Raw) -> tuple[Data, ...]:
    """The rows in the `examples` of a spec or a step, without blank values and blank rows."""
    examples = owner.get("examples")
    if not examples:
        return ()
    listed = examples if isinstance(examples, list) else [examples]
    rows = (_filled(row) for row in listed if isinstance(row, dict))
    return tuple(row for row in rows if row)


def _filled(row: Data) -> Data:
    return {name: value for name, value in row.items() if not is_blank(value)}
