"""Types and values as the search knows them.

A value is JSON, with `{"$date": …}` and `{"$bigint": …}` for what JSON lacks. A shape is a type, as JSON.
"""

import math
from collections.abc import Iterator
from typing import Any

from slicedrift.codegen.example_values import as_iso, as_number, plausible
from slicedrift.core.names import name_key, split_words
from slicedrift.core.values import Data, RunTime, Value, example_of, type_of
from slicedrift.drift.comparing.value_equality import as_structure, is_same_plain_value
from slicedrift.languages.typescript.type_shapes import UNKNOWN, Type

Json = Any
_KINDS = {"Integer": "number", "Decimal": "number", "Boolean": "boolean", "List": "array", "Custom": "object"}
_TIME_WORDS = {"at": "DateTime", "time": "DateTime", "date": "Date", "day": "Date", "on": "Date"}
_NOW = RunTime("DateTime")


def is_tagged(value: Json) -> bool:
    """Whether it stands for a Date, a bigint, or (`$other`) something that a test cannot spell."""
    return isinstance(value, dict) and not {"$date", "$bigint", "$other"}.isdisjoint(value)


def leaves(value: Json, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Json]]:
    """Each value inside, with the keys that lead to it. A list counts as one value."""
    if isinstance(value, dict) and not is_tagged(value):
        for key, item in value.items():
            yield from leaves(item, (*keys, key))
    else:
        yield keys, value


def members_of(type_: Type) -> dict[str, Type]:
    return type_.members or {}


def member_type(type_: Type, name: str) -> Type:
    return members_of(type_).get(name, UNKNOWN)


def with_example(type_: Type, example: Value) -> Type:
    """The type, with what its syntax does not tell taken from an example."""
    if type_.options or example is None:
        return type_
    if type_.kind == "unknown":
        kind = "Date" if example == _NOW else _kind_of(example)
        type_ = type_._replace(kind=kind)
    return _with_example_inside(type_, example)


def _with_example_inside(type_: Type, example: Value) -> Type:
    if type_.kind == "object" and isinstance(example, dict):
        learnt = {name: with_example(member_type(type_, name), value) for name, value in example.items()}
        return type_._replace(members=members_of(type_) | learnt)
    if type_.kind == "array" and isinstance(example, list) and example:
        return type_._replace(item=with_example(type_.item or UNKNOWN, example[0]))
    return type_


def _kind_of(value: Value) -> str:
    return _KINDS.get(type_of(value) or "", "string")


def _allowed_values(type_: Type) -> list[Json]:
    """Those of an enum or a union of literals. Empty for any other type."""
    if not type_.values:
        return list(type_.choices or ())
    allowed: list[Json] = []
    for value in type_.values.values():
        if not isinstance(value, float):
            allowed.append(value)
        elif value.is_integer():
            allowed.append(int(value))
        elif not math.isnan(value):
            allowed.append(value)
    return allowed


def shape_of(type_: Type, name: str) -> Json:
    """`name` is that of the field, from which a plain value is made up."""
    shape = {"optional": type_.optional, "plain": typed_value(type_, None, name, {})}
    if type_.options or type_.nullable:
        shape["options"] = _shapes_of_options(type_, name)
    elif values := _allowed_values(type_):
        shape["values"] = values
    elif type_.items:
        shape["items"] = [shape_of(item, name) for item in type_.items]
    elif type_.kind == "array":
        shape["item"] = shape_of(type_.item or UNKNOWN, name.removesuffix("s"))
    elif type_.kind == "object":
        shape["members"] = {field: shape_of(member, field) for field, member in members_of(type_).items()}
    return shape


def _shapes_of_options(union: Type, name: str) -> list[Json]:
    shapes = [shape_of(option._replace(nullable=False, optional=False), name) for option in union.alternatives]
    if union.nullable:
        shapes.append({"plain": None, "values": [None]})
    return shapes


def option_for(type_: Type, value: Json) -> Type:
    """Of a union, the option that the value fits, else the first. Any other type is its own only option."""
    return next((option for option in type_.options if _fits(option, value)), type_.alternatives[0])


def _fits(type_: Type, value: Json) -> bool:
    if type_.members is not None and isinstance(value, dict):
        return all(_has_member(value, name, member) for name, member in type_.members.items())
    if allowed := _allowed_values(type_):
        return value in allowed
    return type_.kind == _kind_of(value)


def _has_member(value: dict[str, Json], name: str, member: Type) -> bool:
    if member.optional:
        return True
    if allowed := _allowed_values(member):
        return value.get(name) in allowed
    return name in value


def unknown_fields(type_: Type, value: Json, name: str) -> Iterator[str]:
    """The names of the value's fields whose type is not known."""
    type_ = option_for(type_, value)
    if type_.kind == "unknown" and value is not None:
        yield name
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from unknown_fields(_item_type(type_, index), item, name)
    elif isinstance(value, dict):
        for field, member in members_of(type_).items():
            yield from unknown_fields(member, value.get(field), field)


def _item_type(type_: Type, index: int) -> Type:
    if index < len(type_.items):
        return type_.items[index]
    return type_.item or UNKNOWN


def typed_value(type_: Type, example: Value, name: str, known: Data, usual: Json = None) -> Json:
    """A well-typed value. What the example lacks comes from `usual`, then from the `known` field of that name."""
    type_ = option_for(type_, example)
    time_hint = _time_hint(name, example)
    if isinstance(example, RunTime):
        example = None
    if example is None and usual is not None:
        return usual
    if type_.kind == "object":
        return _typed_object(type_, example, known, usual)
    if type_.kind == "array":
        return _typed_list(type_, example, name, known)
    for candidate in (example, known.get(name_key(name)), plausible(name, type_, time_hint)):
        converted = _converted(candidate, type_)
        if converted is not None:
            return converted
    return ""


def _time_hint(name: str, example: Value) -> str:
    """`Date` or `DateTime` where the example or the field's last word says so."""
    if example == _NOW:
        return "DateTime"
    words = split_words(name)
    if not words:
        return ""
    return _TIME_WORDS.get(words[-1].lower(), "")


def _typed_object(type_: Type, example: Value, known: Data, usual: Json) -> Json:
    fields = as_structure(example, dict)
    examples = {}
    if isinstance(fields, dict):
        examples = {name_key(name): value for name, value in fields.items()}
    if not isinstance(usual, dict):
        usual = {}
    typed = {}
    for name, member in members_of(type_).items():
        own_example = examples.get(name_key(name))
        if own_example is not None or not member.optional:
            typed[name] = typed_value(member, own_example, name, known, usual.get(name))
    return typed


def _typed_list(type_: Type, example: Value, name: str, known: Data) -> Json:
    examples = as_structure(example, list)
    if not isinstance(examples, list):
        examples = [None]
    if not type_.items:
        return [typed_value(type_.item or UNKNOWN, item, name.removesuffix("s"), known) for item in examples]
    if len(examples) != len(type_.items):
        examples = [None] * len(type_.items)
    return [typed_value(item_type, item, name, known) for item_type, item in zip(type_.items, examples, strict=True)]


def _converted(value: Value, type_: Type) -> Json:
    """A single value as one of the type. None if it cannot be one."""
    if value is None:
        return None
    text = example_of(value)
    if _allowed_values(type_):
        return _allowed_like(value, type_)
    match type_.kind:
        case "number":
            return as_number(value, text)
        case "bigint":
            return {"$bigint": text} if text.lstrip("-").isdecimal() else None
        case "boolean":
            return {"true": True, "false": False}.get(text.lower())
        case "Date":
            return _as_date(text)
    return text


def _allowed_like(value: Value, type_: Type) -> Json:
    """The allowed value that equals it, or that has it as its name in an enum."""
    names = {allowed: name for name, allowed in (type_.values or {}).items()}
    for allowed in _allowed_values(type_):
        if is_same_plain_value(value, allowed) or example_of(value) == names.get(allowed):
            return allowed
    return None


def _as_date(text: str) -> Json:
    moment = as_iso(text)
    if not moment:
        return None
    if "T" not in moment:
        moment += "T09:00:00.000Z"
    return {"$date": moment}
