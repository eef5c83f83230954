"""What a `decide` throws, itself or through the project's own functions."""

import re

from tree_sitter import Node

from slicedrift.core.declarations import Refusal
from slicedrift.frontends.emmett.directives import Directives
from slicedrift.frontends.emmett.source.branches import Branches, Commands, Reach
from slicedrift.frontends.emmett.source.module import SourceModule
from slicedrift.frontends.emmett.source.named_functions import called_function, callee_name, cannot_follow
from slicedrift.frontends.emmett.source.thrown_texts import PlacedText, ThrownTexts
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.symbols import SourceNode
from slicedrift.languages.typescript.syntax import field, line_of, parts

_ASSERTIONS = (b"assert", b"assert.ok", b"invariant")
_FOR_WHAT_CANNOT_HAPPEN = re.compile(rb"(?::|\bsatisfies|\bas)\s+never\b")
_MAX_CALL_DEPTH = 4
_MAX_CALLS = 300


class Refusals:
    """Collects the errors of one `decide`, command by command."""

    def __init__(self, module: SourceModule, decide: SourceNode, commands: Commands) -> None:
        self._module = module
        self._resolver = module.resolver
        self._branches = Branches(module.resolver, commands)
        self._texts = ThrownTexts(module.resolver)
        self._directives: dict[str, Directives] = {}
        """Those of the other files, by path."""
        self._calls = 0
        self.by_command: dict[str, dict[tuple[str, ...], Refusal]] = {command: {} for command in commands}
        """Each command's refusals, by their texts."""
        self.unread: dict[str, str] = {}
        """By command: why it may have more refusals."""
        self._search(decide, Reach(commands), 0)

    def _search(self, function: SourceNode, reach: Reach, depth: int) -> None:
        for node in nodes.descendants(field(function.node, "body")):
            kind = node.type
            if kind == "throw_statement" and self._counts(function.at(node)) and not self._is_thrown_again(node):
                self._add(function.at(node), self._texts.of_error(function.at(parts(node)[0])), reach)
            elif kind == "call_expression" and depth < _MAX_CALL_DEPTH and self._calls < _MAX_CALLS:
                self._search_called(function.at(node), reach, depth)

    def _search_called(self, call: SourceNode, reach: Reach, depth: int) -> None:
        helper = called_function(self._resolver, call)
        if helper is None:
            self._add_assertion(call, reach)
            return
        if callee_name(call.node) == "evolve" or not self._counts(call):
            return
        is_searched_in_place = helper.path == call.path and any(map(helper.node.__eq__, nodes.ancestors(call.node)))
        takes_never = any(_FOR_WHAT_CANNOT_HAPPEN.search(one.text or b"") for one in nodes.parameters_of(helper.node))
        if not is_searched_in_place and not takes_never:
            self._calls += 1
            self._search(helper, self._branches.at(call, reach), depth + 1)

    def _add_assertion(self, call: SourceNode, reach: Reach) -> None:
        """`assert(holds, 'Text')` throws too. One with no text is only a check of the code."""
        if field(call.node, "function").text in _ASSERTIONS and len(call.arguments) == 2 and self._counts(call):
            self._add(call, self._texts.of_error(call.arguments[1]), reach)

    def _counts(self, code: SourceNode) -> bool:
        """Not where it is ignored, where a `catch` takes it, or where the types say that it cannot happen."""
        if self._is_ignored(code):
            return False
        inner = code.node
        for outer in nodes.ancestors(code.node):
            if outer.type in nodes.FUNCTIONS:
                break
            if _catches(outer, inner):
                return False
            if outer.type == "switch_default" and _FOR_WHAT_CANNOT_HAPPEN.search(outer.text or b""):
                return False
            inner = outer
        return True

    def _add(self, throw: SourceNode, texts: list[PlacedText], reach: Reach) -> None:
        commands = self._branches.at(throw, reach).commands
        if not texts or self._branches.is_unclear(throw):
            self._give_up(throw, commands)
            return
        # The text's own place is where the rule is, even if a helper throws it.
        _, place = texts[0]
        refusal = Refusal(tuple(dict.fromkeys(text for text, _ in texts)), place.path, line_of(place.node))
        for command in commands:
            self.by_command[command].setdefault(refusal.texts, refusal)

    def _give_up(self, code: SourceNode, commands: Commands) -> None:
        for command in commands:
            self.unread.setdefault(command, cannot_follow(code))

    def _is_ignored(self, code: SourceNode) -> bool:
        if code.path == self._module.path:
            return self._module.ignores(code.node)
        if code.path not in self._directives:
            root = self._resolver.root(code.path).node
            has_ignores = b"slicedrift-ignore" in (root.text or b"")
            text = self._resolver.sources.read(code.path) if has_ignores else b""
            self._directives[code.path] = Directives(text, root, has_tests=False)
        directives = self._directives[code.path]
        return bool(directives) and "ignore" in directives.around([code.node])

    def _is_thrown_again(self, throw: Node) -> bool:
        thrown = parts(throw)[0]
        binding = self._resolver.declaration(thrown) if thrown.type == "identifier" else None
        return binding is not None and binding.scope.type == "catch_clause"


def _catches(outer: Node, inner: Node) -> bool:
    """Whether a `try` takes what is thrown in it, and does not throw it again."""
    handler = outer.child_by_field_name("handler") if outer.type == "try_statement" else None
    if handler is None or inner != field(outer, "body"):
        return False
    caught = handler.child_by_field_name("parameter")
    throws = (node for node in nodes.descendants(handler) if node.type == "throw_statement")
    return not any(caught and parts(throw)[0].text == caught.text for throw in throws)
