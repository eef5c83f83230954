"""The lines that give a new suite its `given`."""

from typing import NamedTuple

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.decider_exports import ROLES, Export
from slicedrift.codegen.emmett_source import EMMETT, type_arguments
from slicedrift.codegen.style import CodeStyle, Import
from slicedrift.commands.generate.slice_context import SliceContext
from slicedrift.commands.generate.sql_tables import migration_helper
from slicedrift.commands.generate.stores import Store
from slicedrift.core.names import name_key
from slicedrift.core.steps import Spec
from slicedrift.languages.typescript.nodes import parameters_of
from slicedrift.languages.typescript.syntax import text_of

DATABASE_URL = "TEST_DATABASE_URL"
"""Never `DATABASE_URL`: that often names a database whose data matters, and a projection test writes to it."""


class GivenSetup(NamedTuple):
    """The statements that declare a suite's `given`, with their imports."""

    text: str
    imports: set[Import]
    given: str = "given"
    """The name that they declare."""
    not_exported: frozenset[Import] = frozenset()
    """The imports whose file is there, but lacks the name."""


def decider_setup(context: SliceContext, found: dict[str, Export], source: str, specs: list[Spec]) -> GivenSetup:
    """A part of the decider that was not `found` is imported from `source`, by its conventional name."""
    style = context.style
    decider = {role: found.get(role, Export(role, source)) for role in ROLES}
    members = {role: export.name for role, export in decider.items()}
    if not decider["initialState"].is_function:
        members["initialState"] = f"() => {members['initialState']}"
    members["decide"] = _as_emmett_calls_it(context, decider["decide"])
    types = ""
    if style.is_typed and members["decide"] == decider["decide"].name and _has_foreign_events(specs):
        decide = decider["decide"]
        evolve = decider["evolve"]
        types = type_arguments(style, decide.name, evolve.name, decide.node, evolve.node)
    text = f"const given = DeciderSpecification.for{types}({style.object(members)}){style.semicolon}"
    imports = {Import("DeciderSpecification", EMMETT), *map(import_of, decider.values())}
    not_exported = frozenset(import_of(decider[role]) for role in ROLES if found and role not in found)
    return GivenSetup(text, imports, not_exported=not_exported)


def _as_emmett_calls_it(context: SliceContext, decide: Export) -> str:
    """Emmett passes the whole command, and then the state. Other code takes the state first, or only the data."""
    parameters = parameters_of(decide.node) if decide.node and decide.is_function else []
    if len(parameters) != 2:
        return decide.name
    takes_state_first = text_of(parameters[0]).lstrip("_").startswith("state")
    annotation = parameters[1 if takes_state_first else 0].child_by_field_name("type")
    members = annotation and context.types.of(annotation, decide.file).members
    arguments = ["command.data" if members and "data" not in members else "command", "state"]
    if takes_state_first:
        arguments.reverse()
    if arguments == ["command", "state"]:
        return decide.name
    any_type = ": any" if context.style.is_typed else ""
    return f"(command{any_type}, state{any_type}) => {decide.name}({', '.join(arguments)})"


def _has_foreign_events(specs: list[Spec]) -> bool:
    """Whether a given event is one that none of the specs leads to."""
    emitted = {name_key(step.name) for spec in specs for step in spec.then}
    return any(name_key(step.name) not in emitted for spec in specs for step in spec.given)


def view_setup(code: Codebase, style: CodeStyle, store: Store, specs: list[Spec]) -> GivenSetup:
    members = {"projection": store.projection.name}
    imports = {import_of(store.projection), Import(store.specification, store.package)}
    lines = []
    if store.name == "PostgreSQL":
        members["connectionString"] = "connectionString"
        lines.append(f"const connectionString = process.env.{DATABASE_URL}{'!' * style.is_typed}{style.semicolon}")
    types = "<any>" if style.is_typed and _has_unhandled_events(code, store, specs) else ""
    lines.append(f"const given = {store.specification}.for{types}({style.object(members)}){style.semicolon}")
    if store.name == "PostgreSQL" and store.is_sql and (migrate := migration_helper(code)):
        lines += ["", f"{style.before_all}(() => {migrate.name}(connectionString)){style.semicolon}"]
        imports |= {import_of(migrate), Import(style.before_all, "")}
    return GivenSetup("\n".join(lines), imports)


def _has_unhandled_events(code: Codebase, store: Store, specs: list[Spec]) -> bool:
    """Left to itself, TypeScript allows only the events that the projection handles."""
    handled = {name_key(event) for handler in code.handlers(store.projection.file) for event in handler.inputs}
    return bool(handled) and any(name_key(step.name) not in handled for spec in specs for step in spec.given)


def import_of(export: Export) -> Import:
    return Import(export.name, f"./{export.file}")
