"""A plain and valid example of each command and event. The search starts from these, and shrinks towards them."""

import re
from collections.abc import Iterator

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.example_values import plausible
from slicedrift.commands.cover.deciders import Decider
from slicedrift.commands.cover.message_types import MessageTypes
from slicedrift.commands.cover.shapes import Json, typed_value
from slicedrift.core.names import is_identifier, name_key
from slicedrift.core.steps import Step
from slicedrift.core.values import Data, RunTime, Value
from slicedrift.languages.typescript.type_shapes import UNKNOWN

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_PARSED_AS_DATE = re.compile(r"(?:new Date|Date\.parse|parseISO|dayjs)\([\w.]*\bdata\.(\w+)\)")


def plain_messages(code: Codebase, types: MessageTypes, names: list[str], decider: Decider) -> dict[str, Json]:
    """They all use the ids and values of the decider's tests, so that together they make one history."""
    own_steps = [step for scenario in decider.scenarios for step in scenario.when + scenario.given]
    steps = own_steps + [step for name in names for step in types.examples.get(name, ())]
    known = _known_values(code, decider, steps)
    plain = {}
    for name in names:
        example = next((step.data for step in steps if step.name == name), {})
        data = _with_known_ids(example, known)
        plain[name] = {"type": name, **typed_value(types.type_of(name), {"data": data}, name, known)}
    return plain


def message_for_step(types: MessageTypes, plain: Json, step: Step) -> Json:
    """The plain message, with the values that a step of a test or a spec states."""
    name = plain["type"]
    message = {"type": name, **typed_value(types.type_of(name), {"data": step.data}, name, {}, plain)}
    if "metadata" in plain:
        message["metadata"] = plain["metadata"]
    return message


def _known_values(code: Codebase, decider: Decider, steps: list[Step]) -> Data:
    """The first example of each field, by its name's key. A field that the code parses as a date gets a day."""
    known: Data = {}
    for step in steps:
        for name, value in _single_fields(step.data):
            known.setdefault(name_key(name), value)
    day = next((value for value in known.values() if _DAY.match(str(value))), plausible("day", UNKNOWN, "Date"))
    for path in decider.files:
        for name in _PARSED_AS_DATE.findall(code.text(path)):
            known.setdefault(name_key(name), day)
    return known


def _single_fields(data: Data) -> Iterator[tuple[str, Value]]:
    for name, value in data.items():
        if isinstance(value, dict):
            yield from _single_fields(value)
        elif value == RunTime("UUID"):
            yield name, plausible(name, UNKNOWN, "UUID")
        elif isinstance(value, str | int | float):
            yield name, value


def _with_known_ids(example: Data, known: Data) -> Data:
    data = dict(example)
    for name in filter(is_identifier, example):
        key = name_key(name)
        if key.endswith("id") and key in known:
            data[name] = known[key]
    return data
