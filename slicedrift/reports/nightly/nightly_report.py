"""What the three files of the report share: today's findings, each with its past."""

from collections.abc import Set
from datetime import datetime
from typing import NamedTuple

from slicedrift.core.findings import Finding, Side
from slicedrift.core.grouping import grouped
from slicedrift.core.rules import UNJUDGED
from slicedrift.core.text import count
from slicedrift.drift.results import Analysis, Past
from slicedrift.history.baseline import past_by_baseline
from slicedrift.history.moved import with_advice_by_side
from slicedrift.history.timeline import Key, Timeline, key_of, timeline
from slicedrift.project.opening import Overrides
from slicedrift.project.repository import Commit
from slicedrift.reports.wording import Folded, folded, shown
from slicedrift.workspace import Workspace

MOVED = {Side.DESIGN: "the board moved", Side.CODE: "the code moved", Side.BOTH: "both sides moved"}


class OpenFindings(NamedTuple):
    """The errors and warnings, oldest first, each with what follows from it."""

    drift: list[Folded]
    untested: list[Folded]
    accepted: list[Folded]


class Changes(NamedTuple):
    """The errors and warnings that came or went since yesterday."""

    new: list[Finding]
    fixed: list[Finding]
    unchecked: list[Finding]


class NightlyReport:
    """Today's analysis with its history."""

    def __init__(self, analysis: Analysis, timeline: Timeline, accepted: Set[Key], now: datetime) -> None:
        """`accepted` are the findings that a baseline accepts."""
        self.analysis = analysis
        self.timeline = timeline
        self.now = now
        self.counts = analysis.counts
        self._accepted = accepted
        self.sources = {analysis.path_of(judgement): judgement.source for judgement in analysis.judgements}
        """By the project's path."""
        listed = folded(analysis.findings)
        self.folded_by_slice = grouped(listed, lambda one: [(one.finding.project, one.finding.slice_id)])
        self._causes = {key_of(one.finding): one for one in listed if one.consequences}
        self._new_tests = grouped(timeline.last_day.new if timeline.last_day else (), lambda one: [key_of(one)])
        self.changes = self._changes()
        self.open = self._open_findings()

    def _changes(self) -> Changes | None:
        last_day = self.timeline.last_day
        if last_day is None:
            return None
        # A spec that has lost its test is graver here than in a plain check.
        severities = {key_of(finding): finding.severity for finding in last_day.new}
        today = (finding for finding in self.analysis.findings if key_of(finding) in severities)
        new = [finding._replace(severity=severities[key_of(finding)]) for finding in today]
        return Changes(*(shown(findings, verbose=False) for findings in (new, last_day.fixed, last_day.unchecked)))

    def _open_findings(self) -> OpenFindings:
        found = OpenFindings([], [], [])
        for listed in sorted(folded(shown(self.analysis.findings, verbose=False)), key=self._oldest_first):
            if all(map(self.is_accepted, (listed.finding, *listed.consequences))):
                found.accepted.append(listed)
            elif listed.finding.rule == "untested-spec":
                found.untested.append(listed)
            else:
                found.drift.append(listed)
        return found

    def _oldest_first(self, listed: Folded) -> tuple[bool, datetime]:
        """What cannot be judged goes before all else, as it may hide older drift."""
        origin = self.timeline.origins.get(key_of(listed.finding))
        return listed.finding.rule not in UNJUDGED, origin.commit.time if origin and origin.commit else self.now

    @property
    def title(self) -> str:
        return self.analysis.root.name

    def is_accepted(self, finding: Finding) -> bool:
        return key_of(finding) in self._accepted

    def added_tests(self, finding: Finding) -> str:
        """For an undesigned slice that is not new itself: a sentence that names its new tests."""
        new = self._new_tests.get(key_of(finding), [])
        if not 0 < len(new) < len(finding.claims):
            return ""
        titles = ", ".join(f"'{one.test}'" for one in new)
        return f"New since yesterday: {titles}."

    def causes_in_other_slices(self, findings: list[Finding]) -> list[Folded]:
        """The renames that some of one slice's findings follow from, and that belong to another slice."""
        keys = {(finding.project, finding.cause): None for finding in findings if finding.cause}
        causes = (self._causes[project, cause] for project, cause in keys if cause)
        return [cause for cause in causes if cause.finding.slice_id != findings[0].slice_id]

    def age_in_days(self, commit: Commit | None) -> int:
        if commit is None:
            return 0
        return max((self.now.date() - commit.time.date()).days, 0)

    def age(self, finding: Finding) -> str:
        """Empty where there is no history."""
        origin = self.timeline.origins.get(key_of(finding))
        if origin is None:
            return ""
        days = self.age_in_days(origin.commit)
        if not origin.is_exact:
            return f"at least {count(days, 'day')} old" if days else "first seen today"
        if origin.commit is None:
            return "not committed yet"
        return f"{count(days, 'day')} old" if days else "new today"

    def brought_by(self, finding: Finding) -> str:
        """Empty where the commit is not known."""
        origin = self.timeline.origins.get(key_of(finding))
        if origin is None or origin.commit is None or not origin.is_exact:
            return ""
        return f"from {origin.commit.id[:8]} by {origin.commit.author}: {origin.commit.subject}"

    def past(self, finding: Finding) -> str:
        """All that is known of where it comes from, in words."""
        accepted = "accepted in the baseline" if self.is_accepted(finding) else ""
        origin = ", ".join(filter(None, [self.age(finding), self.brought_by(finding)]))
        return "; ".join(filter(None, [accepted, finding.moved and MOVED[finding.moved], origin]))


def nightly_report(
    today: Analysis, workspaces: list[Workspace], overrides: Overrides, days: int, now: datetime
) -> NightlyReport:
    """`workspaces` are those that `today` was judged on. A baseline hides nothing here: it only marks findings."""
    past = timeline(today, workspaces, overrides, days, now)
    judgements = []
    baseline_faults = []
    accepted = set()
    for workspace, judgement in zip(workspaces, today.judgements, strict=True):
        project = today.path_of(judgement)
        baseline = past_by_baseline(judgement)
        baseline_faults.append(Past(findings=[one for one in baseline.findings if one.rule in UNJUDGED]))
        findings = []
        for finding in judgement.findings:
            key = project, finding.fingerprint
            if finding.fingerprint in baseline.known and finding.rule not in UNJUDGED:
                accepted.add(key)
            findings.append(finding._replace(moved=past.origins[key].moved) if key in past.origins else finding)
        judgements.append(judgement._replace(findings=with_advice_by_side(findings, workspace)))
    return NightlyReport(Analysis(judgements, baseline_faults), past, accepted, now)
