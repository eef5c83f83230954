"""The rows of `it.each` and `test.for`, and the titles that they give."""

import re

from slicedrift.core.values import show
from slicedrift.languages.typescript.evaluator.coercion import to_number, to_text
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import Box, Js, Unknown, argument
from slicedrift.languages.typescript.evaluator.plain_data import Exporter

_PLACEHOLDER = re.compile(r"%[sdifjoOp#$%]|\$#|\$\w+(?:\.\w+)*")
_POSITION = re.compile(r"[0-9]{1,8}")


def table_rows(run: Interpreter, arguments: list[Js], is_template: bool) -> list[Js]:
    """A table is an array, or a template whose first line names the columns."""
    table = argument(arguments, 0, [])
    if not (is_template and type(table) is list and table and type(table[0]) is str):
        return run.items(table)
    columns = [name.strip() for name in table[0].split("|")]
    cells = arguments[1:]
    return [dict(zip(columns, cells[start:], strict=False)) for start in range(0, len(cells), len(columns))]


def row_title(run: Interpreter, title: str, row: Js, number: int) -> str:
    """The title with its placeholders filled. Those with a `%` take the cells in turn."""
    cells = row if type(row) is list else [row]
    unused_cells = iter(cells)
    without_a_cell = {"%%": "%", "%#": str(number), "$#": str(number), "%$": str(number + 1)}

    def fill(match: re.Match[str]) -> str:
        placeholder = match.group()
        run.spend(1)
        if placeholder in without_a_cell:
            return without_a_cell[placeholder]
        if placeholder.startswith("$"):
            return _named_cell(run, cells, placeholder)
        cell = next(unused_cells, Unknown("the row has no more cells"))
        return _shown(run, _converted(cell, placeholder), placeholder)

    return _PLACEHOLDER.sub(fill, title)


def _converted(cell: Js, placeholder: str) -> Js:
    if placeholder not in ("%d", "%i", "%f"):
        return cell
    number = to_number(cell)
    if placeholder == "%i" and type(number) is float and abs(number) < 1e18:
        return int(number)
    return number


def _named_cell(run: Interpreter, cells: list[Js], placeholder: str) -> str:
    """`$1.name` starts from a cell's position, and `$seat.name` from a key of the first cell."""
    keys = placeholder[1:].split(".")
    if _POSITION.fullmatch(keys[0]) and int(keys[0]) < len(cells):
        value = cells[int(keys.pop(0))]
    elif cells and isinstance(cells[0], dict) and keys[0] in cells[0]:
        value = cells[0]
    else:
        return placeholder
    for key in keys:
        value = run.member(value, key)
    return _shown(run, value, placeholder)


def _shown(run: Interpreter, value: Js, placeholder: str) -> str:
    if isinstance(value, dict | list | Box):
        exporter = Exporter()
        shown = show(exporter.value(value))
        run.spend(exporter.steps_taken)
        return shown
    text = to_text(value)
    if isinstance(text, Unknown):
        return placeholder
    run.sized(text)
    if type(value) is str and placeholder in ("%j", "%p"):
        return f'"{text}"'
    return text
