"""The board: contexts as rows, and each slice as a column of sticky notes."""

from typing import NamedTuple

from slicedrift.core.findings import Finding
from slicedrift.core.grouping import grouped
from slicedrift.core.model import State
from slicedrift.core.names import bare_title
from slicedrift.core.steps import NO_ERROR_TEXT, Kind, Step
from slicedrift.drift.results import Analysis, SliceResult
from slicedrift.drift.verdict import Status, Verdict

STATUSES = {
    Status.DRIFT: ("≠", "Drift"),
    Status.SOURCE_DRIFT: ("≠", "Source drift"),
    Status.NOT_JUDGED: ("!", "Not judged"),
    Status.UNVERIFIED: ("?", "Unverified"),
    Status.UNTESTED: ("○", "Untested"),
    Status.IN_SYNC: ("✓", "In sync"),
    Status.SOURCE_IN_SYNC: ("✓", "Source in sync"),
    Status.EMPTY: ("–", "No specs"),
}
"""A sign and a word for each, so that no state rests on colour."""

_LANES = ((Kind.COMMAND, Kind.READMODEL), (Kind.EVENT,), (Kind.ERROR,))
_NOTES_IN_A_LANE = 2


class Lane(NamedTuple):
    """One band of sticky notes on a card: commands and read models, events, or errors."""

    notes: list[tuple[str, str]]
    """The kind and title of each."""
    more: int
    """How many more there is no room for."""


class Card(NamedTuple):
    """One slice, as the board shows it."""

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
    findings = grouped(analysis.findings, lambda finding: [(finding.project, finding.slice_id)])
    made = []
    for number, result in enumerate(analysis.slices):
        notes = _notes(result.verdict)
        card = Card(
            number,
            key=f"{result.project}/{result.id}".lstrip("/"),
            result=result,
            title=bare_title(result.title),
            lanes=[_lane(notes, kinds) for kinds in _LANES],
            findings=findings.get((result.project, result.id), []),
            words=_search_words(result, notes),
        )
        made.append(card)
    return made


def by_context(all_cards: list[Card]) -> dict[str, list[Card]]:
    return grouped(all_cards, lambda card: [card.result.context or "No context"])


def _lane(notes: list[tuple[Kind, str]], kinds: tuple[Kind, ...]) -> Lane:
    own = [(kind.lower(), title) for kind, title in notes if kind in kinds]
    return Lane(own[:_NOTES_IN_A_LANE], more=len(own[_NOTES_IN_A_LANE:]))


def _search_words(result: SliceResult, notes: list[tuple[Kind, str]]) -> str:
    titles = [result.title, result.context]
    titles += [title for _, title in notes]
    titles += [spec.title for spec in result.verdict.specs]
    titles += [pair.scenario.title for pair in result.verdict.pairs]
    return " ".join(dict.fromkeys(titles))


def _notes(verdict: Verdict) -> list[tuple[Kind, str]]:
    """The kind and title of each sticky note. A slice with no design takes them from its tests."""
    notes: list[tuple[Kind, str]]
    if verdict.slice.state is State.UNDESIGNED:
        steps = [step for pair in verdict.pairs for step in pair.scenario.when + pair.scenario.then]
        notes = [(step.kind, verdict.vocabulary.title(step)) for step in steps if step.kind is not Kind.ERROR]
    else:
        steps = [step for spec in verdict.specs for step in spec.then]
        notes = [(element.kind, element.title) for element in verdict.slice.elements]
    return list(dict.fromkeys(notes + _error_notes(steps)))


def _error_notes(steps: list[Step]) -> list[tuple[Kind, str]]:
    notes: list[tuple[Kind, str]] = []
    for step in steps:
        if step.kind is Kind.ERROR:
            text = next(iter(step.texts), step.name)
            notes.append((Kind.ERROR, "Refused" if text == NO_ERROR_TEXT else text))
    return notes
