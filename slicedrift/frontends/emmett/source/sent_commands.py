"""The commands that a reactor sends."""

from slicedrift.frontends.emmett.source.named_functions import (
    built_message_names,
    called_function,
    callee_name,
    cannot_follow,
    has_data,
)
from slicedrift.languages.typescript.symbols import NameResolver, Referent, SourceNode, function_in
from slicedrift.languages.typescript.syntax import field, parts, text_of

_MAX_CALL_DEPTH = 3
_MAX_CALLS = 200


class SentCommands:
    """Finds the messages that a reactor's `eachMessage` builds, itself or through the project's own functions.

    A command bus can have any form, so a message that is built counts as sent.
    """

    def __init__(self, resolver: NameResolver, reaction: Referent) -> None:
        self._resolver = resolver
        self._calls = 0
        self.unseen_call: str | None = None
        """The first that cannot be followed, and is given no message that can be seen."""
        self.names: list[str] = []
        if function := function_in(reaction):
            self._search(function, 0)
        else:
            self.unseen_call = "its `eachMessage` cannot be followed"

    @property
    def unread(self) -> str | None:
        """Where no command is seen, a call that cannot be followed may send one."""
        return None if self.names else self.unseen_call

    def _search(self, function: SourceNode, depth: int) -> None:
        pending = [field(function.node, "body")]
        while pending:
            node = pending.pop()
            if names := self._message_names(function.at(node)):
                self.names += names
            elif node.type != "catch_clause":  # what goes to a dead-letter queue is not sent
                if node.type == "call_expression":
                    self._search_called(function.at(node), depth)
                pending += reversed(node.named_children)

    def _message_names(self, code: SourceNode) -> list[str] | None:
        if code.node.type == "object" and not has_data(code.node):
            return None
        return built_message_names(self._resolver, code)

    def _search_called(self, call: SourceNode, depth: int) -> None:
        if text_of(field(call.node, "function")).startswith("console."):
            return
        self._calls += 1
        is_handling = callee_name(call.node).startswith(("decide", "evolve"))  # what those build are events
        helper = None if is_handling else called_function(self._resolver, call)
        if helper and depth < _MAX_CALL_DEPTH and self._calls < _MAX_CALLS:
            self._search(helper, depth + 1)
        elif names := self._given_messages(call):
            self.names += names
        else:
            self.unseen_call = self.unseen_call or cannot_follow(call)

    def _given_messages(self, call: SourceNode) -> list[str]:
        given = (item for one in call.arguments for item in _items_of(one))
        values = map(self._resolver.value, given)
        written = (value for value in values if isinstance(value, SourceNode))
        return [name for value in written for name in self._message_names(value) or ()]


def _items_of(argument: SourceNode) -> list[SourceNode]:
    return list(map(argument.at, parts(argument.node))) if argument.node.type == "array" else [argument]
