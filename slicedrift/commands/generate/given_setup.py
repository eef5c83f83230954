"""The lines that give a new suite its `given`."""

from typing import NamedTuple

from slicedrift.codegen.decider_exports import ROLES, Export
from slicedrift.codegen.emmett_source import EMMETT, type_arguments
from slicedrift.codegen.style import CodeStyle, Import
from slicedrift.commands.generate.stores import Store
from slicedrift.core.names import name_key
from slicedrift.core.steps import Spec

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


def decider_setup(style: CodeStyle, found: dict[str, Export], source: str, specs: list[Spec]) -> GivenSetup:
    """A part of the decider that was not `found` is imported from `source`, by its conventional name."""
    decider = {role: found.get(role, Export(role, source)) for role in ROLES}
    members = {role: export.name for role, export in decider.items()}
    if not decider["initialState"].is_function:
        members["initialState"] = f"() => {members['initialState']}"
    types = ""
    if style.is_typed and _has_foreign_events(specs):
        decide = decider["decide"]
        evolve = decider["evolve"]
        types = type_arguments(style, decide.name, evolve.name, decide.node, evolve.node)
    text = f"const given = DeciderSpecification.for{types}({style.object(members)}){style.semicolon}"
    imports = {Import("DeciderSpecification", EMMETT), *map(import_of, decider.values())}
    not_exported = frozenset(import_of(decider[role]) for role in ROLES if found and role not in found)
    return GivenSetup(text, imports, not_exported=not_exported)


def _has_foreign_events(specs: list[Spec]) -> bool:
    """Whether a given event is one that none of the specs leads to."""
    emitted = {name_key(step.name) for spec in specs for step in spec.then}
    return any(name_key(step.name) not in emitted for spec in specs for step in spec.given)


def view_setup(style: CodeStyle, store: Store) -> GivenSetup:
    members = {"projection": store.projection.name}
    if store.name == "PostgreSQL":
        members["connectionString"] = f"process.env.{DATABASE_URL}"
        if style.is_typed:
            members["connectionString"] += "!"
    text = f"const given = {store.specification}.for({style.object(members)}){style.semicolon}"
    return GivenSetup(text, {import_of(store.projection), Import(store.specification, store.package)})


def import_of(export: Export) -> Import:
    return Import(export.name, f"./{export.file}")
