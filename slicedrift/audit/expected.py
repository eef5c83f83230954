"""The parts of expected events that Emmett's subset matching does not compare."""

from collections.abc import Callable, Iterator
from itertools import permutations

from slicedrift.audit.flaws import Flaw
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import CALL, EMMETT, Code, Program, Value
from slicedrift.languages.typescript.syntax import field, parts, text_of

Path = tuple[str, ...]
Leaves = dict[Path, Value]
_MAX_DEPTH = 8
_MOST_EVENTS = 50
_MOST_LEAVES = 2000
_OPAQUE = ("Date", "Map", "Set")


def loose_expectations(program: Program, then: Code, has_fields: Callable[[str], bool]) -> Iterator[Flaw]:
    expected = program.value(then.arguments[0])
    if not isinstance(expected, Code):
        return
    listed = [expected.at(node) for node in parts(expected.node)] if expected.node.type == "array" else [expected]
    events = [_event(program, code) for code in listed[:_MOST_EVENTS]]
    for event in events:
        name = _type_of(event)
        for path, leaf in event.items():
            if isinstance(leaf, Code) and path and (path != ("data",) or has_fields(name)):
                yield from _loose_leaf(then, f"{name}'s {'.'.join(path)}", leaf)
    known = [{(path, _identity(leaf)) for path, leaf in event.items()} for event in events if ("type",) in event]
    names = [_type_of(event) for event in events if ("type",) in event]
    for name in dict.fromkeys(names[a] for a, b in permutations(range(len(known)), 2) if known[a] <= known[b]):
        problem = f"One actual {name} satisfies two of the expected events, so the other may be anything."
        yield Flaw("repeated-expectation", then, problem, name)


def _loose_leaf(then: Code, place: str, leaf: Code) -> Iterator[Flaw]:
    node = leaf.node
    if node.type == "new_expression" and (kind := text_of(field(node, "constructor"))) in _OPAQUE:
        yield Flaw("unchecked-value", then, f"{place} is expected as a {kind}, so any {kind} matches.", place)
    elif node.type in ("object", "array") and not parts(node):
        empty, kind = ("{}", "object") if node.type == "object" else ("[]", "list")
        yield Flaw("empty-expectation", then, f"{place} is expected as {empty}, so any {kind} matches.", place)


def _event(program: Program, code: Code) -> Leaves:
    value, found = program.value(code), Leaves()
    if isinstance(value, Code) and value.node.type == "call_expression":
        package, words, _ = program.spine(value)
        if package.startswith(EMMETT) and words in (("event", CALL), ("command", CALL)):
            for key, argument in zip(("type", "data", "metadata"), value.arguments, strict=False):
                _flatten(program, program.value(argument), (key,), found)
            return found
    _flatten(program, value, (), found)
    return found


def _flatten(program: Program, value: Value, path: Path, found: Leaves) -> None:
    is_small = len(path) < _MAX_DEPTH and len(found) < _MOST_LEAVES
    members = _members(program, value, _MAX_DEPTH) if is_small else None
    if not members:
        found[path] = value
    for key, member in (members or {}).items():
        _flatten(program, member, (*path, key), found)


def _members(program: Program, value: Value, depth: int) -> dict[str, Value] | None:
    if not isinstance(value, Code) or value.node.type not in ("object", "array") or not depth:
        return None
    if value.node.type == "array":
        return {str(number): program.value(value.at(item)) for number, item in enumerate(parts(value.node))}
    members: dict[str, Value] = {}
    for member in parts(value.node):
        if member.type == "spread_element":
            spread = program.value(value.at(parts(member)[0]))
            inner = _members(program, spread, depth - 1)
            if inner is None:
                # What cannot be seen may replace any member before it.
                members = {key: one for key, one in members.items() if key == "type"} | {"…": value.at(member)}
            members |= inner or {}
        else:
            members[nodes.key_of(member) or ""] = program.value(value.at(member.child_by_field_name("value") or member))
    return members


def _type_of(event: Leaves) -> str:
    name = event.get(("type",))
    return nodes.plain_text(name.node) if isinstance(name, Code) and name.node.type == "string" else "the event"


def _identity(leaf: Value) -> object:
    """Equal only for values that are certainly the same."""
    if isinstance(leaf, Code) and (leaf.node.type in nodes.LITERALS or not leaf.node.named_child_count):
        is_name = leaf.node.type in nodes.NAMES
        return leaf.node.type == "string", nodes.plain_text(leaf.node), leaf.frames if is_name else ()
    return leaf
