"""A scenario as a specification in the board's JSON."""

from typing import Any

from slicedrift.core.elements import Element, Field
from slicedrift.core.jsonio import digest
from slicedrift.core.model import Slice
from slicedrift.core.names import name_key, title_key
from slicedrift.core.settings import Dialect
from slicedrift.core.steps import Kind, Scenario, Step, Style
from slicedrift.core.values import Data, Value, example_of, type_of
from slicedrift.drift.pairing.step_content import content_of
from slicedrift.drift.pairing.vocabulary import Vocabulary

Json = dict[str, Any]
PARTS = ("given", "when", "then")

_SHARED_TYPES = ("String", "UUID", "Date", "DateTime", "Decimal", "Boolean", "Custom")
_DESIGN_TYPES = {name.lower(): name for name in _SHARED_TYPES} | {"int": "Integer", "integer": "Integer"}
_DESIGN_TYPES |= {"long": "Long", "double": "Double", "number": "Decimal"}
_OFFICIAL_TYPES = {"Integer": "Int", "List": "Custom"}
"""Where the official schema has another name for a type."""


def entry_id(slice_: Slice, scenario: Scenario) -> str:
    """Made from nothing but the scenario, so other tests cannot move it, not even one with the same title."""
    content = content_of(scenario.steps)
    hashed = digest(slice_.id, title_key(scenario.title), content, scenario.spec_pin, bool(scenario.problem))
    return f"GENERATED-SPEC-{hashed}"


def entry(slice_: Slice, scenario: Scenario, vocabulary: Vocabulary, dialect: Dialect) -> Json:
    id_ = entry_id(slice_, scenario)
    written: Json = {"vertical": False, "id": id_, "sliceName": slice_.title}
    if dialect is Dialect.BOARD:
        written["type"] = _type(scenario)
    written["title"] = scenario.title
    for part in PARTS:
        written[part] = [
            _step(step, f"{id_}-{part.upper()}-{index}", index, vocabulary, dialect)
            for index, step in enumerate(getattr(scenario, part))
        ]
    written["comments"] = []
    written["linkedId"] = id_
    return written


def _type(scenario: Scenario) -> str:
    if any(step.kind is Kind.ERROR for step in scenario.then):
        return "SPEC_ERROR"
    if scenario.style is Style.VIEW:
        return "READMODEL"
    if scenario.when:
        return scenario.when[0].kind.value
    return "COMMAND"


def _step(step: Step, id_: str, index: int, vocabulary: Vocabulary, dialect: Dialect) -> Json:
    element = vocabulary.element(step)
    written: Json = {
        "title": vocabulary.title(step),
        "tags": [],
        "id": id_,
        "index": index,
        "specRow": -1,
        "type": f"SPEC_{step.kind}",
        "fields": fields(step.data, element, dialect),
    }
    if step.empty:
        written["expectEmptyList"] = True
    if len(step.rows) > 1:
        written["examples"] = [{name: example_of(value) for name, value in row.items()} for row in step.rows]
    if element and element.id:
        written["linkedId"] = element.id
    elif dialect is Dialect.BOARD and step.kind is not Kind.ERROR:
        written["linkedId"] = None
    return written


def fields(data: Data, element: Element | None, dialect: Dialect) -> list[Json]:
    if element is None:
        return [_field(name, value, None, dialect) for name, value in data.items()]
    return [_field(name, value, element.field(name), dialect) for name, value in data.items()]


def _field(name: str, value: Value, designed: Field | None, dialect: Dialect) -> Json:
    """The type comes from the value. Where that tells nothing, it comes from the design."""
    value_type = type_of(value)
    if value_type == "List" or (value_type is None and designed and designed.is_list):
        return _list_field(name, value, designed, dialect)
    return {
        "name": name,
        "type": _type_name(value, designed, dialect),
        "subfields": _subfields(value, dialect),
        "cardinality": "Single",
        "example": example_of(value),
    }


def _list_field(name: str, value: Value, designed: Field | None, dialect: Dialect) -> Json:
    items = value if isinstance(value, list) else []
    item = _typical(items)
    written = {
        "name": name,
        "type": "List",
        "subfields": _subfields(item, dialect),
        "cardinality": "Multiple",
        "example": example_of(value),
    }
    if dialect is Dialect.EVENTMODELING:
        return written | {"type": _type_name(item, designed, dialect), "cardinality": "List"}
    if items and not isinstance(item, dict):
        designed_item = designed and designed._replace(is_list=False)
        written["subfields"] = [_field("item", item, designed_item, dialect)]
    return written


def _type_name(value: Value, designed: Field | None, dialect: Dialect) -> str:
    name = type_of(value) or _designed_type(designed)
    if dialect is Dialect.EVENTMODELING:
        return _OFFICIAL_TYPES.get(name, name)
    return name


def _designed_type(designed: Field | None) -> str:
    if designed is None:
        return "String"
    return _DESIGN_TYPES.get(name_key(designed.type), "String")


def _subfields(value: Value, dialect: Dialect) -> list[Json]:
    if isinstance(value, dict):
        return fields(value, None, dialect)
    return []


def _typical(items: list[Value]) -> Value:
    """One value that shows what all the items are like."""
    objects = [item for item in items if isinstance(item, dict)]
    if objects:
        return _typical_object(objects)
    typed = list(filter(type_of, items)) or items
    if not typed:
        return None
    if type(typed[0]) is int:  # one decimal among whole numbers makes them all decimals
        return next((item for item in typed if type(item) is float), typed[0])
    return typed[0]


def _typical_object(objects: list[Data]) -> Data:
    values_by_name: dict[str, list[Value]] = {}
    for item in objects:
        for name, value in item.items():
            values_by_name.setdefault(name, []).append(value)
    return {name: _typical(values) for name, values in values_by_name.items()}
