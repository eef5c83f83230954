"""`report.md`."""

from slicedrift.core.text import count
from slicedrift.reports.markdown import escaped, finding_cells, fixed_table, table
from slicedrift.reports.nightly.data import Report, designed, tested
from slicedrift.reports.wording import closing_line, shown

_ROOM = 800_000
"""In bytes. A step summary on GitHub holds 1 MiB."""
_COLUMNS = ["Finding", "Slice", "Where", "What"]


def as_markdown(report: Report) -> str:
    specs, tests, analysis = tested(report.counts), designed(report.counts), report.analysis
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
    if report.timeline.yesterday:
        lines += ["## Since yesterday", "", f"{len(report.new):,} new, {len(report.fixed):,} fixed.", ""]
        lines += table(_COLUMNS, map(finding_cells, report.new), _ROOM // 8) if report.new else []
        lines += ["Fixed:", "", *fixed_table(report.fixed, _ROOM // 8)] if report.fixed else []
    if findings := shown(analysis.findings, False):
        has_ages = bool(report.timeline.origins)
        rows = (finding_cells(f) + [escaped(report.origin(f))] * has_ages for f in findings)
        lines += ["## Open", "", *table(_COLUMNS + ["Age"] * has_ages, rows, _ROOM // 2)]
    if len(report.timeline.days) > 1:
        days = (
            [f"{day}", f"{tested(counts)}", f"{designed(counts)}", f"{counts.changed + counts.undesigned:,}"]
            for day, _, counts in reversed(report.timeline.days)
        )
        lines += ["## Trend", "", *table(["Day", "Specs tested", "Tests designed", "Drift"], days, _ROOM // 4)]
    return "\n".join(lines)
