"""The events that a `decide` returns, command by command."""

from tree_sitter import Node

from slicedrift.frontends.emmett.source.branches import Branches, Commands, Reach
from slicedrift.frontends.emmett.source.growing_lists import may_grow, values_of
from slicedrift.frontends.emmett.source.named_functions import (
    built_message_names,
    called_function,
    cannot_follow,
    has_data,
)
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.bindings import Binding
from slicedrift.languages.typescript.symbols import NameResolver, SourceNode, function_in
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of

_NO_EVENT = ("null", "undefined", "false")
_AROUND_EVENTS = ("array", "spread_element", "await_expression")
_KEEP_THE_ITEMS = ("filter", "slice", "flat", "sort", "toSorted", "reverse", "toReversed", "concat")
_NO_EVENT_CLASSES = ("Array", "Error", "Exception")
_MAX_DEPTH = 40
_MAX_STEPS = 5000


class EmittedEvents:
    """Follows what one `decide` returns, through lists, variables and the project's own functions."""

    def __init__(self, resolver: NameResolver, decide: SourceNode, commands: Commands) -> None:
        self._resolver = resolver
        self._branches = Branches(resolver, commands)
        self._has_several_commands = len(commands) > 1
        self._steps = 0
        self._being_followed: set[Node] = set()
        self.by_command: dict[str, list[str]] = {command: [] for command in commands}
        self.unread: dict[str, str] = {}
        """By command: why it may have more events."""
        self.doubtful: set[str] = set()
        """The names of the classes, and of the objects with no `data`. Those may be no events."""
        self._follow_returns(decide, Reach(commands), 0)

    def _follow_returns(self, function: SourceNode, reach: Reach, depth: int) -> None:
        for returned in nodes.returned_by(function.node) + _yielded_by(function.node):
            self._follow(function.at(returned), reach, depth + 1)

    def _follow(self, code: SourceNode, reach: Reach, depth: int) -> None:
        code = code.at(nodes.unwrapped(code.node))
        if self._has_several_commands:
            reach = self._branches.at(code, reach)
        self._steps += 1
        if not reach.commands or code.node.type in _NO_EVENT:
            return
        if depth > _MAX_DEPTH or self._steps > _MAX_STEPS:
            self._give_up(code, reach)
        elif names := self._names_of(code):
            self._add(names, code, reach)
        elif (sources := self._sources_of(code)) is None:
            self._give_up(code, reach)
        elif code.node not in self._being_followed:  # as in `events = [...events, more]`
            self._being_followed.add(code.node)
            for source in sources:
                follow = self._follow_returns if function_in(source) else self._follow
                follow(source, reach, depth + 1)
            self._being_followed.remove(code.node)

    def _names_of(self, code: SourceNode) -> list[str] | None:
        node = code.node
        if _events_of_result(node):
            return None
        names = built_message_names(self._resolver, code) or _class_name(node)
        if names and node.type != "call_expression" and not has_data(node):
            self.doubtful.update(names)
        return names

    def _add(self, names: list[str], code: SourceNode, reach: Reach) -> None:
        if len(reach.commands) > 1 and not reach.is_named:
            self._give_up(code, reach)  # it is not known which of the commands it is for
            return
        for command in reach.commands:
            self.by_command[command] += names

    def _give_up(self, code: SourceNode, reach: Reach) -> None:
        for command in reach.commands:
            self.unread.setdefault(command, cannot_follow(code))

    def _sources_of(self, code: SourceNode) -> list[SourceNode] | None:
        """The expressions that its events come from, and the functions that return them. None if that is not known."""
        node = code.node
        if node.type in _AROUND_EVENTS:
            return [code.at(part) for part in parts(node)]
        if node.type == "ternary_expression":
            return [code.at(field(node, "consequence")), code.at(field(node, "alternative"))]
        if node.type == "binary_expression":
            is_guard = field(node, "operator").type == "&&"
            return [code.at(field(node, side)) for side in (["right"] if is_guard else ["left", "right"])]
        if node.type == "call_expression":
            return self._sources_of_call(code)
        if variable := self._local_variable(code):
            values = values_of(variable)
            return None if values is None else list(map(code.at, values))
        if events := _events_of_result(node):
            return [code.at(events)]
        return self._sources_by_value(code)

    def _sources_by_value(self, code: SourceNode) -> list[SourceNode] | None:
        node = code.node
        value = self._resolver.member(code, "events") if node.type == "object" else self._resolver.value(code)
        if not isinstance(value, SourceNode) or value.node == node or may_grow(self._resolver, value.node):
            return None
        return [value]

    def _sources_of_call(self, call: SourceNode) -> list[SourceNode] | None:
        if function := called_function(self._resolver, call):
            return [function]
        callee = nodes.unwrapped(field(call.node, "function"))
        if callee.type != "member_expression":
            return None
        method = text_of(field(callee, "property"))
        if text_of(callee) == "Promise.resolve":
            return call.arguments
        if method in _KEEP_THE_ITEMS:
            return [call.at(field(callee, "object")), *(call.arguments if method == "concat" else ())]
        if method in ("map", "flatMap", "from") and call.arguments:
            callback = function_in(self._resolver.value(call.arguments[-1]))
            return callback and [callback]
        return None

    def _local_variable(self, name: SourceNode) -> Binding | None:
        """A plain variable inside a function."""
        binding = self._resolver.declaration(name.node) if name.node.type in nodes.NAMES else None
        if binding is None or binding.scope.type == "program" or binding.declarer.type != "variable_declarator":
            return None
        return binding if binding.pattern.type == "identifier" else None


def _class_name(node: Node) -> list[str] | None:
    name = text_of(field(node, "constructor")) if node.type == "new_expression" else None
    return [name] if name and not name.endswith(_NO_EVENT_CLASSES) else None


def _events_of_result(node: Node) -> Node | None:
    """The `events` of an object such as `{ type: 'Success', events }`."""
    if node.type != "object" or has_data(node):
        return None
    member = next((member for member in parts(node) if nodes.key_of(member) == "events"), None)
    return member and (member.child_by_field_name("value") or member)


def _yielded_by(function: Node) -> list[Node]:
    if not has_token(function, "*"):
        return []
    yields = (node for node in nodes.descendants(function, into_functions=False) if node.type == "yield_expression")
    return [value for node in yields for value in parts(node)]
