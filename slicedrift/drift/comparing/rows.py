"""A read model's designed rows against those that a test asserts."""

from typing import NamedTuple

from slicedrift.core.elements import Element
from slicedrift.core.names import is_identifier, name_key
from slicedrift.core.steps import Mark, Marks, Step, Steps
from slicedrift.core.values import Data, Value, leaves_of, show
from slicedrift.drift.comparing.field_values import FieldResult, Outcome, Place, compare_fields, distance, name_in
from slicedrift.drift.comparing.matching import best_matches
from slicedrift.drift.comparing.value_equality import is_same_plain_value

_NOTHING = ("0", "0.0", "0.00", "[]", "{}", "false", "null")


class RowCount(NamedTuple):
    """How many rows each side has, in words."""

    design: str
    test: str
    agrees: bool
    contradicts: bool = False


def without_leftovers(design: Step, element: Element | None, inputs: Steps) -> tuple[Step, list[FieldResult]]:
    """The export copies an element's own examples onto a step that nobody filled in."""
    if element is None or design.row_count is not None or not design.rows:
        return design, []
    given = [value for step in inputs for _, value in leaves_of(step.data)]
    rows, leftovers = [], {}
    for row in design.rows:
        left = {name: value for name, value in row.items() if _is_leftover(name, value, element, given)}
        leftovers.update(left)
        if len(left) < len(row):
            rows.append({name: value for name, value in row.items() if name not in left})
    results = [FieldResult(name, Outcome.LEFTOVER, value) for name, value in leftovers.items()]
    return design._replace(rows=tuple(rows), empty=False if rows else None), results


def _is_leftover(name: str, value: Value, element: Element, given: list[Value]) -> bool:
    field = element.field(name)
    if field is None or field.name not in element.examples or show(element.examples[field.name]) != show(value):
        return False
    return not any(is_same_plain_value(value, other) for other in given)


def with_count_as_rows(test: Step, design: Step, element: Element | None) -> Step:
    """`SELECT count(*)` gives one row with one field, and that is a number of rows unless the design has the field."""
    if len(test.rows) != 1 or list(map(name_key, test.data)) != ["count"]:
        return test
    number = show(next(iter(test.data.values())))
    is_a_field = (element and element.field("count")) or any(name_in(row, "count") for row in design.rows)
    if is_a_field or not (number.isascii() and number.isdigit()):
        return test
    return test.without_rows(empty=int(number) == 0, row_count=int(number))


def compare_rows(design: Step, test: Step, marks: Marks) -> list[FieldResult]:
    place = Place(marks, has_partial_lists=True)
    if not design.rows:
        return compare_fields({}, test.data, place)
    rows = [row for document in test.rows for row in _flattened(document, design.rows)]
    if not rows:
        return compare_fields(design.rows[0], {}, place)
    matches = best_matches(rows, design.rows, lambda _, own, row: compare_fields(row, own, place), distance)
    return [result for _, results in matches for result in results]


def _flattened(document: Data, designed: tuple[Data, ...]) -> list[Data]:
    """One row for each item of a list inside the document, where the design has those items as rows."""
    for name, value in document.items():
        if isinstance(value, list) and (items := _items_as_rows(name, value, designed)):
            header = {key: own for key, own in document.items() if key != name}
            return [_joined(header, item) for item in items]
    return [document]


def _items_as_rows(name: str, items: list[Value], designed: tuple[Data, ...]) -> list[Data]:
    examples = [row[spelled] for row in designed if (spelled := name_in(row, name))]
    objects = [item for item in items if isinstance(item, dict)]
    if not examples:
        names = {name_key(field) for row in designed for field in row}
        return objects if any(name_key(field) in names for item in objects for field in item) else []
    is_one_item_a_row = len(examples) > 1 and not any(_looks_like_a_list(example) for example in examples)
    return [{name: item} for item in items] if is_one_item_a_row else []


def _looks_like_a_list(example: Value) -> bool:
    return isinstance(example, list) or (isinstance(example, str) and ("," in example or example.startswith("[")))


def _joined(header: Data, item: Data) -> Data:
    """Where both have a name with different values, nothing says which one the design means."""
    unclear = {name for name in header.keys() & item.keys() if header[name] != item[name]}
    return {name: value for name, value in (header | item).items() if name not in unclear}


def compare_row_count(design: Step, test: Step, marks: Marks, has_events: bool) -> RowCount | None:
    """None where either side does not say."""
    if design.empty is None or test.empty is None:
        return None
    if design.empty != test.empty:
        says_nothing_too = _holds_nothing(design) if test.empty else _has_empty_list(test)
        return RowCount(_in_words(design), _in_words(test), False, has_events and not says_nothing_too)
    if design.empty:
        return RowCount(_in_words(design), _in_words(test), True)
    if design.row_count is None or test.row_count is None:
        return None
    if test.partial and test.row_count < design.row_count:
        return None
    fewest = 1 if _has_list(test) else _number_of_keys(design.rows, marks)
    agrees = fewest <= test.row_count <= design.row_count
    return RowCount(_in_words(design), _in_words(test), agrees, not agrees)


def _in_words(step: Step) -> str:
    if step.empty:
        return "no rows"
    if step.row_count is None:
        return "some rows"
    return "1 row" if step.row_count == 1 else f"{step.row_count} rows"


def _holds_nothing(design: Step) -> bool:
    """`total: 0` or `items: []` may be the board's way to say that there is no row."""
    values = [value for row in design.rows for name, value in row.items() if not is_identifier(name)]
    return bool(values) and all(show(value).strip().lower() in _NOTHING for value in values)


def _has_empty_list(test: Step) -> bool:
    return any(value == [] for row in test.rows for value in row.values())


def _has_list(test: Step) -> bool:
    return any(isinstance(value, list) for row in test.rows for value in row.values())


def _number_of_keys(rows: tuple[Data, ...], marks: Marks) -> int:
    """Rows that share a key may be one document. With several key fields, any of them may be the document's."""
    names = {name for row in rows for name in row}
    keys = [name for name in names if marks.get(name_key(name)) is Mark.KEY]
    keys = keys or [name for name in names if is_identifier(name)]
    return min((len({show(row.get(key)) for row in rows}) for key in keys), default=len(rows))
