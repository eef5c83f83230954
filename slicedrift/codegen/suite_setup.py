"""The lines that give a suite its `given`."""

import re
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.codegen.style import RUNNER_MODULES, Import, Style
from slicedrift.codegen.subject import Export
from slicedrift.codegen.views import EMMETT, Store
from slicedrift.core.paths import parent
from slicedrift.languages.typescript.nodes import descendants
from slicedrift.languages.typescript.syntax import field, has_token, parts, text_of
from slicedrift.toolchain.codebase import Codebase, declared_by, string_value

DATABASE_URL = "TEST_DATABASE_URL"
"""Never `DATABASE_URL`: that often names a database whose data matters, and a projection test writes to it."""
_HOOKS = re.compile(r"(void )?(before|after)(All|Each)?\(")
_NAMES = ("identifier", "shorthand_property_identifier", "type_identifier")


class Setup(NamedTuple):
    text: str
    imports: set[Import]
    given: str = "given"


def decider_setup(style: Style, decider: dict[str, Export], has_foreign_events: bool) -> Setup:
    members = {
        role: export.name if export.is_function or role != "initialState" else f"() => {export.name}"
        for role, export in decider.items()
    }
    imports = {Import(export.name, f"./{export.file}") for export in decider.values()}
    decide, evolve = decider["decide"], decider["evolve"]
    needs_types = has_foreign_events and style.is_typed
    types = type_arguments(style, decide.name, evolve.name, decide.node, evolve.node) if needs_types else ""
    text = f"const given = DeciderSpecification.for{types}({style.object(members)}){style.semicolon}"
    return Setup(text, imports | {Import("DeciderSpecification", EMMETT)})


def type_arguments(style: Style, decide: str, evolve: str, decides: Node | None, evolves: Node | None) -> str:
    """Left to itself, TypeScript takes the events to be only those that `decide` returns."""
    returned = decides and decides.child_by_field_name("return_type")
    parameters = evolves and evolves.child_by_field_name("parameters")
    taken = parameters and len(parts(parameters)) > 1 and parts(parameters)[1].child_by_field_name("type")
    if not taken or (returned and text_of(taken).lstrip(": ") in re.findall(r"\w+", text_of(returned))):
        return ""
    types = (f"Parameters<typeof {name}>[{at}]" for name, at in ((decide, 0), (evolve, 1), (evolve, 0)))
    return style.block("<", ",\n".join(types), ">")


def view_setup(code: Codebase, style: Style, store: Store, siblings: list[str]) -> Setup:
    specification, projection = (
        f"{store.name}ProjectionSpec",
        Import(store.projection.name, f"./{store.projection.file}"),
    )
    for path in siblings:
        if borrowed := _borrowed(code, path, specification, projection):
            return borrowed
    members = {"projection": projection.name}
    if store.name == "PostgreSQL":
        members["connectionString"] = f"process.env.{DATABASE_URL}{'!' * style.is_typed}"
    text = f"const given = {specification}.for({style.object(members)}){style.semicolon}"
    return Setup(text, {projection, Import(specification, store.package)})


def imports_of(code: Codebase, path: str) -> dict[str, Import]:
    """By the name that each has in the file."""
    found = {}
    for statement in code.statements(path):
        source = string_value(statement.child_by_field_name("source")) if statement.type == "import_statement" else None
        for node in descendants(statement) if source else ():
            file = code.sources.resolve(parent(path), source or "")
            module = f"./{file}" if file else "" if source in RUNNER_MODULES.values() else source or ""
            if node.type == "import_specifier":
                form = "type" if has_token(node, "type") or has_token(statement, "type") else "named"
                local = text_of(node.child_by_field_name("alias") or field(node, "name"))
                found[local] = Import(text_of(node).removeprefix("type "), module, form)
            elif node.type == "namespace_import" or (node.type == "identifier" and node.parent in parts(statement)):
                found[text_of(node).split()[-1]] = Import(text_of(node), module, "default")
    return found


def _borrowed(code: Codebase, path: str, specification: str, projection: Import) -> Setup | None:
    """A sibling's way of connecting: the statements around its `.for(…)`, and whatever those need."""
    nodes = (node for statement in code.statements(path) for node in descendants(statement))
    call = next(
        (n for n in nodes if n.type == "call_expression" and text_of(field(n, "function")) == f"{specification}.for"),
        None,
    )
    pairs = (
        []
        if call is None
        else [n for n in descendants(call) if n.type == "pair" and text_of(field(n, "key")) == "projection"]
    )
    holder = call and call.parent
    target = holder and (holder.child_by_field_name("name") or holder.child_by_field_name("left"))
    if call is None or not pairs or not target:
        return None
    given, old = text_of(target), text_of(field(pairs[0], "value"))
    around = _statements_around(call)

    def adapted(statement: Node) -> str:
        text = re.sub(rf"\n[ \t]{{0,{statement.start_point.column}}}", "\n", text_of(statement))
        text = text.replace(text_of(pairs[0]), f"projection: {projection.name}").replace(old, projection.name)
        # Its type names the sibling's events.
        return re.sub(rf"({specification}(?:\.for)?)<[^;(=]*>", r"\1<any>", text)

    chosen = [statement for statement in around if statement.start_byte <= call.start_byte < statement.end_byte][-1:]
    if not chosen or re.match(r"(void )?(it|test)\b", text_of(chosen[0])):
        return None
    needed: set[str] = set()
    declared: set[str] = set()
    for statement in chosen:
        declared |= declared_by(statement).keys()
        needed |= {
            text_of(n)
            for n in descendants(statement)
            if n.type in _NAMES and re.search(rf"(?<![\w$]){re.escape(text_of(n))}\b", adapted(statement))
        }
        for other in around:
            is_hook = _HOOKS.match(text_of(other)) and any(text_of(n) in declared - {given} for n in descendants(other))
            if other not in chosen and (is_hook or needed & declared_by(other).keys()):
                chosen.append(other)
    imports = {one for name, one in imports_of(code, path).items() if name in needed - declared}
    imports |= {
        Import(match[2] + (match[3] or ""), "") for statement in chosen if (match := _HOOKS.match(text_of(statement)))
    }
    texts = [adapted(statement) for statement in sorted(chosen, key=lambda statement: statement.start_byte)]
    return Setup("\n".join(f"\n{t}" if _HOOKS.match(t) else t for t in texts).strip(), imports | {projection}, given)


def _statements_around(node: Node) -> list[Node]:
    """The statements of the file and of each suite around a node, outermost first. A hook counts as one."""
    chain: list[Node] = []
    while node.parent is not None:
        chain.insert(0, node := node.parent)
    statements = []
    for block in chain:
        if block.type == "expression_statement" and re.match(r"(void )?(before|after|it\b|test\b)", text_of(block)):
            break
        if block.type in ("program", "statement_block"):
            statements += [
                s
                for s in parts(block)
                if s.type != "import_statement" and not re.match(r"(void )?describe", text_of(s))
            ]
    return statements
