"""Evaluated values to plain data, within limits on its size."""

import math

from slicedrift.core.values import Data, RunTime, Value
from slicedrift.languages.typescript.evaluator.builtins.collections import contents
from slicedrift.languages.typescript.evaluator.builtins.dates import iso_text
from slicedrift.languages.typescript.evaluator.coercion import number_text
from slicedrift.languages.typescript.evaluator.js_values import (
    OPEN,
    UNDEFINED,
    Box,
    Function,
    Gap,
    Js,
    Unknown,
    first_gap,
    forced,
)

MAX_VALUES = 20_000
MAX_CHARACTERS = 2_000_000
MAX_DEPTH = 20
_SHORT_TEXT = MAX_CHARACTERS // MAX_VALUES
"""A text counts as one more value for each this many characters."""
_INTEGER_LIMIT = 2**63
_PRIVATE = "#"
"""What the name of a private field starts with."""
_TOO_LARGE = "its data is too large, or contains itself"


class Exporter:
    """Turns values into plain data, and notes the first that should have been readable and was not."""

    def __init__(self) -> None:
        self.problem: str | None = None
        self._room = MAX_VALUES

    @property
    def steps_taken(self) -> int:
        """What the work so far costs an evaluation."""
        return (MAX_VALUES - self._room) // 2

    def data(self, holder: dict[str, Js], depth: int = 0) -> Data:
        data: Data = {}
        if not self._take_room(len(holder)):
            return data
        for key, value in list(holder.items()):
            if _is_small_and_plain(value):
                if key[:1] != _PRIVATE:
                    data[key] = value
                continue
            value = forced(value)
            if key == OPEN:
                self.value(value)
            elif value is not UNDEFINED and not isinstance(value, Function) and key[:1] != _PRIVATE:
                data[key] = self.value(value, depth + 1)
        return data

    def value(self, value: Js, depth: int = 0) -> Value:
        size = 1
        if type(value) is str:
            size += len(value) // _SHORT_TEXT
        if not self._take_room(size):
            return RunTime()
        if value is None or isinstance(value, (str, bool)):
            return value
        if isinstance(value, (int, float)):
            return _number(value)
        if isinstance(value, Unknown):
            if value.failed:
                self._note(value.reason)
            return RunTime(value.type)
        if type(value) is Box:
            return self._box(value, depth)
        return self._nested(value, depth)

    def _take_room(self, size: int) -> bool:
        self._room -= size
        if self._room < 0:
            self._note(_TOO_LARGE)
        return self._room >= 0

    def _note(self, problem: str) -> None:
        self.problem = self.problem or problem

    def _nested(self, value: Js, depth: int) -> Value:
        if depth >= MAX_DEPTH:
            self._note(_TOO_LARGE)
        elif type(value) is list:
            return self._list(value, depth)
        elif isinstance(value, dict):
            return self.data(value, depth)
        return RunTime()

    def _list(self, items: list[Js], depth: int) -> Value:
        if len(items) > self._room:
            self._note(_TOO_LARGE)
            self._room = -1
            return RunTime("List")
        if gap := first_gap(items):
            self._room -= len(items) // 10
            self.value(gap)
            return RunTime("List")
        return [self._item(item, depth + 1) for item in items]

    def _item(self, item: Js, depth: int) -> Value:
        return None if item is UNDEFINED else self.value(item, depth)

    def _box(self, box: Box, depth: int) -> Value:
        if box.kind == "Date":
            if isinstance(box.state, Unknown):
                return self.value(box.state.derived("DateTime"))
            return iso_text(box)
        items = contents(box)
        self._room -= len(items)
        if box.kind == "Set":
            return self.value(items, depth + 1)
        if all(type(item) is not Gap and type(item[0]) is str for item in items):
            return self.value(dict(items), depth + 1)
        return RunTime("Custom")


def _is_small_and_plain(value: Js) -> bool:
    """Most values are, and can be taken as they stand."""
    if type(value) is str:
        return len(value) < _SHORT_TEXT
    return type(value) in (int, float) and abs(value) < _INTEGER_LIMIT


def _number(number: int | float) -> Value:
    """One that JSON cannot hold becomes text."""
    if isinstance(number, float):
        return number if math.isfinite(number) else number_text(number)
    return int(number) if abs(number) < _INTEGER_LIMIT else str(number)
