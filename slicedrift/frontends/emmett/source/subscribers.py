"""The projections and reactors of a file: the objects with a `canHandle` or an `eachMessage`."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.core.declarations import DeclaredType, Handler, Role
from slicedrift.frontends.emmett.source.declared_types import named_type
from slicedrift.frontends.emmett.source.growing_lists import may_grow
from slicedrift.frontends.emmett.source.module import SourceModule
from slicedrift.frontends.emmett.source.named_functions import callee_name, cannot_follow, owner_of
from slicedrift.frontends.emmett.source.sent_commands import SentCommands
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import NameResolver, Referent, SourceNode, function_in
from slicedrift.languages.typescript.syntax import line_of, parts, text_of

_KEYS = re.compile(rb"canHandle|eachMessage|eachBatch")
_KEEPS_DOCUMENTS = re.compile(r"(?:Stream|Inline)Projection$")
_MAX_LISTS = 100


def subscribers(module: SourceModule) -> Iterator[Handler]:
    first_keys: dict[Node, Node] = {}
    for key in module.names_like(_KEYS):
        member = key.node if key.node.type == "shorthand_property_identifier" else owner_of(key.node)
        if member and member.parent and member.parent.type == "object" and _KEYS.fullmatch(key.node.text or b""):
            first_keys.setdefault(member.parent, member)
    for options, member in first_keys.items():
        if handler := _handler(module, module.root.at(options), member):
            yield handler


def _handler(module: SourceModule, options: SourceNode, member: Node) -> Handler | None:
    resolver = module.resolver
    can_handle = resolver.member(options, "canHandle")
    if function_in(can_handle):
        return None  # a predicate, which Emmett does not have
    events, unread = _listed_events(resolver, can_handle)
    handler = Handler(
        Role.PROJECTION,
        _name_of(resolver, options),
        module.path,
        line_of(member),
        inputs=tuple(dict.fromkeys(events)),
        unread_inputs=unread,
        is_ignored=module.ignores(member),
    )
    call = _call_around(options.node)
    reaction = resolver.member(options, "eachMessage") or resolver.member(options, "eachBatch")
    if reaction is None or (call and "project" in callee_name(call).lower()):
        return handler._replace(document=call and _document(module, options, call))
    sent = SentCommands(resolver, reaction)
    outputs = tuple(dict.fromkeys(sent.names))
    return handler._replace(
        role=Role.REACTOR,
        outputs=outputs,
        unread_outputs=sent.unread,
        unseen_call=sent.unseen_call,
    )


def _listed_events(resolver: NameResolver, can_handle: Referent | None) -> tuple[list[str], str | None]:
    """Those that can be read, and why there may be more."""
    if not isinstance(can_handle, SourceNode):
        return [], "it has no `canHandle` that can be read"
    events: list[str] = []
    unread = None
    lists = [can_handle]
    for written in lists:
        listed = resolver.value(written)
        if not isinstance(listed, SourceNode) or listed.node.type != "array" or len(lists) > _MAX_LISTS:
            return events, cannot_follow(written)
        if may_grow(resolver, listed.node):
            unread = f"items are added to the list at {listed.path}:{line_of(listed.node)}"
        for item in map(listed.at, parts(listed.node)):
            if item.node.type == "spread_element":
                lists.append(item.at(parts(item.node)[0]))
            elif name := resolver.text(item):
                events.append(name)
            else:
                unread = cannot_follow(item)
    return events, unread


def _call_around(options: Node) -> Node | None:
    holder = nodes.holder(options)
    call = holder.parent if holder.type == "arguments" else None
    return call if call and call.type == "call_expression" else None


def _name_of(resolver: NameResolver, options: SourceNode) -> str:
    """That of the variable or the function that it is written in, else the one that it gives itself."""
    for outer in nodes.ancestors(options.node):
        name = outer.child_by_field_name("name")
        if name and outer.type in ("variable_declarator", "function_declaration"):
            return text_of(name)
    given = resolver.member(options, "name")
    return (resolver.text(given) if isinstance(given, SourceNode) else None) or ""


def _document(module: SourceModule, options: SourceNode, call: Node) -> DeclaredType | None:
    """For a projection into documents: its first type argument, or the type of what its `evolve` is given."""
    if not _KEEPS_DOCUMENTS.search(callee_name(call)):
        return None
    written: SourceNode | None = None
    if type_arguments := call.child_by_field_name("type_arguments"):
        written = options.at(parts(type_arguments)[0])
    elif (evolve := function_in(module.resolver.member(options, "evolve"))) and nodes.parameters_of(evolve.node):
        annotation = nodes.parameters_of(evolve.node)[0].child_by_field_name("type")
        written = annotation and evolve.at(parts(annotation)[0])
    if written is None:
        return None
    name = text_of(written.node).split("|")[0].strip()
    return named_type(module, name if name.isidentifier() else "document", module.types.read(written), options.node)
