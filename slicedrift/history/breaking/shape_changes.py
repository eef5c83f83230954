"""What changed between two shapes of an event's data, for a stored event of the old shape."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from slicedrift.core.declarations import Shape
from slicedrift.core.findings import Severity


class ShapeChange(NamedTuple):
    """One change that a stored event may not survive."""

    rule: str
    path: str
    how: str
    """It follows the field's name in a sentence."""
    at_most: Severity = Severity.ERROR


def field_changes(old: Mapping[str, Shape], new: Mapping[str, Shape], above: str = "") -> Iterator[ShapeChange]:
    """Names are compared exactly, as a store keeps them."""
    for name, shape in new.items():
        if name in old:
            yield from _changes(old[name], shape, above + name)
        elif not shape.optional:
            yield ShapeChange("field-now-required", above + name, "is new and required, and stored events lack it")
    for name in old:
        if name not in new:
            yield ShapeChange("field-removed", above + name, "is gone, so what stored events have in it is not read")


def _changes(old: Shape, new: Shape, path: str) -> Iterator[ShapeChange]:
    if old.optional and not new.optional:
        yield ShapeChange("field-now-required", path, "is no longer optional, and stored events may lack it")
    elif old.nullable and not new.nullable:
        yield ShapeChange("field-now-required", path, "can no longer be null, and stored events may have that")
    if not old.families or not new.families:
        if bool(old.families) != bool(new.families):
            yield ShapeChange("unreadable-source", path, "has another type, and one of the two cannot be followed")
        return
    if not old.families <= new.families:
        yield ShapeChange("field-type-changed", path, f"was {old.in_words}, and is {new.in_words}")
        return
    yield from _lost_values(old, new, path)
    yield from _inner_changes(old, new, path)


def _lost_values(old: Shape, new: Shape, path: str) -> Iterator[ShapeChange]:
    if new.literals is None:
        return
    if old.literals is None:
        how = f"could be {old.in_words} of any value, and now allows only {', '.join(sorted(new.literals))}"
        yield ShapeChange("field-type-changed", path, how, at_most=Severity.WARNING)
    elif lost := old.literals - new.literals:
        yield ShapeChange("field-type-changed", path, f"no longer allows {', '.join(sorted(lost))}")


def _inner_changes(old: Shape, new: Shape, path: str) -> Iterator[ShapeChange]:
    if old.item and new.item:
        yield from _changes(old.item, new.item, f"{path}[]")
    if old.whole_fields is not None and new.whole_fields is not None:
        yield from field_changes(old.whole_fields, new.whole_fields, f"{path}.")
    elif old.fields is not None and old.fields != new.fields:
        yield ShapeChange("unreadable-source", path, "has changed, and its type cannot be followed in full")
