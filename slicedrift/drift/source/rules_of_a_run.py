"""The source rules of one run: those about the board, and those that also need its specs and tests."""

from collections.abc import Iterator, Sequence

from slicedrift.core.findings import Finding
from slicedrift.core.model import State
from slicedrift.core.names import name_key
from slicedrift.core.paths import base_name
from slicedrift.drift.blind_spots import BlindSpots
from slicedrift.drift.source import source_findings
from slicedrift.drift.source.against_the_board import BoardFindings
from slicedrift.drift.source.compared import ComparedSource
from slicedrift.drift.source.consequences import consequences_of
from slicedrift.drift.source.design_lines import with_design_lines
from slicedrift.drift.source.undesigned_errors import (
    about_unread_refusals,
    designed_errors,
    slices_with_its_commands,
    undesigned_errors,
)
from slicedrift.drift.verdict import Verdict
from slicedrift.frontends.registry import is_source_file, is_test_file
from slicedrift.project.other_languages import other_language


def with_source_findings(
    about_tests: list[Finding], on_board: BoardFindings, verdicts: Sequence[Verdict], blind_spots: BlindSpots
) -> list[Finding]:
    """The findings about tests, each with the rename that it follows from, and then those about the source."""
    source = on_board.source
    by_id = {verdict.slice.id: verdict for verdict in verdicts}
    project = blind_spots.project
    selected = (one for one in on_board.findings if one.slice_id in by_id or project.selects(one.file or ""))
    found = _without_what_is_said(list(selected), verdicts)
    found = _as_notes_where_unseen(found, source, blind_spots)
    found = with_design_lines(found, source, project.files)
    found += [finding for verdict in verdicts for finding in _about_refusals(verdict, source, blind_spots)]

    consequences = consequences_of(blind_spots.model, source.board, on_board.renames, verdicts)
    causes = consequences.renames
    found = [one._replace(rename=causes[id(one)]) if id(one) in causes else one for one in about_tests] + found
    # A rename belongs to one slice, and is reported wherever it has a consequence.
    unreported = {one.rename for one in found} - {one.rename for one in found if one.rule == "likely-rename"}
    found += [one for one in on_board.findings if one.rule == "likely-rename" and one.rename in unreported]
    return found + consequences.renamed_slices


def _without_what_is_said(found: list[Finding], verdicts: Sequence[Verdict]) -> list[Finding]:
    """An undesigned slice stands for its elements. One that a spec names is of a slice that was not exported."""
    if all(finding.rule != "undesigned-element" for finding in found):
        return found
    of_undesigned_slices = set()
    in_specs = set()
    for verdict in verdicts:
        if verdict.slice.state is State.UNDESIGNED:
            scenarios = [pair.scenario for pair in verdict.drift]
            of_undesigned_slices |= {name_key(step.name) for one in scenarios for step in one.when + one.then}
        steps = (step for spec in verdict.specs for step in spec.given + spec.when + spec.then)
        in_specs |= {
            (verdict.slice.id, name_key(one.name)) for one in steps if not verdict.vocabulary.design_element(one)
        }

    def is_said(finding: Finding) -> bool:
        key = finding.subject.rpartition(" ")[2]
        return (finding.slice_id, key) in in_specs or (finding.slice_id is None and key in of_undesigned_slices)

    return [finding for finding in found if finding.rule != "undesigned-element" or not is_said(finding)]


def _as_notes_where_unseen(found: list[Finding], source: ComparedSource, blind_spots: BlindSpots) -> list[Finding]:
    """No element is declared nowhere while some source is not read."""
    if all(finding.rule != "unimplemented-element" for finding in found):
        return found
    reason = blind_spots.source_out_of_sight or _in_another_language(source, blind_spots)
    if reason is None:
        return found
    elements = {(one.own.slice.id, source_findings.subject_of(one.own)): one.own for one in source.elements}
    return [
        source_findings.not_found(elements[finding.slice_id or "", finding.subject], reason)
        if finding.rule == "unimplemented-element"
        else finding
        for finding in found
    ]


def _in_another_language(source: ComparedSource, blind_spots: BlindSpots) -> str | None:
    """A file in such a language counts if it is named after a slice or an element, so a script does not."""
    model = source.board.model
    for path in blind_spots.project.inventory.all_files():
        language = other_language(path)
        if language is None or is_source_file(path) or is_test_file(path):
            continue
        if source.places.slices_of(path) or model.elements.find(base_name(path).partition(".")[0]):
            return f"the project has source in {language}, such as {path}, which is not read"
    return None


def _about_refusals(verdict: Verdict, source: ComparedSource, blind_spots: BlindSpots) -> Iterator[Finding]:
    if not verdict.is_judged or verdict.has_unsupported_tests:
        return
    deciders = [decider for decider in source.deciders_of(verdict.slice) if not decider.is_ignored]
    refusals = {refusal.texts: refusal for decider in deciders for refusal in decider.refusals}
    unread = next((decider for decider in deciders if decider.unread_refusals), None)
    if not refusals and unread is None:
        return
    slices = slices_with_its_commands(source, verdict.slice)
    if slices[0] != verdict.slice:
        return  # the first of them answers for the decider
    if unread:
        yield about_unread_refusals(verdict.slice, unread)
    yield from undesigned_errors(verdict, list(refusals.values()), designed_errors(blind_spots.model, slices))
