"""How a test looks at what a projection has stored."""

import re

from tree_sitter import Node

from slicedrift.codegen.example_values import as_iso
from slicedrift.codegen.style import Import
from slicedrift.commands.generate.expected_rows import ExpectedRow, expected_row, removed_rows, row_type_of
from slicedrift.commands.generate.projection_gaps import forgotten_events, reasons_to_fail_only_in_a_test
from slicedrift.commands.generate.slice_context import CannotCheck, SliceContext
from slicedrift.commands.generate.spec_messages import MessageWriter
from slicedrift.commands.generate.sql_tables import SqlTable, conventional_name
from slicedrift.commands.generate.stores import Store
from slicedrift.core.names import name_key
from slicedrift.core.values import example_of
from slicedrift.languages.typescript.syntax import parts, text_of
from slicedrift.languages.typescript.type_shapes import Type

_SPEAKS_OF_NO_ROWS = re.compile(r"\b(empty|no|none|removed|hidden|hides)\b", re.IGNORECASE)
_NUMBERS_AS_TEXT = ("numeric", "decimal", "bigint", "int8", "bigserial")
_USUAL_COLUMN_TYPES = {"decimal": "numeric", "long": "bigint", "date": "date", "datetime": "timestamp"}
"""By the design's type, for a column that no migration shows."""
_QUERY_NAME = re.compile(r"(find|get|list|query|load|select|fetch|read)([A-Z]\w*)?")
_RETURNS_ONE_ROW = re.compile(r"\b(single|first)(OrNull)?\(|\[0\]")
_CONNECTIONS = {
    "execute": "pool.execute",
    "executor": "pool.execute",
    "pool": "pool",
    "connectionstring": "connectionString",
}
"""What a test passes for a query's parameter, by the parameter's name key."""

_Rows = dict[str, ExpectedRow]
"""By the variable that takes what the row's query finds."""


class AssertionWriter:
    """Writes the assertion of a view's test, in the way that suits its store, and notes the imports that it needs."""

    def __init__(self, context: SliceContext, store: Store, messages: MessageWriter) -> None:
        self.imports: set[Import] = set()
        self._context = context
        self._style = context.style
        self._store = store
        self._table = SqlTable(context.code, store.projection)
        self._messages = messages
        self._read_model = messages.spec.then[0]
        self._row_type = row_type_of(context, store, self._read_model)

    def assertion(self) -> str:
        """The argument of `.then`. Raises CannotCheck."""
        if self._store.name == "MongoDBInline":
            raise CannotCheck("tests of MongoDB projections are not written")
        rows = self._expected_rows()
        if self._store.is_in_memory:
            return self._in_memory(rows)
        if not next(iter(rows.values())).key:
            if self._read_model.empty:
                raise CannotCheck("no identifier tells which rows must be missing, and other tests leave rows behind")
            self._messages.guess("no identifier finds the row, and other tests leave rows behind")
        if self._store.is_pongo:
            return self._in_pongo(rows)
        self._note_what_the_projection_lacks(rows)
        for row in removed_rows(self._table, self._messages, list(rows.values())):
            rows[_variable(len(rows) + 1)] = row
        return self._by_exported_query(rows) or self._in_table(rows)

    def _note_what_the_projection_lacks(self, rows: _Rows) -> None:
        """What it would have in production, and does not get in the test."""
        for reason in reasons_to_fail_only_in_a_test(self._context.code, self._store.projection, self._messages.spec):
            self._messages.guess(reason)
        if not self._messages.inputs and not self._read_model.empty:
            self._messages.guess("no event leads to the row, so it can only be a default of the query")
        for row in rows.values():
            for column in filter(self._table.is_from_metadata, [*row.key, *row.fields]):
                self._messages.guess(f"{column} comes from an event's metadata, which the spec does not give")

    def _expected_rows(self) -> _Rows:
        messages = self._messages
        if not self._read_model.rows and not self._read_model.empty:
            if _SPEAKS_OF_NO_ROWS.search(messages.spec.title):
                raise CannotCheck("the title speaks of no rows, and the spec is not marked as an empty list")
            messages.guess("the design gives no value for the row, so the test checks only that there is one")
        return {
            _variable(number): expected_row(self._context, self._store, messages, self._row_type.type, row)
            for number, row in enumerate(self._read_model.rows or [{}], 1)
        }

    def _in_memory(self, rows: _Rows) -> str:
        checks = []
        for variable, row in rows.items():
            condition = " && ".join(f"row{self._style.access(name)} === {value}" for name, value in row.key.items())
            predicate = f"(row) => {condition}" if condition else ""
            query = f"const {variable} = await database.collection({self._collection()}).find({predicate})"
            checks.append(self._check(query, variable, row))
        return self._callback(["database"], checks)

    def _in_pongo(self, rows: _Rows) -> str:
        self.imports.add(Import("expectPongoDocuments", self._store.package))
        checks = [self._pongo_check(row) for row in rows.values()]
        if len(checks) == 1:
            return checks[0]
        calls = [f"await {check}(context){self._style.semicolon}" for check in checks]
        return self._style.block("async (context) => {", "\n".join(calls), "}")

    def _pongo_check(self, row: ExpectedRow) -> str:
        style = self._style
        wanted = style.object(row.key | self._values(row))
        if self._row_type.list_name:
            wanted = style.object({self._row_type.list_name: style.object({"$elemMatch": wanted})})
        calls = f".fromCollection({self._collection()})\n.matching({wanted})\n.toHaveCount({int(row.is_there)})"
        return f"expectPongoDocuments\n{style.indented(calls)}"

    def _by_exported_query(self, rows: _Rows) -> str | None:
        """The slice's own query is best, as it knows which rows count. None unless one serves for each row."""
        queries = {variable: self._exported_query(variable, row) or "" for variable, row in rows.items()}
        if not all(queries.values()):
            return None
        first_query = next(iter(queries.values()))
        parameters = [name for name in ("pool", "connectionString") if name in first_query]
        return self._callback(parameters, [self._check(queries[name], name, row) for name, row in rows.items()])

    def _exported_query(self, variable: str, row: ExpectedRow) -> str | None:
        """A statement that calls a query of the slice, if the test can supply all that it takes."""
        arguments = _arguments_for(row)
        for path in dict.fromkeys([self._store.projection.file, *self._context.files]):
            for name, function in self._context.code.exports(path).items():
                parameters = _parameter_keys(function)
                takes_a_connection = not _CONNECTIONS.keys().isdisjoint(parameters)
                finds_only_this_row = not row.key or not _CONNECTIONS.keys() >= set(parameters)
                is_query = _QUERY_NAME.fullmatch(name) and takes_a_connection
                if is_query and finds_only_this_row and set(parameters) <= arguments.keys():
                    self.imports.add(Import(name, f"./{path}"))
                    call = f"await {name}({', '.join(arguments[key] for key in parameters)})"
                    return _rows_from(call, text_of(function), variable)
        return None

    def _in_table(self, rows: _Rows) -> str:
        table = self._table.name
        if table is None:
            raise CannotCheck(f"neither a query nor a table's name can be read from {self._store.projection.file}")
        if self._store.uses_knex:
            return self._by_knex(table, rows)
        self.imports.add(Import("sql", "@event-driven-io/dumbo"))
        checks = [
            self._check_in_table(self._select(table, variable, row), variable, row) for variable, row in rows.items()
        ]
        return self._callback(["pool"], checks)

    def _select(self, table: str, variable: str, row: ExpectedRow) -> str:
        statement = f"SELECT * FROM {table}"
        if row.key:
            statement += " WHERE " + " AND ".join("%I = %L" for _ in row.key)
        arguments = [self._style.string(statement)]
        for column, value in row.key.items():
            arguments += [self._style.string(column), value]
        return f"const {_destructured(variable)} = await pool.execute.query(sql({', '.join(arguments)}))"

    def _by_knex(self, table: str, rows: _Rows) -> str:
        style = self._style
        self.imports.add(Import("knex", "knex", "default"))
        checks = []
        for variable, row in rows.items():
            query = f"const {variable} = await db({style.string(table)}).where({style.object(row.key)})"
            checks.append(self._check_in_table(query, variable, row))
        options = style.object({"client": style.string("pg"), "connection": "connectionString"})
        connect = f"const db = knex({options}){style.semicolon}"
        disconnect = style.block("} finally {", f"await db.destroy(){style.semicolon}", "}")
        return self._callback(["connectionString"], [connect, style.block("try {", "\n\n".join(checks), disconnect)])

    def _collection(self) -> str:
        """Its name, as a literal."""
        projection = self._store.projection
        if projection.node is None:
            return self._style.string(conventional_name(projection.name))
        if name := self._context.code.option(projection.file, projection.node, "collectionName"):
            return self._style.string(name)
        raise CannotCheck(f"the collection's name cannot be read from {projection.file}")

    def _values(self, row: ExpectedRow) -> dict[str, str]:
        """As TypeScript, by column."""
        values = {}
        for column, (field, example) in row.fields.items():
            if field.type.kind == "Date":
                self._messages.doubts.append(f"{field.name} is left out, as a stored Date comes back in another form")
            else:
                values[column] = self._messages.literal(field, example)
        return values

    def _check(self, query: str, variable: str, row: ExpectedRow) -> str:
        """The query, and the assertions on the rows that it has put in the variable."""
        cells = {self._cell(variable, column): value for column, value in self._values(row).items()}
        return self._statements(query, variable, row, cells)

    def _check_in_table(self, query: str, variable: str, row: ExpectedRow) -> str:
        """PostgreSQL's driver gives exact numbers as text, and a day as its local midnight."""
        if self._store.name != "PostgreSQL":
            return self._check(query, variable, row)
        cells = {}
        for column, (field, example) in row.fields.items():
            cell = self._cell(variable, column)
            type_ = self._table.column_type(column) or _USUAL_COLUMN_TYPES.get(name_key(field.design_type), "")
            day = as_iso(example_of(example))
            if type_ == "date" and day:
                cells[cell] = f"new Date({self._style.string(day[:10] + 'T00:00')})"
            elif type_.startswith("timestamp") or field.type.kind == "Date":
                self._messages.doubts.append(f"{field.name} is left out, as a stored time comes back in another form")
            elif type_ in _NUMBERS_AS_TEXT:
                cells[f"parseFloat({cell})"] = self._messages.literal(field._replace(type=Type("number")), example)
            else:
                cells[cell] = self._messages.literal(field, example)
        return self._statements(query, variable, row, cells)

    def _statements(self, query: str, variable: str, row: ExpectedRow, cells: dict[str, str]) -> str:
        statements = [query, self._equality(f"{variable}.length", str(int(row.is_there)))]
        statements += [self._equality(cell, value) for cell, value in cells.items()]
        return "\n".join(statement + self._style.semicolon for statement in statements)

    def _cell(self, variable: str, column: str) -> str:
        access = self._style.access(column)
        if self._style.is_typed:
            access = f"?.{access.removeprefix('.')}"
        return f"{variable}[0]{access}"

    def _equality(self, actual: str, expected: str) -> str:
        if not self._style.has_expect:
            self.imports.add(Import("assert", "node:assert", "default"))
            return f"assert.deepStrictEqual({actual}, {expected})"
        self.imports.add(Import("expect", ""))
        return f"expect({actual}).toEqual({expected})"

    def _callback(self, parameters: list[str], checks: list[str]) -> str:
        for event in forgotten_events(self._context.code, self._store.projection, self._messages.spec):
            is_handled = f"{self._store.projection.name}.canHandle.includes({self._style.string(event)})"
            checks = [self._equality(is_handled, "true") + self._style.semicolon, *checks]
        return self._style.block(f"async ({{ {', '.join(parameters)} }}) => {{", "\n\n".join(checks), "}")


def _variable(number: int) -> str:
    if number == 1:
        return "rows"
    return f"rows{number}"


def _destructured(variable: str) -> str:
    if variable == "rows":
        return "{ rows }"
    return f"{{ rows: {variable} }}"


def _arguments_for(row: ExpectedRow) -> dict[str, str]:
    """What a test can pass to a query, by the parameter's name key."""
    arguments = _CONNECTIONS | {name_key(column): value for column, value in row.key.items()}
    if len(row.key) == 1:
        (arguments["id"],) = row.key.values()
    return arguments


def _parameter_keys(function: Node) -> list[str]:
    parameters = function.child_by_field_name("parameters")
    if parameters is None:
        return []
    return [name_key(text_of(node.child_by_field_name("pattern") or node)) for node in parts(parameters)]


def _rows_from(call: str, query_source: str, variable: str) -> str:
    """A statement that puts a list in the variable, whether the query returns a row, a driver's result or a list."""
    if _RETURNS_ONE_ROW.search(query_source):
        return f"const {variable} = [{call}].filter(Boolean)"
    if ".query" in query_source and "rows" not in query_source:
        return f"const {_destructured(variable)} = {call}"
    return f"const {variable} = {call}"
