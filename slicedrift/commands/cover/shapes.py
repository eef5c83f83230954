"""Types and values as the search knows them. Values are JSON, with `{"$date": …}` and `{"$bigint": …}` for the rest."""

import math
from collections.abc import Iterator
from typing import Any

from slicedrift.codegen.code_types import UNKNOWN, Type
from slicedrift.codegen.example_values import as_iso, as_number, plausible
from slicedrift.core.names import name_key, split_words
from slicedrift.core.values import Data, RunTime, Value, example_of, type_of
from slicedrift.drift.comparing.value_equality import as_structure, is_same_plain_value

Json = Any
Path = tuple[str | int, ...]
_KINDS = {"Integer": "number", "Decimal": "number", "Boolean": "boolean", "List": "array", "Custom": "object"}
_TIME_WORDS = {"at": "DateTime", "time": "DateTime", "date": "Date", "day": "Date", "on": "Date"}


def is_tagged(value: Json) -> bool:
    return isinstance(value, dict) and not {"$date", "$bigint", "$other"}.isdisjoint(value)


def leaves(value: Json, path: Path = ()) -> Iterator[tuple[Path, Json]]:
    """A list counts as one."""
    if isinstance(value, dict) and not is_tagged(value):
        for key, item in value.items():
            yield from leaves(item, (*path, key))
    else:
        yield path, value


def with_example(type_: Type, value: Value) -> Type:
    """What the syntax does not tell is taken from an example."""
    if type_.options or value is None:
        return type_
    if type_.kind == "unknown":
        is_moment = value == RunTime("DateTime")
        type_ = type_._replace(kind="Date" if is_moment else _KINDS.get(type_of(value) or "", "string"))
    if type_.kind == "object" and isinstance(value, dict):
        members = type_.members or {}
        return type_._replace(members=members | {n: with_example(members.get(n, UNKNOWN), v) for n, v in value.items()})
    if type_.kind == "array" and isinstance(value, list) and value:
        return type_._replace(item=with_example(type_.item or UNKNOWN, value[0]))
    return type_


def allowed(type_: Type) -> list[Json] | None:
    """Where only some values are."""
    if type_.values:
        values = [value for value in type_.values.values() if not (isinstance(value, float) and math.isnan(value))]
        return [int(value) if isinstance(value, float) and value.is_integer() else value for value in values] or None
    return list(type_.choices) if type_.choices else None


def shape_of(type_: Type, name: str) -> Json:
    shape = {"optional": type_.optional, "plain": completed(type_, None, name, {})}
    if type_.options or type_.nullable:
        sides = [shape_of(side._replace(nullable=False, optional=False), name) for side in type_.sides]
        return shape | {"options": sides + [{"plain": None, "values": [None]}] * type_.nullable}
    if values := allowed(type_):
        return shape | {"values": values}
    if type_.items:
        return shape | {"items": [shape_of(item, name) for item in type_.items]}
    if type_.kind == "array":
        return shape | {"item": shape_of(type_.item or UNKNOWN, name.removesuffix("s"))}
    if type_.kind == "object":
        return shape | {"members": {own: shape_of(member, own) for own, member in (type_.members or {}).items()}}
    return shape


def side_for(type_: Type, value: Json) -> Type:
    """Of a union, the side that a value is."""

    def fits(side: Type) -> bool:
        if side.members is None or not isinstance(value, dict):
            return (
                value in (allowed(side) or ())
                if allowed(side)
                else side.kind == _KINDS.get(type_of(value) or "", "string")
            )
        return all(
            value.get(n) in (allowed(m) or ()) if allowed(m) and not m.optional else m.optional or n in value
            for n, m in side.members.items()
        )

    return next(filter(fits, type_.options), type_.sides[0])


def unknown_in(type_: Type, value: Json, name: str) -> Iterator[str]:
    """The names of its fields whose type is not known."""
    type_ = side_for(type_, value)
    if type_.kind == "unknown" and value is not None:
        yield name
    elif isinstance(value, list):
        for i, item in enumerate(value):
            yield from unknown_in(type_.items[i] if i < len(type_.items) else type_.item or UNKNOWN, item, name)
    elif isinstance(value, dict):
        for own, member in (type_.members or {}).items():
            yield from unknown_in(member, value.get(own), own)


def completed(type_: Type, example: Value, name: str, known: Data, usual: Json = None) -> Json:
    """A well-typed value. What the example lacks comes from `usual`, then from `known` fields of that name."""
    type_, said = side_for(type_, example), "DateTime" if example == RunTime("DateTime") else None
    example = None if isinstance(example, RunTime) else example
    if example is None and usual is not None:
        return usual
    if type_.kind == "object":
        given = as_structure(example, dict)
        by_key = {name_key(own): item for own, item in given.items()} if isinstance(given, dict) else {}
        usuals = usual if isinstance(usual, dict) else {}
        return {
            own: completed(member, by_key.get(name_key(own)), own, known, usuals.get(own))
            for own, member in (type_.members or {}).items()
            if not member.optional or by_key.get(name_key(own)) is not None
        }
    if type_.kind == "array":
        items = as_structure(example, list)
        if type_.items:
            own = items if isinstance(items, list) and len(items) == len(type_.items) else [None] * len(type_.items)
            return [completed(one, item, name, known) for one, item in zip(type_.items, own, strict=True)]
        return [
            completed(type_.item or UNKNOWN, item, name.removesuffix("s"), known)
            for item in (items if isinstance(items, list) else [None])
        ]
    hint = said or (_TIME_WORDS.get(split_words(name)[-1].lower(), "") if split_words(name) else "")
    values = (example, known.get(name_key(name)), plausible(name, type_, hint))
    return next((typed for value in values if value is not None and (typed := _typed(value, type_)) is not None), "")


def _typed(value: Value, type_: Type) -> Json:
    text = example_of(value)
    if values := allowed(type_):
        names = {item: own for own, item in (type_.values or {}).items()}
        return next((one for one in values if is_same_plain_value(value, one) or text == names.get(one)), None)
    match type_.kind:
        case "number":
            return as_number(value, text)
        case "bigint":
            return {"$bigint": text} if text.lstrip("-").isdecimal() else None
        case "boolean":
            return {"true": True, "false": False}.get(text.lower())
        case "Date":
            return (
                {"$date": moment if "T" in moment else f"{moment}T09:00:00.000Z"} if (moment := as_iso(text)) else None
            )
    return text
