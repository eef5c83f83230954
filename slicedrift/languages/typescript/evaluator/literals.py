"""Texts, numbers, templates and patterns, as they are written in code."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tree_sitter import Node

from slicedrift.languages.typescript.evaluator.big_integers import big_integer
from slicedrift.languages.typescript.evaluator.coercion import parse_number, to_text, unescape
from slicedrift.languages.typescript.evaluator.js_values import (
    CALL,
    Js,
    Regex,
    Unknown,
    first_unknown,
)
from slicedrift.languages.typescript.evaluator.lexical_scope import LexicalScope
from slicedrift.languages.typescript.syntax import parts, text_of

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_SHORT_TEXT = 200
"""Up to this length, a template costs no steps."""
_EXACT_DIGITS = 15


def string_literal(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    text = scope.text[node.start_byte + 1 : node.end_byte - 1]
    return unescape(text) if "\\" in text else text


def number_literal(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    text = scope.text[node.start_byte : node.end_byte]
    if text.isdigit() and len(text) <= _EXACT_DIGITS:
        return int(text)
    text = text.replace("_", "")
    if "." in text:
        return float(text)
    if text.endswith("n"):
        return big_integer(text[:-1])
    return parse_number(text)


def _template_parts(run: Interpreter, node: Node, scope: LexicalScope) -> list[Js]:
    """Texts and values in turn, with a text at each end."""
    pieces: list[Js] = []
    start = node.start_byte + 1
    for child in node.named_children:
        if child.type == "template_substitution":
            pieces.append(unescape(scope.text[start : child.start_byte]))
            pieces.append(run.evaluate(parts(child)[0], scope))
            start = child.end_byte
    pieces.append(unescape(scope.text[start : node.end_byte - 1]))
    return pieces


def tag_arguments(run: Interpreter, template: Node, scope: LexicalScope) -> list[Js]:
    """What the function before a template is called with: a list of the texts, and then each value."""
    pieces = _template_parts(run, template, scope)
    return [pieces[::2], *pieces[1::2]]


def template_literal(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    pieces = _template_parts(run, node, scope)
    if set(map(type, pieces)) != {str}:
        pieces = list(map(to_text, pieces))
        if unknown := first_unknown(pieces):
            return _text_with_unknown(run, pieces, unknown)
    size = sum(map(len, pieces))
    if size > _SHORT_TEXT:
        run.reserve(size, text=True)
    return "".join(pieces)


def _text_with_unknown(run: Interpreter, pieces: list[Js], unknown: Unknown) -> Unknown:
    if unknown.type == "UUID" and pieces == ["", unknown, ""]:
        return unknown
    text = unknown.derived("String")
    if mark := run.host.mark_for("", [pieces]):
        return text.then(mark).then(CALL, "String")
    return text


def regex_literal(run: Interpreter, node: Node, scope: LexicalScope) -> Js:
    pattern, _, flags = text_of(node)[1:].rpartition("/")
    return Regex(pattern, flags)
