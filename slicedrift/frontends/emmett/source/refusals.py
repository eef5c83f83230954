"""What a `decide` throws, itself or through the project's own functions."""

import re

from tree_sitter import Node

from slicedrift.core.declarations import Refusal
from slicedrift.frontends.emmett.source.branches import Branches, Commands, Reach
from slicedrift.frontends.emmett.source.functions import called_function, callee_name
from slicedrift.frontends.emmett.source.module import SourceModule
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.evaluator.coercion import unescape
from slicedrift.languages.typescript.symbols import SourceNode
from slicedrift.languages.typescript.syntax import field, line_of, parts, text_of

_AT_RUN_TIME = "…"
_KEYS = ("message", "code", "reason", "error", "type", "name")
_GENERAL_CLASS = re.compile(r"(?:Type|Range|Emmett|IllegalState|Validation|Domain)?(?:Error|Exception)")
_FOR_WHAT_CANNOT_HAPPEN = re.compile(rb"(?::|\bsatisfies|\bas)\s+never\b")
_MAX_CALL_DEPTH = 4
_MAX_CALLS = 300
_MAX_TEXT_DEPTH = 20


class Refusals:
    """Collects the errors of one `decide`, command by command."""

    def __init__(self, module: SourceModule, decide: SourceNode, commands: Commands) -> None:
        self._module = module
        self._resolver = module.resolver
        self._branches = Branches(module.resolver, commands)
        self._calls = 0
        self.by_command: dict[str, dict[tuple[str, ...], Refusal]] = {command: {} for command in commands}
        """Each command's refusals, by their texts."""
        self._search(decide, Reach(commands), 0)

    def _search(self, function: SourceNode, reach: Reach, depth: int) -> None:
        for node in nodes.descendants(field(function.node, "body")):
            kind = node.type
            if kind == "throw_statement" and self._counts(function.at(node)):
                self._add(function.at(node), reach)
            elif kind == "call_expression" and depth < _MAX_CALL_DEPTH and self._calls < _MAX_CALLS:
                self._search_called(function.at(node), reach, depth)

    def _search_called(self, call: SourceNode, reach: Reach, depth: int) -> None:
        helper = called_function(self._resolver, call)
        if helper is None or callee_name(call.node) == "evolve" or not self._counts(call):
            return
        is_searched_in_place = helper.path == call.path and any(map(helper.node.__eq__, nodes.ancestors(call.node)))
        takes_never = any(_FOR_WHAT_CANNOT_HAPPEN.search(one.text or b"") for one in nodes.parameters_of(helper.node))
        if not is_searched_in_place and not takes_never:
            self._calls += 1
            self._search(helper, self._branches.at(call, reach), depth + 1)

    def _counts(self, code: SourceNode) -> bool:
        """Not where it is ignored, where a `catch` takes it, or where the types say that it cannot happen."""
        if code.path == self._module.path and self._module.ignores(code.node):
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

    def _add(self, throw: SourceNode, reach: Reach) -> None:
        texts = self._texts_of_error(throw.at(parts(throw.node)[0]))
        if not texts:
            return  # such as an error that is only thrown again
        # The text's own place is where the rule is, even if a helper throws it.
        _, place = texts[0]
        refusal = Refusal(tuple(dict.fromkeys(text for text, _ in texts)), place.path, line_of(place.node))
        for command in self._branches.at(throw, reach).commands:
            self.by_command[command].setdefault(refusal.texts, refusal)

    def _texts_of_error(self, thrown: SourceNode) -> list[tuple[str, SourceNode]]:
        """Each with where it is written, the most telling first."""
        error = self._resolver.value(thrown)
        if not isinstance(error, SourceNode):
            return []
        if error.node.type not in ("new_expression", "call_expression"):
            return self._texts_in(error)
        texts = [text for argument in error.arguments for text in self._texts_in(argument)]
        texts.sort(key=lambda text: " " not in text[0])  # a sentence before a code
        class_name = text_of(error.node.child_by_field_name("constructor") or error.node)
        if error.node.type == "new_expression" and not _GENERAL_CLASS.fullmatch(class_name):
            texts.append((class_name, error))
        return texts

    def _texts_in(self, code: SourceNode) -> list[tuple[str, SourceNode]]:
        value = self._resolver.value(code)
        if not isinstance(value, SourceNode):
            return []
        written = [value]
        if value.node.type == "object":
            members = (self._resolver.member(value, key) for key in _KEYS)
            written = [member for member in members if isinstance(member, SourceNode)]
        texts = [(self._text(one, 0), one) for one in written]
        return [(text, one) for text, one in texts if any(map(str.isalpha, text))]

    def _text(self, code: SourceNode, depth: int) -> str:
        value = self._resolver.value(code)
        if not isinstance(value, SourceNode) or depth > _MAX_TEXT_DEPTH:
            return _AT_RUN_TIME
        node = value.node
        if node.type == "template_string":
            return "".join(self._piece(value.at(part), depth) for part in parts(node))
        if node.type == "binary_expression" and field(node, "operator").type == "+":
            return "".join(self._piece(value.at(field(node, side)), depth + 1) for side in ("left", "right"))
        if node.type == "number":
            return text_of(node)
        return self._resolver.text(value) or _AT_RUN_TIME

    def _piece(self, piece: SourceNode, depth: int) -> str:
        """Of a template or a sum. A variable in it is not followed far: texts can double at each step."""
        if piece.node.type in ("string_fragment", "escape_sequence"):
            return unescape(text_of(piece.node))
        if piece.node.type == "template_substitution":
            return self._text(piece.at(parts(piece.node)[0]), max(depth, _MAX_TEXT_DEPTH - 2) + 1)
        if piece.node.type in nodes.NAMES:
            depth = max(depth, _MAX_TEXT_DEPTH - 2)
        return self._text(piece, depth)


def _catches(outer: Node, inner: Node) -> bool:
    """Whether a `try` takes what is thrown in it, and does not throw it again."""
    handler = outer.child_by_field_name("handler") if outer.type == "try_statement" else None
    if handler is None or inner != field(outer, "body"):
        return False
    caught = handler.child_by_field_name("parameter")
    throws = (node for node in nodes.descendants(handler) if node.type == "throw_statement")
    return not any(caught and parts(throw)[0].text == caught.text for throw in throws)
