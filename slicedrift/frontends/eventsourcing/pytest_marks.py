"""What pytest's marks and unittest's decorators say of a test: whether it runs, and with which rows."""

from itertools import islice, product
from typing import NamedTuple

from slicedrift.frontends.common.found_tests import MAX_ROWS, FoundTest
from slicedrift.languages.common.evaluation.evaluator import Evaluator
from slicedrift.languages.common.evaluation.known_values import ABSENT, Evaluated, Locals, Opaque, why_unknown
from slicedrift.languages.common.evaluation.sequences import items_of
from slicedrift.languages.common.form import NOTHING, Argument, Assign, Block, Code, Constant, ListOf, Name, Unread
from slicedrift.languages.common.program import Annotation, Annotations, Members, annotation_named
from slicedrift.languages.python.python_classes import annotation_of

_SKIPS_ON_A_CONDITION = ("skipif", "skipIf", "skipUnless")


class Parameters(NamedTuple):
    """One row of a parametrized test."""

    values: dict[str, Evaluated]
    name: str = ""
    skipped: bool = False
    may_be_skipped: bool = False


class RowsNotKnown(Exception):
    """Says why the rows are not known."""


class _Fate(NamedTuple):
    """Whether a test or one of its rows runs."""

    skipped: bool
    may_be_skipped: bool
    expected_to_fail: bool


def marks_in(members: Members) -> Annotations:
    """Those that a module or a class assigns to `pytestmark`."""
    marks = _assigned_to("pytestmark", members)
    if marks is None:
        return ()
    return tuple(map(annotation_of, [item.value for item in marks.items] if isinstance(marks, ListOf) else [marks]))


def without_alias(mark: Annotation, module: Members) -> Annotation:
    """For `@later`, after `later = pytest.mark.skip(…)`."""
    value = _assigned_to(mark.name, module)
    if value is None:
        return mark
    aliased = annotation_of(value)
    return aliased._replace(arguments=aliased.arguments + mark.arguments)


def _assigned_to(name: str, members: Members) -> Code | None:
    if name not in members.variables:
        return None
    statements = (one for line in members.lowered_statements if isinstance(line, Block) for one in line.statements)
    return next((one.value for one in statements if isinstance(one, Assign) and one.target == Name(name)), None)


def with_marks(test: FoundTest, marks: Annotations) -> FoundTest:
    return test._replace(**_fate(marks)._asdict())


def _fate(marks: Annotations) -> _Fate:
    failing = annotation_named(marks, "xfail", "expectedFailure")
    conditions = [mark for mark in marks if mark.name in _SKIPS_ON_A_CONDITION]
    if failing and failing.argument(None, "condition"):
        conditions.append(failing)
        failing = None
    outcomes = [_skips(mark) for mark in conditions]
    skipped = bool(annotation_named(marks, "skip")) or True in outcomes
    return _Fate(skipped, None in outcomes and not skipped, bool(failing) and not skipped)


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
        skipped = any(row.skipped for row in combination)
        rows.append(Parameters(values, name, skipped, any(row.may_be_skipped for row in combination)))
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
        fate = _fate(tuple(_as_mark(one) for one in items_of(marks) or [marks] if isinstance(one, Opaque)))
        values = dict(zip(names, item.arguments.positional, strict=False))
        name = given_id if isinstance(given_id, str) else ""
        return Parameters(values, name, fate.skipped or fate.expected_to_fail, fate.may_be_skipped)
    return Parameters(dict(zip(names, [item] if is_one_value else items_of(item) or [], strict=False)))


def _as_mark(mark: Opaque) -> Annotation:
    condition = mark.arguments.at(0, "condition") if mark.arguments else ABSENT
    if condition is ABSENT:
        return Annotation(mark.name)
    written = Constant(condition) if isinstance(condition, bool) else Unread("it is known only at run time")
    return Annotation(mark.name, (Argument(written),))
