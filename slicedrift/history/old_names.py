"""Whether a likely rename can have happened: the side that moved must have had the old name before."""

from slicedrift.core.findings import Finding, Rename, Side
from slicedrift.core.names import short_key
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.source.board_index import NOUNS
from slicedrift.drift.source.compared import ComparedElement, ComparedSource
from slicedrift.drift.source.field_pairs import FieldPair

_KINDS = {noun: kind for kind, noun in NOUNS.items()}


def disproved_renames(findings: list[Finding], today: Judgement, before: Judgement) -> set[Rename]:
    """For findings that say which side moved."""
    return {
        finding.rename
        for finding in findings
        if finding.rule == "likely-rename"
        and finding.rename
        and finding.moved in (Side.DESIGN, Side.CODE)
        and not _had_the_old_name(finding.rename, finding.moved, today, before)
    }


def _had_the_old_name(rename: Rename, moved: Side, today: Judgement, before: Judgement) -> bool:
    """The old name is the one that the other side still has. So both sides must have had it."""
    old_name = rename.coded if moved is Side.DESIGN else rename.designed
    if rename.what == "slice":
        return _had_the_slice(old_name, before)
    if before.source is None or today.source is None:
        return False
    if rename.what == "field":
        return _had_the_field(old_name, _elements_with(rename, today.source), before.source)
    return _had_the_element(rename.what, old_name, before.source)


def _had_the_slice(name: str, before: Judgement) -> bool:
    tested = (verdict.slice for verdict in before.verdicts if verdict.slice.file and verdict.tests)
    return any(short_key(name) in map(short_key, slice_.titles) for slice_ in tested)


def _had_the_element(noun: str, name: str, before: ComparedSource) -> bool:
    kind = _KINDS[noun]
    key = before.board.key_for(kind, name)
    if (kind, key) in before.code.uses_by_key:
        return True
    implemented = (one for one in before.elements if one.own.kind is kind and not one.is_missing)
    return any(one.own.key == key or name in [type_.declared.name for type_ in one.types] for one in implemented)


def _had_the_field(path: str, owners: list[ComparedElement], before: ComparedSource) -> bool:
    ids = {owner.own.note.id for owner in owners}
    keys = {(owner.own.kind, owner.own.key) for owner in owners}
    earlier = (one for one in before.elements if one.own.note.id in ids or (one.own.kind, one.own.key) in keys)
    return any(pair.designed and pair.name for element in earlier for pair in _pairs_at(path, element))


def _elements_with(rename: Rename, source: ComparedSource) -> list[ComparedElement]:
    return [one for one in source.elements if _pairs_at(rename.designed, one) and _pairs_at(rename.coded, one)]


def _pairs_at(path: str, element: ComparedElement) -> list[FieldPair]:
    key = short_key(path)
    return [pair for type_ in element.types for pair in type_.fields or () if short_key(pair.path) == key]
