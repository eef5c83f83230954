"""A project's source files, and what they declare."""

import json
from functools import cache, cached_property
from typing import Any

from tree_sitter import Node

from slicedrift.core.errors import BrokenFile
from slicedrift.core.paths import join, parent
from slicedrift.frontends.emmett.test_files import has_test_name
from slicedrift.languages.typescript.evaluator.coercion import unescape
from slicedrift.languages.typescript.nodes import descendants
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.languages.typescript.syntax import field, parts, text_of
from slicedrift.project.opening import Project

_EXTENSIONS = (".ts", ".mts", ".cts", ".js", ".mjs", ".cjs")
_SKIPPED = ("node_modules", "dist", "build", "coverage", "venv", "__pycache__")
_VARIABLES = ("lexical_declaration", "variable_declaration")


def string_value(node: Node | None) -> str | None:
    return unescape(text_of(node)[1:-1]) if node is not None and node.type == "string" else None


def number_value(node: Node) -> float:
    """NaN for anything but a plain number."""
    try:
        return float(text_of(node).removesuffix("n"))
    except ValueError:
        return float("nan")


def declared_by(statement: Node) -> dict[str, Node]:
    """Each name with its value, or with the declaration itself where it has no other."""
    inner = statement.child_by_field_name("declaration") or statement
    holders = parts(inner) if inner.type in _VARIABLES else [inner] if inner.type.endswith("_declaration") else []
    named = ((holder.child_by_field_name("name"), holder) for holder in holders)
    return {text_of(name): holder.child_by_field_name("value") or holder for name, holder in named if name}


class Codebase:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.sources = SourceFiles(project.files)
        self.text = cache(self._text)
        self.statements = cache(self._statements)

    @cached_property
    def paths(self) -> list[str]:
        """Of the TypeScript and JavaScript that is no test."""
        return [path for path in self.all_files if path.endswith(_EXTENSIONS) and not has_test_name(path)]

    @cached_property
    def all_files(self) -> list[str]:
        found, pending = [], [""]
        for folder in pending:
            try:
                folders, names = self.project.files.list(folder)
            except BrokenFile:
                continue
            found += [join(folder, name) for name in names]
            below = (join(folder, name) for name in folders if name[0] != "." and name not in _SKIPPED)
            pending += [path for path in below if path not in self.project.inventory.nested_roots]
        return sorted(found)

    @cached_property
    def package(self) -> dict[str, Any]:
        try:
            package = json.loads(self.text("package.json"))
        except ValueError:
            return {}
        return package if isinstance(package, dict) else {}

    @cached_property
    def dependencies(self) -> set[str]:
        tables = (self.package.get(key) for key in ("dependencies", "devDependencies", "peerDependencies"))
        return {name for table in tables if isinstance(table, dict) for name in table}

    @property
    def test_script(self) -> str:
        scripts = self.package.get("scripts")
        return str(scripts.get("test", "")) if isinstance(scripts, dict) else ""

    def installed(self, name: str) -> str | None:
        """The path of something under the nearest `node_modules` that has it."""
        root = self.project.root
        paths = (folder / "node_modules" / name for folder in (root, *root.parents))
        return next((str(path) for path in paths if path.exists()), None)

    def has_package(self, specifier: str) -> bool:
        package = "/".join(specifier.split("/")[: 1 + specifier.startswith("@")])
        return package in self.dependencies or bool(self.installed(package))

    def _text(self, path: str) -> str:
        try:
            return self.sources.read(path).decode()
        except BrokenFile:
            return ""

    def _statements(self, path: str) -> list[Node]:
        try:
            return parts(self.sources.tree(path))
        except BrokenFile:
            return []

    def declarations(self, path: str) -> dict[str, Node]:
        return {name: node for statement in self.statements(path) for name, node in declared_by(statement).items()}

    def exports(self, path: str) -> dict[str, Node]:
        """What the file itself declares and exports."""
        declared = self.declarations(path)
        found: dict[str, Node] = {}
        for statement in self.statements(path):
            if statement.type == "export_statement" and not text_of(statement).startswith("export default"):
                found |= declared_by(statement)
                for part in (node for clause in parts(statement) for node in parts(clause)):
                    if part.type == "export_specifier" and (name := text_of(field(part, "name"))) in declared:
                        found[text_of(part.child_by_field_name("alias") or field(part, "name"))] = declared[name]
        return found

    def imported_files(self, path: str) -> list[str]:
        specifiers = (string_value(statement.child_by_field_name("source")) for statement in self.statements(path))
        return [file for name in specifiers if name and (file := self.sources.resolve(parent(path), name))]

    def option(self, path: str, call: Node, name: str) -> str | None:
        """The text that a call's options give under a name, be it written there or in a constant."""
        for node in descendants(call):
            is_pair = node.type == "pair" and text_of(field(node, "key")) == name
            if is_pair or (node.type == "shorthand_property_identifier" and text_of(node) == name):
                value = field(node, "value") if is_pair else node
                return string_value(value) or string_value(self.declarations(path).get(text_of(value)))
        return None
