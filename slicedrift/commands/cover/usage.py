"""What a decider without types shows of its commands: the names it compares, and the fields it reads."""

import re

from tree_sitter import Node

from slicedrift.codegen.code_types import UNKNOWN, Type
from slicedrift.core.names import split_words
from slicedrift.languages.typescript.nodes import descendants
from slicedrift.languages.typescript.syntax import field, parts, text_of
from slicedrift.toolchain.codebase import string_value

_TYPE = re.compile(r"(\w+\??\.)?type")
_OF_LISTS = r"some|every|map|filter|reduce|find|forEach|flatMap|join"
_OF_DATES = r"get(UTC)?(Time|Day|Date|Hours|Month|FullYear)|toISOString"
_NUMBER_WORDS = {"amount", "price", "quantity", "count", "total", "age"}


def handlers(decide: Node) -> dict[str, Node]:
    """Each command that it names, with the code that is run for it."""
    found: dict[str, Node] = {}
    for node in descendants(decide):
        if node.type == "switch_statement" and _TYPE.fullmatch(text_of(field(node, "value")).strip("()")):
            cases = parts(field(node, "body"))
            for i, case in enumerate(cases):
                if name := string_value(case.child_by_field_name("value")):
                    found[name] = next((one for one in cases[i:] if one.child_by_field_name("body")), case)
        elif node.type == "binary_expression" and _TYPE.fullmatch(text_of(field(node, "left"))):
            holder = node.parent and node.parent.parent
            branch = holder and holder.child_by_field_name("consequence")
            if name := string_value(field(node, "right")):
                found.setdefault(name, branch if branch and text_of(field(node, "operator"))[0] == "=" else decide)
    return found


def fields_read(handler: Node, declared: dict[str, Node]) -> dict[str, Type]:
    """Also by the functions that it calls, if they are among `declared`."""
    source = text_of(handler)
    called = dict.fromkeys(re.findall(r"(?<![.\w])(\w+)\(", source))
    source += "".join(f"\n{text_of(declared[name])}" for name in called if name in declared)
    names = re.findall(r"\bdata\??\.(\w+)", source)
    for pattern in re.findall(r"\{([^{}]*)\}\s*=\s*(?:\w+\.)?data\b(?!\??\.)", source):
        names += re.findall(r"(?:^|,)\s*(\w+)", pattern)
    return {name: _guess(name, source) for name in names}


def _guess(name: str, source: str) -> Type:
    if re.search(rf"\b{name}\??\.({_OF_LISTS})\(", source):
        return Type("array", item=UNKNOWN)
    if re.search(rf"\b{name}\??\.({_OF_DATES})\(", source):
        return Type("Date")
    if members := [one for one in re.findall(rf"\b{name}\??\.(\w+)\b(?!\()", source) if one != "length"]:
        return Type("object", {one: _plain_guess(one, source) for one in members})
    return _plain_guess(name, source)


def _plain_guess(name: str, source: str) -> Type:
    words = [word.lower() for word in split_words(name)]
    is_counted = re.search(
        rf"\b{name}\s*([-*/%]|[<>]=?|[=!]==?\s*\d)|(\s[-*/%]|\s[<>]=?)\s*[\w.]*\b{name}\b(?!\.)", source
    )
    if is_counted or _NUMBER_WORDS.intersection(words[-1:]):
        return Type("number")
    return Type("boolean" if words[:1] in (["is"], ["has"]) else "string")
