"""What a piece of a JavaScript test takes in from the rest of its file: helpers, constants, methods and tables."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.bindings import Binding
from slicedrift.languages.typescript.symbols import NameResolver, SourceNode, destructured_key, function_in
from slicedrift.languages.typescript.syntax import field, parts, text_of

_ASSERTER = re.compile(r"expect(\.(soft|poll))?|assert(\.(?!fail)\w+)*")
_TAKES_A_TITLE = re.compile(r"(it|test|specify)\b")
_MAX_DEPTH = 8


def reached(resolver: NameResolver, start: Iterable[Node]) -> list[Node]:
    """These nodes, and the declarations in their file that they lead to."""
    found = list(start)
    if not found:
        return []
    class_members = _class_members(nodes.root_of(found[0]))
    for piece in found:
        for node in nodes.descendants(piece):
            used = _used_by(resolver, node, class_members)
            found += [new for new in used if not any(nodes.contains(old, new) for old in found)]
    return found


def _class_members(root: Node) -> dict[str, list[Node]]:
    by_name: dict[str, list[Node]] = {}
    for node in nodes.descendants(root):
        if node.type == "class_body":
            for member in node.named_children:
                by_name.setdefault(_name_of(member), []).append(member)
    return by_name


def _used_by(resolver: NameResolver, node: Node, class_members: dict[str, list[Node]]) -> list[Node]:
    """An object's class is not known, so a method is found by its name alone."""
    if node.type == "property_identifier":
        return class_members.get(text_of(node), [])
    binding = node.type in nodes.NAMES and resolver.declaration(node)
    if not binding:
        return []
    if binding.declarer.type == "class_declaration":
        return [member for member in class_members.get("constructor", []) if nodes.contains(binding.declarer, member)]
    return [_table_of(binding.scope) or binding.declarer]


def _name_of(node: Node | None) -> str:
    name = node and node.child_by_field_name("name")
    return text_of(name) if name else ""


def _call_around(node: Node) -> Node | None:
    """The call that a node is an argument of, or whose callee it is the object of."""
    call = node.parent and node.parent.parent
    return call if call and call.type == "call_expression" else None


def _table_of(scope: Node) -> Node | None:
    """What a loop goes through, or what `forEach` or `each` calls a function with."""
    if scope.type == "for_in_statement":
        return field(scope, "right")
    call = scope.type in nodes.FUNCTIONS and _call_around(scope)
    if not call:
        return None
    callee = field(call, "function")
    if callee.type == "call_expression":
        return field(callee, "arguments")
    if callee.type == "member_expression" and text_of(field(callee, "property")) in ("forEach", "each"):
        return field(callee, "object")
    return None


def code_of(pieces: Iterable[Node]) -> str:
    """Their text without comments, and without the titles of tests and steps."""
    return "\n".join(map(_without_prose, pieces))


def _without_prose(piece: Node) -> str:
    text = bytearray(piece.text or b"")
    for node in nodes.descendants(piece):
        if node.type == "comment" or _is_title(node):
            start = node.start_byte - piece.start_byte
            end = node.end_byte - piece.start_byte
            text[start:end] = b" " * (end - start)
    return text.decode(errors="replace")


def _is_title(node: Node) -> bool:
    call = node.type in ("string", "template_string") and _call_around(node)
    if not call or nodes.arguments_of(call)[:1] != [node]:
        return False
    return bool(_TAKES_A_TITLE.match(text_of(field(call, "function"))))


def assertions(resolver: NameResolver, pieces: Iterable[Node]) -> Iterator[bool]:
    """For each `expect` and `assert`, whether it could fail: it is not on constants, or of a thing against itself."""
    for piece in pieces:
        for call in _calls_in(piece):
            if _ASSERTER.fullmatch(text_of(field(call, "function"))) and nodes.arguments_of(call):
                yield _could_fail(resolver, call)


def _calls_in(piece: Node) -> Iterator[Node]:
    return (node for node in nodes.descendants(piece) if node.type == "call_expression")


def _could_fail(resolver: NameResolver, assertion: Node) -> bool:
    operands = nodes.arguments_of(assertion)
    has_matcher = assertion.parent and assertion.parent.type == "member_expression"
    if has_matcher and (matcher := _call_around(assertion)):
        operands = operands[:1] + nodes.arguments_of(matcher)
    is_negated = "not" in text_of(field(assertion, "function"))
    if len(operands) > 1 and not is_negated and nodes.tokens(operands[0]) == nodes.tokens(operands[1]):
        return False
    return not all(_is_constant(resolver, operand, 0) for operand in operands)


def _is_constant(resolver: NameResolver, expression: Node, depth: int) -> bool:
    names = (node for node in nodes.descendants(expression) if node.type in nodes.NAMES or node.type == "this")
    return all(_names_a_constant(resolver, name, depth) for name in names)


def _names_a_constant(resolver: NameResolver, name: Node, depth: int) -> bool:
    binding = resolver.declaration(name)
    value = binding and binding.is_const and binding.initial_value
    if not value or depth > _MAX_DEPTH:
        return False
    can_change = any(node.type in ("object", "array") for node in nodes.descendants(value))
    return not can_change and _is_constant(resolver, value, depth + 1)


def possible_values(resolver: NameResolver, node: Node, depth: int = 0) -> list[Node]:
    """Each expression that a helper's parameter or a loop's variable stands for. Otherwise the node itself."""
    node = nodes.unwrapped(node)
    if depth > _MAX_DEPTH:
        return [node]
    if node.type == "member_expression":
        owners = possible_values(resolver, field(node, "object"), depth + 1)
        return _members(resolver, owners, text_of(field(node, "property"))) or [node]
    if node.type == "identifier" and (binding := resolver.declaration(node)):
        given = _given_to(resolver, binding, depth)
        values = [value for expression in given for value in possible_values(resolver, expression, depth + 1)]
        return _destructured(resolver, values, binding.pattern, text_of(node)) or [node]
    return [node]


def _given_to(resolver: NameResolver, binding: Binding, depth: int) -> list[Node]:
    """The rows of a table, the arguments of a function's calls, or a variable's first value."""
    if table := _table_of(binding.scope):
        tables = possible_values(resolver, table, depth + 1)
        return [row for rows in tables if rows.type == "array" for row in parts(rows)]
    if binding.scope.type in nodes.FUNCTIONS:
        position = nodes.parameters_of(binding.scope).index(binding.declarer)
        argument_lists = map(nodes.arguments_of, _calls_of(resolver, binding.scope))
        return [arguments[position] for arguments in argument_lists if position < len(arguments)]
    return list(filter(None, [binding.initial_value]))


def _calls_of(resolver: NameResolver, function: Node) -> Iterator[Node]:
    """In the function's own file. Where the resolver cannot follow a callee, as for a method, its name decides."""
    root = resolver.locate(nodes.root_of(function))
    name = _name_of(function) or _name_of(function.parent)
    for call in _calls_in(root.node):
        callee = field(call, "function")
        if called := function_in(resolver.value(root.at(callee))):
            is_match = called.node == function
        else:
            is_match = bool(name) and text_of(callee).rpartition(".")[2] == name
        if is_match and not nodes.contains(function, call):
            yield call


def _destructured(resolver: NameResolver, values: list[Node], pattern: Node, name: str) -> list[Node]:
    if pattern.type == "object_pattern":
        return _members(resolver, values, destructured_key(pattern, name) or name)
    if pattern.type != "array_pattern":
        return values
    names = [text_of(part) for part in parts(pattern)]
    if name not in names:
        return []
    position = names.index(name)
    rows = (parts(row) for row in values if row.type == "array")
    return [row[position] for row in rows if position < len(row)]


def _members(resolver: NameResolver, owners: list[Node], name: str) -> list[Node]:
    members = (resolver.member(resolver.locate(owner), name) for owner in owners)
    return [member.node for member in members if isinstance(member, SourceNode)]
