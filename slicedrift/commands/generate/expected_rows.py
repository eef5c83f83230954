"""The rows that a view's spec expects, in the code's spelling."""

from typing import NamedTuple

from slicedrift.commands.generate.slice_context import KnownField, SliceContext, by_name_key
from slicedrift.commands.generate.spec_messages import MessageWriter
from slicedrift.commands.generate.sql_tables import SqlTable
from slicedrift.commands.generate.stores import Store
from slicedrift.core.names import name_key
from slicedrift.core.steps import Step
from slicedrift.core.values import Value
from slicedrift.drift.comparing.value_equality import is_same_plain_value
from slicedrift.languages.typescript.type_shapes import UNKNOWN, Type


class RowType(NamedTuple):
    """The code's type for a row of a read model."""

    type: Type
    list_name: str | None = None
    """The member that holds the rows, where they are a list inside a document."""


class ExpectedCell(NamedTuple):
    """A field of a row, with the design's example."""

    field: KnownField
    example: Value


class ExpectedRow(NamedTuple):
    """A row that a test looks for, by column."""

    key: dict[str, str]
    """The identifiers that find it, as TypeScript."""
    fields: dict[str, ExpectedCell]
    is_there: bool = True


def row_type_of(context: SliceContext, store: Store, read_model: Step) -> RowType:
    """Of the types in the projection's file, the one that shares most fields with the read model."""
    wanted = {name_key(name) for row in read_model.rows for name in row} | context.designed_fields(read_model).keys()

    def shared_fields(candidate: RowType) -> int:
        return len(wanted & set(map(name_key, candidate.type.members or ())))

    candidates = filter(shared_fields, _row_types_in(context, store.projection.file))
    return max(candidates, key=shared_fields, default=RowType(UNKNOWN))


def _row_types_in(context: SliceContext, path: str) -> list[RowType]:
    declared = [type_ for type_ in context.types.in_file(path).values() if not _is_message(type_)]
    in_lists = [
        RowType(member.item, name)
        for type_ in declared
        for name, member in (type_.members or {}).items()
        if member.item
    ]
    return in_lists + [RowType(type_) for type_ in declared]


def _is_message(type_: Type) -> bool:
    return {"type", "data"} <= set(type_.members or ())


def expected_row(
    context: SliceContext, store: Store, messages: MessageWriter, row_type: Type, row: dict[str, Value]
) -> ExpectedRow:
    """An identifier that the row lacks comes from the given event that is most like the row."""
    read_model = messages.spec.then[0]
    examples = by_name_key(row)
    event = max(messages.inputs, key=lambda values: _shared_values(values, examples), default={})
    all_names = [name for any_row in read_model.rows for name in any_row]
    expected = ExpectedRow({}, {}, is_there=not read_model.empty)
    table = SqlTable(context.code, store.projection)
    for key, field in context.known_fields(read_model, row_type, all_names).items():
        column = table.column(field.name) if store.is_sql else field.name
        is_key_column = store.is_sql and column == table.key_column
        in_events = name_key(table.field_in_key_column or "") if is_key_column else key
        value = examples.get(key, event.get(in_events, messages.earlier_value(in_events)))
        if messages.is_key(field) and value is not None:
            # The row's type may call it `id`, and the design `bikeId`. The design's example wins.
            if key in examples or column not in expected.key:
                expected.key[column] = messages.literal(field, value)
        elif key in examples:
            expected.fields[column] = ExpectedCell(field, value)
    if read_model.empty:
        expected.fields.clear()
    return expected


def removed_rows(table: SqlTable, messages: MessageWriter, listed: list[ExpectedRow]) -> list[ExpectedRow]:
    """Those that the spec does not list, and whose story ends with an event that no listed row has had.

    Any other row that it does not list may be in the table, for a query to leave out.
    """
    read_model = messages.spec.then[0]
    column = table.key_column
    lists_every_row = read_model.empty or read_model.row_count
    if not lists_every_row or not column or not all(column in row.key for row in listed):
        return []
    field = name_key(table.field_in_key_column or column)
    events_by_key: dict[str, list[str]] = {}
    for event, literals in zip(messages.spec.given, messages.written_inputs, strict=True):
        if field in literals:
            events_by_key.setdefault(literals[field], []).append(event.name)
    of_listed_rows = {event for row in listed if row.is_there for event in events_by_key.get(row.key[column], ())}
    listed_keys = {row.key[column] for row in listed}
    return [
        ExpectedRow({column: key}, {}, is_there=False)
        for key, events in events_by_key.items()
        if key not in listed_keys and events[-1] != events[0] and events[-1] not in of_listed_rows
    ]


def _shared_values(event: dict[str, Value], row: dict[str, Value]) -> int:
    return sum(
        event[key] == value or is_same_plain_value(value, str(event[key])) for key, value in row.items() if key in event
    )
