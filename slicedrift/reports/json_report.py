"""`--format json`, under `schemas/findings.schema.json`."""

from typing import Any

from slicedrift.core.findings import Finding, Severity
from slicedrift.drift.results import Analysis, SliceResult

VERSION = 1


def as_json(analysis: Analysis) -> dict[str, Any]:
    severities = [finding.severity for finding in analysis.findings]
    return {
        "version": VERSION,
        "summary": {
            "complete": analysis.complete,
            "slices": len(analysis.slices),
            **analysis.counts._asdict(),
            **{f"{severity}s": severities.count(severity) for severity in Severity},
            "known": len(analysis.known),
            "source": analysis.source_counts and analysis.source_counts._asdict(),
            **({"stored_events": analysis.stored_events._asdict()} if analysis.stored_events else {}),
        },
        "slices": [slice_as_json(result) for result in analysis.slices],
        "findings": [finding_as_json(finding) for finding in analysis.findings],
        "fixed": [finding_as_json(finding) for finding in analysis.fixed],
        "accepted": [finding_as_json(finding) for finding in analysis.accepted],
        "changes": [{"action": change.action.value, "file": change.path} for change in analysis.changes],
    }


def slice_as_json(result: SliceResult) -> dict[str, Any]:
    return {
        "id": result.id,
        "title": result.title,
        "context": result.context or None,
        "status": result.status.value,
        "design": result.design,
        "code_slice": result.code_slice,
        "counts": result.counts._asdict(),
        "source": result.source and result.source._asdict(),
    }


def finding_as_json(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity.value,
        "message": finding.message,
        "advice": finding.advice,
        "slice": finding.slice,
        "slice_id": finding.slice_id,
        "test": finding.test,
        "spec": finding.spec,
        "file": finding.file,
        "line": finding.line,
        "fingerprint": finding.fingerprint,
        "cause": finding.cause,
        "moved": finding.moved and finding.moved.value,
        "steps": [{"part": one.part, "design": [*one.design], "test": [*one.test]} for one in finding.other_steps],
        "values": [difference._asdict() for difference in finding.differences],
    }
