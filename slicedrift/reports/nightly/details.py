"""What the page shows when a slice is opened."""

from typing import Any

from slicedrift.core.findings import Finding
from slicedrift.core.rules import ABOUT_SOURCE
from slicedrift.core.steps import Kind, Spec, Step
from slicedrift.core.text import count
from slicedrift.drift.comparing.error_texts import ErrorMatch
from slicedrift.drift.pairing.pair import Pair, Result
from slicedrift.drift.results import rebased
from slicedrift.drift.verdict import DRIFT
from slicedrift.reports.nightly.board import Card
from slicedrift.reports.nightly.nightly_report import NightlyReport
from slicedrift.reports.nightly.source_links import SourceLinks
from slicedrift.reports.nightly.spec_copy import spec_copy
from slicedrift.reports.nightly.step_sources import StepSources
from slicedrift.reports.side_by_side import StepRow, label, side_by_side
from slicedrift.reports.source_sides import SourceBlock, blocks_of_slice
from slicedrift.reports.wording import Folded

Json = dict[str, Any]

_MOST_CONSEQUENCES = 50
_ORDER = [
    *DRIFT,
    "other-error",
    "other-result",
    "untested",
    Result.UNREADABLE,
    Result.UNVERIFIED,
    Result.SKIPPED,
    Result.IGNORED,
    Result.IN_SYNC,
    "confirmed",
]


class SliceDetails:
    """One slice's findings, specs, tests and source, as data for the page's script."""

    def __init__(self, report: NightlyReport, card: Card, links: SourceLinks, sources: StepSources | None) -> None:
        self._report = report
        self._card = card
        self._result = card.result
        self._verdict = card.result.verdict
        self._links = links
        self._sources = sources
        self._declared: dict[str, Json | None] = {}
        """What the source has for each step, by a key that its row holds."""

    def as_json(self) -> Json:
        verdict = self._verdict
        entries = dict(zip(map(id, verdict.drift), verdict.entries, strict=True))
        items = {id(pair.scenario): self._pair(pair, entries.get(id(pair))) for pair in verdict.pairs}
        items |= {id(spec): self._untested(spec) for spec in verdict.untested}
        whole_slice: Json = {"findings": []}
        for listed in self._report.folded_by_slice.get((self._result.project, self._result.id), ()):
            owner = items.get(id(listed.finding.scenario or listed.finding.design), whole_slice)
            owner["findings"].append(self._folded(listed))
        whole_slice["findings"] += map(self._folded, self._report.causes_in_other_slices(self._card.findings))
        blocks = blocks_of_slice(self._sources.source, verdict.slice) if self._sources else ()
        return whole_slice | {
            "items": sorted(items.values(), key=lambda item: _ORDER.index(item["state"])),
            "source": list(map(self._declaration, blocks)),
            "declared": self._declared,
        }

    def _folded(self, listed: Folded) -> Json:
        finding = self._finding(listed.finding)
        if not listed.consequences:
            return finding
        shown = listed.consequences[:_MOST_CONSEQUENCES]
        consequences = [self._finding(one) | {"text": one.problem, "past": ""} for one in shown]
        return finding | {"summary": listed.summary, "consequences": consequences}

    def _finding(self, finding: Finding) -> Json:
        return {
            "rule": finding.rule,
            "severity": finding.severity,
            "text": finding.message,
            "past": self._report.past(finding),
            "place": self._place(finding.file, finding.line) if finding.rule in ABOUT_SOURCE else None,
        }

    def _place(self, file: str | None, line: int | None) -> tuple[Any, ...] | None:
        place = self._links.place(file, line)
        return place and tuple(place)

    def _declaration(self, block: SourceBlock) -> Json:
        return {
            "state": _state_of_block(block),
            "title": block.title[:1].upper() + block.title[1:],
            "remark": "" if block.is_compared else block.remark,
            "place": self._place(block.file and rebased(self._result.project, block.file), block.line),
            "rows": list(map(tuple, block.rows)),
        }

    def _pair(self, pair: Pair, entry: Json | None) -> Json:
        scenario, spec = pair.scenario, pair.spec
        state = _state_of_pair(pair)
        rows = side_by_side(self._verdict.vocabulary, spec, scenario, pair.comparison.differences)
        if pair.comparison.error.is_other_error:
            rows[-1] = rows[-1]._replace(differs=True)
        return {
            "state": state,
            "title": scenario.title,
            "remark": " ".join(filter(None, [_remark(pair), _what_was_compared(pair, state)])),
            "design": spec and self._place(self._result.design, spec.line),
            "test": self._place(rebased(self._result.project, scenario.file), scenario.line),
            "rows": [self._row(row, spec) for row in rows],
            "copy": entry and tuple(spec_copy(pair, entry)),
            "findings": [],
        }

    def _untested(self, spec: Spec) -> Json:
        return {
            "state": "untested",
            "title": spec.title,
            "design": self._place(self._result.design, spec.line),
            "rows": [self._row(row, spec) for row in side_by_side(self._verdict.vocabulary, spec, None)],
            "findings": [],
        }

    def _row(self, row: StepRow, spec: Spec | None) -> list[Any]:
        fields = list(map(tuple, row.fields))
        return [row.part, _note(row.design), _note(row.test), row.differs, fields, self._declare(row, spec)]

    def _declare(self, row: StepRow, spec: Spec | None) -> str | None:
        """Notes what the source has for the row's step, and gives the key to it."""
        step = row.test or row.design
        if step is None or self._sources is None:
            return None
        names = [step.name]
        if step.kind is Kind.ERROR:
            names = [*step.texts, *(row.design.texts if row.design else ()), spec.title if spec else ""]
        key = " ".join([step.kind, *names])
        if key not in self._declared:
            slice_ = self._verdict.slice
            is_error = step.kind is Kind.ERROR
            block = self._sources.of_error(names, slice_) if is_error else self._sources.of_message(step, slice_)
            self._declared[key] = block and self._declaration(block)
        return key


def _state_of_block(block: SourceBlock) -> str:
    if not block.file:
        return "undeclared"
    if any(row.differs for row in block.rows):
        return "differs"
    return "in-sync" if block.is_compared else "unverified"


def _state_of_pair(pair: Pair) -> str:
    """Pairing calls a test in sync though its error or its result is another. The page tells those apart."""
    if pair.result is not Result.IN_SYNC:
        return pair.result
    if pair.comparison.error.is_other_error:
        return "other-error"
    if pair.comparison.is_other_result:
        return "other-result"
    return "confirmed" if pair.is_confirmed else pair.result


def _remark(pair: Pair) -> str:
    if pair.scenario.ignored:
        return f"Ignored: {pair.scenario.ignored}"
    if pair.storyline:
        return f"Storyline: {pair.storyline.title}."
    return ""


def _what_was_compared(pair: Pair, state: str) -> str:
    comparison = pair.comparison
    if state == "confirmed":
        values = count(comparison.equal, "value") if comparison.equal else ""
        error = "the error's text" if comparison.error.match is ErrorMatch.SHARES_A_WORD else ""
        return f"The steps agree. Compared and found the same: {' and '.join(filter(None, [values, error]))}."
    if state != Result.IN_SYNC:
        return ""
    if comparison.differences:
        return "The steps agree. The test uses other values, so they confirm nothing."
    return "The steps agree. No value is given on both sides, so none was compared."


def _note(step: Step | None) -> tuple[str, str] | None:
    if step is None:
        return None
    rows = f" ({count(step.row_count, 'row')})" if step.row_count else ""
    return step.kind.lower(), label(step) + rows
