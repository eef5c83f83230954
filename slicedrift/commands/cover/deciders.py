"""The project's deciders: as its tests put them together, or else as its source exports them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tree_sitter import Node

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.decider_exports import ROLES, Export, find_decider
from slicedrift.codegen.file_imports import imports_of
from slicedrift.codegen.style import Import
from slicedrift.core.errors import BrokenFile
from slicedrift.core.paths import is_within, parent
from slicedrift.core.steps import Scenario, Style
from slicedrift.drift.judgement import Judgement
from slicedrift.frontends.emmett.test_files import has_test_name, is_test_file
from slicedrift.frontends.emmett.testing_tools import resolver_for_tests
from slicedrift.languages.typescript import nodes
from slicedrift.languages.typescript.nodes import descendants, string_value
from slicedrift.languages.typescript.symbols import CALL, NameResolver, SourceNode, function_in
from slicedrift.languages.typescript.syntax import has_token, text_of

_MOST_FILES = 40
_MAY_HOLD_A_DECIDER = re.compile(r"\bdecide|[a-z]Decider\b")
_REQUIRE = re.compile(r"""\brequire\(['"](.+?)['"]\)""")


@dataclass(eq=False)
class Decider:
    """A `decide` with its `evolve` and `initialState`, how another module reaches the three, and their tests."""

    members: dict[str, str]
    """The expression for each of the three, by its name."""
    imports: set[Import]
    """What those expressions need."""
    decide: SourceNode
    evolve: SourceNode | None
    files: list[str] = field(default_factory=list)
    """Its own, and those that they import."""
    test_files: list[str] = field(default_factory=list)
    scenarios: list[Scenario] = field(default_factory=list)

    @property
    def file(self) -> str:
        return self.decide.path


def find_deciders(code: Codebase, judgement: Judgement) -> tuple[list[Decider], dict[str, str]]:
    """The deciders, and why each other file that seems to hold one cannot be used."""
    resolver = resolver_for_tests(code.sources)
    by_decide: dict[Node, Decider] = {}
    tested_in: dict[str, list[Node]] = {}
    for path, options, decide in _specifications(resolver, judgement):
        tested_in.setdefault(path, []).append(decide.node)
        if decide.node not in by_decide and (decider := _from_options(code, resolver, options, decide)):
            by_decide[decide.node] = decider
    exported, unusable = _exported_deciders(code, resolver)
    for decider in exported:
        by_decide.setdefault(decider.decide.node, decider)
    for decider in by_decide.values():
        decider.files = _source_files_of(code, decider)
        decider.test_files = _test_files_of(code, judgement, decider, tested_in)
        decider.scenarios = _scenarios_in(judgement, decider.test_files)
        unusable.pop(decider.file, None)
    return sorted(by_decide.values(), key=lambda decider: (decider.file, decider.decide.node.start_byte)), unusable


def is_chosen(decider: Decider, judgement: Judgement, paths: list[str]) -> bool:
    """By its source, one of its tests, or the design of a slice that those test."""
    files = [decider.file, *decider.test_files]
    for verdict in judgement.verdicts:
        if verdict.slice.file and any(placed.scenario.file in decider.test_files for placed in verdict.tests):
            files.append(verdict.slice.file)
    return any(is_within(file, path) for file in files for path in paths)


def _specifications(resolver: NameResolver, judgement: Judgement) -> Iterator[tuple[str, SourceNode, SourceNode]]:
    """The test file, the options and the `decide` of each `DeciderSpecification.for(options)`."""
    for path, test_file in sorted(judgement.test_files.items()):
        if not is_test_file(path) or all(scenario.style is not Style.DECIDER for scenario in test_file.scenarios):
            continue
        for options in _specification_options(resolver, path):
            decide = function_in(resolver.member(options, "decide"))
            if decide and not has_test_name(decide.path):
                yield path, options, decide


def _specification_options(resolver: NameResolver, path: str) -> Iterator[SourceNode]:
    root = resolver.root(path)
    for node in descendants(root.node):
        is_call = node.type == "call_expression" and nodes.arguments_of(node)
        if is_call and resolver.call_path(root.at(node)).words == ("DeciderSpecification", "for", CALL):
            yield root.at(node).arguments[0]


def _from_options(code: Codebase, resolver: NameResolver, options: SourceNode, decide: SourceNode) -> Decider | None:
    """None unless the options need nothing but imports of source, so that they can stand in another module."""
    node = nodes.unwrapped(options.node)
    members = _members_of(node)
    imports = _imports_needed(resolver, node, imports_of(code, options.path))
    if imports is None or len(members) < len(ROLES):
        return None
    if any(not needed.module or has_test_name(needed.module) for needed in imports):
        return None
    return Decider(members, imports, decide, function_in(resolver.member(options, "evolve")))


def _members_of(options: Node) -> dict[str, str]:
    if options.type == "identifier":
        return _members_of_object(text_of(options))
    written = {nodes.key_of(member): member for member in options.named_children if member.type != "method_definition"}
    members = {}
    for role in ROLES:
        if member := written.get(role):
            members[role] = text_of(member.child_by_field_name("value") or member)
    return members


def _members_of_object(name: str) -> dict[str, str]:
    return {role: f"{name}.{role}" for role in ROLES}


def _imports_needed(resolver: NameResolver, options: Node, available: dict[str, Import]) -> set[Import] | None:
    """None if the options use something that the test file itself declares."""
    imports = set()
    for node in descendants(options):
        if node.type not in (*nodes.NAMES, "type_identifier"):
            continue
        declared = resolver.declaration(node)
        if text_of(node) in available:
            imports.add(available[text_of(node)])
        elif declared and not nodes.contains(options, declared[1]):
            return None
    return imports


def _exported_deciders(code: Codebase, resolver: NameResolver) -> tuple[list[Decider], dict[str, str]]:
    deciders = []
    unusable = {}
    for path in code.paths:
        if not _MAY_HOLD_A_DECIDER.search(code.text(path)):
            continue
        try:
            deciders += _exported_by(code, resolver, path)
        except BrokenFile as error:
            unusable[path] = error.cause
        except LookupError as error:
            unusable[path] = str(error)
    return deciders, unusable


def _exported_by(code: Codebase, resolver: NameResolver, path: str) -> list[Decider]:
    """Raises LookupError for a `decide` and an `evolve` without an `initialState`."""
    as_objects = list(_exported_as_objects(code, resolver, path))
    parts = find_decider(code, [path], path)
    decide = _function_of(resolver, parts["decide"]) if parts else None
    if decide is None:
        return as_objects
    if len(parts) == len(ROLES):
        return [_from_parts(resolver, parts, decide), *as_objects]
    if "evolve" in parts and not as_objects:
        raise LookupError("no exported initialState was found for its decide")
    return as_objects


def _exported_as_objects(code: Codebase, resolver: NameResolver, path: str) -> Iterator[Decider]:
    """As in `export const rentDecider = { decide, evolve, initialState }`."""
    for name, value in code.exports(path).items():
        exported = _code_at(resolver, path, value)
        if exported is None or nodes.unwrapped(exported.node).type != "object":
            continue
        decide = function_in(resolver.member(exported, "decide"))
        if decide and resolver.member(exported, "initialState"):
            evolve = function_in(resolver.member(exported, "evolve"))
            yield Decider(_members_of_object(name), {Import(name, f"./{path}")}, decide, evolve)


def _from_parts(resolver: NameResolver, parts: dict[str, Export], decide: SourceNode) -> Decider:
    members = {role: part.name for role, part in parts.items()}
    if not parts["initialState"].is_function:
        members["initialState"] = f"() => {parts['initialState'].name}"
    imports = {Import(part.name, f"./{part.file}") for part in parts.values()}
    return Decider(members, imports, decide, _function_of(resolver, parts["evolve"]))


def _function_of(resolver: NameResolver, export: Export) -> SourceNode | None:
    exported = _code_at(resolver, export.file, export.node)
    return function_in(resolver.value(exported)) if exported else None


def _code_at(resolver: NameResolver, path: str, node: Node | None) -> SourceNode | None:
    """The same node in the resolver's own tree of the file."""
    root = resolver.root(path)
    own = node and root.node.descendant_for_byte_range(node.start_byte, node.end_byte)
    return root.at(own) if own else None


def _source_files_of(code: Codebase, decider: Decider) -> list[str]:
    modules = [needed.module for needed in sorted(decider.imports)]
    own = [module.removeprefix("./") for module in modules if module.startswith("./")]
    files = list(dict.fromkeys([decider.file, *own]))
    for path in files:
        for file in _files_loaded_by(code, path):
            if file not in files and len(files) < _MOST_FILES:
                files.append(file)
    return files


def _files_loaded_by(code: Codebase, path: str) -> Iterator[str]:
    """The code that it imports or requires. An import of types loads nothing."""
    for statement in code.statements(path):
        imported = string_value(statement.child_by_field_name("source"))
        if imported and not has_token(statement, "type"):
            specifiers = [imported]
        else:
            specifiers = _REQUIRE.findall(text_of(statement))
        for specifier in specifiers:
            file = code.sources.resolve(parent(path), specifier)
            if file and not file.endswith(".json"):
                yield file


def _test_files_of(
    code: Codebase, judgement: Judgement, decider: Decider, tested_in: dict[str, list[Node]]
) -> list[str]:
    """Those with a specification of it, then those that have none at all and import its file."""
    specifying = [path for path, decides in tested_in.items() if decider.decide.node in decides]
    others = [path for path, file in judgement.test_files.items() if path not in tested_in and not file.is_helper]
    return specifying + sorted(path for path in others if decider.file in code.imported_files(path))


def _scenarios_in(judgement: Judgement, paths: list[str]) -> list[Scenario]:
    scenarios = [scenario for path in paths for scenario in judgement.test_files[path].scenarios]
    running = [scenario for scenario in scenarios if not scenario.skipped]
    return [scenario for scenario in running if scenario.style is Style.DECIDER and scenario.when]
