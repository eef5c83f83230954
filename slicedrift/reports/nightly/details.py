"""What the page shows when a slice is opened."""

from typing import Any

from slicedrift.core.findings import Finding
from slicedrift.core.jsonio import dump_json
from slicedrift.core.settings import Dialect
from slicedrift.core.steps import Spec, Step
from slicedrift.drift.code_slice.entries import entry
from slicedrift.drift.pairing.pair import Pair, Result
from slicedrift.drift.results import SliceResult, rebased
from slicedrift.drift.verdict import DRIFT
from slicedrift.reports.nightly.board import Card
from slicedrift.reports.nightly.data import Report
from slicedrift.reports.side_by_side import StepRow, label, side_by_side

Json = dict[str, Any]

_ORDER = [*DRIFT, "untested", Result.UNREADABLE, Result.UNVERIFIED, Result.SKIPPED, Result.IGNORED, Result.IN_SYNC]


def details(report: Report, card: Card, dialect: Dialect) -> Json:
    result = card.result
    findings: dict[int | None, list[Json]] = {}
    subjects = {id(pair.scenario) for pair in result.verdict.pairs} | {id(spec) for spec in result.verdict.untested}
    for finding in card.findings:
        subject = id(finding.scenario or finding.design)
        findings.setdefault(subject if subject in subjects else None, []).append(_finding(report, finding))
    items = [
        _pair(report, result, pair, dialect) | {"findings": findings.get(id(pair.scenario), [])}
        for pair in result.verdict.pairs
    ]
    items += [
        _untested(report, result, spec) | {"findings": findings.get(id(spec), [])} for spec in result.verdict.untested
    ]
    return {"findings": findings.get(None, []), "items": sorted(items, key=lambda item: _ORDER.index(item["state"]))}


def _finding(report: Report, finding: Finding) -> Json:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "text": finding.message,
        "origin": report.origin(finding),
    }


def _place(report: Report, file: str | None, line: int | None) -> list[str | None] | None:
    return [f"{file}:{line}" if line else file, report.link(file, line)] if file else None


def _pair(report: Report, result: SliceResult, pair: Pair, dialect: Dialect) -> Json:
    verdict, scenario, spec = result.verdict, pair.scenario, pair.spec
    missing = entry(verdict.slice, scenario, verdict.vocabulary, dialect) if pair.result in DRIFT else None
    return {
        "state": pair.result,
        "title": scenario.title,
        "remark": f"Ignored: {scenario.ignored}"
        if scenario.ignored
        else pair.storyline and f"Storyline: {pair.storyline.title}",
        "design": spec and _place(report, result.design, spec.line),
        "test": _place(report, rebased(result.project, scenario.file), scenario.line),
        "rows": list(map(_row, side_by_side(verdict.vocabulary, spec, scenario, pair.comparison.differences))),
        "json": missing and dump_json(missing).decode(),
    }


def _untested(report: Report, result: SliceResult, spec: Spec) -> Json:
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
