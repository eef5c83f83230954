"""The board: contexts as rows, and each slice as a column of sticky notes."""

from typing import NamedTuple

from slicedrift.core.findings import Finding
from slicedrift.core.model import State
from slicedrift.core.names import bare_title
from slicedrift.core.steps import NO_ERROR_TEXT, Kind
from slicedrift.drift.results import Analysis, SliceResult
from slicedrift.drift.verdict import Status

STATUSES = {
    Status.DRIFT: ("≠", "Drift"),
    Status.NOT_JUDGED: ("!", "Not judged"),
    Status.UNVERIFIED: ("?", "Unverified"),
    Status.UNTESTED: ("○", "Untested"),
    Status.IN_SYNC: ("✓", "In sync"),
    Status.EMPTY: ("–", "No specs"),
}
"""A sign and a word for each, so that no state rests on colour."""

_LANES = ((Kind.COMMAND, Kind.READMODEL), (Kind.EVENT,), (Kind.ERROR,))
_NOTES_IN_A_LANE = 2


class Lane(NamedTuple):
    notes: list[tuple[str, str]]
    """The kind and title of each."""
    more: int


class Card(NamedTuple):
    number: int
    key: str
    """Names it in the page's address."""
    result: SliceResult
    title: str
    lanes: list[Lane]
    findings: list[Finding]
    words: str
    """What a search finds it by."""


def cards(analysis: Analysis) -> list[Card]:
    findings: dict[tuple[str, str | None], list[Finding]] = {}
    for finding in analysis.findings:
        findings.setdefault((finding.project, finding.slice_id), []).append(finding)
    made = []
    for number, result in enumerate(analysis.slices):
        verdict, notes = result.verdict, _notes(result)
        titles = [result.title, result.context, *(title for _, title in notes), *(spec.title for spec in verdict.specs)]
        words = " ".join(dict.fromkeys([*titles, *(pair.scenario.title for pair in verdict.pairs)]))
        in_lanes = ([(kind.lower(), title) for kind, title in notes if kind in kinds] for kinds in _LANES)
        lanes = [Lane(lane[:_NOTES_IN_A_LANE], max(len(lane) - _NOTES_IN_A_LANE, 0)) for lane in in_lanes]
        key, own = f"{result.project}/{result.id}".lstrip("/"), findings.get((result.project, result.id), [])
        made.append(Card(number, key, result, bare_title(result.title), lanes, own, words))
    return made


def by_context(all_cards: list[Card]) -> dict[str, list[Card]]:
    rows: dict[str, list[Card]] = {}
    for card in all_cards:
        rows.setdefault(card.result.context or "No context", []).append(card)
    return rows


def _notes(result: SliceResult) -> list[tuple[Kind, str]]:
    verdict = result.verdict
    notes = [(element.kind, element.title) for element in verdict.slice.elements]
    outcomes = [step for spec in verdict.specs for step in spec.then]
    if verdict.slice.state is State.UNDESIGNED:
        outcomes = [step for pair in verdict.pairs for step in pair.scenario.when + pair.scenario.then]
        notes += [(step.kind, verdict.vocabulary.title(step)) for step in outcomes if step.kind is not Kind.ERROR]
    errors = (step.texts[0] if step.texts else step.name for step in outcomes if step.kind is Kind.ERROR)
    return list(dict.fromkeys(notes + [(Kind.ERROR, "Refused" if text == NO_ERROR_TEXT else text) for text in errors]))
