"""The texts by which an error can be told: its message, its code and its class."""

import re

from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.evaluator.coercion import unescape
from slicedrift.languages.typescript.symbols import NameResolver, Referent, SourceNode
from slicedrift.languages.typescript.syntax import field, parts, text_of

PlacedText = tuple[str, SourceNode]
"""A text, and where it is written."""

_AT_RUN_TIME = "…"
_KEYS = ("message", "code", "reason", "error", "type", "name")
_GENERAL_CLASS = re.compile(r"(?:Type|Range|Emmett|IllegalState|Validation|Domain)?(?:Error|Exception)")
_MAX_TEXT_DEPTH = 20


class ThrownTexts:
    """Reads the texts of what is thrown."""

    def __init__(self, resolver: NameResolver) -> None:
        self._resolver = resolver

    def of_error(self, thrown: SourceNode) -> list[PlacedText]:
        """The most telling first."""
        error = self._built_by_a_static_method(self._resolver.value(thrown))
        if not isinstance(error, SourceNode):
            return []
        if error.node.type not in ("new_expression", "call_expression"):
            return self._texts_in(error)
        # A class is shared, so its text is placed where the error is made.
        texts = [(text, error) for argument in self._given_to_super(error) for text, _ in self._texts_in(argument)]
        texts += [text for argument in error.arguments for text in self._texts_in(argument)]
        texts.sort(key=lambda text: " " not in text[0])  # a sentence before a code
        class_name = text_of(error.node.child_by_field_name("constructor") or error.node)
        if error.node.type == "new_expression" and not _GENERAL_CLASS.fullmatch(class_name):
            texts.append((class_name, error))
        return texts

    def _built_by_a_static_method(self, error: Referent) -> Referent:
        """For `RentError.tooLong()`, what the method returns. Any other error stays as it is."""
        if not isinstance(error, SourceNode) or error.node.type != "call_expression":
            return error
        callee = field(error.node, "function")
        if callee.type != "member_expression":
            return error
        method = self._method(error.at(field(callee, "object")), text_of(field(callee, "property")))
        if method is None or len(results := nodes.returned_by(method.node)) != 1:
            return error
        return self._resolver.value(method.entered_by(error).at(results[0]))

    def _given_to_super(self, error: SourceNode) -> list[SourceNode]:
        class_name = error.node.child_by_field_name("constructor")
        constructor = class_name and self._method(error.at(class_name), "constructor")
        if constructor is None:
            return []
        calls = (node for node in nodes.descendants(constructor.node) if node.type == "call_expression")
        call = next((call for call in calls if field(call, "function").type == "super"), None)
        return constructor.entered_by(error).at(call).arguments if call else []

    def _method(self, class_name: SourceNode, name: str) -> SourceNode | None:
        class_ = self._resolver.definition(class_name) if class_name.node.type == "identifier" else None
        if not isinstance(class_, SourceNode) or not class_.node.type.endswith("class_declaration"):
            return None
        methods = (one for one in parts(field(class_.node, "body")) if one.type == "method_definition")
        return next((class_.at(method) for method in methods if nodes.key_of(method) == name), None)

    def _texts_in(self, code: SourceNode) -> list[PlacedText]:
        """Those of a text, or of an object with a message or a code."""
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
