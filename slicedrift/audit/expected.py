"""The parts of expected events that Emmett's subset matching does not compare."""

from collections.abc import Callable, Iterator
from itertools import permutations

from tree_sitter import Node

from slicedrift.audit.flaws import Flaw
from slicedrift.frontends.emmett.testing_tools import EMMETT
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import CALL, NameResolver, Referent, SourceNode
from slicedrift.languages.typescript.syntax import field, parts, text_of

Path = tuple[str, ...]
Leaves = dict[Path, Referent]
"""The innermost values of an event, each by the keys that lead to it."""
_MAX_DEPTH = 8
_MOST_EVENTS = 50
_MOST_LEAVES = 2000
_OPAQUE = ("Date", "Map", "Set")


def loose_expectations(resolver: NameResolver, then: SourceNode, has_fields: Callable[[str], bool]) -> Iterator[Flaw]:
    events = [_event(resolver, code) for code in _expected_events(resolver, then)[:_MOST_EVENTS]]
    for event in events:
        yield from _loose_leaves(then, event, has_fields)
    for name in _repeated([event for event in events if ("type",) in event]):
        problem = f"One actual {name} satisfies two of the expected events, so the other may be anything."
        yield Flaw("repeated-expectation", then, problem, name)


def _expected_events(resolver: NameResolver, then: SourceNode) -> list[SourceNode]:
    expected = resolver.value(then.arguments[0])
    if not isinstance(expected, SourceNode):
        return []
    if expected.node.type == "array":
        return [expected.at(node) for node in parts(expected.node)]
    return [expected]


def _repeated(events: list[Leaves]) -> list[str]:
    """The names of the events that ask for nothing but what another one asks for."""
    if len(events) < 2:
        return []
    asked = [{(path, _identity(leaf)) for path, leaf in event.items()} for event in events]
    pairs = permutations(range(len(events)), 2)
    return list(dict.fromkeys(_type_of(events[first]) for first, second in pairs if asked[first] <= asked[second]))


def _loose_leaves(then: SourceNode, event: Leaves, has_fields: Callable[[str], bool]) -> Iterator[Flaw]:
    name = _type_of(event)
    for path, leaf in event.items():
        if path == ("metadata",):
            continue  # an event's type asks for the key, so `{}` there is no attempt to check something
        if path == ("data",) and not has_fields(name):
            continue
        if path and isinstance(leaf, SourceNode) and leaf.node.type in ("new_expression", "object", "array"):
            yield from _loose_leaf(then, name, path, leaf.node)


def _loose_leaf(then: SourceNode, event_name: str, path: Path, leaf: Node) -> Iterator[Flaw]:
    place = f"{event_name}'s {'.'.join(path)}"
    if leaf.type == "new_expression":
        kind = text_of(field(leaf, "constructor"))
        if kind in _OPAQUE:
            yield Flaw("unchecked-value", then, f"{place} is expected as a {kind}, so any {kind} matches.", place)
    elif leaf.type == "object" and not parts(leaf):
        yield Flaw("empty-expectation", then, f"{place} is expected as {{}}, so any object matches.", place)
    elif leaf.type == "array" and not parts(leaf):
        yield Flaw("empty-expectation", then, f"{place} is expected as [], so any list matches.", place)


def _event(resolver: NameResolver, code: SourceNode) -> Leaves:
    value = resolver.value(code)
    if not isinstance(value, SourceNode) or not _is_emmetts_builder(resolver, value):
        return _flattened(resolver, {(): value})
    arguments = zip(("type", "data", "metadata"), value.arguments, strict=False)
    return _flattened(resolver, {(key,): resolver.value(argument) for key, argument in arguments})


def _is_emmetts_builder(resolver: NameResolver, code: SourceNode) -> bool:
    if code.node.type != "call_expression":
        return False
    called = resolver.call_path(code)
    return called.package.startswith(EMMETT) and called.words in (("event", CALL), ("command", CALL))


def _flattened(resolver: NameResolver, values: Leaves) -> Leaves:
    leaves: Leaves = {}
    pending = list(reversed(values.items()))
    while pending:
        path, value = pending.pop()
        is_small = len(path) < _MAX_DEPTH and len(leaves) < _MOST_LEAVES
        if is_small and (members := _members(resolver, value, _MAX_DEPTH)):
            pending += [((*path, key), member) for key, member in reversed(members.items())]
        else:
            leaves[path] = value
    return leaves


def _members(resolver: NameResolver, value: Referent, depth: int) -> dict[str, Referent] | None:
    """None for anything but an array or an object that is written out."""
    if not isinstance(value, SourceNode) or not depth:
        return None
    if value.node.type == "array":
        return {str(number): resolver.value(value.at(item)) for number, item in enumerate(parts(value.node))}
    if value.node.type == "object":
        return _members_of_object(resolver, value, depth)
    return None


def _members_of_object(resolver: NameResolver, code: SourceNode, depth: int) -> dict[str, Referent]:
    members: dict[str, Referent] = {}
    for member in parts(code.node):
        if member.type != "spread_element":
            written = member.child_by_field_name("value") or member
            members[nodes.key_of(member) or ""] = resolver.value(code.at(written))
            continue
        spread = _members(resolver, resolver.value(code.at(parts(member)[0])), depth - 1)
        if spread is None:
            # What cannot be seen may replace any member before it.
            members = {key: value for key, value in members.items() if key == "type"}
            spread = {"…": code.at(member)}
        members |= spread
    return members


def _type_of(event: Leaves) -> str:
    name = event.get(("type",))
    if isinstance(name, SourceNode) and name.node.type == "string":
        return nodes.plain_text(name.node)
    return "the event"


def _identity(leaf: Referent) -> object:
    """Equal only for values that are certainly the same."""
    if not isinstance(leaf, SourceNode):
        return leaf
    if leaf.node.type in nodes.NAMES:
        return text_of(leaf.node), leaf.frames
    if leaf.node.type in nodes.LITERALS or not leaf.node.named_child_count:
        return leaf.node.type == "string", nodes.plain_text(leaf.node)
    return leaf
