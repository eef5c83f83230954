"""Following names to what they stand for: through constants, imports, members and simple functions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.core.errors import BrokenFile
from slicedrift.core.paths import parent
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.nodes import FUNCTIONS, NAMES
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of

EMMETT = "@event-driven-io/emmett"
CALL = "()"
_WHOLE = ("*", "default")
_MAX_DEPTH = 40
_MAX_STEPS = 2000
_SCOPES = frozenset({"program", "statement_block", "for_statement", "for_in_statement", "catch_clause"}) | FUNCTIONS
_EMMETT_TESTING = re.compile(r"\w+(Specification|ProjectionSpec)|(assert|expect|verify|documents?)[A-Z]\w*")


class Code(NamedTuple):
    node: Node
    path: str
    frames: tuple[Frame, ...] = ()
    """The calls through which the functions around it were entered."""

    def at(self, node: Node) -> Code:
        return Code(node, self.path, self.frames)

    @property
    def arguments(self) -> list[Code]:
        return [self.at(node) for node in nodes.arguments_of(self.node)]

    def entered_by(self, call: Code) -> Code:
        """This function, with the call's arguments for its parameters."""
        return self._replace(frames=(*self.frames, Frame(self.node, call)))


class Frame(NamedTuple):
    function: Node
    call: Code


class External(NamedTuple):
    """What a package exports."""

    package: str
    name: str


class Spine(NamedTuple):
    """`expect(a).not.toBe(b)` has the words `expect () not toBe ()`, and two calls."""

    package: str
    words: tuple[str, ...]
    calls: tuple[Code, ...]


Value = Code | External


def function_in(value: Value | None) -> Code | None:
    return value if isinstance(value, Code) and value.node.type in FUNCTIONS else None


class Program:
    def __init__(self, sources: SourceFiles) -> None:
        self.sources = sources
        self._declared = cache(_declared_in)
        self._assigned = cache(_assigned_in)
        self._returned = cache(nodes.returned_by)
        self._trees = cache(sources.tree)  # nodes are compared by identity, so no tree may be parsed twice
        self.declaration = cache(self._declaration)
        self._steps = 0

    def root(self, path: str) -> Code:
        return Code(self._trees(path), path)

    def value(self, code: Code) -> Value:
        """What an expression stands for, as far as that is certain."""
        self._steps = 0
        return self._value(code, 0)

    def member(self, code: Code, name: str) -> Value | None:
        return self._member(self.value(code), name, 0)

    def spine(self, code: Code) -> Spine:
        """The expression as it is written, with what it starts from followed."""
        words: list[str] = []
        calls: list[Code] = []
        value: Value = code
        while isinstance(value, Code) and len(words) < _MAX_DEPTH:
            if value.node.type == "call_expression":
                words.append(CALL)
                calls.append(value)
                inner = value.at(nodes.unwrapped(field(value.node, "function")))
            elif value.node.type == "member_expression":
                words.append(text_of(field(value.node, "property")))
                inner = value.at(nodes.unwrapped(field(value.node, "object")))
            else:
                words.append(text_of(value.node) if value.node.type in NAMES else "")
                break
            value = self.value(inner)
            if isinstance(value, Code) and value.node.type not in ("call_expression", "member_expression", *NAMES):
                value = inner
        if isinstance(value, External):
            words += [] if value.name in _WHOLE else [value.name]
        return Spine(value.package if isinstance(value, External) else "", tuple(words[::-1]), tuple(calls[::-1]))

    def _declaration(self, name: Node) -> tuple[Node, Node] | None:
        """The scope that a name belongs to, and what declares it there."""
        text = text_of(name)
        for scope in nodes.ancestors(name):
            if scope.type in _SCOPES and (found := self._declared(scope).get(text)):
                return scope, found
        return None

    def _value(self, code: Code, depth: int) -> Value:
        code = code.at(nodes.unwrapped(code.node))
        node, found = code.node, None
        self._steps += 1
        if depth > _MAX_DEPTH or self._steps > _MAX_STEPS:
            return code
        if node.type in NAMES:
            found = self._named(code, depth + 1)
        elif node.type == "member_expression":
            owner = self._value(code.at(field(node, "object")), depth + 1)
            found = self._member(owner, text_of(field(node, "property")), depth + 1)
        elif node.type == "call_expression":
            callee, given = field(node, "function"), nodes.arguments_of(node)
            if callee.text == b"require" and given:
                return self._imported(code.path, nodes.plain_text(given[0]), "*", depth + 1) or code
            function = function_in(self._value(code.at(callee), depth + 1))
            if (
                function
                and not has_token(function.node, "async")
                and len(results := self._returned(function.node)) == 1
            ):
                found = self._value(function.entered_by(code).at(results[0]), depth + 1)
        return found or code

    def _named(self, code: Code, depth: int) -> Value | None:
        if not (found := self.declaration(code.node)):
            return None
        scope, declarer = found
        frames = tuple(frame for frame in code.frames if nodes.contains(frame.function, scope))
        return self._bound(Code(declarer, code.path, frames), scope, text_of(code.node), depth)

    def _bound(self, code: Code, scope: Node, name: str, depth: int) -> Value | None:
        node = code.node
        if scope.type in FUNCTIONS:
            return self._argument(code, scope, name, depth)
        if node.type in FUNCTIONS:
            return code
        if node.type in ("import_specifier", "namespace_import", "import_clause"):
            statement = next(above for above in nodes.ancestors(node) if above.type == "import_statement")
            whole = "*" if node.type == "namespace_import" else "default"
            wanted = text_of(field(node, "name")) if node.type == "import_specifier" else whole
            return self._imported(code.path, nodes.plain_text(field(statement, "source")), wanted, depth)
        if node.type != "variable_declarator":
            return None
        values = [first] if (first := node.child_by_field_name("value")) else []
        if node.parent is not None and not has_token(node.parent, "const"):
            values += self._assigned(scope).get(name, [])
        if len(values) != 1:
            return None
        return self._picked(field(node, "name"), self._value(code.at(values[0]), depth), name, depth)

    def _argument(self, code: Code, function: Node, name: str, depth: int) -> Value | None:
        if not code.frames or code.frames[-1].function != function:
            return None
        given, position = code.frames[-1].call.arguments, _parameters(function).index(code.node)
        if any(argument.node.type == "spread_element" for argument in given):
            return None
        default = code.node.child_by_field_name("value")
        chosen = given[position] if position < len(given) else default and code.at(default)
        pattern = code.node.child_by_field_name("pattern") or code.node
        return self._picked(pattern, self._value(chosen, depth), name, depth) if chosen else None

    def _picked(self, pattern: Node, value: Value, name: str, depth: int) -> Value | None:
        if pattern.type == "identifier":
            return value
        for part in parts(pattern) if pattern.type == "object_pattern" else ():
            if text_of(part.child_by_field_name("value") or part) == name:
                return self._member(value, nodes.key_of(part) or name, depth)
        return None

    def _member(self, owner: Value, name: str, depth: int) -> Value | None:
        if isinstance(owner, External):
            return External(owner.package, name) if owner.name in _WHOLE else None
        if owner.node.type == "program":
            return self._exported(owner, name, depth)
        for member in reversed(parts(owner.node)) if owner.node.type == "object" else ():
            if member.type == "spread_element":
                spread = self._value(owner.at(parts(member)[0]), depth + 1)
                if not isinstance(spread, Code) or spread.node.type not in ("object", "program") or depth > _MAX_DEPTH:
                    return None
                if found := self._member(spread, name, depth + 1):
                    return found
            elif nodes.key_of(member) == name:
                return self._value(owner.at(member.child_by_field_name("value") or member), depth)
        return None

    def _imported(self, path: str, specifier: str, name: str, depth: int) -> Value | None:
        target = self.sources.resolve(parent(path), specifier)
        if target is None:
            return External(specifier, name)
        # Inside Emmett's own repository its testing tools are source files, and mean the same.
        is_tool = _EMMETT_TESTING.fullmatch(name) and self.sources.package_of(target).startswith(EMMETT)
        if is_tool:
            return External(EMMETT, name)
        try:
            module = self.root(target)
        except BrokenFile:
            return External(specifier, name)
        return module if name == "*" else self._exported(module, name, depth + 1)

    def _exported(self, module: Code, name: str, depth: int) -> Value | None:
        self._steps += 1
        if depth > _MAX_DEPTH or self._steps > _MAX_STEPS:
            return None
        if declarer := self._declared(module.node).get(name):
            return self._bound(module.at(declarer), module.node, name, depth + 1)
        guess = None
        for statement in (node for node in module.node.named_children if node.type == "export_statement"):
            source = statement.child_by_field_name("source")
            if name == "default" and has_token(statement, "default"):
                return self._value(module.at(parts(statement)[-1]), depth + 1)
            for specifier in (one for part in parts(statement) if part.type == "export_clause" for one in parts(part)):
                if text_of(parts(specifier)[-1]) == name:
                    if source is None:
                        return self._value(module.at(parts(specifier)[0]), depth + 1)
                    return self._imported(module.path, nodes.plain_text(source), text_of(parts(specifier)[0]), depth)
            if source is not None and has_token(statement, "*"):
                found = self._imported(module.path, nodes.plain_text(source), name, depth)
                if isinstance(found, Code):
                    return found
                guess = guess or found
        return guess


def _parameters(function: Node) -> list[Node]:
    single = function.child_by_field_name("parameter")
    return [single] if single else parts(field(function, "parameters"))


def _names_in(pattern: Node | None) -> Iterator[str]:
    for node in nodes.descendants(pattern) if pattern else ():
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield text_of(node)


def _declared_in(scope: Node) -> dict[str, Node]:
    if scope.type in FUNCTIONS:
        return {
            name: one for one in _parameters(scope) for name in _names_in(one.child_by_field_name("pattern") or one)
        }
    if scope.type in ("for_in_statement", "catch_clause"):
        pattern = scope.child_by_field_name("left") or scope.child_by_field_name("parameter")
        return dict.fromkeys(_names_in(pattern), scope)
    found: dict[str, Node] = {}
    for statement in scope.named_children:
        node = statement.child_by_field_name("declaration") or statement
        if node.type in ("lexical_declaration", "variable_declaration"):
            found |= {name: one for one in parts(node) for name in _names_in(one.child_by_field_name("name"))}
        elif node.type.endswith("_declaration") and (name := node.child_by_field_name("name")):
            if node.type not in ("type_alias_declaration", "interface_declaration"):
                found[text_of(name)] = node
        elif node.type == "import_statement":
            for part in nodes.descendants(node):
                if part.type in ("import_specifier", "namespace_import"):
                    found[text_of(parts(part)[-1])] = part
                elif part.type == "import_clause" and parts(part)[0].type == "identifier":
                    found[text_of(parts(part)[0])] = part
    return found


def _assigned_in(scope: Node) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for node in nodes.descendants(scope):
        if node.type == "assignment_expression":
            found.setdefault(text_of(field(node, "left")), []).append(field(node, "right"))
        elif node.type in ("augmented_assignment_expression", "update_expression"):
            found.setdefault(text_of(parts(node)[0]), []).append(node)
    return found
