"""Whether a test tries a boundary: zero, an empty or extreme value, or a limit that its title names."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.audit.examination import Examined
from slicedrift.core.values import Value
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.syntax import text_of

_EDGE_WORDS = re.compile(
    r"\b(edge|boundar(y|ies)|limits?|empty|zero|negative|m(in|ax)(imum)?|exactly|too|overflow|blank|null|undefined)\b",
    re.IGNORECASE,
)
_EDGE_CODE = re.compile(r"""0n?|-\s*[\d.]+n?|''|""|null|NaN|-?Infinity|Number\.(MAX|MIN)_\w+""")
_LARGEST_INT = 2**31 - 1


def tries_an_edge(test: Examined) -> bool:
    titles = [test.case.title, *(scenario.title for scenario in test.scenarios)]
    if any(map(names_an_edge, titles)):
        return True
    if steps := test.input_steps:
        return any(_is_edge(value) for step in steps for value in step.data.values())
    return any(_is_written_edge(node) for given in _inputs(test.case.call.node) for node in nodes.descendants(given))


def names_an_edge(title: str) -> bool:
    return bool(_EDGE_WORDS.search(title))


def _is_edge(value: Value) -> bool:
    if isinstance(value, dict):
        return _is_edge(list(value.values()))
    if isinstance(value, list):
        return not value or any(map(_is_edge, value))
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value <= 0 or value >= _LARGEST_INT
    return value is None or value == ""


def _inputs(test: Node) -> Iterator[Node]:
    """The arguments of all calls but assertions."""
    for call in nodes.descendants(test):
        if call.type == "call_expression" and not text_of(call).startswith(("expect", "assert")):
            yield from (argument for argument in nodes.arguments_of(call) if argument.type not in nodes.FUNCTIONS)


def _is_written_edge(node: Node) -> bool:
    """The 0 of `rows[0]` is none."""
    return bool(_EDGE_CODE.fullmatch(text_of(node))) and nodes.holder(node).type != "subscript_expression"
