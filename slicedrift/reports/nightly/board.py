"""The board: contexts as rows, and each slice as a column of sticky notes."""

from collections import Counter
from typing import NamedTuple

from slicedrift.core.findings import Finding
from slicedrift.core.grouping import grouped
from slicedrift.core.model import State
from slicedrift.core.names import bare_title
from slicedrift.core.steps import NO_ERROR_TEXT, Kind, Scenario, Spec, Step
from slicedrift.core.text import count
from slicedrift.drift.results import SliceResult
from slicedrift.drift.source.compared import ComparedSource
from slicedrift.drift.verdict import Status, Verdict
from slicedrift.reports.nightly.nightly_report import NightlyReport
from slicedrift.reports.wording import shown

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
    is_accepted: bool
    """It has errors or warnings, and the baseline accepts them all."""
    warnings: int
    """Those that its status does not stand for, such as another error's text in a test that is in sync."""
    source: list[str]
    """For one with no spec and no scenario: what its source declares, in a few phrases."""


class BoardRow(NamedTuple):
    """The slices of one context."""

    name: str
    """With its package, in a monorepo."""
    cards: list[Card]

    @property
    def statuses(self) -> dict[Status, int]:
        """How many slices have each, the gravest first. Those that do not fit on the screen are counted too."""
        found = Counter(card.result.status for card in self.cards)
        return {status: found[status] for status in STATUSES if found[status]}


def cards(report: NightlyReport) -> list[Card]:
    by_slice = grouped(report.analysis.findings, lambda finding: [(finding.project, finding.slice_id)])
    made = []
    for number, result in enumerate(report.analysis.slices):
        notes = _notes(result.verdict)
        findings = by_slice.get((result.project, result.id), [])
        serious = shown(findings, verbose=False)
        card = Card(
            number,
            key=f"{result.project}/{result.id}".lstrip("/"),
            result=result,
            title=bare_title(result.title),
            lanes=[_lane(notes, kinds) for kinds in _LANES],
            findings=findings,
            words=_search_words(result, notes),
            is_accepted=bool(serious) and all(map(report.is_accepted, serious)),
            warnings=len(serious) if result.status is Status.IN_SYNC else 0,
            source=_source_phrases(result, report.sources[result.project]),
        )
        made.append(card)
    return made


def board_rows(all_cards: list[Card]) -> list[BoardRow]:
    by_name = grouped(all_cards, lambda card: [_row_name(card.result)])
    return [BoardRow(name, own) for name, own in by_name.items()]


def _row_name(result: SliceResult) -> str:
    context = result.context or "No context"
    return f"{context} ({result.project})" if result.project else context


def _source_phrases(result: SliceResult, source: ComparedSource | None) -> list[str]:
    if source is None or result.source is None or not result.verdict.is_judged:
        return []
    if result.counts.specs or result.counts.scenarios:
        return []
    slice_ = result.verdict.slice
    phrases = []
    if result.source.compared:
        phrases.append(f"has {result.source.compared} of {count(result.source.elements, 'element')}")
    for flow in source.flows_by_slice.get(slice_, ()):
        if in_the_code := sum(message.name is not None for message in flow.messages):
            phrases.append(f"{flow.verb}s {count(in_the_code, flow.kind.lower())}")
    if refusals := sum(len(decider.refusals) for decider in source.deciders_of(slice_)):
        phrases.append(f"can refuse in {count(refusals, 'way')}")
    if not phrases and slice_ in source.partly_unread_slices:
        return ["cannot be followed"]
    return phrases or ["was not found"]


def _lane(notes: list[tuple[Kind, str]], kinds: tuple[Kind, ...]) -> Lane:
    own = [(kind.lower(), title) for kind, title in notes if kind in kinds]
    return Lane(own[:_NOTES_IN_A_LANE], more=len(own[_NOTES_IN_A_LANE:]))


def _search_words(result: SliceResult, notes: list[tuple[Kind, str]]) -> str:
    titles = [result.title, result.context, result.project]
    titles += [title for _, title in notes]
    subjects: list[Spec | Scenario] = [*result.verdict.specs, *(test.scenario for test in result.verdict.tests)]
    for subject in subjects:
        titles.append(subject.title)
        for step in subject.when + subject.then:
            titles += [step.name, *step.texts, *step.error_classes]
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
