"""`report.md`."""

from slicedrift.core.text import count
from slicedrift.history.timeline import Day
from slicedrift.reports.markdown import FINDING_COLUMNS, escaped, finding_cells, fixed_table, table
from slicedrift.reports.nightly.nightly_report import NightlyReport
from slicedrift.reports.nightly.shares import designed, tested
from slicedrift.reports.wording import Folded, closing_line, folded

_ROOM = 800_000
"""In bytes. A step summary on GitHub holds 1 MiB."""


def as_markdown(report: NightlyReport) -> str:
    analysis = report.analysis
    specs = tested(report.counts)
    tests = designed(report.counts)
    lines = [
        f"# Drift report: {escaped(report.title)}",
        "",
        f"{report.now:%Y-%m-%d %H:%M} UTC. {closing_line(analysis)}",
        "",
        f"- **{specs}** of specs are tested ({specs.part:,} of {specs.whole:,}).",
        f"- **{tests}** of tests are designed ({tests.part:,} of {tests.whole:,}).",
        f"- {count(report.counts.ignored, 'test')} marked `slicedrift-ignore`.",
        "",
    ]
    if not analysis.complete:
        lines += ["**Some input could not be judged, and is missing from these figures.**", ""]
    if report.timeline.note:
        lines += [f"There is no history, so this is today alone. {report.timeline.note}", ""]
    lines += _since_yesterday(report)
    lines += _open_findings(report, "Open", report.open.drift, _ROOM // 4)
    lines += _open_findings(report, "Specs with no test", report.open.untested, _ROOM // 8)
    lines += _open_findings(report, "Accepted in the baseline", report.open.accepted, _ROOM // 8)
    return "\n".join(lines + _trend(report))


def _since_yesterday(report: NightlyReport) -> list[str]:
    if report.changes is None:
        return []
    new, fixed, unchecked = report.changes
    numbers = f"{len(folded(new)):,} new, {len(folded(fixed)):,} fixed"
    if unchecked:
        numbers += f", {len(folded(unchecked)):,} no longer checked"
    lines = ["## Since yesterday", "", f"{numbers}.", ""]
    if new:
        lines += table(FINDING_COLUMNS, (_cells(report, one) for one in folded(new)), _ROOM // 8)
    for heading, findings in (("Fixed:", fixed), ("No longer checked, and so not fixed:", unchecked)):
        if findings:
            lines += [heading, "", *fixed_table([one.finding for one in folded(findings)], _ROOM // 16)]
    return lines


def _cells(report: NightlyReport, listed: Folded) -> list[str]:
    finding = listed.finding
    problem = f"{finding.problem} {report.added_tests(finding)}".rstrip()
    return finding_cells(listed._replace(finding=finding._replace(problem=problem)))


def _open_findings(report: NightlyReport, heading: str, findings: list[Folded], room: int) -> list[str]:
    if not findings:
        return []
    if not report.timeline.origins:
        return [f"## {heading}", "", *table(FINDING_COLUMNS, map(finding_cells, findings), room)]
    rows = ([*finding_cells(one), escaped(report.past(one.finding))] for one in findings)
    return [f"## {heading}", "", *table([*FINDING_COLUMNS, "Age"], rows, room)]


def _trend(report: NightlyReport) -> list[str]:
    if len(report.timeline.days) < 2:
        return []
    rows = map(_day_cells, reversed(report.timeline.days))
    return ["## Trend", "", *table(["Day", "Specs tested", "Tests designed", "Drift"], rows, _ROOM // 4)]


def _day_cells(day: Day) -> list[str]:
    counts = day.filled
    mark = "" if day.standing.is_fully_judged else " (not fully judged)"
    return [f"{day.day}{mark}", f"{tested(counts)}", f"{designed(counts)}", f"{counts.changed + counts.undesigned:,}"]
