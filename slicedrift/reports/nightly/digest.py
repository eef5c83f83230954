"""`report.md`."""

from slicedrift.core.text import count
from slicedrift.reports.markdown import FINDING_COLUMNS, escaped, finding_cells, fixed_table, table
from slicedrift.reports.nightly.data import NightlyReport, designed, tested
from slicedrift.reports.wording import closing_line, folded, shown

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
    return "\n".join([*lines, *_since_yesterday(report), *_open_findings(report), *_trend(report)])


def _since_yesterday(report: NightlyReport) -> list[str]:
    if not report.timeline.yesterday:
        return []
    lines = ["## Since yesterday", "", f"{len(report.new):,} new, {len(report.fixed):,} fixed.", ""]
    if report.new:
        lines += table(FINDING_COLUMNS, map(finding_cells, folded(report.new)), _ROOM // 8)
    if report.fixed:
        lines += ["Fixed:", "", *fixed_table(report.fixed, _ROOM // 8)]
    return lines


def _open_findings(report: NightlyReport) -> list[str]:
    findings = folded(shown(report.analysis.findings, verbose=False))
    if not findings:
        return []
    if not report.timeline.origins:
        return ["## Open", "", *table(FINDING_COLUMNS, map(finding_cells, findings), _ROOM // 2)]
    rows = ([*finding_cells(one), escaped(report.origin(one.finding))] for one in findings)
    return ["## Open", "", *table([*FINDING_COLUMNS, "Age"], rows, _ROOM // 2)]


def _trend(report: NightlyReport) -> list[str]:
    if len(report.timeline.days) < 2:
        return []
    rows = (
        [f"{day}", f"{tested(counts)}", f"{designed(counts)}", f"{counts.changed + counts.undesigned:,}"]
        for day, _, counts in reversed(report.timeline.days)
    )
    return ["## Trend", "", *table(["Day", "Specs tested", "Tests designed", "Drift"], rows, _ROOM // 4)]
