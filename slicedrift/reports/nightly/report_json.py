"""`report.json`, under `schemas/report.schema.json`."""

from typing import Any

from slicedrift.core.findings import Finding
from slicedrift.history.timeline import Day, key_of
from slicedrift.project.repository import Commit
from slicedrift.reports.json_report import as_json, finding_as_json
from slicedrift.reports.nightly.nightly_report import Changes, NightlyReport

VERSION = 1


def report_as_json(report: NightlyReport) -> dict[str, Any]:
    checked = as_json(report.analysis)
    timeline = report.timeline
    packages = (result.project or None for result in report.analysis.slices)
    return {
        "version": VERSION,
        "generated": report.now.isoformat(timespec="seconds"),
        "commit": _commit(timeline.head and timeline.head.commit),
        "summary": checked["summary"],
        "slices": [one | {"package": package} for one, package in zip(checked["slices"], packages, strict=True)],
        "findings": [_open_finding(report, finding) for finding in report.analysis.findings],
        "last_day": report.changes and _changes(report.changes),
        "trend": list(map(_day, timeline.days)),
        "history_note": timeline.note,
    }


def _open_finding(report: NightlyReport, finding: Finding) -> dict[str, Any]:
    return finding_as_json(finding) | {"origin": _origin(report, finding), "accepted": report.is_accepted(finding)}


def _origin(report: NightlyReport, finding: Finding) -> dict[str, Any] | None:
    origin = report.timeline.origins.get(key_of(finding))
    if origin is None:
        return None
    commit = _commit(origin.commit) if origin.is_exact else None
    return {"age_days": report.age_in_days(origin.commit), "exact": origin.is_exact, "commit": commit}


def _changes(changes: Changes) -> dict[str, Any]:
    return {kind: list(map(finding_as_json, findings)) for kind, findings in changes._asdict().items()}


def _day(day: Day) -> dict[str, Any]:
    return {
        "date": day.day.isoformat(),
        "commit": day.commit and day.commit.id,
        "counts": day.standing.counts._asdict(),
        "fully_judged": day.standing.is_fully_judged,
        "filled_counts": day.filled._asdict(),
    }


def _commit(commit: Commit | None) -> dict[str, str] | None:
    if commit is None:
        return None
    return {"id": commit.id, "date": commit.time.isoformat(), "author": commit.author, "subject": commit.subject}
