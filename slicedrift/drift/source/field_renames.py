"""The fields that seem to have one name on the board and another in the code, over all the types of a project."""

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from slicedrift.core.findings import Rename
from slicedrift.core.grouping import grouped
from slicedrift.core.names import is_identifier, name_key
from slicedrift.core.steps import Kind
from slicedrift.drift.source.board_index import OwnElement
from slicedrift.drift.source.compared import ComparedElement, ComparedType
from slicedrift.drift.source.field_pairs import FieldPair, fits
from slicedrift.drift.source.look_alikes import AKIN_NAMES, MOST_CANDIDATES, name_likeness, one_to_one

_WITH_UNLIKE_NAMES = 0.1
_BY_OTHER_TYPES = 0.05


class Replacement(NamedTuple):
    """In one type: a field that only the design has, and one that only the code has and that could stand for it."""

    own: OwnElement
    type: ComparedType
    designed: FieldPair
    coded: FieldPair
    is_only_change: bool

    @property
    def keys(self) -> tuple[str, str]:
        """The same however the code spells the name."""
        return name_key(self.designed.path), name_key(self.coded.path)


def renamed_fields(elements: Sequence[ComparedElement]) -> dict[Rename, list[Replacement]]:
    """Each rename with its places. A field that many elements share is renamed once."""
    by_type = [list(_replacements(element.own, type_)) for element in elements for type_ in element.types]
    by_type = list(filter(None, by_type))
    known = {one.keys for candidates in by_type for one in _likeliest(candidates, frozenset())}
    known |= _repeated([one for candidates in by_type for one in candidates])
    chosen = [one for candidates in by_type for one in _likeliest(candidates, known)]
    return {_rename(places): places for places in grouped(chosen, lambda one: [one.keys]).values()}


def _replacements(own: OwnElement, type_: ComparedType) -> Iterator[Replacement]:
    pairs = type_.fields or ()
    if type_.declared.is_ignored or not any(pair.rule for pair in pairs):
        return
    lacking = [pair for pair in pairs if pair.name is None][:MOST_CANDIDATES]
    added = [pair for pair in pairs if pair.designed is None][:MOST_CANDIDATES]
    reported = [pair for pair in lacking + added if pair.rule]
    for designed in lacking:
        for coded in added:
            if _could_stand_for(designed, coded):
                yield Replacement(own, type_, designed, coded, is_only_change=reported == [designed, coded])


def _could_stand_for(designed: FieldPair, coded: FieldPair) -> bool:
    assert designed.designed and coded.shape is not None
    return bool(designed.rule or coded.rule) and designed.above == coded.above and fits(designed.designed, coded.shape)


def _repeated(candidates: list[Replacement]) -> set[tuple[str, str]]:
    """Where several elements differ in the same two fields and no others, the names need not be alike."""
    only_changes = grouped((one for one in candidates if one.is_only_change), lambda one: [one.keys])
    return {keys for keys, places in only_changes.items() if count_elements(places) > 1}


def count_elements(places: Sequence[Replacement]) -> int:
    return len({(one.own.kind, one.own.key) for one in places})


def _likeliest(candidates: list[Replacement], known: Set[tuple[str, str]]) -> list[Replacement]:
    """Among those of one type. `known` are the renames that other types show."""
    scored = [(_likeness(one) + _BY_OTHER_TYPES * (one.keys in known), one.designed, one.coded) for one in candidates]
    paths = {(designed.path, coded.path) for designed, coded in one_to_one(scored)}
    return [one for one in candidates if (one.designed.path, one.coded.path) in paths]


def _likeness(one: Replacement) -> float:
    """By this type alone. 0 for no rename."""
    field, name, shape = one.designed.designed, one.coded.name, one.coded.shape
    assert field and name is not None and shape is not None
    if not (one.designed.rule and one.coded.rule):
        return 0  # one of the two is free, such as a command's generated field
    names = name_likeness(field.name, name)
    if names >= AKIN_NAMES:
        return names
    # With no likeness in the names, it takes all else to agree.
    is_of_one_sort = is_identifier(field.name) == is_identifier(name)
    is_as_needed = field.is_generated or field.required != shape.optional
    return _WITH_UNLIKE_NAMES if one.is_only_change and is_of_one_sort and is_as_needed else 0


def _rename(places: list[Replacement]) -> Rename:
    is_stored = any(one.own.kind is Kind.EVENT for one in places)
    return Rename("field", places[0].designed.path, places[0].coded.path, is_stored)
