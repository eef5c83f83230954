"""What the three files of the report share, and `report.json` itself."""

from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import quote

from slicedrift.core.findings import Finding
from slicedrift.core.grouping import grouped
from slicedrift.core.text import count
from slicedrift.drift.counts import Counts
from slicedrift.drift.results import Analysis
from slicedrift.history.fixes import fixed_in_run
from slicedrift.history.timeline import Timeline, key_of
from slicedrift.project.repository import Commit
from slicedrift.reports.ci.repository_paths import from_top
from slicedrift.reports.json_report import as_json, finding_as_json
from slicedrift.reports.wording import Folded, folded, shown

VERSION = 1


class Share(NamedTuple):
    """A part of a whole, such as the tested specs among all specs."""

    part: int
    whole: int

    @property
    def percent(self) -> float | None:
        return 100 * self.part / self.whole if self.whole else None

    def __str__(self) -> str:
        """Rounded down, so that 100% means all."""
        return f"{100 * self.part // self.whole}%" if self.whole else "n/a"


def tested(counts: Counts) -> Share:
    return Share(counts.tested_specs, counts.specs)


def designed(counts: Counts) -> Share:
    return Share(counts.in_sync, counts.scenarios)


class NightlyReport:
    """Today's analysis with its history, and what is new or fixed since yesterday."""

    def __init__(self, analysis: Analysis, timeline: Timeline, now: datetime, source_url: str | None) -> None:
        self.analysis = analysis
        self.timeline = timeline
        self.now = now
        self.counts = analysis.counts
        self._source_url = source_url
        self._from_top = from_top(analysis)
        self.sources = {analysis.path_of(judgement): judgement.source for judgement in analysis.judgements}
        """By the project's path."""
        listed = folded(analysis.findings)
        self.folded_by_slice = grouped(listed, lambda one: [(one.finding.project, one.finding.slice_id)])
        self._causes = {key_of(one.finding): one for one in listed if one.consequences}
        self.new: list[Finding] = []
        self.fixed: list[Finding] = []
        if timeline.yesterday:
            before = timeline.yesterday.findings
            today = set(map(key_of, analysis.findings))
            gone = [finding for key, finding in sorted(before.items()) if key not in today]
            self.new = shown([finding for finding in analysis.findings if key_of(finding) not in before], False)
            self.fixed = shown(fixed_in_run(gone, analysis), False)

    @property
    def title(self) -> str:
        return self.analysis.root.name

    def causes_in_other_slices(self, findings: list[Finding]) -> list[Folded]:
        """The renames that some of one slice's findings follow from, and that belong to another slice."""
        keys = {(finding.project, finding.cause): None for finding in findings if finding.cause}
        causes = (self._causes[project, cause] for project, cause in keys if cause)
        return [cause for cause in causes if cause.finding.slice_id != findings[0].slice_id]

    def link(self, file: str | None, line: int | None) -> str | None:
        """To a line of the source, for a path from the analysis's root."""
        if not self._source_url or not file:
            return None
        path = self._from_top(file)
        if path.startswith("../"):
            return None
        template = self._source_url
        if "{path}" not in template:
            template = template.rstrip("/") + ("/{path}#L{line}" if line else "/{path}")
        commit = self.timeline.head.id if self.timeline.head else "HEAD"
        filled = template.replace("{commit}", commit).replace("{line}", str(line or 1))
        return filled.replace("{path}", quote(path, errors="surrogateescape"))

    def age_in_days(self, commit: Commit | None) -> int:
        if commit is None:
            return 0
        return max((self.now.date() - commit.time.date()).days, 0)

    def origin(self, finding: Finding) -> str:
        """Its age and the commit that brought it, in words."""
        origin = self.timeline.origins.get(key_of(finding))
        if origin is None:
            return ""
        if origin.commit is None:
            return "not committed yet"
        days = self.age_in_days(origin.commit)
        if not origin.is_exact:
            return f"at least {count(days, 'day')} old"
        age = f"{count(days, 'day')} old" if days else "new today"
        return f"{age}, from {origin.commit.id[:8]} by {origin.commit.author}: {origin.commit.subject}"

    def as_json(self) -> dict[str, Any]:
        checked = as_json(self.analysis)
        timeline = self.timeline
        changes = {"new": list(map(finding_as_json, self.new)), "fixed": list(map(finding_as_json, self.fixed))}
        return {
            "version": VERSION,
            "generated": self.now.isoformat(timespec="seconds"),
            "commit": _commit(timeline.head),
            "summary": checked["summary"],
            "slices": checked["slices"],
            "findings": [finding_as_json(f) | {"origin": self._origin_as_json(f)} for f in self.analysis.findings],
            "last_day": changes if timeline.yesterday else None,
            "trend": [
                {"date": day.day.isoformat(), "commit": day.commit and day.commit.id, "counts": day.counts._asdict()}
                for day in timeline.days
            ],
            "history_note": timeline.note,
        }

    def _origin_as_json(self, finding: Finding) -> dict[str, Any] | None:
        origin = self.timeline.origins.get(key_of(finding))
        if origin is None:
            return None
        commit = _commit(origin.commit) if origin.is_exact else None
        return {"age_days": self.age_in_days(origin.commit), "exact": origin.is_exact, "commit": commit}


def _commit(commit: Commit | None) -> dict[str, str] | None:
    if commit is None:
        return None
    return {"id": commit.id, "date": commit.time.isoformat(), "author": commit.author, "subject": commit.subject}
