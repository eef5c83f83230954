"""The rules that hold source against the board's elements and arrows, for a whole project."""

from collections.abc import Iterator
from typing import NamedTuple

from slicedrift.core.findings import Finding, Rename
from slicedrift.core.grouping import grouped
from slicedrift.core.model import Slice
from slicedrift.core.steps import Kind
from slicedrift.drift.source import source_findings
from slicedrift.drift.source.board_index import NOUNS, OwnElement
from slicedrift.drift.source.compared import ComparedElement, ComparedSource, ComparedType
from slicedrift.drift.source.field_renames import count_elements, renamed_fields
from slicedrift.drift.source.flows import Flow
from slicedrift.drift.source.look_alikes import renamed_elements
from slicedrift.drift.source.renames import rename_finding


class RenameInTests(NamedTuple):
    """A rename, with what it takes to try it out on the tests."""

    rename: Rename
    kind: Kind | None
    """That of the element. None for a slice."""
    slice: Slice
    owner: str = ""
    """For a field: the key of its element."""


class BoardFindings:
    """All that the source and the board disagree on. It can be kept for as long as neither changes."""

    def __init__(self, source: ComparedSource) -> None:
        self.source = source
        self.renames: list[RenameInTests] = []
        self._by_designed: dict[tuple[Kind, str], Rename] = {}
        self._by_coded: dict[str, Rename] = {}
        self._by_field: dict[int, Rename] = {}
        """By the `id` of a field's pair."""
        found = [*self._renamed_elements(), *self._renamed_fields()]
        found += [*source_findings.about_broken_files(source), *self._undesigned_messages()]
        found += [finding for element in source.elements for finding in self._about_element(element)]
        found += [finding for flow in source.flows for finding in self._about_flow(flow)]
        found += source_findings.about_aliases_of_another_kind(source)
        self.findings = _once_each(found)

    def _renamed_elements(self) -> Iterator[Finding]:
        for own, other in renamed_elements(self.source):
            rename = Rename(NOUNS[own.kind], own.element.title, other.name)
            self._by_designed[own.kind, own.key] = self._by_coded[other.name] = rename
            self.renames.append(RenameInTests(rename, own.kind, own.slice))
            yield source_findings.at(other.code, own.slice, rename_finding(rename))

    def _undesigned_messages(self) -> Iterator[Finding]:
        code = self.source.code
        unknown = (use for use in code.uses if use.name in code.messages and not code.is_in_the_model(use.name))
        for name, uses in grouped(unknown, lambda use: [use.name]).items():
            if finding := source_findings.about_an_undesigned_message(self.source, uses):
                yield finding._replace(rename=self._by_coded.get(name))

    def _about_element(self, element: ComparedElement) -> Iterator[Finding]:
        own = element.own
        if not element.types and (finding := source_findings.about_an_element_with_no_type(element)):
            yield finding._replace(rename=self._by_designed.get((own.kind, own.key)))
        for type_ in element.types:
            if type_.declared.is_ignored:
                continue
            if type_.fields is None:
                yield source_findings.about_a_type_that_cannot_be_followed(own, type_.declared)
            elif any(pair.rule for pair in type_.fields):
                yield from self._about_fields(own, type_)

    def _about_fields(self, own: OwnElement, type_: ComparedType) -> Iterator[Finding]:
        for pair in type_.fields or ():
            if pair.rule:
                yield source_findings.about_a_field(own, type_.declared, pair)._replace(
                    rename=self._by_field.get(id(pair))
                )

    def _renamed_fields(self) -> Iterator[Finding]:
        for rename, places in renamed_fields(self.source.elements).items():
            for place in places:
                self._by_field[id(place.designed)] = self._by_field[id(place.coded)] = rename
                self.renames.append(RenameInTests(rename, place.own.kind, place.own.slice, owner=place.own.key))
            first = places[0]
            where = f" of the {first.own.in_words}"
            if others := count_elements(places) - 1:
                where += f" and of {others} more"
            yield source_findings.at(first.type.declared, first.own.slice, rename_finding(rename, where))

    def _about_flow(self, flow: Flow) -> Iterator[Finding]:
        if flow.unread and not flow.unread[0].is_ignored:
            yield source_findings.about_an_unread_flow(flow, *flow.unread)
        for pair in flow.messages:
            if pair.rule and not pair.handler.is_ignored:
                rename = self._by_coded.get(pair.name or "") or self._by_designed.get((flow.kind, pair.key))
                yield source_findings.about_a_message(flow, pair)._replace(rename=rename)


def _once_each(found: list[Finding]) -> list[Finding]:
    """The board repeats elements, and the source may repeat a type or a handler."""
    by_slice: dict[object, Finding] = {}
    for finding in found:
        place = finding.file if finding.slice_id is None else finding.slice_id
        by_slice.setdefault((finding.rule, place, finding.subject), finding)
    by_declaration: dict[object, Finding] = {}
    for finding in by_slice.values():
        declaration = (finding.file, finding.line) if finding.line else finding.slice_id
        by_declaration.setdefault((finding.rule, declaration, finding.subject), finding)
    return list(by_declaration.values())
