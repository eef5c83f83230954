"""What code puts into a variable, or into a list, after it is written."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.bindings import Binding
from slicedrift.languages.typescript.symbols import NameResolver
from slicedrift.languages.typescript.syntax import field, text_of

_ADD_THEIR_ARGUMENTS = ("push", "unshift")
_ADD_ITEMS = (*_ADD_THEIR_ARGUMENTS, "splice", "fill")
_ACCESSES = ("member_expression", "subscript_expression")
_ASSIGNMENTS = ("assignment_expression", "augmented_assignment_expression")
_SIGN_OF_ADDING = re.compile(rb"push|unshift|splice|fill|(?:\]|\.events)\s*\W{0,2}=")


def values_of(variable: Binding) -> list[Node] | None:
    """All that it is set to, and all that is pushed to it. None if it may get items in another way."""
    values = list(filter(None, [variable.initial_value]))
    is_list = any(nodes.unwrapped(value).type == "array" for value in values)
    for use in _uses(variable):
        if (added := _added_at(use)) is not None:
            values += added
        elif _adds_items(use) or (is_list and _is_handed_on(use)):
            return None
    return values


def may_grow(resolver: NameResolver, written: Node) -> bool:
    """Whether items are added to the variable that a list is written in, by itself or inside an object."""
    holder = nodes.holder(written)
    while holder.type in ("pair", "object"):
        holder = nodes.holder(holder)
    variable = resolver.declaration(field(holder, "name")) if holder.type == "variable_declarator" else None
    if variable is None or not _SIGN_OF_ADDING.search(variable.scope.text or b""):
        return False
    return any(map(_adds_items, _uses(variable)))


def _uses(variable: Binding) -> Iterator[Node]:
    name = variable.pattern
    for node in nodes.descendants(variable.scope):
        if node.type == "identifier" and node.text == name.text and node != name:
            yield node


def _added_at(use: Node) -> list[Node] | None:
    """What an assignment or a `push` puts into the variable. None for any other use."""
    holder = nodes.holder(use)
    if _is_assigned(use):
        return [field(holder, "right")]
    is_called = nodes.holder(holder).type == "call_expression"
    if is_called and _member_name(holder) in _ADD_THEIR_ARGUMENTS:
        return nodes.arguments_of(nodes.holder(holder))
    return None


def _adds_items(use: Node) -> bool:
    """As in `list.splice(…)`, `list[1] = …` and `result.events.push(…)`."""
    access = use
    while (outer := nodes.holder(access)).type in _ACCESSES and nodes.contains(field(outer, "object"), access):
        access = outer
        if _member_name(access) in _ADD_ITEMS:
            return True
    return _is_assigned(access) and (access.type == "subscript_expression" or _member_name(access) == "events")


def _is_handed_on(use: Node) -> bool:
    """To a function or to another variable, through which items may be added."""
    holder = nodes.holder(use)
    if holder.type != "arguments":
        return holder.type == "variable_declarator" and field(holder, "name").type == "identifier"
    callee = text_of(nodes.holder(holder).named_children[0])
    return not (callee.startswith(("console.", "Promise.", "JSON.")) or callee.endswith(".concat"))


def _is_assigned(target: Node) -> bool:
    holder = nodes.holder(target)
    return holder.type in _ASSIGNMENTS and field(holder, "left") == target


def _member_name(access: Node) -> str:
    return text_of(field(access, "property")) if access.type == "member_expression" else ""
