"""The rows of a JUnit `@ParameterizedTest`."""

import csv
import re
from collections.abc import Callable, Sequence
from decimal import Decimal

from slicedrift.languages.common.evaluation.evaluator import Evaluator
from slicedrift.languages.common.evaluation.known_values import Evaluated, Items, Locals, Opaque, is_plain, why_unknown
from slicedrift.languages.common.evaluation.sequences import items_of
from slicedrift.languages.common.form import Call, Code, Member, dotted
from slicedrift.languages.common.program import Annotation, Routine, Variable, annotation_named

Row = list[Evaluated]

_FROM_TEXT: dict[str, Callable[[str], Evaluated]] = {
    **dict.fromkeys(("int", "long", "short", "Int", "Long", "Short", "Integer"), int),
    **dict.fromkeys(("double", "float", "Double", "Float"), float),
    **dict.fromkeys(("boolean", "Boolean"), lambda text: text.lower() == "true"),
    "BigDecimal": Decimal,
}


class UnknownRows(Exception):
    """Says why the rows are not known."""


def rows_of(run: Evaluator, test: Routine, scope: Locals) -> list[Row]:
    rows: list[Row] = []
    for source in (annotation for annotation in test.annotations if annotation.name.endswith(("Source", "Sources"))):
        if source.name == "ValueSource":
            rows += [[value] for value in _values(run, [one.value for one in source.arguments], scope)]
        elif source.name == "CsvSource":
            rows += _csv_rows(run, source, scope)
        elif source.name == "MethodSource":
            rows += _method_rows(run, source, test, scope)
        elif source.name == "NullSource":
            rows.append([None])
        else:
            raise UnknownRows(f"`@{source.name}` is not evaluated")
    if not rows:
        raise UnknownRows("no source of rows was found")
    return [_converted(row, test.parameters) for row in rows]


def row_name(test: Routine, row: Row) -> str:
    """By a `name` such as `{0}`."""
    annotation = annotation_named(test.annotations, "ParameterizedTest")
    pattern = annotation.literal("name") if annotation else None
    if not isinstance(pattern, str):
        return ""
    values = {f"{{{position}}}": str(value) for position, value in enumerate(row) if is_plain(value)}
    return re.sub(r"\[?\{\w+\}\]?", lambda place: values.get(place.group(), ""), pattern).strip()


def _values(run: Evaluator, written: Sequence[Code], scope: Locals) -> list[Evaluated]:
    """An annotation takes one value, several, or an array."""
    values: list[Evaluated] = []
    for code in written:
        value = run.evaluate_apart(code, scope)
        values += value if isinstance(value, Items) else [value]
    return values


def _texts(run: Evaluator, source: Annotation, scope: Locals, *names: str | None) -> list[str]:
    texts = _values(run, [one.value for one in source.arguments if one.name in names], scope)
    if not all(isinstance(text, str) for text in texts):
        raise UnknownRows(f"the texts of `@{source.name}` are not known")
    return texts


def _csv_rows(run: Evaluator, source: Annotation, scope: Locals) -> list[Row]:
    settings = {argument.name for argument in source.arguments} - {None, "value", "textBlock", "delimiter"}
    delimiter = source.literal("delimiter") or ","
    if settings or not isinstance(delimiter, str) or len(delimiter) != 1:
        raise UnknownRows("its `@CsvSource` has settings that are not evaluated")
    block = [line.strip() for text in _texts(run, source, scope, "textBlock") for line in text.splitlines()]
    lines = _texts(run, source, scope, None, "value") + [line for line in block if line and line[0] != "#"]
    cells = csv.reader(lines, delimiter=delimiter, quotechar="'", skipinitialspace=True)
    # An empty cell is null, and an empty cell in quotes is the empty text.
    empty = ["" if "''" in line else None for line in lines]
    return [[cell.strip() or nothing for cell in row] for row, nothing in zip(cells, empty, strict=False)]


def _method_rows(run: Evaluator, source: Annotation, test: Routine, scope: Locals) -> list[Row]:
    rows = []
    for name in _texts(run, source, scope, None, "value") or [test.name]:
        owner, _, method = name.rpartition("#")
        result = run.evaluate_apart(Call(Member(dotted(owner), method) if owner else dotted(method)), scope)
        items = items_of(result)
        if items is None:
            raise UnknownRows((why_unknown(result) or Opaque(f"`{name}` gives no list")).reason)
        rows += [list(item) if isinstance(item, Items) else [item] for item in items]
    return rows


def _converted(row: Row, parameters: Sequence[Variable]) -> Row:
    """JUnit turns a text into the type of its parameter."""
    return [_as_type(value, parameter.type.simple_name) for value, parameter in zip(row, parameters, strict=False)]


def _as_type(value: Evaluated, type_name: str) -> Evaluated:
    if not isinstance(value, str) or type_name not in _FROM_TEXT:
        return value
    try:
        return _FROM_TEXT[type_name](value)
    except (ValueError, ArithmeticError):
        return Opaque(f"'{value}' is no {type_name}")
