"""What a piece of a JavaScript test takes in from the rest of its file: helpers, constants, methods and tables."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from slicedrift.audit import cases
from slicedrift.audit.examination import Examination
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import Program
from slicedrift.languages.typescript.syntax import field, text_of

_ASSERTER = re.compile(r"expect(\.(soft|poll))?|assert(\.(?!fail)\w+)*")
_DEEPEST = 8


def with_hooks(file: Examination, test: cases.Case) -> list[Node]:
    hooks = (one for one in file.cases if one.kind not in ("test", "suite") and one.serves(test))
    return [test.call.node, *(hook.call.node for hook in hooks)]


def reached(program: Program, start: Iterable[Node]) -> list[Node]:
    """These nodes, and the declarations that they lead to. A method is found by its name alone."""
    found = list(start)
    root = [found[0], *nodes.ancestors(found[0])][-1] if found else None
    members = [
        one
        for body in (nodes.descendants(root) if root else ())
        if body.type == "class_body"
        for one in body.named_children
    ]
    for node in found:
        for one in nodes.descendants(node):
            more: list[Node] = []
            if one.type == "property_identifier":
                more = [member for member in members if _name_of(member) == text_of(one)]
            elif one.type in nodes.NAMES and (declaration := program.declaration(one)):
                scope, declarer = declaration
                if declarer.type == "class_declaration":
                    more = [m for m in members if _name_of(m) == "constructor" and nodes.contains(declarer, m)]
                else:
                    more = [_table_of(scope) or declarer]
            found += [new for new in more if not any(nodes.contains(old, new) for old in found)]
    return found


def _name_of(node: Node) -> str:
    return text_of(name) if (name := node.child_by_field_name("name")) else ""


def _table_of(scope: Node) -> Node | None:
    """What a loop goes through, or what `forEach` or `each` calls a function with."""
    if scope.type == "for_in_statement":
        return field(scope, "right")
    call = scope.parent.parent if scope.type in nodes.FUNCTIONS and scope.parent else None
    callee = call.child_by_field_name("function") if call else None
    if callee and callee.type == "member_expression" and text_of(field(callee, "property")) in ("forEach", "each"):
        return field(callee, "object")
    return field(callee, "arguments") if callee and callee.type == "call_expression" else None


def code_of(pieces_of_code: Iterable[Node]) -> str:
    """Without comments, and without the titles of tests and steps."""
    pieces = []
    for node in pieces_of_code:
        text = bytearray(node.text or b"")
        for one in (one for one in nodes.descendants(node) if one.type == "comment" or _is_title(one)):
            text[one.start_byte - node.start_byte : one.end_byte - node.start_byte] = b" " * len(one.text or b"")
        pieces.append(text.decode(errors="replace"))
    return "\n".join(pieces)


def _is_title(node: Node) -> bool:
    call = node.parent.parent if node.type in ("string", "template_string") and node.parent else None
    return bool(
        call
        and call.type == "call_expression"
        and nodes.arguments_of(call)[:1] == [node]
        and re.match(r"(it|test|specify)\b", text_of(field(call, "function")))
    )


def assertions(program: Program, found: Iterable[Node]) -> Iterator[bool]:
    """For each `expect` and `assert`, whether it could fail: it is not on constants, or of a thing against itself."""
    for call in (one for node in found for one in nodes.descendants(node) if one.type == "call_expression"):
        if _ASSERTER.fullmatch(name := text_of(field(call, "function"))) and (sides := nodes.arguments_of(call)):
            matcher = call.parent.parent if call.parent and call.parent.type == "member_expression" else None
            if matcher and matcher.type == "call_expression":
                sides = sides[:1] + nodes.arguments_of(matcher)
            is_same = len(sides) > 1 and "not" not in name and nodes.tokens(sides[0]) == nodes.tokens(sides[1])
            yield not is_same and not all(_is_constant(program, side) for side in sides)


def _is_constant(program: Program, node: Node, depth: int = 0) -> bool:
    for one in nodes.descendants(node):
        if one.type in nodes.NAMES or one.type == "this":
            declarer = found[1] if (found := program.declaration(one)) else None
            value = declarer.child_by_field_name("value") if declarer else None
            if not (declarer and declarer.parent and value and text_of(declarer.parent).startswith("const")):
                return False
            can_change = any(part.type in ("object", "array") for part in nodes.descendants(value))
            if can_change or depth > _DEEPEST or not _is_constant(program, value, depth + 1):
                return False
    return True


def possible_values(program: Program, node: Node, depth: int = 0) -> list[Node]:
    """Each expression that a helper's parameter or a loop's variable stands for. Otherwise the node itself."""
    node = nodes.unwrapped(node)
    found: list[Node] = []
    if depth > _DEEPEST:
        return [node]
    if node.type == "member_expression":
        owners = possible_values(program, field(node, "object"), depth + 1)
        found = [one for owner in owners for one in _picked(owner, text_of(field(node, "property")))]
    elif node.type == "identifier" and (declaration := program.declaration(node)):
        scope, declarer = declaration
        pattern = next(
            filter(None, map(declarer.child_by_field_name, ("left", "pattern", "name"))),
            declarer,
        )
        if table := _table_of(scope):
            lists = (one for one in possible_values(program, table, depth + 1) if one.type == "array")
            given = [row for one in lists for row in one.named_children if row.type != "comment"]
        elif scope.type in nodes.FUNCTIONS:
            given = _arguments_for(scope, declarer)
        else:
            given = list(filter(None, [declarer.child_by_field_name("value")]))
        found = [one for value in given for one in possible_values(program, value, depth + 1)]
        if pattern.type == "object_pattern":
            found = [one for owner in found for one in _picked(owner, text_of(node))]
        elif pattern.type == "array_pattern":
            names = [text_of(one) for one in pattern.named_children]
            at = names.index(text_of(node)) if text_of(node) in names else len(names)
            found = [one for row in found if row.type == "array" for one in row.named_children[at : at + 1]]
    return found or [node]


def _picked(owner: Node, key: str) -> list[Node]:
    pairs = (one for one in owner.named_children if owner.type == "object" and nodes.key_of(one) == key)
    return [one.child_by_field_name("value") or one for one in pairs]


def _arguments_for(function: Node, parameter: Node) -> list[Node]:
    name = _name_of(function) or (_name_of(function.parent) if function.parent else "")
    listed = function.child_by_field_name("parameters")
    at = listed.named_children.index(parameter) if listed else 0
    calls = (one for one in nodes.descendants(list(nodes.ancestors(function))[-1]) if one.type == "call_expression")
    return [
        one
        for call in calls
        if name and text_of(field(call, "function")).rpartition(".")[2] == name and not nodes.contains(function, call)
        for one in nodes.arguments_of(call)[at : at + 1]
    ]
