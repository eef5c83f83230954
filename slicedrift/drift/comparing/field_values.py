"""One step's examples against the test's data, field by field."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from slicedrift.core.names import is_identifier, name_key, same_stem
from slicedrift.core.steps import Mark, Marks
from slicedrift.core.values import Data, RunTime, Value
from slicedrift.drift.comparing.matching import best_matches
from slicedrift.drift.comparing.value_equality import as_structure, is_same_plain_value


class Outcome(StrEnum):
    """What came of one field. All but the first two say why it was not compared."""

    EQUAL = "equal"
    DIFFERENT = "different"
    IDENTIFIER = "an identifier"
    GENERATED = "generated"
    LEFTOVER = "a leftover of the export"
    RUN_TIME = "known only at run time"
    NO_EXAMPLE = "no example in the design"
    NOT_IN_TEST = "not in the test"


class FieldResult(NamedTuple):
    path: str
    """As in `address.city` or `items[0].price`."""
    outcome: Outcome
    design: Value = None
    test: Value = None


class Place(NamedTuple):
    """Where in a step a value is, and how to compare there."""

    marks: Marks
    has_partial_lists: bool = False
    """The test may give only some items of a list, in any order."""
    path: str = ""
    key: str = ""

    def path_of(self, name: str) -> str:
        return f"{self.path}.{name}" if self.path else name

    def key_of(self, name: str) -> str:
        return f"{self.key}.{name_key(name)}" if self.key else name_key(name)

    def field(self, name: str, design_name: str) -> "Place":
        return Place(self.marks, self.has_partial_lists, self.path_of(name), self.key_of(design_name))

    def item(self, position: int) -> "Place":
        return self._replace(path=f"{self.path}[{position}]")


def compare_fields(design: Data, test: Data, place: Place) -> list[FieldResult]:
    results: list[FieldResult] = []
    without_example = dict(test)
    for name, example in design.items():
        test_name = name_in(test, name, siblings=design)
        if test_name is None:
            results.append(FieldResult(place.path_of(name), Outcome.NOT_IN_TEST, example))
            continue
        value = without_example.pop(test_name, test[test_name])
        if outcome := _reason_to_skip(place, name, test_name) or _if_plainly_equal(example, value):
            results.append(FieldResult(place.path_of(test_name), outcome, example, value))
        else:
            results += _compare(example, value, place.field(test_name, name))
    for name, value in without_example.items():
        outcome = _reason_to_skip(place, name, name) or Outcome.NO_EXAMPLE
        results.append(FieldResult(place.path_of(name), outcome, None, value))
    return results


def _if_plainly_equal(example: Value, value: Value) -> Outcome | None:
    """The usual case, which is spared the loose comparison."""
    return Outcome.EQUAL if example and type(value) in (str, int) and str(value) == example else None


def name_in(data: Data, name: str, siblings: Iterable[str] = ()) -> str | None:
    """How the data spells a name. What is the exact name of a sibling cannot be that name with an ending."""
    if name in data:
        return name
    key, names = name_key(name), {name_key(own): own for own in data}
    return names.get(key) or names.get(same_stem(key, sorted(names.keys() - map(name_key, siblings))) or "")


def count(results: Iterable[FieldResult], outcome: Outcome) -> int:
    return [result.outcome for result in results].count(outcome)


def distance(results: list[FieldResult]) -> tuple[int, int]:
    """Lower for the better match."""
    return count(results, Outcome.DIFFERENT), -count(results, Outcome.EQUAL)


def _reason_to_skip(place: Place, design_name: str, test_name: str) -> Outcome | None:
    mark = place.marks.get(place.key_of(design_name)) if place.marks else None
    if mark in (Mark.KEY, Mark.IDENTIFIER) or is_identifier(design_name) or is_identifier(test_name):
        return Outcome.IDENTIFIER
    return Outcome.GENERATED if mark is Mark.GENERATED else None


def _compare(design: Value, test: Value, place: Place) -> Iterable[FieldResult]:
    if design is None or design == "":
        return [FieldResult(place.path, Outcome.NO_EXAMPLE, None, test)]
    if isinstance(test, RunTime):
        return [FieldResult(place.path, Outcome.RUN_TIME, design, test)]
    if isinstance(test, list):
        return _compare_lists(design, test, place)
    if isinstance(test, dict) and isinstance(fields := as_structure(design, dict), dict):
        return compare_fields(fields, test, place)
    if isinstance(test, str) and isinstance(design, list | dict):
        held = as_structure(test, dict)  # a column of JSON, read as text
        if not isinstance(held, str):
            return _compare(design, held, place)
    is_plain = not isinstance(design, list | dict) and not isinstance(test, dict)
    outcome = Outcome.EQUAL if is_plain and is_same_plain_value(design, test) else Outcome.DIFFERENT
    return [FieldResult(place.path, outcome, design, test)]


def _compare_lists(design: Value, test: list[Value], place: Place) -> Iterator[FieldResult]:
    items = as_structure(design, list)
    assert isinstance(items, list)
    if not items and not test:
        yield FieldResult(place.path, Outcome.EQUAL, design, test)
    elif place.has_partial_lists and _may_be_part(design, items, test):
        matches = best_matches(test, items, lambda at, own, item: list(_compare(item, own, place.item(at))), distance)
        yield from (result for _, results in matches for result in results)
    elif len(items) == len(test):
        for position, (item, own) in enumerate(zip(items, test, strict=True)):
            yield from _compare(item, own, place.item(position))
    else:
        yield FieldResult(place.path, Outcome.DIFFERENT, items, test)


def _may_be_part(design: Value, items: list[Value], test: list[Value]) -> bool:
    """The test looks at some of the items, or the design shows one item and no list."""
    shows_one_item = len(items) == 1 and not isinstance(as_structure(design, dict), list)
    return bool(test) and (len(test) <= len(items) or shows_one_item)
