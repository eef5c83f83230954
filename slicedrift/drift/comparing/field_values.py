"""One step's examples against the test's data, field by field."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from slicedrift.core.names import is_identifier, name_key, same_stem
from slicedrift.core.steps import Mark, Marks
from slicedrift.core.values import Data, RunTime, Value
from slicedrift.drift.comparing.matching import best_matches
from slicedrift.drift.comparing.value_equality import as_items, from_json_text, is_same_plain_value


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


_SKIPPED_AS: dict[Mark | None, Outcome] = {
    Mark.KEY: Outcome.IDENTIFIER,
    Mark.IDENTIFIER: Outcome.IDENTIFIER,
    Mark.GENERATED: Outcome.GENERATED,
}


class FieldResult(NamedTuple):
    """One field's value on each side, and what came of comparing them."""

    path: str
    """As in `address.city` or `items[0].price`."""
    outcome: Outcome
    design: Value = None
    test: Value = None


class FieldPlace(NamedTuple):
    """Where in a step a value is, and how to compare there."""

    marks: Marks
    has_partial_lists: bool = False
    """The test may give only some items of a list, in any order."""
    path: str = ""
    """For people to read, in the test's spelling."""
    key: str = ""
    """For looking up marks."""

    def path_of(self, name: str) -> str:
        if self.path:
            return f"{self.path}.{name}"
        return name

    def key_of(self, name: str) -> str:
        if self.key:
            return f"{self.key}.{name_key(name)}"
        return name_key(name)

    def field(self, test_name: str, design_name: str) -> "FieldPlace":
        return FieldPlace(self.marks, self.has_partial_lists, self.path_of(test_name), self.key_of(design_name))

    def item(self, position: int) -> "FieldPlace":
        return self._replace(path=f"{self.path}[{position}]")


def compare_fields(design: Data, test: Data, place: FieldPlace) -> list[FieldResult]:
    """A result for every field that either side has."""
    results, other_data = compare_examples(design, test, place)
    return results + not_compared(other_data, place)


def compare_examples(design: Data, test: Data, place: FieldPlace) -> tuple[list[FieldResult], Data]:
    """The results for the fields that have an example, and the rest of the test's data."""
    results: list[FieldResult] = []
    other_data = dict(test)
    for name, example in design.items():
        test_name = name_in(test, name, siblings=design)
        if test_name is None:
            results.append(FieldResult(place.path_of(name), Outcome.NOT_IN_TEST, example))
            continue
        value = test[test_name]
        other_data.pop(test_name, None)
        if reason := _reason_to_skip(place, name, test_name):
            results.append(FieldResult(place.path_of(test_name), reason, example, value))
        elif _is_plainly_equal(example, value):
            results.append(FieldResult(place.path_of(test_name), Outcome.EQUAL, example, value))
        else:
            results += _compare(example, value, place.field(test_name, name))
    return results, other_data


def not_compared(data: Data, place: FieldPlace) -> list[FieldResult]:
    """The results for a test's fields that the design has no example for."""
    results = []
    for name, value in data.items():
        reason = _reason_to_skip(place, name, name) or Outcome.NO_EXAMPLE
        results.append(FieldResult(place.path_of(name), reason, None, value))
    return results


def name_in(data: Data, name: str, siblings: Iterable[str] = ()) -> str | None:
    """How the data spells a name. A sibling's exact name is never taken for this name with an ending."""
    if name in data:
        return name
    key = name_key(name)
    spellings = {name_key(spelling): spelling for spelling in data}
    if spelling := spellings.get(key):
        return spelling
    unclaimed_keys = sorted(spellings.keys() - map(name_key, siblings))
    return spellings.get(same_stem(key, unclaimed_keys) or "")


def distance(results: list[FieldResult]) -> tuple[int, int]:
    """Lower for the better match."""
    outcomes = [result.outcome for result in results]
    return outcomes.count(Outcome.DIFFERENT), -outcomes.count(Outcome.EQUAL)


def _reason_to_skip(place: FieldPlace, design_name: str, test_name: str) -> Outcome | None:
    if is_identifier(design_name) or is_identifier(test_name):
        return Outcome.IDENTIFIER
    return _SKIPPED_AS.get(place.marks.get(place.key_of(design_name)))


def _is_plainly_equal(example: Value, value: Value) -> bool:
    """The usual case, which is spared the loose comparison."""
    return example != "" and type(value) in (str, int) and str(value) == example


def _compare(design: Value, test: Value, place: FieldPlace) -> list[FieldResult]:
    if design is None or design == "":
        return [FieldResult(place.path, Outcome.NO_EXAMPLE, None, test)]
    if isinstance(test, RunTime):
        return [FieldResult(place.path, Outcome.RUN_TIME, design, test)]
    if isinstance(design, list | dict):
        test = from_json_text(test)  # a column of JSON, read as text
    if isinstance(test, list):
        return _compare_lists(design, test, place)
    if isinstance(test, dict):
        return _compare_objects(design, test, place)
    if isinstance(design, list | dict) or not is_same_plain_value(design, test):
        return [FieldResult(place.path, Outcome.DIFFERENT, design, test)]
    return [FieldResult(place.path, Outcome.EQUAL, design, test)]


def _compare_objects(design: Value, test: Data, place: FieldPlace) -> list[FieldResult]:
    examples = from_json_text(design)
    if isinstance(examples, dict):
        return compare_fields(examples, test, place)
    return [FieldResult(place.path, Outcome.DIFFERENT, design, test)]


def _compare_lists(design: Value, test: list[Value], place: FieldPlace) -> list[FieldResult]:
    examples = as_items(design)
    if not examples and not test:
        return [FieldResult(place.path, Outcome.EQUAL, design, test)]

    def compare_item(position: int, example: Value) -> list[FieldResult]:
        return _compare(example, test[position], place.item(position))

    if place.has_partial_lists and _may_be_part(design, examples, test):
        by_item = best_matches(range(len(test)), examples, compare_item, distance)
    elif len(examples) == len(test):
        by_item = [compare_item(position, example) for position, example in enumerate(examples)]
    else:
        return [FieldResult(place.path, Outcome.DIFFERENT, examples, test)]
    return [result for results in by_item for result in results]


def _may_be_part(design: Value, examples: list[Value], test: list[Value]) -> bool:
    """The test looks at some of the items, or the design shows one item and no list."""
    shows_one_item = len(examples) == 1 and not isinstance(from_json_text(design), list)
    return bool(test) and (len(test) <= len(examples) or shows_one_item)
