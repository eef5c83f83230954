"""The number of a read model's rows in the design against that in a test."""

from typing import NamedTuple

from slicedrift.core.names import is_identifier, name_key
from slicedrift.core.steps import Mark, Marks, Step
from slicedrift.core.values import Data, show

_NOTHING = ("0", "0.0", "0.00", "[]", "{}", "false", "null")


class RowCount(NamedTuple):
    """How many rows each side has, in words."""

    design: str
    test: str
    agrees: bool
    contradicts: bool = False


def compare_row_count(design: Step, test: Step, marks: Marks, has_events: bool) -> RowCount | None:
    """None where either side does not say."""
    if design.empty is None or test.empty is None:
        return None
    if design.empty != test.empty:
        contradicts = has_events and not _may_both_mean_nothing(design, test)
        return RowCount(_in_words(design), _in_words(test), agrees=False, contradicts=contradicts)
    if design.empty:
        return RowCount(_in_words(design), _in_words(test), agrees=True)
    agrees = _numbers_agree(design, test, marks)
    if agrees is None:
        return None
    return RowCount(_in_words(design), _in_words(test), agrees, contradicts=not agrees)


def _numbers_agree(design: Step, test: Step, marks: Marks) -> bool | None:
    """None where either side does not say how many rows it has."""
    if design.row_count is None or test.row_count is None:
        return None
    if test.partial and test.row_count < design.row_count:
        return None
    fewest = 1 if _has_list(test) else _number_of_keys(design.rows, marks)
    return fewest <= test.row_count <= design.row_count


def _may_both_mean_nothing(design: Step, test: Step) -> bool:
    """One side has no row. The other's row may be a way to say the same."""
    if test.empty:
        return _holds_nothing(design)
    return _has_empty_list(test)


def _in_words(step: Step) -> str:
    if step.empty:
        return "no rows"
    if step.row_count is None:
        return "some rows"
    if step.row_count == 1:
        return "1 row"
    return f"{step.row_count} rows"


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
    if not keys:
        keys = list(filter(is_identifier, names))
    return min((_number_of_values(rows, key) for key in keys), default=len(rows))


def _number_of_values(rows: tuple[Data, ...], name: str) -> int:
    return len({show(row.get(name)) for row in rows})
