"""What changed between two shapes of an event's data, for a stored event of the old shape."""

from collections.abc import Iterator, Mapping, Sequence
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


def shape_changes(old: Shape, new: Shape, path: str = "") -> Iterator[ShapeChange]:
    if new.is_ignored or old == new:
        return
    if old.optional and not new.optional:
        yield ShapeChange("field-now-required", path, "is no longer optional, and stored events may lack it")
    elif old.nullable and not new.nullable and (new.families or new.unread == old.unread):
        yield ShapeChange("field-now-required", path, "can no longer be null, and stored events may have that")
    if old.families and new.families and not old.families <= new.families:
        yield ShapeChange("field-type-changed", path, f"was {old.in_words}, and is {new.in_words}")
        return
    # A stored value is of one of the old types of a union, and any of the new ones may take it.
    changes = (change for one in old.alternatives for change in _against_any(one, new.alternatives, path))
    yield from dict.fromkeys(changes)


def _against_any(old: Shape, new: Sequence[Shape], path: str) -> Iterator[ShapeChange]:
    if not old.families:
        if not any(not one.families and one.unread == old.unread for one in new):
            yield ShapeChange("unreadable-source", path, "has changed, and its earlier type cannot be followed")
        return
    alike = [one for one in new if one.families & old.families]
    changes = list(_against_alike(old, alike, path)) if alike else []
    if (changes or not alike) and not all(one.families for one in new):
        yield ShapeChange("unreadable-source", path, "has changed, and its new type cannot be followed")
    else:
        yield from changes


def _against_alike(old: Shape, new: Sequence[Shape], path: str) -> Iterator[ShapeChange]:
    if old in new:
        return
    if old.fields is not None:
        for variant in _variants(old, new):
            yield from _against_objects(variant, new, path)
    elif old.item:
        yield from min((list(_list_changes(old, one, path)) for one in new), key=_weight)
    else:
        yield from _lost_values(old, [one.literals for one in new], path)


def _weight(changes: list[ShapeChange]) -> tuple[int, int]:
    return sum(change.rule in ("field-now-required", "field-type-changed") for change in changes), len(changes)


def _lost_values(old: Shape, new: Sequence[frozenset[str] | None], path: str) -> Iterator[ShapeChange]:
    if None in new:
        return
    allowed = frozenset[str]().union(*filter(None, new))
    if old.literals is None:
        how = f"could be {old.in_words} of any value, and now allows only {', '.join(sorted(allowed))}"
        yield ShapeChange("field-type-changed", path, how, at_most=Severity.WARNING)
    elif lost := old.literals - allowed:
        yield ShapeChange("field-type-changed", path, f"no longer allows {', '.join(sorted(lost))}")


def _list_changes(old: Shape, new: Shape, path: str) -> Iterator[ShapeChange]:
    if old.items and new.items:
        if len(old.items) != len(new.items):
            yield ShapeChange("field-type-changed", path, f"had a length of {len(old.items)}, and has {len(new.items)}")
        for position, (before, after) in enumerate(zip(old.items, new.items, strict=False)):
            yield from shape_changes(before, after, f"{path}[{position}]")
        return
    if new.items:
        how = f"could be a list of any length, and now needs a length of {len(new.items)}"
        yield ShapeChange("field-type-changed", path, how, at_most=Severity.WARNING)
    elif old.unread != new.unread:
        yield _unread(path)
    if old.item and new.item:
        yield from shape_changes(old.item, new.item, f"{path}[]")


def _unread(path: str) -> ShapeChange:
    return ShapeChange("unreadable-source", path, "has changed, and its type cannot be followed in full")


def _tag_of(old: Shape, new: Sequence[Shape]) -> str | None:
    """The field that tells the objects of a union apart, as `kind` does in `{ kind: 'card' } | { kind: 'bank' }`."""
    for name, field in (old.fields or {}).items():
        values = {_values_of(one, name) for one in new}
        if field.literals and all(values) and len(values) > 1:
            return name
    return None


def _values_of(owner: Shape, name: str) -> frozenset[str]:
    return (owner.fields or {}).get(name, Shape()).literals or frozenset()


def _variants(old: Shape, new: Sequence[Shape]) -> list[Shape]:
    """An object that a union now takes the place of is taken apart, with one variant for each value of its tag."""
    tag = _tag_of(old, new) if len(new) > 1 else None
    if tag is None:
        return [old]
    fields = old.fields or {}
    tags = (fields[tag]._replace(literals=frozenset([value]), options=()) for value in sorted(_values_of(old, tag)))
    return [old._replace(fields={**fields, tag: one}) for one in tags]


def _against_objects(old: Shape, new: Sequence[Shape], path: str) -> list[ShapeChange]:
    """The changes towards the one that fits best."""
    if len(new) > 1 and (tag := _tag_of(old, new)):
        tagged = [one for one in new if _values_of(one, tag) & _values_of(old, tag)]
        if not tagged:
            return _tag_changes(old, new[0], tag, path)
        new = tagged
    return min((list(_object_changes(old, one, path)) for one in new), key=_weight)


def _tag_changes(old: Shape, new: Shape, tag: str, path: str) -> list[ShapeChange]:
    """Its other fields say nothing where none of the new objects stands for it."""
    return list(shape_changes((old.fields or {})[tag], (new.fields or {})[tag], f"{path}.{tag}" if path else tag))


def _object_changes(old: Shape, new: Shape, path: str) -> Iterator[ShapeChange]:
    if old.whole_fields is not None and new.whole_fields is not None:
        yield from _field_changes(old.whole_fields, new.whole_fields, path and f"{path}.")
    elif (old.fields, old.unread) != (new.fields, new.unread):
        yield _unread(path)


def _field_changes(old: Mapping[str, Shape], new: Mapping[str, Shape], above: str) -> Iterator[ShapeChange]:
    """Names are compared exactly, as a store keeps them."""
    for name, shape in new.items():
        if name in old:
            yield from shape_changes(old[name], shape, above + name)
        elif not shape.optional and not shape.is_ignored:
            yield ShapeChange("field-now-required", above + name, "is new and required, and stored events lack it")
    for name in old:
        if name not in new:
            yield ShapeChange("field-removed", above + name, "is gone, so what stored events have in it is not read")
