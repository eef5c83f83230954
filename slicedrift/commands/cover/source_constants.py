"""The numbers and texts in a decider's source, where its thresholds and formats are."""

import math
import random
import re
import warnings
from contextlib import suppress

from tree_sitter import Node

from slicedrift.codegen.codebase import Codebase
from slicedrift.languages.typescript.nodes import descendants, number_value, string_value
from slicedrift.languages.typescript.syntax import field, text_of

_WITHOUT_VALUES = ("import_statement", "type_alias_declaration", "interface_declaration", "throw_statement")
_PRODUCT = re.compile(r"\d[\d_]*( ?\* ?\d[\d_]*)+")
_LONGEST_TEXT = 40
_SAMPLES = 12
_KEPT_SAMPLES = 3

# These four are parts of a regular expression in the source.
_REPEAT_COUNT = re.compile(r"(?<=[{,])\d{1,4}(?=[,}])")
_ANY_CHARACTER = re.compile(r"(?<!\\)(\[\^[^\]a-z]*(\\s[^\]a-z]*)?\]|\\[wS](?![^\[]*\])|\.(?![^\[]*\]))")
_NAMED_GROUP = re.compile(r"\(\?<(?=\w)")
_HUGE_REPEAT = re.compile(r"\{\d{4}|\)\{.*\)\{.*\)\{")


def texts_in(code: Codebase, path: str) -> list[str]:
    return [text for node in _value_nodes(code, path) if (text := string_value(node))]


def texts_under(node: Node) -> list[str]:
    return [text for inner in descendants(node) if (text := string_value(inner))]


def phrases_in(code: Codebase, paths: list[str]) -> list[str]:
    """All that a refusal's text may be made of: the texts, and the fixed parts of templates."""
    inside = (node for path in paths for statement in code.statements(path) for node in descendants(statement))
    fragments = {text_of(node).strip() for node in inside if node.type == "string_fragment"}
    return sorted(fragment for fragment in fragments if any(map(str.isalpha, fragment)))


def constants_in(code: Codebase, paths: list[str], seed: int) -> tuple[list[float], list[str]]:
    """The numbers and the texts that an input may be compared with."""
    numbers: set[float] = set()
    texts: set[str] = set()
    for path in paths:
        for node in _value_nodes(code, path):
            numbers.update(_numbers_of(node))
            texts.update(_texts_of(node, seed))
    return sorted(numbers), sorted(texts)


def _value_nodes(code: Codebase, path: str) -> list[Node]:
    """All nodes of the file, but for those in imports, types and `throw` statements."""
    found = []
    pending = list(reversed(code.statements(path)))
    while pending:
        node = pending.pop()
        if node.type not in _WITHOUT_VALUES and node.child_by_field_name("source") is None:
            found.append(node)
            pending += reversed(node.named_children)
    return found


def _numbers_of(node: Node) -> list[float]:
    if node.type == "number":
        number = number_value(node)
        if node.parent and text_of(node.parent).startswith("-"):
            number = -number
        return [number] if math.isfinite(number) else []
    if node.type == "binary_expression" and _PRODUCT.fullmatch(text_of(node)):
        return [math.prod(map(float, text_of(node).split("*")))]
    if node.type == "regex":
        return list(map(float, _REPEAT_COUNT.findall(text_of(field(node, "pattern")))))
    return []


def _texts_of(node: Node, seed: int) -> list[str]:
    if node.type == "pair" and _is_in_table(node):
        return [text_of(field(node, "key")).strip("'\"")]
    if node.type == "regex":
        return _texts_matching(text_of(field(node, "pattern")), seed)
    text = string_value(node)
    if text and len(text) <= _LONGEST_TEXT and not _is_error_message(node):
        return [text]
    return []


def _is_error_message(text: Node) -> bool:
    """As in `ensure(isOpen, 'It is closed')`."""
    is_argument = text.parent is not None and text.parent.type == "arguments"
    has_several_words = " " in text_of(text).strip("'\" ")
    return is_argument and text.prev_named_sibling is not None and has_several_words


def _is_in_table(pair: Node) -> bool:
    """Whether it is in an object outside any function, whose keys an input may be looked up among."""
    holder = pair.parent
    while holder and holder.type not in ("program", "statement_block", "arrow_function"):
        holder = holder.parent
    return holder is not None and holder.type == "program" and field(pair, "key").type != "computed_property_name"


def _texts_matching(pattern: str, seed: int) -> list[str]:
    """The plainest few texts that a regular expression accepts."""
    from rstr.xeger import Xeger

    pattern = _ANY_CHARACTER.sub("[a-z]", pattern)  # a letter reads best
    pattern = _NAMED_GROUP.sub("(?P<", pattern)
    if _HUGE_REPEAT.search(pattern):
        return []
    samples: set[str] = set()
    with suppress(Exception), warnings.catch_warnings():  # JavaScript has syntax that Python lacks
        warnings.simplefilter("ignore")
        maker = Xeger(random.Random(seed), star_plus_limit=3)
        samples = {maker.xeger(pattern) for _ in range(_SAMPLES)}
    return sorted(filter(str.isprintable, samples), key=lambda text: (len(text), text))[:_KEPT_SAMPLES]
