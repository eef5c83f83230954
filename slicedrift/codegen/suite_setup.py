"""What a file imports, in the form in which a new test can import the same."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.codegen.style import RUNNER_MODULES, Import, Style
from slicedrift.core.paths import parent
from slicedrift.languages.typescript.nodes import descendants
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of
from slicedrift.toolchain.codebase import Codebase, string_value


def type_arguments(style: Style, decide: str, evolve: str, decides: Node | None, evolves: Node | None) -> str:
    """For `DeciderSpecification.for`, from the names and the nodes of both functions. Empty where none are needed.

    Left to itself, TypeScript takes the events to be only those that `decide` returns.
    """
    event_type = _event_type(evolves)
    if event_type is None:
        return ""
    returned = decides and decides.child_by_field_name("return_type")
    if returned and event_type in re.findall(r"\w+", text_of(returned)):
        return ""
    command = f"Parameters<typeof {decide}>[0]"
    event = f"Parameters<typeof {evolve}>[1]"
    state = f"Parameters<typeof {evolve}>[0]"
    return style.block("<", f"{command},\n{event},\n{state}", ">")


def _event_type(evolve: Node | None) -> str | None:
    """The type of its second parameter, as it is written."""
    parameters = evolve and evolve.child_by_field_name("parameters")
    if not parameters or len(parts(parameters)) < 2:
        return None
    annotation = parts(parameters)[1].child_by_field_name("type")
    if annotation is None:
        return None
    return text_of(annotation).lstrip(": ")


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
