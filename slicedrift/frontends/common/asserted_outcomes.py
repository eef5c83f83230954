"""The `then` of a scenario that is told by assertions: an error, or a read model."""

from collections.abc import Iterable

from slicedrift.core.steps import NO_ERROR_TEXT, Kind, Step, Steps
from slicedrift.core.values import Data, RunTime, Value
from slicedrift.frontends.common.assertion_log import Asserted, Relation
from slicedrift.frontends.common.message_steps import MessageSteps
from slicedrift.languages.common.evaluation.known_values import (
    ITEM,
    Constructed,
    Entries,
    Evaluated,
    Items,
    Opaque,
    class_name,
    is_plain,
)
from slicedrift.languages.common.evaluation.step_data import data_of, value_of

_PICKS_A_ROW = (ITEM, "get", "first", "getFirst", "single", "last", "getLast")
_NOT_A_FIELD = ("toString", "__str__")


def error_step(entries: Iterable[Asserted]) -> Steps:
    """It is named by its first text, or else by its class."""
    texts: dict[str, None] = {}
    classes: dict[str, None] = {}
    for _, relation, other in entries:
        if relation is Relation.INSTANCE_OF and (name := class_name(other)):
            classes[name] = None
        elif relation in (Relation.EQUALS, Relation.CONTAINS) and isinstance(other, str) and other.strip():
            texts[other] = None
    title = (*texts, *classes, NO_ERROR_TEXT)[0]
    return (Step(Kind.ERROR, title, {}, texts=tuple(texts), error_classes=tuple(classes)),)


def read_model_step(entries: list[Asserted], steps: MessageSteps) -> Steps:
    if not entries:
        steps.fail("it asserts nothing about the read model")
        return ()
    rows = _RowsOfAView()
    for entry in entries:
        if entry.relation is Relation.NOT_UNDERSTOOD:
            steps.doubt(entry.other)
        else:
            rows.add(entry)
    return (rows.as_step(),)


class _RowsOfAView:
    """Puts a read model's rows together from what is asserted of it."""

    def __init__(self) -> None:
        self._whole: list[Data] = []
        self._by_key: dict[object, Data] = {}
        self._shared: Data = {}
        """The fields that are of no single row."""
        self._count: int | None = None
        self._counted_as_field: Data = {}
        self._exists = False

    def add(self, entry: Asserted) -> None:
        subject, relation, other = entry
        key, field = _row_and_field(subject)
        if key is not None and field:
            known = value_of(other) if relation is Relation.EQUALS else RunTime()
            self._by_key.setdefault(key, {}).setdefault(field, known)
        elif relation is Relation.EQUALS:
            self._add_value(field, other)
        elif relation in (Relation.SIZE, Relation.FALSY):
            self._add_count(field, other if relation is Relation.SIZE else 0, RunTime())
        elif relation is Relation.CONTAINS and (row := _as_row(other)):
            self._whole.append(row)
        else:
            self._exists |= relation is not Relation.NO_VALUE

    def _add_value(self, field: str, value: Evaluated) -> None:
        items = list(value.values() if isinstance(value, Entries) else value) if _is_a_collection(value) else None
        if value is None or items == []:
            self._add_count(field, 0, value_of(value))
        elif items and all(map(_as_row, items)):
            self._whole += map(_as_row, items)
            self._count = len(items)
        elif row := _as_row(value):
            self._whole.append(row)
        elif field:
            self._shared.setdefault(field, value_of(value))

    def _add_count(self, field: str, count: Evaluated, as_field: Value) -> None:
        if type(count) is int:
            self._count = count
            self._counted_as_field |= {field: as_field} if field else {}

    def as_step(self) -> Step:
        step = Step(Kind.READMODEL, "", {})
        rows = [*self._whole, *self._by_key.values()]
        if self._shared or (rows and self._count == 0):
            # Beside other fields, a list is one more field, and its length is no number of rows.
            shared = self._shared | self._counted_as_field
            return step.with_rows(tuple(shared | row for row in rows or [{}]), is_counted=False)
        if rows:
            step = step.with_rows(tuple(rows), is_counted=False)._replace(row_count=self._count)
        elif self._count is not None:
            step = step.without_rows(empty=self._count == 0, row_count=self._count or None)
        elif self._exists:
            step = step.without_rows(empty=False)
        return step._replace(counted_as_field=self._counted_as_field)


def _is_a_collection(value: Evaluated) -> bool:
    return isinstance(value, Items | Entries) and not value.lost


def _as_row(value: Evaluated) -> Data:
    """Empty for anything but an object with several fields."""
    row = data_of(value) if isinstance(value, Constructed) else value_of(value)
    return row if isinstance(row, dict) and len(row) > 1 else {}


def _row_and_field(subject: Evaluated) -> tuple[object, str]:
    """The key of the row that a value is part of, if one was picked, and the name that the value has."""
    field = ""
    while isinstance(subject, Opaque):
        arguments = subject.arguments.values if subject.arguments else []
        if subject.name in _PICKS_A_ROW and (arguments or subject.name != "get"):
            return (subject.name, *(one if is_plain(one) else id(one) for one in arguments)), field
        if arguments:
            break
        if subject.name not in _NOT_A_FIELD:
            field = field or _field_name(subject)
        subject = subject.owner
    return None, field


def _field_name(member: Opaque) -> str:
    name = member.name
    if member.arguments is not None and name.startswith("get") and name[3:4].isupper():
        return name[3].lower() + name[4:]
    return name
