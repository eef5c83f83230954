"""The fields of a step or an element: their examples, and which of them are not compared."""

import marshal
import re

from slicedrift.core.elements import BOOLEAN_TYPES, NUMBER_TYPES, Field, FieldList, SavedFields
from slicedrift.core.names import name_key
from slicedrift.core.steps import Mark, Marks
from slicedrift.core.values import Data, Value
from slicedrift.design.lenient_json import Raw, as_list, flag, objects, text

_RESULT_TYPES = (*NUMBER_TYPES, *BOOLEAN_TYPES)
_NUMBER_OR_BOOLEAN = re.compile(r"-?\d+([.,]\d+)?|true|false", re.IGNORECASE)


class FieldReader:
    """Reads the fields of elements and steps. The board copies them from note to note, so it reads equal lists once."""

    def __init__(self) -> None:
        self._of_elements: dict[bytes, SavedFields] = {}
        self._of_steps: dict[bytes, tuple[Data, Marks]] = {}

    def of_element(self, element: Raw) -> SavedFields:
        key = _content_key(element)
        if key not in self._of_elements:
            self._of_elements[key] = SavedFields(fields_of(element), _read_field_list)
        return self._of_elements[key]

    def of_step(self, step: Raw) -> tuple[Data, Marks]:
        """Its examples and its marks."""
        key = _content_key(step)
        if key not in self._of_steps:
            self._of_steps[key] = _examples_and_marks(fields_of(step))
        return self._of_steps[key]


def _content_key(owner: Raw) -> bytes:
    """Unlike JSON, `marshal` takes all that was parsed. Its version 2 gives the same bytes for the same values."""
    return marshal.dumps(owner.get("fields"), 2)


def fields_of(owner: Raw, key: str = "fields") -> list[Raw]:
    """The fields of a step or an element. Raises BrokenFile if one has a wrong shape, so reading them cannot fail."""
    fields = _listed(owner, key)
    for field in fields:
        text(field, "name")
        text(field, "type")
        text(field, "cardinality")
        if field.get("subfields"):
            fields_of(field, "subfields")
    return fields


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


def _read_field_list(fields: list[Raw]) -> FieldList:
    declared = {name_key(field.name): field for field in map(_declaration, fields) if field.name}
    return FieldList(declared, *_examples_and_marks(fields))


def _declaration(field: Raw) -> Field:
    is_technical = flag(field, "technicalAttribute")
    is_generated = flag(field, "generated")
    return Field(
        text(field, "name"),
        text(field, "type"),
        _is_list(field),
        required=not (flag(field, "optional") or is_generated or is_technical),
        is_technical=is_technical,
        is_generated=is_generated,
        subfields=tuple(map(_declaration, _listed(field, "subfields"))) if field.get("subfields") else (),
    )


def _is_list(field: Raw) -> bool:
    return text(field, "cardinality").lower() in ("list", "multiple") or text(field, "type").lower() == "list"


def _examples_and_marks(fields: list[Raw]) -> tuple[Data, Marks]:
    """The examples by name, without blank ones, and the marks of the fields that are not compared."""
    examples: Data = {}
    marks: dict[str, Mark] = {}
    for field in fields:
        name = text(field, "name")
        example = field.get("example")
        if is_blank(example):
            example = None
        if field.get("subfields"):
            inner_examples, inner_marks = _examples_and_marks(_listed(field, "subfields"))
            marks.update({f"{name_key(name)}.{key}": mark for key, mark in inner_marks.items()})
            if example is None and inner_examples and not _is_list(field):
                example = inner_examples
        if example is not None:
            examples[name] = example
        if mark := _mark(field, example):
            marks[name_key(name)] = mark
    return examples, marks


def _mark(field: Raw, example: Value) -> Mark | None:
    type_name = text(field, "type").lower()
    if flag(field, "idAttribute"):
        return Mark.KEY
    if type_name == "uuid":
        return Mark.IDENTIFIER
    if flag(field, "generated") and not _looks_like_a_result(type_name, example):
        return Mark.GENERATED
    return None


def _looks_like_a_result(type_name: str, example: Value) -> bool:
    """Numbers and booleans are worked out from the inputs. Generated text and times come from a clock or by chance."""
    if type_name:
        return type_name in _RESULT_TYPES
    return _NUMBER_OR_BOOLEAN.fullmatch(str(example).strip()) is not None


def is_blank(example: Value) -> bool:
    return example is None or (isinstance(example, str) and not example.strip())


def example_rows(owner: Raw) -> tuple[Data, ...]:
    """The rows in the `examples` of a spec or a step, without blank values and blank rows."""
    examples = owner.get("examples")
    if not examples:
        return ()
    rows = (_filled(row) for row in as_list(examples) if isinstance(row, dict))
    return tuple(row for row in rows if row)


def _filled(row: Data) -> Data:
    return {name: value for name, value in row.items() if not is_blank(value)}
