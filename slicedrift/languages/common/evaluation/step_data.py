"""From evaluated values to the plain data of a step."""

from decimal import Decimal
from math import isfinite

from slicedrift.core.values import Data, RunTime, Value
from slicedrift.languages.common.evaluation.known_values import Constructed, Entries, Evaluated, Items, Opaque, is_plain

_MAX_DEPTH = 20
_MAX_VALUES = 10_000


def fields_in(instance: Constructed) -> dict[str, Evaluated]:
    """For a Python class with an `__init__`, they are what that was given."""
    return instance.fields if instance.parameters is None else instance.parameters


def data_of(instance: Constructed) -> Data:
    """Its fields as they are now. Later changes do not show."""
    return _DataWriter().data(instance, 0)


def value_of(value: Evaluated) -> Value:
    return _DataWriter().value(value, 0)


class _DataWriter:
    """Writes one value, and stops where it gets too large. Objects may hold each other."""

    def __init__(self) -> None:
        self._written = 0

    def data(self, instance: Constructed, depth: int) -> Data:
        fields = fields_in(instance).items()
        return {name: RunTime() if instance.lost else self.value(value, depth + 1) for name, value in fields}

    def value(self, value: Evaluated, depth: int) -> Value:
        self._written += 1
        if isinstance(value, float | Decimal):
            return float(value) if isfinite(value) else RunTime("Decimal")
        if is_plain(value):
            plain: Value = str(value) if isinstance(value, str) else value
            return plain
        if isinstance(value, Opaque):
            return RunTime(value.type)
        if depth > _MAX_DEPTH or self._written > _MAX_VALUES:
            return RunTime()
        return self._structure(value, depth)

    def _structure(self, value: Evaluated, depth: int) -> Value:
        if isinstance(value, Items):
            return RunTime("List") if value.lost else [self.value(item, depth + 1) for item in value]
        if isinstance(value, Entries) and not value.lost:
            return {str(key): self.value(item, depth + 1) for key, item in value.items()}
        if not isinstance(value, Constructed) or value.lost or value.unnamed:
            return RunTime()
        data = self.data(value, depth)
        if len(data) == 1 and not value.is_partial:
            return next(iter(data.values()))  # an id or an amount in a class of its own is, on a board, just that
        return data or RunTime()
