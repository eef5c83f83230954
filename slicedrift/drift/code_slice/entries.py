"""A scenario as a specification in the board's JSON."""

from typing import Any

from slicedrift.core.elements import Element
from slicedrift.core.jsonio import digest
from slicedrift.core.model import Slice
from slicedrift.core.names import name_key, title_key
from slicedrift.core.settings import Dialect
from slicedrift.core.steps import Kind, Scenario, Step, Style
from slicedrift.core.values import Data, Value, example_of, type_of
from slicedrift.drift.pairing.sides import content_of
from slicedrift.drift.pairing.vocabulary import Vocabulary

Json = dict[str, Any]
PARTS = ("given", "when", "then")

_SHARED_TYPES = ("String", "UUID", "Date", "DateTime", "Decimal", "Boolean", "Custom")
_DESIGN_TYPES = {name.lower(): name for name in _SHARED_TYPES} | {"int": "Integer", "integer": "Integer"}
_DESIGN_TYPES |= {"long": "Long", "double": "Double", "number": "Decimal"}


def entry_id(slice_: Slice, scenario: Scenario) -> str:
    """Made from nothing but the scenario, so other tests cannot move it, not even one with the same title."""
    parts = slice_.id, title_key(scenario.title), content_of(scenario.steps), scenario.spec_pin, bool(scenario.problem)
    return f"GENERATED-SPEC-{digest(*parts)}"


def entry(slice_: Slice, scenario: Scenario, words: Vocabulary, dialect: Dialect) -> Json:
    id_ = entry_id(slice_, scenario)

    def steps(part: str) -> list[Json]:
        listed = enumerate(getattr(scenario, part))
        return [_step(step, f"{id_}-{part.upper()}-{index}", index, words, dialect) for index, step in listed]

    return {
        "vertical": False,
        "id": id_,
        "sliceName": slice_.title,
        **({"type": _type(scenario)} if dialect is Dialect.BOARD else {}),
        "title": scenario.title,
        "given": steps("given"),
        "when": steps("when"),
        "then": steps("then"),
        "comments": [],
        "linkedId": id_,
    }


def _type(scenario: Scenario) -> str:
    if any(step.kind is Kind.ERROR for step in scenario.then):
        return "SPEC_ERROR"
    if scenario.style is Style.VIEW:
        return "READMODEL"
    return scenario.when[0].kind.value if scenario.when else "COMMAND"


def _step(step: Step, id_: str, index: int, words: Vocabulary, dialect: Dialect) -> Json:
    element = words.element(step)
    written: Json = {
        "title": words.title(step),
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
    linked_id = element.id if element else None
    if step.kind is not Kind.ERROR and (linked_id or dialect is Dialect.BOARD):
        written["linkedId"] = linked_id
    return written


def fields(data: Data, element: Element | None, dialect: Dialect) -> list[Json]:
    written = []
    for name, value in data.items():
        designed = element.field(name) if element else None
        design_type = _DESIGN_TYPES.get(name_key(designed.type)) if designed else None
        written.append(_field(name, value, dialect, design_type, bool(designed and designed.is_list)))
    return written


def _field(name: str, value: Value, dialect: Dialect, design_type: str | None, design_is_list: bool) -> Json:
    told = type_of(value)
    is_list = told == "List" or (told is None and design_is_list)
    item = _typical(value) if isinstance(value, list) else None if is_list else value
    item_type = type_of(item) or design_type or "String"
    subfields = fields(item, None, dialect) if isinstance(item, dict) else []
    if dialect is Dialect.EVENTMODELING:
        type_, cardinality = (
            {"Integer": "Int", "List": "Custom"}.get(item_type, item_type),
            "List" if is_list else "Single",
        )
    elif is_list:
        type_, cardinality = "List", "Multiple"
        if isinstance(value, list) and value and not isinstance(item, dict):
            subfields = [_field("item", item, dialect, design_type, False)]
    else:
        type_, cardinality = item_type, "Single"
    return {
        "name": name,
        "type": type_,
        "subfields": subfields,
        "cardinality": cardinality,
        "example": example_of(value),
    }


def _typical(items: list[Value]) -> Value:
    """One value that shows what all the items are like."""
    objects = [item for item in items if isinstance(item, dict)]
    if objects:
        names = dict.fromkeys(name for item in objects for name in item)
        return {name: _typical([item[name] for item in objects if name in item]) for name in names}
    telling = [item for item in items if type_of(item)] or items
    if telling and type(telling[0]) is int:
        return next((item for item in telling if type(item) is float), telling[0])
    return telling[0] if telling else None
