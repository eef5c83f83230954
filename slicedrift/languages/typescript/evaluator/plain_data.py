"""Evaluated values to the plain data of a step."""

import math

from slicedrift.core.values import Data, RunTime, Value
from slicedrift.languages.typescript.evaluator.builtins.collections import contents
from slicedrift.languages.typescript.evaluator.builtins.dates import iso_text
from slicedrift.languages.typescript.evaluator.coercion import number_text
from slicedrift.languages.typescript.evaluator.js_values import (
    OPEN,
    UNDEFINED,
    BigInt,
    Box,
    Function,
    Gap,
    Js,
    Lazy,
    Unknown,
    first_gap,
)

MAX_VALUES = 20_000
MAX_CHARACTERS = 2_000_000
MAX_DEPTH = 20
_SHORT_TEXT = MAX_CHARACTERS // MAX_VALUES
_TOO_LARGE = "its data is too large, or contains itself"


class Exporter:
    """Exports the values of one scenario, and notes the first that should have been readable and was not."""

    def __init__(self) -> None:
        self.problem: str | None = None
        self._room = MAX_VALUES

    @property
    def steps_taken(self) -> int:
        """What the work so far costs an evaluation."""
        return (MAX_VALUES - self._room) // 2

    def data(self, holder: dict[str, Js], depth: int = 0) -> Data:
        data: Data = {}
        self._room -= len(holder)
        if self._room < 0:
            self.problem = self.problem or _TOO_LARGE
            return data
        for key, value in list(holder.items()):
            kind = type(value)
            if len(value) < _SHORT_TEXT if kind is str else kind in (int, float) and -(2**63) < value < 2**63:
                if key[:1] != "#":
                    data[key] = value
                continue
            if kind is Lazy:
                value = value.resolve()
            if key == OPEN:
                self.value(value)
            elif value is not UNDEFINED and not isinstance(value, Function) and key[:1] != "#":
                data[key] = self.value(value, depth + 1)
        return data

    def value(self, value: Js, depth: int = 0) -> Value:
        kind = type(value)
        self._room -= 1 + len(value) // _SHORT_TEXT if kind is str else 1
        if self._room < 0:
            self.problem = self.problem or _TOO_LARGE
            return RunTime()
        if kind is str or kind is bool or value is None:
            return value  # type: ignore[no-any-return]
        if kind is int or kind is BigInt:
            return int(value) if abs(value) < 2**63 else str(value)
        if kind is float:
            return value if math.isfinite(value) else number_text(value)
        if isinstance(value, Unknown):
            self.problem = self.problem or (value.reason if value.failed else None)
            return RunTime(value.type)
        if kind is Box:
            return self._box(value, depth)
        if depth >= MAX_DEPTH:
            self.problem = self.problem or _TOO_LARGE
            return RunTime()
        if kind is list:
            if len(value) > self._room:
                self.problem, self._room = self.problem or _TOO_LARGE, -1
                return RunTime("List")
            if gap := first_gap(value):
                self._room -= len(value) // 10
                self.value(gap)
                return RunTime("List")
            return [None if item is UNDEFINED else self.value(item, depth + 1) for item in value]
        return self.data(value, depth) if isinstance(value, dict) else RunTime()

    def _box(self, box: Box, depth: int) -> Value:
        if box.kind == "Date":
            return self.value(box.state.derived("DateTime")) if isinstance(box.state, Unknown) else iso_text(box)
        items = contents(box)
        self._room -= len(items)
        if box.kind == "Set":
            return self.value(items, depth + 1)
        if all(type(item) is not Gap and type(item[0]) is str for item in items):
            return self.value(dict(items), depth + 1)
        return RunTime("Custom")
