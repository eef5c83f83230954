"""What a name refers to, as a value or as a type.

Nothing is evaluated, and what is not certain is left as it is written. `bindings.py` finds a name in its own file,
`definitions.py` follows it through imports, and this module goes on from there to its value.
"""

from __future__ import annotations

from typing import NamedTuple

from tree_sitter import Node

from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.bindings import Binding, Scopes
from slicedrift.languages.typescript.definitions import Definition, Definitions, External, StandIn
from slicedrift.languages.typescript.module_syntax import WHOLE_MODULE
from slicedrift.languages.typescript.nodes import FUNCTIONS, NAMES
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of

CALL = "()"
_MAX_DEPTH = 40
_MAX_STEPS = 2000
_CHAINED = NAMES | {"call_expression", "member_expression"}


class SourceNode(NamedTuple):
    """A syntax node, with the file that it is in."""

    node: Node
    path: str
    frames: tuple[Frame, ...] = ()
    """The calls through which the functions around it were entered."""

    def at(self, node: Node) -> SourceNode:
        return SourceNode(node, self.path, self.frames)

    @property
    def arguments(self) -> list[SourceNode]:
        return [self.at(node) for node in nodes.arguments_of(self.node)]

    def entered_by(self, call: SourceNode) -> SourceNode:
        """This function, with the call's arguments for its parameters."""
        return SourceNode(self.node, self.path, (*self.frames, Frame(self.node, call)))


class Frame(NamedTuple):
    """A function, with the call that gives its parameters their values."""

    function: Node
    call: SourceNode


class CallPath(NamedTuple):
    """A row of members and calls: `expect(a).not.toBe(b)` has the words `expect () not toBe ()`, and two calls."""

    package: str
    """The package that the first word comes from, if any."""
    words: tuple[str, ...]
    calls: tuple[SourceNode, ...]


Referent = SourceNode | External


def function_in(value: Referent | None) -> SourceNode | None:
    if isinstance(value, SourceNode) and value.node.type in FUNCTIONS:
        return value
    return None


class NameResolver:
    """Follows names through constants, imports, members and simple functions.

    It keeps every tree that it has looked at, because nodes are compared by identity. It costs nothing to make, so
    make one for a file or a batch of files, and drop it. What is worth keeping for longer is in `sources`.
    """

    def __init__(self, sources: SourceFiles, stand_in: StandIn | None = None) -> None:
        self.sources = sources
        self._scopes = Scopes()
        self._definitions = Definitions(sources, self._scopes, stand_in)
        self._returned: dict[Node, list[Node]] = {}
        self._values: dict[SourceNode, Referent] = {}
        self._steps = 0
        self._gave_up = False
        """Whether the question at hand has run into a limit. What is found after that is not remembered."""

    def root(self, path: str) -> SourceNode:
        """A whole file. Raises BrokenFile."""
        return SourceNode(self._definitions.tree(path), path)

    def locate(self, node: Node) -> SourceNode:
        """A node of a tree that `root` gave, with its file."""
        return SourceNode(node, self._definitions.path_of(node))

    def declaration(self, name: Node) -> Binding | None:
        """Where a value's name is declared in its own file, which may be in an import."""
        return self._scopes.binding(name)

    def definition(self, name: SourceNode, is_type: bool = False) -> Referent | None:
        """The node that declares a value's or a type's name, through any imports and barrels.

        A type's name may be qualified by its module, as in `events.Booked`.
        """
        if name.node.type in ("nested_type_identifier", "nested_identifier"):
            found = self._in_module(name, is_type)
        else:
            found = self._definitions.of_name(name.node, name.path, is_type)
        if isinstance(found, Definition):
            return SourceNode(found.binding.declarer, found.path)
        return found

    def _in_module(self, qualified: SourceNode, is_type: bool) -> Definition | External | None:
        module_name, name = parts(qualified.node)
        module = self.definition(qualified.at(module_name), is_type)
        if isinstance(module, External):
            return External(module.package, text_of(name))
        if module and module.node.type == "program":
            return self._definitions.of_export(module.path, text_of(name), is_type)
        return None

    @property
    def followed_imports(self) -> set[str]:
        """The specifiers of all the imports that it has followed."""
        return self._definitions.followed_imports

    def type_names(self, path: str) -> list[SourceNode]:
        """The names that a file's top level declares or imports, and that may be types."""
        root = self.root(path)
        declarers = self._scopes.declarers(root.node, is_type=True).values()
        return [root.at(_name_node(declarer)) for declarer in declarers]

    def value(self, code: SourceNode) -> Referent:
        """What an expression stands for, as far as that is certain."""
        self._steps = 0
        self._gave_up = False
        return self._value(code, 0)

    def text(self, code: SourceNode) -> str | None:
        """The text that an expression stands for, be it written there, in a constant or in an enum."""
        value = self.value(code)
        if not isinstance(value, SourceNode):
            return None
        if value.node.type == "member_expression":
            return self._text_in_enum(value)
        if value.node.type == "template_string" and b"${" not in (value.node.text or b""):
            return nodes.plain_text(value.node)
        return nodes.string_value(value.node)

    def _text_in_enum(self, member: SourceNode) -> str | None:
        enum = self.definition(member.at(field(member.node, "object")))
        if not isinstance(enum, SourceNode) or enum.node.type != "enum_declaration":
            return None
        name = text_of(field(member.node, "property"))
        named = (one for one in parts(field(enum.node, "body")) if nodes.key_of(one) == name)
        return next((nodes.string_value(one.child_by_field_name("value")) for one in named), None)

    def member(self, code: SourceNode, name: str) -> Referent | None:
        """What a member of an object or of a module stands for."""
        return self._member(self.value(code), name, 0)

    def call_path(self, code: SourceNode) -> CallPath:
        """The members and calls as they are written, after those of the expression that they start from."""
        words: list[str] = []
        calls: list[SourceNode] = []
        current: Referent = code
        while isinstance(current, SourceNode) and len(words) < _MAX_DEPTH:
            node = current.node
            if node.type == "call_expression":
                words.append(CALL)
                calls.append(current)
                current = self._next_in_row(current.at(field(node, "function")))
            elif node.type == "member_expression":
                words.append(text_of(field(node, "property")))
                current = self._next_in_row(current.at(field(node, "object")))
            else:
                words.append(text_of(node) if node.type in NAMES else "")
                break
        package = ""
        if isinstance(current, External):
            package = current.package
            if not current.is_whole_module:
                words.append(current.name)
        return CallPath(package, tuple(reversed(words)), tuple(reversed(calls)))

    def _next_in_row(self, code: SourceNode) -> Referent:
        """A name that stands for a function or an object stays a name."""
        value = self.value(code)
        if isinstance(value, External) or value.node.type in _CHAINED:
            return value
        return code.at(nodes.unwrapped(code.node))

    def _value(self, code: SourceNode, depth: int) -> Referent:
        node = nodes.unwrapped(code.node)
        if node is not code.node:
            code = code.at(node)
        if node.type not in _CHAINED:
            return code
        if known := self._values.get(code):
            return known
        if not self._may_go_on(depth):
            return code
        value = self._followed(code, depth + 1) or code
        if not self._gave_up:
            self._values[code] = value
        return value

    def _may_go_on(self, depth: int) -> bool:
        self._steps += 1
        is_within_limits = depth <= _MAX_DEPTH and self._steps <= _MAX_STEPS
        self._gave_up |= not is_within_limits
        return is_within_limits

    def _followed(self, code: SourceNode, depth: int) -> Referent | None:
        node = code.node
        if node.type == "call_expression":
            return self._result(code, depth)
        if node.type == "member_expression":
            owner = self._value(code.at(field(node, "object")), depth)
            return self._member(owner, text_of(field(node, "property")), depth)
        return self._defined_value(self._definitions.of_name(node, code.path), code, depth)

    def _result(self, call: SourceNode, depth: int) -> Referent | None:
        """Known for `require`, and for a function that is not async and returns in one place."""
        callee = field(call.node, "function")
        if callee.type == "identifier" and callee.text == b"require" and call.arguments:
            specifier = nodes.plain_text(call.arguments[0].node)
            return self._defined_value(self._definitions.of_import(call.path, specifier, WHOLE_MODULE), call, depth)
        function = function_in(self._value(call.at(callee), depth))
        if function is None or has_token(function.node, "async"):
            return None
        if function.node not in self._returned:
            self._returned[function.node] = nodes.returned_by(function.node)
        results = self._returned[function.node]
        if len(results) != 1:
            return None
        return self._value(function.entered_by(call).at(results[0]), depth)

    def _defined_value(self, definition: Definition | External | None, use: SourceNode, depth: int) -> Referent | None:
        if not isinstance(definition, Definition):
            return definition
        scope, declarer = definition.binding
        code = SourceNode(declarer, definition.path, _frames_around(scope, use))
        if scope.type in FUNCTIONS:
            given = _argument_for(definition.binding, code)
            return given and self._destructured(definition, given, depth)
        if declarer.type == "variable_declarator":
            assigned = self._scopes.only_value(definition.binding, definition.name)
            return assigned and self._destructured(definition, code.at(assigned), depth)
        if declarer.type == "export_statement":
            return self._value(code.at(parts(declarer)[-1]), depth)
        if declarer.type in FUNCTIONS or declarer.type == "program":
            return code
        return None

    def _destructured(self, definition: Definition, given: SourceNode, depth: int) -> Referent | None:
        """The part of what is given to a variable or a parameter that its name gets."""
        pattern = definition.binding.pattern
        if pattern.type == "identifier":
            return self._value(given, depth)
        key = destructured_key(pattern, definition.name)
        if key is None:
            return None
        return self._member(self._value(given, depth), key, depth)

    def _member(self, owner: Referent, name: str, depth: int) -> Referent | None:
        if isinstance(owner, External):
            return External(owner.package, name) if owner.is_whole_module else None
        if owner.node.type == "object":
            return self._member_of_object(owner, name, depth)
        if owner.node.type == "program":
            return self._defined_value(self._definitions.of_export(owner.path, name), owner, depth + 1)
        return None

    def _member_of_object(self, owner: SourceNode, name: str, depth: int) -> Referent | None:
        for member in reversed(parts(owner.node)):
            if member.type == "spread_element":
                spread = self._value(owner.at(parts(member)[0]), depth + 1)
                is_known = isinstance(spread, SourceNode) and spread.node.type in ("object", "program")
                if not is_known or not self._may_go_on(depth):
                    return None  # it may replace any member before it
                if found := self._member(spread, name, depth + 1):
                    return found
            elif nodes.key_of(member) == name:
                return self._value(owner.at(member.child_by_field_name("value") or member), depth)
        return None


def destructured_key(pattern: Node, name: str) -> str | None:
    """The key that `{ name }` or `{ key: name }` takes a name from."""
    if pattern.type != "object_pattern":
        return None
    for part in parts(pattern):
        if text_of(part.child_by_field_name("value") or part) == name:
            return nodes.key_of(part) or name
    return None


def _frames_around(scope: Node, use: SourceNode) -> tuple[Frame, ...]:
    """Of the calls that led to the use of a name, those that still apply where it is declared."""
    if scope.type == "program":
        return ()
    return tuple(frame for frame in use.frames if nodes.contains(frame.function, scope))


def _argument_for(parameter: Binding, code: SourceNode) -> SourceNode | None:
    """What a parameter is given by the call through which its function was entered."""
    if not code.frames or code.frames[-1].function != parameter.scope:
        return None
    arguments = code.frames[-1].call.arguments
    if any(argument.node.type == "spread_element" for argument in arguments):
        return None
    position = nodes.parameters_of(parameter.scope).index(parameter.declarer)
    if position < len(arguments):
        return arguments[position]
    return parameter.initial_value and code.at(parameter.initial_value)


def _name_node(declarer: Node) -> Node:
    return declarer.child_by_field_name("alias") or declarer.child_by_field_name("name") or parts(declarer)[0]
