"""Where in its own file a name is declared. `symbols.py` follows it from there."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.nodes import FUNCTIONS
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of

IMPORTS = ("import_specifier", "namespace_import", "import_clause")
"""The nodes that declare an imported name."""

_BLOCKS = frozenset({"program", "statement_block", "for_statement"})
_SCOPES = _BLOCKS | FUNCTIONS | {"for_in_statement", "catch_clause"}
_ONLY_TYPES = ("type_alias_declaration", "interface_declaration")
_TYPES = (*_ONLY_TYPES, "enum_declaration", "class_declaration", "abstract_class_declaration")


class Binding(NamedTuple):
    """The scope that a name belongs to, and the node that declares it there."""

    scope: Node
    declarer: Node

    @property
    def pattern(self) -> Node:
        """The name as it is declared, or the destructuring that it is a part of."""
        written = map(self.declarer.child_by_field_name, ("left", "pattern", "name"))
        return next(filter(None, written), self.declarer)

    @property
    def initial_value(self) -> Node | None:
        """For a parameter, its default."""
        return self.declarer.child_by_field_name("value")

    @property
    def is_const(self) -> bool:
        statement = self.declarer.parent
        return statement is not None and has_token(statement, "const")


class Scopes:
    """The scopes of some syntax trees, each read when it is first asked for. Values and types have separate names."""

    def __init__(self) -> None:
        self._around: dict[Node, tuple[Node, ...]] = {}
        self._declarers: dict[tuple[Node, bool], dict[str, Node]] = {}
        self._assigned: dict[Node, dict[str, list[Node]]] = {}

    def binding(self, name: Node, is_type: bool = False) -> Binding | None:
        text = text_of(name)
        for scope in self._scopes_around(name):
            if declarer := self.declarers(scope, is_type).get(text):
                return Binding(scope, declarer)
        return None

    def declarers(self, scope: Node, is_type: bool = False) -> dict[str, Node]:
        """The names that a scope itself declares, each with the node that does."""
        found = self._declarers.get((scope, is_type))
        if found is None:
            read = _types_in if is_type else _values_in
            found = self._declarers[scope, is_type] = dict(read(scope))
        return found

    def only_value(self, variable: Binding, name: str) -> Node | None:
        """What a variable is set to, if it is set exactly once."""
        values = list(filter(None, [variable.initial_value]))
        if not variable.is_const:
            if variable.scope not in self._assigned:
                self._assigned[variable.scope] = _assigned_in(variable.scope)
            values += self._assigned[variable.scope].get(name, [])
        return values[0] if len(values) == 1 else None

    def _scopes_around(self, node: Node) -> tuple[Node, ...]:
        """The nearest first. tree-sitter finds a parent by descending from the root, so the way up is remembered."""
        way_up = []
        current: Node | None = node
        while current is not None and current not in self._around:
            way_up.append(current)
            current = current.parent
        scopes = () if current is None else self._around[current]
        for inner in reversed(way_up):
            if inner.type in _SCOPES:
                scopes = (inner, *scopes)
            self._around[inner] = scopes
        return scopes


def _values_in(scope: Node) -> Iterator[tuple[str, Node]]:
    if scope.type in FUNCTIONS:
        for parameter in nodes.parameters_of(scope):
            yield from _names_in(parameter.child_by_field_name("pattern") or parameter, parameter)
    elif scope.type in _BLOCKS:
        for statement in scope.named_children:
            yield from _values_declared_by(statement)
    else:
        yield from _names_in(scope.child_by_field_name("left") or scope.child_by_field_name("parameter"), scope)


def _values_declared_by(statement: Node) -> Iterator[tuple[str, Node]]:
    yield from _imported_by(statement)
    for declarer in nodes.declarers_in(statement):
        name = declarer.child_by_field_name("name")
        if declarer.type == "variable_declarator":
            yield from _names_in(name, declarer)
        elif name and declarer.type not in _ONLY_TYPES:
            yield text_of(name), declarer


def _types_in(scope: Node) -> Iterator[tuple[str, Node]]:
    if scope.type not in _BLOCKS:
        return
    for statement in scope.named_children:
        yield from _imported_by(statement)
        for declarer in nodes.declarers_in(statement):
            if declarer.type in _TYPES:
                yield text_of(field(declarer, "name")), declarer


def _imported_by(statement: Node) -> Iterator[tuple[str, Node]]:
    if statement.type != "import_statement":
        return
    clause = parts(statement)[0]
    if clause.type != "import_clause":
        return
    for part in parts(clause):
        if part.type == "identifier":
            yield text_of(part), clause
        elif part.type == "namespace_import":
            yield text_of(parts(part)[-1]), part
        else:
            for specifier in parts(part):
                yield text_of(parts(specifier)[-1]), specifier


def _names_in(pattern: Node | None, declarer: Node) -> Iterator[tuple[str, Node]]:
    if pattern is None:
        return
    for node in nodes.descendants(pattern):
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield text_of(node), declarer


def _assigned_in(scope: Node) -> dict[str, list[Node]]:
    """What is assigned to each name. For `x += 1` and `x++` that is the whole expression."""
    found: dict[str, list[Node]] = {}
    for node in nodes.descendants(scope):
        if node.type == "assignment_expression":
            found.setdefault(text_of(field(node, "left")), []).append(field(node, "right"))
        elif node.type in ("augmented_assignment_expression", "update_expression"):
            found.setdefault(text_of(parts(node)[0]), []).append(node)
    return found
