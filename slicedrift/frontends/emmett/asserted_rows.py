"""Putting rows together from assertions on their single fields."""

from typing import Any

from slicedrift.languages.typescript.evaluator.coercion import strictly_equal
from slicedrift.languages.typescript.evaluator.js_values import MISSING, Gap, Js, Pick, Unknown

ValuePath = tuple[Any, ...]
"""The steps from an unknown value to a part of it, as in `Unknown.path`."""
RowKey = int | Pick
"""A row's position, or a `Pick` for a row that may be anywhere."""

_MAX_INDEX = 1000


class _Branch(dict[Any, Js]):
    """An object or a list of which single parts are asserted, and not the whole."""


class AssertedRows:
    """The rows of a result, as far as their fields are asserted."""

    def __init__(self) -> None:
        self._current: dict[RowKey, _Branch] = {}
        self._finished: list[_Branch] = []

    def add_fields(self, key: RowKey, fields: dict[str, Js]) -> None:
        """A field that has a value already keeps it."""
        for name, value in fields.items():
            _put(self._row(key), (name,), value)

    def add_value(self, key: RowKey, path: ValuePath, value: Js) -> None:
        if not _put(self._row(key), path, value):
            # A second value for one field: the test has moved on to another row.
            self._finished.append(self._current[key])
            self._current[key] = _Branch()
            _put(self._current[key], path, value)

    def in_order(self) -> list[dict[str, Js]]:
        """Rows that are counted from the start go first, then those counted from the end, then the picked ones."""
        positions = [key for key in self._current if type(key) is int]
        positions.sort(key=lambda position: (position < 0, position))
        picks = [key for key in self._current if type(key) is not int]
        rows = self._finished + [self._current[key] for key in [*positions, *picks]]
        return [_fields_of(row) for row in rows]

    def _row(self, key: RowKey) -> _Branch:
        return self._current.setdefault(key, _Branch())


def _put(branch: _Branch, path: ValuePath, value: Js) -> bool:
    """False where the place holds another plain value already."""
    for step in path[:-1]:
        inner = branch.get(step)
        if type(inner) is not _Branch:
            if isinstance(inner, dict | list):
                return True  # it was asserted whole
            inner = branch[step] = _Branch()
        branch = inner
    old = branch.get(path[-1], MISSING)
    if old is MISSING or isinstance(old, Unknown):
        branch[path[-1]] = value
        return True
    return isinstance(value, Unknown | dict | list) or isinstance(old, dict | list) or strictly_equal(old, value)


def _fields_of(branch: _Branch) -> dict[str, Js]:
    return {name: _as_value(value) for name, value in branch.items() if type(name) is str}


def _as_value(part: Js) -> Js:
    """A branch becomes an object if its keys are names, and else a list."""
    if type(part) is not _Branch:
        return part
    if all(type(key) is str for key in part):
        return _fields_of(part)
    unasserted = Unknown("it is not asserted")
    if not all(type(key) is int and 0 <= key < _MAX_INDEX for key in part):
        return [Gap(unasserted)]
    return [_as_value(part.get(position, unasserted)) for position in range(max(part) + 1)]
