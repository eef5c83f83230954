"""From what assertions say about a result to the rows, or the events, that the result must have."""

from collections.abc import Iterable
from typing import Any

from slicedrift.languages.typescript.evaluator.coercion import is_nullish, is_number, strictly_equal
from slicedrift.languages.typescript.evaluator.js_values import (
    CALL,
    EACH,
    MISSING,
    Fact,
    Gap,
    Js,
    Pick,
    Unknown,
    first_gap,
)
from slicedrift.languages.typescript.evaluator.queries import NARROWED

Path = tuple[Any, ...]

_COUNTING_CALLS = ("count", "countDocuments", "estimatedDocumentCount")
_COUNTS = ("length", "size", "rowCount")
ANY_MORE = Gap(Unknown("only some of its items are asserted"))
"""Ends an expected list that the real one need only contain."""
_MAX_INDEX = 1000
_MAX_FACTS = 5000


class _Branch(dict[Any, Js]):
    """Part of a value that is put together from assertions on its own parts."""


class Shape:
    def __init__(self, facts: Iterable[Fact], wrappers: tuple[str, ...]) -> None:
        """`wrappers` are the properties under which a library hands over the rows."""
        self._wrappers = wrappers
        self._rows: dict[Any, _Branch] = {}
        self._finished: list[_Branch] = []
        self._picked: set[Pick] = set()
        self._room = _MAX_FACTS
        self._counts: set[int] = set()
        self.says_none = False
        self.says_some = False
        self.says_present = False
        self.count: int | None = None
        """The exact number of rows, where it is asserted."""
        self.is_narrowed = False
        """A query asks for only some rows, so there may be more than `count`."""
        self.not_understood = False
        """Something is said to have a value, and it is neither a row, nor a field, nor their number."""
        self.unread: Unknown | None = None
        """Stands for an expected row, or event, that could not be read."""
        for fact in facts:
            self._take(fact)

    @property
    def rows(self) -> list[dict[str, Js]]:
        numbered = sorted((key for key in self._rows if type(key) is int), key=lambda key: (key < 0, key))
        keys = [*numbered, *(key for key in self._rows if type(key) is not int)]
        rows = [*self._finished, *(self._rows[key] for key in keys)]
        return [{name: _plain(value) for name, value in row.items() if type(name) is str} for row in rows]

    def _take(self, fact: Fact) -> None:
        path, is_part, said_none, counted = fact.subject.path, False, self.says_none, self.count
        if CALL in path:
            end = len(path) - path[::-1].index(CALL)
            is_part = path[end - 2 : end - 1] == ("filter",) or 0 in path[:end]
            is_count = any(step in _COUNTING_CALLS for step in path[max(end - 3, 0) : end])
            path = path[end:] or (("length",) if is_count else ())
        while path and path[0] in self._wrappers:
            path = path[1:]
        self._add(path, fact.relation, fact.other)
        if is_part:  # that no row passes a filter, or that a row has no such item, leaves open whether there are rows
            self.says_none = said_none
            self.count = counted
        self.is_narrowed |= NARROWED in fact.subject.path
        if not _says_it_is_not_there(fact):
            self._take_what_picked(path)

    def _take_what_picked(self, path: Path) -> None:
        """A row that `find` gave has the values that it was found by."""
        for step in path:
            if type(step) is Pick and step not in self._picked:
                self._picked.add(step)
                for known in step.facts:
                    self._take(known)

    def _add(self, path: Path, relation: str, other: Js) -> None:
        self._room -= 1
        if self._room < 0 or other is ANY_MORE:
            return
        if relation == "is" and is_nullish(other):
            relation = "null" if other is None and path and type(path[-1]) is str else "absent"
        if isinstance(other, Unknown) and (other.failed or (relation == "is" and not path[1:] and not _is_name(path))):
            self.unread = self.unread if self.unread and self.unread.failed else other
        if EACH in path:
            at = path.index(EACH)
            listed = relation == "is" and type(other) is list
            for position, item in enumerate(other) if listed else [(Pick(), other)] if relation == "has" else ():
                self._add((*path[:at], position, *path[at + 1 :]), "is", item)
            self.says_none |= listed and not other and not at
            if listed and not at:
                self._count_items(other)
        elif not path:
            self._add_whole(relation, other)
        elif path[0] in _COUNTS and len(path) == 1 and (is_number(other) or relation in ("present", "absent")):
            self.says_none |= relation == "absent" or (relation == "is" and other == 0)
            self.says_some |= relation == "present" or (is_number(other) and other + (relation == "above") > 0)
            if relation == "is" and type(other) is int:
                self._set_count(other)
        elif type(path[0]) is not str:
            self._add_to_row(path[0], path[1:], relation, other)
        elif path != ("error",) or relation not in ("absent", "null"):
            self._add_to_row(0, path, relation, other)

    def _add_whole(self, relation: str, other: Js) -> None:
        if type(other) is list and relation in ("is", "has"):
            self.says_none |= not other and relation == "is"
            if relation == "is":
                self._count_items(other)
            for position, item in enumerate(other):
                self._add((position if relation == "is" else Pick(),), "is", item)
        elif isinstance(other, dict):
            self._add_to_row(0 if relation == "is" else Pick(), (), "is", other)
        elif relation in ("is", "has"):
            self.not_understood = True
        self.says_none |= relation == "absent"
        self.says_present |= relation == "present"

    def _count_items(self, items: list[Js]) -> None:
        if not first_gap(items):
            self._set_count(len(items))

    def _set_count(self, count: int) -> None:
        """Two counts are those of two queries, and then neither is that of the whole read model."""
        self._counts.add(count)
        self.count = count if len(self._counts) == 1 else None

    def _add_to_row(self, key: Any, path: Path, relation: str, other: Js) -> None:
        if not path and relation == "absent":
            self.says_none |= key == 0
            return
        self.says_some = True
        if not path:
            self._room -= len(other) // 20 if isinstance(other, dict) else 0
            for name, value in other.items() if isinstance(other, dict) else ():
                _put(self._rows.setdefault(key, _Branch()), (name,), value)
            return
        value = other if relation in ("is", "null") else Unknown("it is not asserted exactly")
        if path[-1] == "length" and len(path) > 1:
            path, value = path[:-1], [] if relation == "is" and other == 0 else Unknown("only its length is asserted")
        if not _put(self._rows.setdefault(key, _Branch()), path, value):
            # A second value for one field: the test has moved on to another row.
            self._finished.append(self._rows[key])
            self._rows[key] = _Branch()
            _put(self._rows[key], path, value)


def _says_it_is_not_there(fact: Fact) -> bool:
    is_a_pick = any(type(step) is Pick for step in fact.subject.path[-1:])
    return fact.relation == "absent" or (is_a_pick and fact.relation == "is" and is_nullish(fact.other))


def _is_name(path: Path) -> bool:
    return bool(path) and type(path[0]) is str


def _put(branch: _Branch, path: Path, value: Js) -> bool:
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


def _plain(value: Js) -> Js:
    if type(value) is not _Branch:
        return value
    if all(type(key) is str for key in value):
        return {key: _plain(item) for key, item in value.items()}
    unasserted = Unknown("it is not asserted")
    if not all(type(key) is int and 0 <= key < _MAX_INDEX for key in value):
        return [Gap(unasserted)]
    return [_plain(value.get(position, unasserted)) for position in range(max(value) + 1)]
