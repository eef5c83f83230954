"""How a test looks at what a projection has stored."""

import re
from typing import NamedTuple

from slicedrift.codegen.code_types import UNKNOWN, Type
from slicedrift.codegen.spec_messages import Context, Slot, Story, slots
from slicedrift.codegen.style import Import
from slicedrift.codegen.subject import Export
from slicedrift.core.names import is_identifier, name_key, split_words
from slicedrift.core.steps import Step
from slicedrift.core.values import Value
from slicedrift.drift.comparing.value_equality import is_same_plain_value
from slicedrift.languages.typescript.syntax import parts, text_of

EMMETT = "@event-driven-io/emmett"
_STORES = {"PostgreSQL": f"{EMMETT}-postgresql", "SQLite": f"{EMMETT}-sqlite", "MongoDBInline": f"{EMMETT}-mongodb"}
_TABLE = re.compile(r"""(?:CREATE TABLE(?: IF NOT EXISTS)?|INSERT INTO)\s+"?([A-Za-z_][\w.]*)""", re.IGNORECASE)
_QUERY = re.compile(r"(find|get|list|query|load|select|fetch|read)([A-Z]\w*)?")
_CONNECTIONS = {
    "execute": "pool.execute",
    "executor": "pool.execute",
    "pool": "pool",
    "connectionstring": "connectionString",
}


class CannotCheck(Exception):
    """Why no honest assertion can be written."""


class Store(NamedTuple):
    projection: Export
    name: str
    """Emmett's prefix for it, such as `PostgreSQL`."""
    maker: str = "pongoMultiStreamProjection"
    """The function that makes the projection."""
    uses_knex: bool = False

    @property
    def package(self) -> str:
        return _STORES.get(self.name, EMMETT)

    @property
    def is_by_stream(self) -> bool:
        return "SingleStream" in self.maker


def store_of(context: Context, projection: Export, sibling: str) -> Store:
    text = context.code.text(projection.file) or sibling
    maker = projection.node and projection.node.child_by_field_name("function")
    name = next((name for name, package in _STORES.items() if package in text), "PostgreSQL")
    store = Store(
        projection, "InMemory" if maker and text_of(maker).startswith("inMemory") else name, uses_knex="knex" in sibling
    )
    return store._replace(maker=text_of(maker)) if maker else store._replace(maker="raw") if store.uses_knex else store


class _Row(NamedTuple):
    key: dict[str, str]
    """The identifiers that find it, as TypeScript."""
    fields: dict[str, str]


class ViewCheck:
    def __init__(self, context: Context, store: Store, story: Story) -> None:
        self._context = context
        self._store = store
        self._story = story
        self._step = story.spec.then[0]
        self._wrapper, row_type = self._row_type(self._step)
        self._slots = slots(context, self._step, row_type, {name: "" for row in self._step.rows for name in row})
        self.imports: set[Import] = set()

    def assertion(self) -> str:
        """The argument of `.then`."""
        if self._store.name == "MongoDBInline":
            raise CannotCheck("tests of MongoDB projections are not written")
        if not self._step.rows and not self._step.empty:
            if re.search(r"\b(empty|no|none|removed|hidden|hides)\b", self._story.spec.title, re.IGNORECASE):
                raise CannotCheck("the title speaks of no rows, and the spec is not marked as an empty list")
            self._story.doubts.append(
                "the design gives no value for the row, so the test checks only that there is one"
            )
        rows = [self._row(row) for row in self._step.rows or [{}]]
        if self._store.name == "InMemory":
            return self._all(["database"], [self._in_memory(row, n) for n, row in enumerate(rows)])
        if not rows[0].key and self._step.empty:
            raise CannotCheck("no identifier tells which rows must be missing, and other tests leave rows behind")
        if not rows[0].key:
            self._story.doubts.append("no identifier finds the row, and other tests leave rows behind")
        if "pongo" in self._store.maker.lower():
            checks = list(map(self._document, rows))
            calls = [f"await {check}(context){self._context.style.semicolon}" for check in checks]
            return (
                checks[0]
                if len(checks) == 1
                else self._context.style.block("async (context) => {", "\n".join(calls), "}")
            )
        return self._sql(rows)

    def _row_type(self, step: Step) -> tuple[str | None, Type]:
        """The type in the projection's file that is most like the read model, and the list that holds such rows."""
        element = self._context.verdict.vocabulary.design_element(step)
        wanted = {*(element.fields if element else ()), *(name_key(name) for row in step.rows for name in row)}
        declared = [
            t
            for t in self._context.types.in_file(self._store.projection.file).values()
            if "type" not in (t.members or {}) or "data" not in (t.members or {})
        ]
        options: list[tuple[str | None, Type]] = [
            (name, member.item) for type_ in declared for name, member in (type_.members or {}).items() if member.item
        ]
        options += [(None, type_) for type_ in declared]
        shared = [(len(wanted & set(map(name_key, option[1].members or ()))), option) for option in options]
        overlap, best = max(shared, key=lambda pair: pair[0], default=(0, (None, UNKNOWN)))
        return best if overlap else (None, UNKNOWN)

    def _row(self, row: dict[str, Value]) -> _Row:
        story, values = self._story, {name_key(name): value for name, value in row.items()}

        def likeness(event: dict[str, Value]) -> int:
            return sum(
                key in event and (event[key] == v or is_same_plain_value(v, str(event[key])))
                for key, v in values.items()
            )

        source = max(story.inputs, key=likeness, default={})
        key, fields = {}, {}
        for name, slot in self._slots.items():
            if (
                is_identifier(slot.name)
                and (value := values.get(name, source.get(name, story.known(name)))) is not None
            ):
                key[self._spelled(slot)] = story.written(slot, value)
            elif name in values and slot.type.kind == "Date":
                story.doubts.append(f"{slot.name} is left out, as a stored Date comes back in another form")
            elif name in values:
                fields[self._spelled(slot)] = story.written(slot, values[name])
        return _Row(key, {} if self._step.empty else fields)

    def _spelled(self, slot: Slot) -> str:
        """Where no type says so, the projection's text shows whether a column is in snake case."""
        snake = "_".join(split_words(slot.name)).lower()
        text = self._context.code.text(self._store.projection.file)
        return (
            snake
            if "pongo" not in self._store.maker.lower() and re.search(rf"\b{re.escape(snake)}\b", text)
            else slot.name
        )

    def _collection(self) -> str:
        projection = self._store.projection
        name = projection.node and self._context.code.option(projection.file, projection.node, "collectionName")
        if projection.node and not name:
            raise CannotCheck(f"the collection's name cannot be read from {projection.file}")
        return self._context.style.string(name or "_".join(split_words(projection.name)[:-1]).lower())

    def _document(self, row: _Row) -> str:
        style = self._context.style
        self.imports.add(Import("expectPongoDocuments", self._store.package))
        wanted = style.object(row.key | row.fields)
        if self._wrapper:
            wanted = style.object({self._wrapper: style.object({"$elemMatch": wanted})})
        calls = f".fromCollection({self._collection()})\n.matching({wanted})\n.toHaveCount({int(not self._step.empty)})"
        return f"expectPongoDocuments\n{style.indented(calls)}"

    def _in_memory(self, row: _Row, number: int) -> str:
        same = " && ".join(f"row{self._context.style.access(name)} === {value}" for name, value in row.key.items())
        query = f"database.collection({self._collection()}).find({same and f'(row) => {same}'})"
        return self._checked(f"const {_rows(number)} = await {query}", row, number)

    def _sql(self, rows: list[_Row]) -> str:
        style, queries = self._context.style, [self._exported_query(row, n) for n, row in enumerate(rows)]
        if all(queries):
            checks = [
                self._checked(str(query), row, n) for n, (query, row) in enumerate(zip(queries, rows, strict=True))
            ]
            return self._all([name for name in ("pool", "connectionString") if name in str(queries[0])], checks)
        text = self._context.code.text(self._store.projection.file)
        named = re.search(r"""tableName\s*=\s*['"]([\w.-]+)['"]""", text) or _TABLE.search(text)
        if named is None and self._store.projection.node:
            raise CannotCheck(f"neither a query nor a table's name can be read from {self._store.projection.file}")
        table = named[1] if named else "_".join(split_words(self._store.projection.name)[:-1]).lower()
        if not self._store.uses_knex:
            return self._all(
                ["pool"], [self._checked(self._select(table, row, n), row, n) for n, row in enumerate(rows)]
            )
        self.imports.add(Import("knex", "knex", "default"))
        checks = [
            self._checked(f"const {_rows(n)} = await db({style.string(table)}).where({style.object(row.key)})", row, n)
            for n, row in enumerate(rows)
        ]
        opening = f"const db = knex({style.object({'client': style.string('pg'), 'connection': 'connectionString'})})"
        closing = style.block("} finally {", f"await db.destroy(){style.semicolon}", "}")
        return self._all(
            ["connectionString"], [opening + style.semicolon, style.block("try {", "\n\n".join(checks), closing)]
        )

    def _select(self, table: str, row: _Row, number: int) -> str:
        style = self._context.style
        self.imports.add(Import("sql", "@event-driven-io/dumbo"))
        where = " AND ".join(["%I = %L"] * len(row.key))
        given = [style.string(f"SELECT * FROM {table}{where and f' WHERE {where}'}")]
        given += [part for name, value in row.key.items() for part in (style.string(name), value)]
        return f"const {_destructured(number)} = await pool.execute.query(sql({', '.join(given)}))"

    def _exported_query(self, row: _Row, number: int) -> str | None:
        """The slice's own query, where a test can supply all that it takes. It knows which rows count."""
        known = _CONNECTIONS | {name_key(name): value for name, value in row.key.items()}
        known |= {"id": next(iter(row.key.values()))} if len(row.key) == 1 else {}
        for path in dict.fromkeys([self._store.projection.file, *self._context.files]):
            for name, node in self._context.code.exports(path).items():
                listed = node.child_by_field_name("parameters")
                names = (
                    [name_key(text_of(p.child_by_field_name("pattern") or p)) for p in parts(listed)] if listed else []
                )
                if _QUERY.fullmatch(name) and _CONNECTIONS.keys() & names and known.keys() >= set(names):
                    self.imports.add(Import(name, f"./{path}"))
                    call, body = f"await {name}({', '.join(known[n] for n in names)})", text_of(node)
                    if re.search(r"\b(single|first)(OrNull)?\(|\[0\]", body):
                        return f"const {_rows(number)} = [{call}].filter(Boolean)"
                    gives_result = ".query" in body and "rows" not in body
                    return f"const {_destructured(number) if gives_result else _rows(number)} = {call}"
        return None

    def _checked(self, query: str, row: _Row, number: int) -> str:
        style, rows = self._context.style, _rows(number)
        pairs = [(f"{rows}.length", str(int(not self._step.empty)))]
        pairs += [
            (f"{rows}[0]{'?.' if style.is_typed else '.'}{style.access(n).removeprefix('.')}".replace("].[", "]["), v)
            for n, v in row.fields.items()
        ]
        if style.runner == "node":
            self.imports.add(Import("assert", "node:assert", "default"))
            lines = [f"assert.deepStrictEqual({actual}, {expected})" for actual, expected in pairs]
        else:
            self.imports.add(Import("expect", ""))
            lines = [f"expect({actual}).toEqual({expected})" for actual, expected in pairs]
        return "\n".join(line + style.semicolon for line in [query, *lines])

    def _all(self, taken: list[str], checks: list[str]) -> str:
        return self._context.style.block(f"async ({{ {', '.join(taken)} }}) => {{", "\n\n".join(checks), "}")


def _rows(number: int) -> str:
    return f"rows{number + 1 if number else ''}"


def _destructured(number: int) -> str:
    return f"{{ rows: {_rows(number)} }}" if number else "{ rows }"
