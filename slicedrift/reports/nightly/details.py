"""What the page shows when a slice is opened."""

from typing import Any

from slicedrift.core.findings import Finding
from slicedrift.core.jsonio import dump_json
from slicedrift.core.rules import ABOUT_SOURCE
from slicedrift.core.steps import Spec, Step
from slicedrift.drift.pairing.pair import Pair, Result
from slicedrift.drift.results import SliceResult, rebased
from slicedrift.drift.verdict import DRIFT
from slicedrift.reports.nightly.board import Card
from slicedrift.reports.nightly.data import NightlyReport
from slicedrift.reports.side_by_side import StepRow, label, side_by_side
from slicedrift.reports.source_sides import SourceBlock, blocks_of_slice
from slicedrift.reports.wording import Folded

Json = dict[str, Any]

_MOST_CONSEQUENCES = 50
_ORDER = [*DRIFT, "untested", Result.UNREADABLE, Result.UNVERIFIED, Result.SKIPPED, Result.IGNORED, Result.IN_SYNC]


def details(report: NightlyReport, card: Card) -> Json:
    result = card.result
    verdict = result.verdict
    entries = dict(zip(map(id, verdict.drift), verdict.entries, strict=True))
    items = {id(pair.scenario): _pair(report, result, pair, entries.get(id(pair))) for pair in verdict.pairs}
    items |= {id(spec): _untested(report, result, spec) for spec in verdict.untested}
    for item in items.values():
        item["findings"] = []
    whole_slice: Json = {"findings": [], "items": sorted(items.values(), key=lambda item: _ORDER.index(item["state"]))}
    for listed in report.folded_by_slice.get((result.project, result.id), ()):
        owner = items.get(id(listed.finding.scenario or listed.finding.design), whole_slice)
        owner["findings"].append(_folded(report, listed))
    for cause in report.causes_in_other_slices(card.findings):
        whole_slice["findings"].append(_folded(report, cause))
    source = report.sources.get(result.project)
    blocks = blocks_of_slice(source, verdict.slice) if source else ()
    return whole_slice | {"source": [_declaration(report, result, block) for block in blocks]}


def _folded(report: NightlyReport, listed: Folded) -> Json:
    finding = _finding(report, listed.finding)
    if not listed.consequences:
        return finding
    consequences = [
        _finding(report, one) | {"text": one.problem, "origin": ""} for one in listed.consequences[:_MOST_CONSEQUENCES]
    ]
    return finding | {"summary": listed.summary, "consequences": consequences}


def _declaration(report: NightlyReport, result: SliceResult, block: SourceBlock) -> Json:
    state = "in-sync" if block.is_compared else "unverified"
    if any(row.differs for row in block.rows):
        state = "changed"
    return {
        "state": state if block.file else "undeclared",
        "title": block.title[:1].upper() + block.title[1:],
        "remark": "" if block.is_compared else block.remark,
        "place": _place(report, block.file and rebased(result.project, block.file), block.line),
        "rows": list(map(tuple, block.rows)),
    }


def _finding(report: NightlyReport, finding: Finding) -> Json:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "text": finding.message,
        "origin": report.origin(finding),
        "place": _place(report, finding.file, finding.line) if finding.rule in ABOUT_SOURCE else None,
    }


def _place(report: NightlyReport, file: str | None, line: int | None) -> list[str | None] | None:
    """Its text, and its link."""
    if not file:
        return None
    text = f"{file}:{line}" if line else file
    return [text, report.link(file, line)]


def _remark(pair: Pair) -> str | None:
    if pair.scenario.ignored:
        return f"Ignored: {pair.scenario.ignored}"
    if pair.storyline:
        return f"Storyline: {pair.storyline.title}"
    return None


def _pair(report: NightlyReport, result: SliceResult, pair: Pair, entry: Json | None) -> Json:
    verdict, scenario, spec = result.verdict, pair.scenario, pair.spec
    return {
        "state": pair.result,
        "title": scenario.title,
        "remark": _remark(pair),
        "design": spec and _place(report, result.design, spec.line),
        "test": _place(report, rebased(result.project, scenario.file), scenario.line),
        "rows": list(map(_row, side_by_side(verdict.vocabulary, spec, scenario, pair.comparison.differences))),
        "json": entry and dump_json(entry).decode(),
    }


def _untested(report: NightlyReport, result: SliceResult, spec: Spec) -> Json:
    return {
        "state": "untested",
        "title": spec.title,
        "design": _place(report, result.design, spec.line),
        "rows": list(map(_row, side_by_side(result.verdict.vocabulary, spec, None))),
    }


def _row(row: StepRow) -> list[Any]:
    return [row.part, _note(row.design), _note(row.test), row.differs, list(map(tuple, row.fields))]


def _note(step: Step | None) -> tuple[str, str] | None:
    return (step.kind.lower(), label(step)) if step else None
