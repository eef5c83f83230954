"""What a decider without types shows of its commands: the names it compares, and the fields it reads."""

import re

from tree_sitter import Node

from slicedrift.core.names import split_words
from slicedrift.languages.typescript.nodes import descendants, string_value
from slicedrift.languages.typescript.syntax import field, parts, text_of
from slicedrift.languages.typescript.type_shapes import UNKNOWN, Type

_COMMAND_TYPE = re.compile(r"(\w+\??\.)?type")
_CALLED_FUNCTION = re.compile(r"(?<![.\w])(\w+)\(")
_FIELD_OF_DATA = re.compile(r"\bdata\??\.(\w+)")
_DESTRUCTURED_DATA = re.compile(r"\{([^{}]*)\}\s*=\s*(?:\w+\.)?data\b(?!\??\.)")
_LIST_METHODS = r"some|every|map|filter|reduce|find|forEach|flatMap|join"
_DATE_METHODS = r"get(UTC)?(Time|Day|Date|Hours|Month|FullYear)|toISOString"
_NUMBER_WORDS = {"amount", "price", "quantity", "count", "total", "age"}


def command_handlers(decide: Node) -> dict[str, Node]:
    """Each command that `decide` names, with the code that is run for it."""
    handlers: dict[str, Node] = {}
    for node in descendants(decide):
        if node.type == "switch_statement" and _COMMAND_TYPE.fullmatch(text_of(field(node, "value")).strip("()")):
            handlers |= _handlers_in_switch(node)
        elif node.type == "binary_expression" and _COMMAND_TYPE.fullmatch(text_of(field(node, "left"))):
            name = string_value(field(node, "right"))
            if name:
                handlers.setdefault(name, _branch_if_equal(node) or decide)
    return handlers


def _handlers_in_switch(switch: Node) -> dict[str, Node]:
    """A case without a body falls through to the next that has one."""
    handlers = {}
    cases = parts(field(switch, "body"))
    for index, case in enumerate(cases):
        if name := string_value(case.child_by_field_name("value")):
            handlers[name] = next((later for later in cases[index:] if later.child_by_field_name("body")), case)
    return handlers


def _branch_if_equal(comparison: Node) -> Node | None:
    """The body of `if (type === 'Name')`."""
    statement = comparison.parent and comparison.parent.parent
    if statement is None or not text_of(field(comparison, "operator")).startswith("="):
        return None
    return statement.child_by_field_name("consequence")


def fields_read(handler: Node, declared: dict[str, Node]) -> dict[str, Type]:
    """With a guess at each type. The functions that it calls count too, if they are among `declared`."""
    source = text_of(handler)
    called = dict.fromkeys(_CALLED_FUNCTION.findall(source))
    source += "".join(f"\n{text_of(declared[name])}" for name in called if name in declared)
    names = _FIELD_OF_DATA.findall(source)
    for pattern in _DESTRUCTURED_DATA.findall(source):
        names += re.findall(r"(?:^|,)\s*(\w+)", pattern)
    return {name: _guess_type(name, source) for name in names}


def _guess_type(name: str, source: str) -> Type:
    if re.search(rf"\b{name}\??\.({_LIST_METHODS})\(", source):
        return Type("array", item=UNKNOWN)
    if re.search(rf"\b{name}\??\.({_DATE_METHODS})\(", source):
        return Type("Date")
    members = [member for member in re.findall(rf"\b{name}\??\.(\w+)\b(?!\()", source) if member != "length"]
    if members:
        return Type("object", {member: _guess_single_type(member, source) for member in members})
    return _guess_single_type(name, source)


def _guess_single_type(name: str, source: str) -> Type:
    words = [word.lower() for word in split_words(name)]
    is_left_operand = re.search(rf"\b{name}\s*([-*/%]|[<>]=?|[=!]==?\s*\d)", source)
    is_right_operand = re.search(rf"(\s[-*/%]|\s[<>]=?)\s*[\w.]*\b{name}\b(?!\.)", source)
    if is_left_operand or is_right_operand or (words and words[-1] in _NUMBER_WORDS):
        return Type("number")
    if words and words[0] in ("is", "has"):
        return Type("boolean")
    return Type("string")
