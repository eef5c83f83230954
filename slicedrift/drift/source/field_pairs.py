"""The fields of an element beside those of its declared type."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from slicedrift.core.declarations import DeclaredType, Family, Shape
from slicedrift.core.elements import Element, Field, family_of
from slicedrift.core.names import is_identifier, name_key, same_stem
from slicedrift.core.steps import Kind, Mark

_BOOKKEEPING = re.compile(
    r"id|(?:last)?(?:created|inserted|updated|modified|deleted)(?:at|on)|last(?:updated|modified)"
)
"""The keys of a read model's own key and timestamps."""
_DOCUMENT_VERSION = "_version"
ROWS = "data"
"""The field in which the build kits wrap a read model's rows."""


class FieldPair(NamedTuple):
    """One field as the design has it and as the code has it. One of the two may lack it."""

    above: str
    """The path of the object that it is in, with a final dot. Empty at the top."""
    designed: Field | None
    name: str | None
    """In the code."""
    shape: Shape | None
    rule: str | None = None
    """The one that it breaks."""

    @property
    def path(self) -> str:
        return self.above + (self.name or (self.designed.name if self.designed else ""))


def comparable_fields(element: Element, declared: DeclaredType) -> Mapping[str, Shape] | None:
    """None where the type cannot be followed. For a read model: those of a row, and designed ones beside it."""
    if element.kind is not Kind.READMODEL:
        return declared.shape.whole_fields
    if element.field(ROWS):
        return (declared.shape.item or declared.shape).whole_fields
    of_a_row = row_shape(declared.shape).whole_fields
    if of_a_row is None:
        return None
    of_the_document = (declared.shape.item or declared.shape).fields or {}
    in_a_row = set(map(name_key, of_a_row))
    beside_the_rows = {
        name: shape for name, shape in of_the_document.items() if element.field(name) and name_key(name) not in in_a_row
    }
    return {**of_a_row, **beside_the_rows}


def row_shape(read_model: Shape) -> Shape:
    """What stands beside the wrapped rows is mostly the state of their processing, which is not on a board."""
    shape = read_model.item or read_model
    rows = (shape.fields or {}).get(ROWS)
    if rows and (rows.item or rows).families <= {Family.OBJECT}:
        return rows.item or rows
    return shape


def field_pairs(element: Element, declared: DeclaredType, copies: Sequence[Element]) -> list[FieldPair] | None:
    """None where the type cannot be followed. A field that one of the element's `copies` has is not undesigned."""
    coded = comparable_fields(element, declared)
    if coded is None:
        return None
    if element.kind is Kind.READMODEL:
        coded = _flattened(element, coded)
    pairs = list(_pairs(element.fields, coded, ""))
    if element.kind is Kind.READMODEL:
        pairs = _with_key_as_id(element, pairs)
    return [_unless_free(pair, element, declared, copies) if pair.rule else pair for pair in pairs]


def _with_key_as_id(element: Element, pairs: list[FieldPair]) -> list[FieldPair]:
    """A table or a document keeps its key as `id`, whatever the board calls it: `bikeId`, say."""
    stored_id = next((pair for pair in pairs if pair.designed is None and name_key(pair.path) == "id"), None)
    lacking = [pair for pair in pairs if pair.name is None and not pair.above]
    keys = [pair for pair in lacking if element.marks.get(name_key(pair.path)) is Mark.KEY]
    keys = keys or [pair for pair in lacking if is_identifier(pair.path)]
    if stored_id is None or len(keys) != 1:
        return pairs
    as_one = stored_id._replace(designed=keys[0].designed, rule=None)
    return [as_one if pair is stored_id else pair for pair in pairs if pair is not keys[0]]


def _flattened(element: Element, coded: Mapping[str, Shape]) -> Mapping[str, Shape]:
    """A document with a list inside is flat on the board, with one row for each item."""
    lacking = element.fields.keys() - set(map(name_key, coded))
    if not lacking:
        return coded
    flat: dict[str, Shape] = {}
    for name, shape in coded.items():
        inner = (shape.item or shape).whole_fields
        if inner and not element.field(name) and not lacking.isdisjoint(map(name_key, inner)):
            flat = {**_ignored_with(shape, inner), **flat}
        else:
            flat[name] = shape
    return flat


def _ignored_with(owner: Shape, fields: Mapping[str, Shape]) -> Mapping[str, Shape]:
    return {name: shape._replace(is_ignored=True) for name, shape in fields.items()} if owner.is_ignored else fields


def _pairs(designed: Mapping[str, Field], coded: Mapping[str, Shape], above: str) -> Iterator[FieldPair]:
    lacking = dict(designed)
    keys = {name: name_key(name) for name in coded}
    for name, shape in coded.items():
        key = keys[name]
        field = designed.get(key) or lacking.get(same_stem(key, lacking.keys() - keys.values()) or "")
        if field is None:
            yield FieldPair(above, None, name, shape, "undesigned-field")
            continue
        lacking.pop(name_key(field.name), None)
        yield FieldPair(above, field, name, shape, None if fits(field, shape) else "declared-type")
        if field.subfields and not shape.is_ignored and (inner := (shape.item or shape).whole_fields) is not None:
            yield from _pairs(_by_key(field.subfields), inner, f"{above}{name}.")
    for field in lacking.values():
        yield FieldPair(above, field, None, None, "unimplemented-field")


def _by_key(fields: Iterable[Field]) -> dict[str, Field]:
    return {name_key(field.name): field for field in fields if field.name}


def fits(field: Field, shape: Shape) -> bool:
    """Whether the code's type allows the design's. What is unknown on either side fits."""
    family = family_of(field.type)
    if not field.is_list:
        return _allows(shape, family)
    if not _allows(shape, Family.LIST):
        return False
    return family is Family.LIST or shape.item is None or _allows(shape.item, family)


def _allows(shape: Shape, family: Family | None) -> bool:
    return family is None or not shape.families or family in shape.families


def _unless_free(pair: FieldPair, element: Element, declared: DeclaredType, copies: Sequence[Element]) -> FieldPair:
    is_ignored = pair.shape is not None and pair.shape.is_ignored
    return pair._replace(rule=None) if is_ignored or _is_free(pair, element, declared, copies) else pair


def _is_free(pair: FieldPair, element: Element, declared: DeclaredType, copies: Sequence[Element]) -> bool:
    field = pair.designed
    if field and field.is_technical:
        return True
    if pair.above or pair.rule == "declared-type":
        return False
    if element.kind is Kind.READMODEL and (
        _BOOKKEEPING.fullmatch(name_key(pair.path)) or pair.path == _DOCUMENT_VERSION
    ):
        return True
    if field is None:
        return any(copy.field(pair.path) for copy in copies)
    # Nobody passes a command what is generated for it, and a message may carry a field in its metadata.
    is_not_passed = field.is_generated and element.kind is Kind.COMMAND
    return is_not_passed or name_key(field.name) in map(name_key, declared.metadata)


def designed_type(field: Field) -> str:
    """As a message names it."""
    family = family_of(field.type)
    if not field.is_list:
        return family or field.type
    return _list_of(family if family is not Family.LIST else None)


def declared_type(shape: Shape) -> str:
    if shape.families == {Family.LIST} and shape.item and len(shape.item.families) == 1:
        return _list_of(next(iter(shape.item.families)))
    return shape.in_words


def _list_of(family: Family | None) -> str:
    if family is None:
        return Family.LIST
    return f"a list of {family.removeprefix('an ').removeprefix('a ')}s"
