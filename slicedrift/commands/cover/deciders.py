"""The project's deciders: as its tests put them together, or else as its source exports them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from slicedrift.codegen.planning import ROLES
from slicedrift.codegen.style import Import
from slicedrift.codegen.subject import Export, find_decider
from slicedrift.codegen.suite_setup import imports_of
from slicedrift.core.errors import BrokenFile
from slicedrift.core.paths import is_within, parent
from slicedrift.core.steps import Scenario, Style
from slicedrift.drift.judgement import Judgement
from slicedrift.frontends.emmett.test_files import has_test_name
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.nodes import descendants
from slicedrift.languages.typescript.symbols import CALL, Code, Program, function_in
from slicedrift.languages.typescript.syntax import has_token, text_of
from slicedrift.toolchain.codebase import Codebase, string_value

_MOST_FILES = 40


@dataclass(eq=False)
class Decider:
    members: dict[str, str]
    """The expression for each role."""
    imports: set[Import]
    decide: Code
    evolve: Code | None
    files: list[str] = field(default_factory=list)
    """Its own, and those that they import."""
    test_files: list[str] = field(default_factory=list)
    scenarios: list[Scenario] = field(default_factory=list)

    @property
    def file(self) -> str:
        return self.decide.path


def find_deciders(code: Codebase, judgement: Judgement) -> tuple[list[Decider], dict[str, str]]:
    """Also why each file that seems to hold one cannot be used."""
    program, found, unusable = Program(code.sources), dict[Node, Decider](), dict[str, str]()
    users: dict[str, list[Node]] = {}
    for path, file in sorted(judgement.test_files.items()):
        for options in _specifications(program, path) if any(s.style is Style.DECIDER for s in file.scenarios) else ():
            decide = function_in(program.member(options, "decide"))
            if decide and not has_test_name(decide.path):
                users.setdefault(path, []).append(decide.node)
                if decide.node not in found and (decider := _from_options(code, program, options, decide)):
                    found[decide.node] = decider
    for path in (path for path in code.paths if re.search(r"\bdecide|[a-z]Decider\b", code.text(path))):
        try:
            for decider in _exported_by(code, program, path):
                found.setdefault(decider.decide.node, decider)
        except (BrokenFile, LookupError) as error:
            unusable[path] = error.cause if isinstance(error, BrokenFile) else str(error)
    others = [path for path, file in judgement.test_files.items() if path not in users and not file.is_helper]
    for node, decider in found.items():
        decider.files = _with_imports(
            code, [decider.file, *(one.module[2:] for one in sorted(decider.imports) if one.module[:2] == "./")]
        )
        direct = (path for path in others if decider.file in code.imported_files(path))
        decider.test_files = [path for path, used in users.items() if node in used] + sorted(direct)
        read = (one for path in decider.test_files for one in judgement.test_files[path].scenarios)
        decider.scenarios = [one for one in read if one.style is Style.DECIDER and one.when and not one.skipped]
        unusable.pop(decider.file, None)
    return sorted(found.values(), key=lambda one: (one.file, one.decide.node.start_byte)), unusable


def _specifications(program: Program, path: str) -> Iterator[Code]:
    root = program.root(path)
    for node in descendants(root.node):
        is_call = node.type == "call_expression" and nodes.arguments_of(node)
        if is_call and program.spine(root.at(node)).words == ("DeciderSpecification", "for", CALL):
            yield root.at(node).arguments[0]


def _from_options(code: Codebase, program: Program, options: Code, decide: Code) -> Decider | None:
    """None unless the options need nothing but imports, so that they can stand in another module."""
    node = nodes.unwrapped(options.node)
    if node.type == "identifier":
        members = {role: f"{text_of(node)}.{role}" for role in ROLES}
    else:
        written = {nodes.key_of(one): one for one in node.named_children if one.type != "method_definition"}
        members = {r: text_of(written[r].child_by_field_name("value") or written[r]) for r in ROLES if r in written}
    available, imports = imports_of(code, options.path), set()
    for name in (one for one in descendants(node) if one.type in (*nodes.NAMES, "type_identifier")):
        declared = program.declaration(name)
        if text_of(name) in available:
            imports.add(available[text_of(name)])
        elif declared and not nodes.contains(node, declared[1]):
            return None
    if len(members) < len(ROLES) or any(not one.module or has_test_name(one.module) for one in imports):
        return None
    return Decider(members, imports, decide, function_in(program.member(options, "evolve")))


def _exported_by(code: Codebase, program: Program, path: str) -> Iterator[Decider]:
    """Raises LookupError for a `decide` whose other parts are not exported."""
    root, exports = program.root(path), code.exports(path)

    def function(export: Export) -> Code | None:
        own = program.root(export.file)
        node = export.node and own.node.descendant_for_byte_range(export.node.start_byte, export.node.end_byte)
        return function_in(program.value(own.at(node))) if node else None

    bundles = []
    for name, value in exports.items():
        node = root.node.descendant_for_byte_range(value.start_byte, value.end_byte)
        if node and nodes.unwrapped(node).type == "object":
            decide, evolve, start = (program.member(root.at(node), role) for role in ROLES)
            if (decide := function_in(decide)) and start:
                members = {role: f"{name}.{role}" for role in ROLES}
                bundles.append(Decider(members, {Import(name, f"./{path}")}, decide, function_in(evolve)))
    parts = find_decider(code, [path], path)
    decide = function(parts["decide"]) if parts else None
    if decide and len(parts) == len(ROLES):
        members = {
            r: one.name if one.is_function or r != "initialState" else f"() => {one.name}" for r, one in parts.items()
        }
        yield Decider(
            members, {Import(one.name, f"./{one.file}") for one in parts.values()}, decide, function(parts["evolve"])
        )
    elif decide and not bundles and "evolve" in parts:
        raise LookupError("no exported initialState was found for its decide")
    yield from bundles


def _with_imports(code: Codebase, start: list[str]) -> list[str]:
    files = list(dict.fromkeys(start))
    for path in files:
        for statement in code.statements(path):
            name = string_value(statement.child_by_field_name("source"))
            required = re.findall(r"""\brequire\(['"](.+?)['"]\)""", text_of(statement))
            for specifier in [name] if name and not has_token(statement, "type") else required:
                file = code.sources.resolve(parent(path), specifier)
                if file and file not in files and len(files) < _MOST_FILES and not file.endswith(".json"):
                    files.append(file)
    return files


def is_chosen(decider: Decider, judgement: Judgement, paths: list[str]) -> bool:
    """By its source, one of its tests, or the design of a slice that those test."""
    tested = (v for v in judgement.verdicts if any(one.scenario.file in decider.test_files for one in v.tests))
    own = [decider.file, *decider.test_files, *(verdict.slice.file for verdict in tested if verdict.slice.file)]
    return any(is_within(file, path) for file in own for path in paths)
