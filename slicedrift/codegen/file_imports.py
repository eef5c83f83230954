"""What a file imports, in the form in which a new test can import the same."""

from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.style import RUNNER_MODULES, Import
from slicedrift.core.paths import parent
from slicedrift.languages.typescript.nodes import descendants, string_value
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of


def imports_of(code: Codebase, path: str) -> dict[str, Import]:
    """By the name that each has in the file."""
    imports: dict[str, Import] = {}
    for statement in code.statements(path):
        if statement.type != "import_statement":
            continue
        if specifier := string_value(statement.child_by_field_name("source")):
            imports.update(_imports_in(statement, _module(code, path, specifier)))
    return imports


def _module(code: Codebase, importer: str, specifier: str) -> str:
    if file := code.sources.resolve(parent(importer), specifier):
        return f"./{file}"
    if specifier in RUNNER_MODULES.values():
        return ""
    return specifier


def _imports_in(statement: Node, module: str) -> Iterator[tuple[str, Import]]:
    for node in descendants(statement):
        if node.type == "import_specifier":
            local_name = text_of(node.child_by_field_name("alias") or field(node, "name"))
            yield local_name, Import(text_of(node).removeprefix("type "), module, _form(node, statement))
        elif node.type == "namespace_import" or (node.type == "identifier" and node.parent in parts(statement)):
            whole = Import(text_of(node), module, "default")
            yield whole.local_name, whole


def _form(specifier: Node, statement: Node) -> str:
    if has_token(specifier, "type") or has_token(statement, "type"):
        return "type"
    return "named"
