"""The values in a read model's designed rows against those that a test asserts."""

from slicedrift.core.elements import Element
from slicedrift.core.names import name_key
from slicedrift.core.steps import Marks, Step, Steps
from slicedrift.core.values import Data, Value, leaves_of, show
from slicedrift.drift.comparing.field_values import FieldPlace, FieldResult, Outcome, compare_fields, distance, name_in
from slicedrift.drift.comparing.matching import best_matches
from slicedrift.drift.comparing.value_equality import is_same_plain_value


def without_leftovers(design: Step, element: Element | None, inputs: Steps) -> tuple[Step, list[FieldResult]]:
    """The export copies an element's own examples onto a step that nobody filled in."""
    if element is None or not _may_have_leftovers(design, element):
        return design, []
    input_values = [value for step in inputs for _, value in leaves_of(step.data)]
    rows = []
    leftovers: Data = {}
    for row in design.rows:
        kept, left = _split_off_leftovers(row, element, input_values)
        leftovers.update(left)
        if kept:
            rows.append(kept)
    results = [FieldResult(name, Outcome.LEFTOVER, value) for name, value in leftovers.items()]
    if not rows:
        return design._replace(rows=(), empty=None), results
    return design._replace(rows=tuple(rows), empty=False), results


def _may_have_leftovers(design: Step, element: Element) -> bool:
    """Rows that are counted come from `examples`, which a person filled in."""
    return design.row_count is None and bool(design.rows) and bool(element.examples)


def _split_off_leftovers(row: Data, element: Element, input_values: list[Value]) -> tuple[Data, Data]:
    leftovers = {name: value for name, value in row.items() if _is_leftover(name, value, element, input_values)}
    kept = {name: value for name, value in row.items() if name not in leftovers}
    return kept, leftovers


def _is_leftover(name: str, value: Value, element: Element, input_values: list[Value]) -> bool:
    field = element.field(name)
    if field is None or field.name not in element.examples:
        return False
    repeats_the_example = show(element.examples[field.name]) == show(value)
    return repeats_the_example and not any(is_same_plain_value(value, other) for other in input_values)


def with_count_as_rows(test: Step, design: Step, element: Element | None) -> Step:
    """`SELECT count(*)` gives one row with one field, and that is a number of rows unless the design has the field."""
    if len(test.rows) != 1 or len(test.data) != 1:
        return test
    [(name, value)] = test.data.items()
    number = show(value)
    is_a_count = name_key(name) == "count" and number.isascii() and number.isdigit()
    if not is_a_count or _has_count_field(design, element):
        return test
    return test.without_rows(empty=int(number) == 0, row_count=int(number))


def _has_count_field(design: Step, element: Element | None) -> bool:
    if element and element.field("count"):
        return True
    return any(name_in(row, "count") for row in design.rows)


def compare_rows(design: Step, test: Step, marks: Marks) -> list[FieldResult]:
    place = FieldPlace(marks, has_partial_lists=True)
    if not design.rows:
        return compare_fields({}, test.data, place)
    rows = [row for document in test.rows for row in _flattened(document, design.rows)]
    if not rows:
        return compare_fields(design.rows[0], {}, place)
    by_row = best_matches(rows, design.rows, lambda tested, designed: compare_fields(designed, tested, place), distance)
    return [result for results in by_row for result in results]


def _flattened(document: Data, designed: tuple[Data, ...]) -> list[Data]:
    """One row for each item of a list inside the document, where the design has those items as rows."""
    for name, value in document.items():
        if not isinstance(value, list):
            continue
        if items := _items_as_rows(name, value, designed):
            header = dict(document)
            del header[name]
            return [_joined(header, item) for item in items]
    return [document]


def _items_as_rows(list_name: str, items: list[Value], designed: tuple[Data, ...]) -> list[Data]:
    examples = [row[spelling] for row in designed if (spelling := name_in(row, list_name))]
    if not examples:
        return _objects_as_rows(items, designed)
    has_one_item_a_row = len(examples) > 1 and not any(map(_looks_like_a_list, examples))
    if has_one_item_a_row:
        return [{list_name: item} for item in items]
    return []


def _objects_as_rows(items: list[Value], designed: tuple[Data, ...]) -> list[Data]:
    """The items are rows if they have a field of the design's rows."""
    objects = [item for item in items if isinstance(item, dict)]
    designed_keys = {name_key(name) for row in designed for name in row}
    if designed_keys.isdisjoint(name_key(name) for item in objects for name in item):
        return []
    return objects


def _looks_like_a_list(example: Value) -> bool:
    if isinstance(example, str):
        return "," in example or example.startswith("[")
    return isinstance(example, list)


def _joined(header: Data, item: Data) -> Data:
    """Where both have a name with different values, nothing says which one the design means."""
    unclear = {name for name in header.keys() & item.keys() if header[name] != item[name]}
    return {name: value for name, value in (header | item).items() if name not in unclear}
