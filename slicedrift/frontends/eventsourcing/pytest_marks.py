"""What pytest's marks and unittest's decorators say of a test: whether it runs, and with which rows."""

from itertools import islice, product
from typing import NamedTuple

from slicedrift.frontends.common.found_tests import MAX_ROWS, FoundTest
from slicedrift.languages.common.evaluation.evaluator import Evaluator
from slicedrift.languages.common.evaluation.known_values import Evaluated, Items, Locals, Opaque, why_unknown
from slicedrift.languages.common.evaluation.sequences import items_of
from slicedrift.languages.common.form import NOTHING, Assign, Block, ListOf, Name
from slicedrift.languages.common.program import Annotation, Annotations, Members, annotation_named
from slicedrift.languages.python.python_classes import annotation_of

_SKIPS_ON_A_CONDITION = ("skipif", "skipIf", "skipUnless")


class Parameters(NamedTuple):
    """One row of a parametrized test."""

    values: dict[str, Evaluated]
    name: str = ""
    skipped: bool = False


class RowsNotKnown(Exception):
    """Says why the rows are not known."""


def marks_in(members: Members) -> Annotations:
    """Those that a module or a class assigns to `pytestmark`."""
    if "pytestmark" not in members.variables:
        return ()
    statements = (one for line in members.lowered_statements if isinstance(line, Block) for one in line.statements)
    for statement in statements:
        if isinstance(statement, Assign) and statement.target == Name("pytestmark"):
            marks = statement.value
            written = [item.value for item in marks.items] if isinstance(marks, ListOf) else [marks]
            return tuple(map(annotation_of, written))
    return ()


def with_marks(test: FoundTest, marks: Annotations) -> FoundTest:
    failing = annotation_named(marks, "xfail", "expectedFailure")
    conditions = [mark for mark in marks if mark.name in _SKIPS_ON_A_CONDITION]
    if failing and failing.argument(None, "condition"):
        conditions.append(failing)
        failing = None
    outcomes = [_skips(mark) for mark in conditions]
    skipped = bool(annotation_named(marks, "skip")) or True in outcomes
    return test._replace(
        skipped=skipped, may_be_skipped=None in outcomes and not skipped, expected_to_fail=bool(failing) and not skipped
    )


def _skips(mark: Annotation) -> bool | None:
    """None where only a run shows it."""
    condition = mark.literal(None, "condition")
    return condition is (mark.name != "skipUnless") if isinstance(condition, bool) else None


def parameter_rows(run: Evaluator, marks: Annotations, scope: Locals) -> list[Parameters]:
    """Several marks give every combination of their rows."""
    tables = [_rows_of_mark(run, mark, scope) for mark in marks if mark.name == "parametrize"]
    rows = []
    for combination in islice(product(*tables), MAX_ROWS + 1):
        values = {name: value for row in combination for name, value in row.values.items()}
        name = "-".join(row.name for row in combination if row.name)
        rows.append(Parameters(values, name, any(row.skipped for row in combination)))
    return rows or [Parameters({}, skipped=True)]


def _rows_of_mark(run: Evaluator, mark: Annotation, scope: Locals) -> list[Parameters]:
    written = [argument.value for argument in mark.arguments if argument.name in (None, "argnames", "argvalues")]
    if len(written) < 2 or mark.argument("indirect"):
        raise RowsNotKnown("they go through a fixture")
    names, table = (run.evaluate_apart(code, scope) for code in written[:2])
    items = items_of(table)
    if items is None:
        raise RowsNotKnown((why_unknown(table) or Opaque("they are no list")).reason)
    is_one_value = isinstance(names, str) and "," not in names
    names = [name.strip() for name in names.split(",") if name.strip()] if isinstance(names, str) else items_of(names)
    ids = items_of(run.evaluate_apart(mark.argument("ids") or NOTHING, scope)) or []
    rows = [_row(names or [], item, is_one_value) for item in items]
    for position, given_id in enumerate(ids[: len(rows)]):
        rows[position] = rows[position]._replace(name=given_id if isinstance(given_id, str) else "")
    return rows


def _row(names: list[str], item: Evaluated, is_one_value: bool) -> Parameters:
    if isinstance(item, Opaque) and item.arguments and item.full_name == "pytest.param":
        given_id, marks = item.arguments.named.get("id"), item.arguments.named.get("marks")
        mark_names = [getattr(mark, "name", "") for mark in (marks if isinstance(marks, Items) else [marks])]
        values = dict(zip(names, item.arguments.positional, strict=False))
        return Parameters(
            values, given_id if isinstance(given_id, str) else "", bool({"skip", "xfail"} & {*mark_names})
        )
    return Parameters(dict(zip(names, [item] if is_one_value else items_of(item) or [], strict=False)))
