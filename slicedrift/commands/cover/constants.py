"""The numbers and texts in a decider's source, where its thresholds and formats are."""

import math
import random
import re
import warnings
from contextlib import suppress

from tree_sitter import Node

from slicedrift.languages.typescript.nodes import descendants
from slicedrift.languages.typescript.syntax import field, text_of
from slicedrift.toolchain.codebase import Codebase, number_value, string_value

_NO_VALUES = ("import_statement", "type_alias_declaration", "interface_declaration", "throw_statement")
_LONGEST_TEXT = 40
_SAMPLES = 12


def _values_in(code: Codebase, path: str) -> list[Node]:
    found, pending = [], list(reversed(code.statements(path)))
    while pending:
        node = pending.pop()
        if node.type not in _NO_VALUES and node.child_by_field_name("source") is None:
            found.append(node)
            pending += reversed(node.named_children)
    return found


def texts_in(code: Codebase, path: str) -> list[str]:
    return [text for node in _values_in(code, path) if (text := string_value(node))]


def texts_under(node: Node) -> list[str]:
    return [text for one in descendants(node) if (text := string_value(one))]


def constants(code: Codebase, paths: list[str], seed: int) -> tuple[list[float], list[str]]:
    numbers, texts = set(), set()
    for node in (node for path in paths for node in _values_in(code, path)):
        if node.type == "number" and math.isfinite(number := number_value(node)):
            numbers.add(-number if node.parent and text_of(node.parent).startswith("-") else number)
        elif node.type == "binary_expression" and re.fullmatch(r"\d[\d_]*( ?\* ?\d[\d_]*)+", text_of(node)):
            numbers.add(math.prod(map(float, text_of(node).split("*"))))
        elif node.type == "pair" and _is_in_table(node):
            texts.add(text_of(field(node, "key")).strip("'\""))
        elif node.type == "regex":
            pattern = text_of(field(node, "pattern"))
            texts.update(_matching(pattern, seed))
            numbers.update(map(float, re.findall(r"(?<=[{,])\d{1,4}(?=[,}])", pattern)))
        elif (text := string_value(node)) and len(text) <= _LONGEST_TEXT and not _is_complaint(node):
            texts.add(text)
    return sorted(numbers), sorted(texts)


def _is_complaint(text: Node) -> bool:
    """As in `ensure(isOpen, 'It is closed')`."""
    is_later_argument = text.parent is not None and text.parent.type == "arguments" and text.prev_named_sibling
    return bool(is_later_argument) and " " in text_of(text).strip("'\" ")


def _is_in_table(pair: Node) -> bool:
    """Whether it is in an object outside any function, whose keys an input may be looked up among."""
    holder = pair.parent
    while holder and holder.type not in ("program", "statement_block", "arrow_function"):
        holder = holder.parent
    return holder is not None and holder.type == "program" and field(pair, "key").type != "computed_property_name"


def _matching(pattern: str, seed: int) -> list[str]:
    """The plainest few texts that a regular expression accepts."""
    from rstr.xeger import Xeger

    # Any character would do in these places, and a letter reads best.
    plain = re.sub(r"(?<!\\)(\[\^[^\]a-z]*(\\s[^\]a-z]*)?\]|\\[wS](?![^\[]*\])|\.(?![^\[]*\]))", "[a-z]", pattern)
    plain = re.sub(r"\(\?<(?=\w)", "(?P<", plain)
    samples: set[str] = set()
    if re.search(r"\{\d{4}|\)\{.*\)\{.*\)\{", plain):  # it would be huge
        return []
    with suppress(Exception), warnings.catch_warnings():  # JavaScript has syntax that Python lacks
        warnings.simplefilter("ignore")
        maker = Xeger(random.Random(seed), star_plus_limit=3)
        samples = {maker.xeger(plain) for _ in range(_SAMPLES)}
    return sorted(filter(str.isprintable, samples), key=lambda text: (len(text), text))[:3]
