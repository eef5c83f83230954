"""An object that is handed to code that cannot be seen is unknown from then on."""

from slicedrift.languages.common.evaluation.known_values import Constructed, Entries, Evaluated, Items, Opaque
from slicedrift.languages.common.program import annotation_named

_FROZEN_BASES = ("Decision", "NamedTuple", "Immutable")


def lose(value: Evaluated, reason: str, itself_only: bool = False) -> None:
    """Gives up on all that can be changed in a value, and in the values inside it."""
    pending = [value]
    seen = set()
    while pending:
        value = pending.pop()
        if not isinstance(value, Items | Entries | Constructed | Opaque) or id(value) in seen or _is_kept(value):
            continue
        seen.add(id(value))
        if isinstance(value, Opaque):
            pending += value.may_be
            continue
        if _can_be_changed(value):
            value.lost = value.lost or Opaque(reason)
        if not itself_only:
            pending += _inside(value)


def _is_kept(value: Evaluated) -> bool:
    return isinstance(value, Constructed) and value.is_kept


def _inside(value: Items | Entries | Constructed) -> list[Evaluated]:
    if isinstance(value, Constructed):
        return [*value.fields.values(), *value.unnamed]
    return list(value.values() if isinstance(value, Entries) else value)


def _can_be_changed(value: Items | Entries | Constructed) -> bool:
    if not isinstance(value, Constructed):
        return not (isinstance(value, Items) and value.is_fixed)
    declared = value.of.declared if value.of else None
    if declared is None:
        return True
    dataclass = annotation_named(declared.annotations, "dataclass")
    if (dataclass and dataclass.literal("frozen")) or any(base in _FROZEN_BASES for base in declared.base_names):
        return False
    return value.parameters is not None or not all(field.is_fixed for field in declared.fields)
