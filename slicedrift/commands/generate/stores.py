"""Where a projection keeps its rows."""

from typing import NamedTuple

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.decider_exports import Export
from slicedrift.codegen.emmett_source import EMMETT
from slicedrift.languages.typescript.syntax import text_of

_PACKAGES = {"PostgreSQL": f"{EMMETT}-postgresql", "SQLite": f"{EMMETT}-sqlite", "MongoDBInline": f"{EMMETT}-mongodb"}


class Store(NamedTuple):
    """A projection, and the kind of database that it writes to."""

    projection: Export
    name: str
    """Emmett's prefix for the database, such as `PostgreSQL`."""
    maker: str
    """The function that makes the projection."""
    uses_knex: bool
    """The project queries through knex."""

    @property
    def package(self) -> str:
        return _PACKAGES.get(self.name, EMMETT)

    @property
    def specification(self) -> str:
        """Emmett's helper for testing a projection in this store."""
        return f"{self.name}ProjectionSpec"

    @property
    def is_in_memory(self) -> bool:
        return self.name == "InMemory"

    @property
    def is_pongo(self) -> bool:
        return "pongo" in self.maker.lower()

    @property
    def is_sql(self) -> bool:
        """It writes rows to a table of its own."""
        return self.name in ("PostgreSQL", "SQLite") and not self.is_pongo

    @property
    def is_by_stream(self) -> bool:
        return "SingleStream" in self.maker


def store_of(code: Codebase, projection: Export, sibling: Export | None, sibling_test: str) -> Store:
    """A projection that is not written yet is taken to be like its sibling, else to suit the sibling test."""
    written = sibling or projection
    source = code.text(written.file)
    uses_knex = "knex" in source + sibling_test or (not source + sibling_test and "knex" in code.npm.dependencies)
    maker = _maker(written, uses_knex)
    if maker.startswith("inMemory"):
        return Store(projection, "InMemory", maker, uses_knex)
    name = next((name for name, package in _PACKAGES.items() if package in (source or sibling_test)), "PostgreSQL")
    return Store(projection, name, maker, uses_knex and name == "PostgreSQL")


def _maker(projection: Export, uses_knex: bool) -> str:
    called = projection.node and projection.node.child_by_field_name("function")
    if called:
        return text_of(called)
    if uses_knex:
        return "raw"
    return "pongoMultiStreamProjection"
