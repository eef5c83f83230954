"""The names that a file leaves to code which cannot be seen. An event that is no longer declared may be among them."""

from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.core.declarations import ANY_NAME
from slicedrift.core.paths import is_within, parent
from slicedrift.frontends.emmett.source.module import SourceModule
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.imports.config_files import is_relative
from slicedrift.languages.typescript.module_syntax import imported_names, specifier_of
from slicedrift.languages.typescript.syntax import field, parts, text_of
from slicedrift.languages.typescript.zod_schemas import is_zod

EMMETT = "@event-driven-io/"
_NAMES = ("string_fragment", "property_identifier")


def is_known_package(specifier: str) -> bool:
    return specifier.startswith((EMMETT, "node:")) or is_zod(specifier)


def names_from_packages(module: SourceModule) -> Iterator[str]:
    """Those that it imports or passes on from outside the project."""
    for statement in module.root.node.named_children:
        if statement.child_by_field_name("source") and _is_a_package(module, specifier_of(statement)):
            yield from _taken_by(statement)


def _is_a_package(module: SourceModule, specifier: str) -> bool:
    if is_relative(specifier) or is_known_package(specifier):
        return False
    path = module.resolver.sources.resolve(parent(module.path), specifier)
    return path is None or is_within(path, "..")


def _taken_by(statement: Node) -> list[str]:
    if statement.type == "import_statement":
        return [imported.label for imported in imported_names(statement).values()]
    clause = parts(statement)[0]
    return [text_of(node) for node in nodes.descendants(clause) if node.type == "identifier"] or [ANY_NAME]


def names_in(written: Node) -> Iterator[str]:
    """A type's own name, and the texts and members that it names outside its fields, as `Names.Paid` does."""
    if written.type.endswith("_declaration"):
        yield text_of(field(written, "name"))
    pending = [written]
    while pending:
        node = pending.pop()
        if node.type in _NAMES:
            yield text_of(node)
        elif node.type == "nested_type_identifier":
            yield text_of(field(node, "name"))
        elif node.type != "property_signature" or nodes.key_of(node) == "type":
            pending += node.named_children
