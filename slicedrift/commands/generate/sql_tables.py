"""The SQL table of a projection, as far as its source and the project's migrations show it."""

import re
from functools import cached_property

from tree_sitter import Node

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.decider_exports import FUNCTION_NODES, Export
from slicedrift.codegen.identifiers import snake_case
from slicedrift.core.names import split_words
from slicedrift.core.paths import base_name
from slicedrift.languages.typescript.nodes import parameters_of
from slicedrift.languages.typescript.syntax import text_of

_TABLE_IN_CONSTANT = re.compile(r"""tableName\s*=\s*['"]([\w.-]+)['"]""")
_TABLE_IN_SQL = re.compile(r"""(?:CREATE TABLE(?: IF NOT EXISTS)?|INSERT INTO)\s+"?([A-Za-z_][\w.]*)""", re.IGNORECASE)
_CONFLICT_ON_ONE_COLUMN = re.compile(r"""on ?conflict ?\(\[?['"]?(\w+)['"]?\]?\)""", re.IGNORECASE)
_CONNECTION_STRING = re.compile(r"\w*(connection_?string|url|uri)(\s*:\s*string)?", re.IGNORECASE)
_MIGRATES = re.compile(r"migrate(Database|Db)?|(run|apply)\w*Migrations?")


class SqlTable:
    """The table that a projection writes to. A projection that is not written yet gets conventional names."""

    def __init__(self, code: Codebase, projection: Export) -> None:
        self._code = code
        self._projection = projection
        self._source = code.text(projection.file)

    @property
    def name(self) -> str | None:
        if named := _TABLE_IN_CONSTANT.search(self._source) or _TABLE_IN_SQL.search(self._source):
            return named[1]
        if self._projection.node is None:
            return conventional_name(self._projection.name)
        return None

    @property
    def key_column(self) -> str | None:
        """The one by which the projection finds a row that it has already."""
        conflict = _CONFLICT_ON_ONE_COLUMN.search(self._source)
        return conflict[1] if conflict else None

    @property
    def field_in_key_column(self) -> str | None:
        """The events' field that the key is taken from, as in `id: event.data.bikeId`."""
        copied = re.search(rf"\b{self.key_column}\s*[:=]\s*[\w.]*\bdata\.(\w+)\s*[,;}}\n]", self._source)
        return copied[1] if copied else self.key_column

    def is_from_metadata(self, column: str) -> bool:
        return bool(re.search(rf"\b{re.escape(column)}\s*[:=][^,;\n]*\bmetadata\b", self._source))

    def column(self, field: str) -> str:
        usual = snake_case(field)
        if self._projection.node is None or re.search(rf"\b{re.escape(usual)}\b", self._source):
            return usual
        if self.key_column and field == self.field_in_key_column:
            return self.key_column
        return field

    def column_type(self, column: str) -> str | None:
        """Its first word, in lower case, from the last statement that gives the column a type."""
        table = re.escape((self.name or "").rpartition(".")[2])
        statement = re.compile(rf"""(?:create|alter) table [^(;]*?\b{table}\b([^;`]*)""", re.IGNORECASE)
        typed = re.compile(
            rf"""(?:[(,]|\bcolumn|\badd|\bexists) ?"?{re.escape(column)}"? (?:type )?(\w+)""", re.IGNORECASE
        )
        types = [found.lower() for body in statement.findall(self._sql) for found in typed.findall(body)]
        return next((type_ for type_ in reversed(types) if type_ not in ("set", "drop", "to")), None)

    @cached_property
    def _sql(self) -> str:
        """The projection's source and then the migrations, on one line and without comments."""
        paths = sorted((path for path in self._code.all_files if path.endswith(".sql")), key=_version_of)
        statements = ";\n".join([self._source, *map(self._code.text, paths)])
        return " ".join(re.sub(r"--.*", "", statements).split())


def _version_of(path: str) -> list[int]:
    """Migrations are applied by their versions, so `V10__` comes after `V2__`, and `V2_1__` between them."""
    version = base_name(path).partition("__")[0]
    return list(map(int, re.findall(r"[0-9]+", version)))


def conventional_name(projection: str) -> str:
    """`cart_items` for `CartItemsProjection`."""
    return "_".join(split_words(projection)[:-1]).lower()


def migration_helper(code: Codebase) -> Export | None:
    """The project's function that applies its migrations to the database that it is given."""
    for path in code.all_scripts:
        if "igrat" not in code.text(path):
            continue
        for name, node in code.exports(path).items():
            if _MIGRATES.fullmatch(name) and _knows_only_the_given_database(node):
                return Export(name, path, node)
    return None


def _knows_only_the_given_database(function: Node) -> bool:
    """With a default or a look at the environment, it could turn to a database that matters."""
    parameters = parameters_of(function) if function.type in FUNCTION_NODES else []
    if len(parameters) != 1 or re.search(r"\benv\b", text_of(function)):
        return False
    return bool(_CONNECTION_STRING.fullmatch(text_of(parameters[0])))
