"""The rows of `it.each` and `test.for`, and the titles that they give."""

import re

from slicedrift.core.values import show
from slicedrift.languages.typescript.evaluator.coercion import to_number, to_text
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import Box, Js, Unknown, argument
from slicedrift.languages.typescript.evaluator.plain_data import Exporter

_PLACEHOLDER = re.compile(r"%[sdifjoOp#$%]|\$#|\$\w+(?:\.\w+)*")


def table_rows(run: Interpreter, arguments: list[Js], is_template: bool) -> list[Js]:
    table = argument(arguments, 0, [])
    if not (is_template and type(table) is list and table and type(table[0]) is str):
        return run.items(table)
    columns, cells = [name.strip() for name in table[0].split("|")], arguments[1:]
    return [dict(zip(columns, cells[at:], strict=False)) for at in range(0, len(cells), len(columns))]


def row_title(run: Interpreter, title: str, row: Js, number: int) -> str:
    cells = row if type(row) is list else [row]
    unused = iter(cells)

    def fill(match: re.Match[str]) -> str:
        mark = match.group()
        run.spend(1)
        if mark in ("%%", "%#", "$#", "%$"):
            return "%" if mark == "%%" else str(number + (mark == "%$"))
        if mark[0] == "%":
            value = next(unused, Unknown("the row has no more cells"))
            value = to_number(value) if mark in ("%d", "%i", "%f") else value
            if mark == "%i" and type(value) is float and abs(value) < 1e18:
                value = int(value)
            return _shown(run, value, mark)
        first, *rest = mark[1:].split(".")
        value = cells[0] if cells else None
        if len(first) < 9 and first.isascii() and first.isdigit() and int(first) < len(cells):
            value = cells[int(first)]
        elif isinstance(value, dict) and first in value:
            rest = [first, *rest]
        else:
            return mark
        for key in rest:
            value = run.member(value, key)
        return _shown(run, value, mark)

    return _PLACEHOLDER.sub(fill, title)


def _shown(run: Interpreter, value: Js, mark: str) -> str:
    if isinstance(value, dict | list | Box):
        exporter = Exporter()
        shown = show(exporter.value(value))
        run.spend(exporter.steps_taken)
        return shown
    text = to_text(value)
    if isinstance(text, Unknown):
        return mark
    run.sized(text)
    return f'"{text}"' if type(value) is str and mark in ("%j", "%p") else text
