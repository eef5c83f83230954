"""What each `code-slice.json` should become. Nothing is written here."""

from enum import StrEnum
from typing import NamedTuple

from slicedrift.core.findings import Finding
from slicedrift.core.model import Slice
from slicedrift.core.paths import parent
from slicedrift.drift.blind_spots import BlindSpots
from slicedrift.drift.code_slice.entries import Json
from slicedrift.drift.code_slice.existing import ExistingCodeSlices, entries_of
from slicedrift.drift.code_slice.merging import Kept, merged_entries
from slicedrift.drift.judging import bug_in, judge_slice
from slicedrift.drift.placing.assignment import SliceTests
from slicedrift.drift.verdict import Verdict


class Action(StrEnum):
    """What is done with a `code-slice.json`."""

    CREATE = "create"
    UPDATE = "update"
    REMOVE = "remove"
    KEEP = "keep"


class Change(NamedTuple):
    """One `code-slice.json`, with what it holds and what it should hold."""

    action: Action
    path: str
    document: Json | None
    """What the file should hold."""
    previous: Json | None
    """What it holds now, where that can be read."""


class Plan(NamedTuple):
    """The changes for one project."""

    changes: dict[Slice, Change]
    kept: list[Kept]
    """Why old entries stay."""
    failures: list[Finding]
    """About the files that cannot be changed."""


def plan_changes(
    verdicts: list[Verdict], abandoned: list[Slice], existing: ExistingCodeSlices, blind_spots: BlindSpots
) -> Plan:
    verdicts = verdicts + _without_tests(abandoned, blind_spots)
    plan = Plan({}, [], [])
    for verdict in verdicts:
        needs_a_file = verdict.drift and not verdict.has_only_unknown_tests
        if not needs_a_file and verdict.slice.code_slice not in existing:
            continue
        try:
            change, kept = _change(verdict, existing, blind_spots)
        except Exception as error:
            plan.failures.append(bug_in(verdict, error))
            continue
        plan.kept.append(kept)
        if change.action is not Action.KEEP and not blind_spots.project.may_write_in(parent(change.path)):
            plan.failures.append(_leads_outside(verdict.slice))
        else:
            plan.changes[verdict.slice] = change
    return plan


def _without_tests(abandoned: list[Slice], blind_spots: BlindSpots) -> list[Verdict]:
    """None while a design file is broken: an abandoned slice may be designed in that file."""
    if not abandoned or blind_spots.broken_designs:
        return []
    dialect = blind_spots.project.settings.dialect
    return [judge_slice(blind_spots.model, SliceTests(slice_), dialect) for slice_ in abandoned]


def _change(verdict: Verdict, existing: ExistingCodeSlices, blind_spots: BlindSpots) -> tuple[Change, Kept]:
    path = verdict.slice.code_slice
    if path not in existing:
        entries, kept = merged_entries(verdict, [], blind_spots)
        return Change(Action.CREATE, path, _document(verdict.slice, entries), None), kept

    previous = existing[path].document
    if not verdict.is_judged or verdict.has_only_unknown_tests:
        return Change(Action.KEEP, path, previous, previous), Kept()
    entries, kept = merged_entries(verdict, entries_of(previous), blind_spots)
    if entries:
        document = _document(verdict.slice, entries)
        return Change(Action.KEEP if document == previous else Action.UPDATE, path, document, previous), kept
    # A file that cannot be read may hold the entries of tests that cannot be read.
    may_hold_entries = previous is None and blind_spots.tests.may_hide_tests_of_any_slice
    return Change(Action.KEEP if may_hold_entries else Action.REMOVE, path, None, previous), kept


def _document(slice_: Slice, entries: list[Json]) -> Json:
    return {"id": slice_.id, "title": slice_.title, "specifications": entries}


def _leads_outside(slice_: Slice) -> Finding:
    problem = f"{slice_.code_slice} cannot be written: a symbolic link leads its folder out of the project."
    advice = "Remove the link, or name the model's real folder with --slices."
    return Finding("broken-file", problem, advice, file=slice_.code_slice).about(slice_)
