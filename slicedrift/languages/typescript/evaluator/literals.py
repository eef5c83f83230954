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
    Scope,
    Unknown,
    first_unknown,
)
from slicedrift.languages.typescript.evaluator.queries import NARROWED, narrows
from slicedrift.languages.typescript.syntax import field, parts, text_of

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_SHORT_TEXT = 200
_ONLY_TEXT = {str}


def string_literal(run: Interpreter, node: Node, scope: Scope) -> Js:
    text = scope.text[node.start_byte + 1 : node.end_byte - 1]
    return unescape(text) if "\\" in text else text


def number_literal(run: Interpreter, node: Node, scope: Scope) -> Js:
    text = scope.text[node.start_byte : node.end_byte]
    if text.isdigit() and len(text) < 16:
        return int(text)
    text = text.replace("_", "")
    if "." in text:
        return float(text)
    if text.endswith("n"):
        return big_integer(text[:-1])
    return parse_number(text)


def template_parts(run: Interpreter, node: Node, scope: Scope) -> list[Js]:
    """Texts and values in turn, with a text at each end."""
    pieces: list[Js] = []
    start = node.start_byte + 1
    for child in node.named_children:
        if child.type == "template_substitution":
            pieces += unescape(scope.text[start : child.start_byte]), run.evaluate(parts(child)[0], scope)
            start = child.end_byte
    pieces.append(unescape(scope.text[start : node.end_byte - 1]))
    return pieces


def template_literal(run: Interpreter, node: Node, scope: Scope) -> Js:
    pieces = template_parts(run, node, scope)
    if set(map(type, pieces)) != _ONLY_TEXT:
        pieces = list(map(to_text, pieces))
        if unknown := first_unknown(pieces):
            return (
                unknown
                if pieces == ["", unknown, ""] and unknown.type == "UUID"
                else _text_with_unknown(pieces, unknown)
            )
    if (size := sum(map(len, pieces))) > _SHORT_TEXT:
        run.reserve(size, text=True)
    return "".join(pieces)


def _text_with_unknown(pieces: list[Js], unknown: Unknown) -> Unknown:
    """A query with an unknown table or id in it still shows that it asks for only some rows."""
    text = unknown.derived("String")
    return text.then(NARROWED).then(CALL, "String") if narrows("", [pieces]) else text


def regex_literal(run: Interpreter, node: Node, scope: Scope) -> Js:
    flags = node.child_by_field_name("flags")
    return Regex(text_of(field(node, "pattern")), text_of(flags) if flags else "")
