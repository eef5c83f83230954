"""Findings and tables for a terminal."""

from collections.abc import Iterable, Iterator
from textwrap import wrap
from typing import NamedTuple

from slicedrift.core.findings import Finding, Severity
from slicedrift.core.grouping import grouped
from slicedrift.core.names import bare_title
from slicedrift.core.rules import ABOUT_STORED_EVENTS
from slicedrift.core.text import count, shorten
from slicedrift.drift.results import Analysis, SliceResult
from slicedrift.reports.side_by_side import StepRow, label, side_by_side
from slicedrift.reports.wording import (
    Folded,
    about,
    folded,
    outline_of,
    place,
    printable,
    scope,
    set_aside,
    shown,
    tally,
)

_STYLES = {"bold": 1, "dim": 2, "error": 31, "good": 32, "warning": 33, "note": 36}
_REPEATED = ("unknown-element", "unknown-field", "missing-field", "field-type")


class _TableLine(NamedTuple):
    """One line of the table that shows the design beside a test or the source."""

    part: str
    design: str
    test: str
    differs: bool


class Terminal:
    """Lays out text for one screen: its width, whether it has colour, and whether notes are wanted."""

    def __init__(self, colour: bool = False, width: int = 100, verbose: bool = False) -> None:
        self._colour = colour
        self._width = max(width, 60)
        self.verbose = verbose

    def paint(self, text: str, style: str = "") -> str:
        """Every piece of users' text passes through here."""
        safe = printable(text)
        if self._colour and style and safe:
            return f"\x1b[{_STYLES[style]}m{safe}\x1b[0m"
        return safe

    def paragraph(self, text: str, indent: str, style: str = "", lead: str = "") -> Iterator[str]:
        """Wrapped to the width. `lead` stands before the first line, and the others line up behind it."""
        for line in _wrapped(printable(text), self._width - len(indent) - len(lead)):
            yield indent + self.paint(lead + line, style)
            lead = " " * len(lead)

    def check(self, analysis: Analysis) -> Iterator[str]:
        wanted = shown(analysis.findings, self.verbose)
        yield from self.findings(analysis, wanted)
        yield from self._listed("Accepted here, in the baseline", "warning", shown(analysis.accepted, self.verbose))
        yield from self._listed("Fixed", "good", shown(analysis.fixed, self.verbose))
        hint = " (--verbose shows notes)" if len(wanted) < len(analysis.findings) else ""
        findings = self.paint(tally(analysis.findings), gravest_style(analysis))
        yield f"{scope(analysis)}: {findings}{hint}{set_aside(analysis)}."

    def _listed(self, heading: str, style: str, findings: list[Finding]) -> Iterator[str]:
        if findings:
            yield self.paint(heading, style)
            for finding in findings:
                yield from self.paragraph(f"{finding.rule} in {about(finding)}: {finding.problem}", "  ", lead="- ")
            yield ""

    def findings(self, analysis: Analysis, findings: list[Finding]) -> Iterator[str]:
        """Grouped by slice, in the model's order."""
        by_slice = grouped(folded(findings), lambda one: [(one.finding.project, one.finding.slice_id)])
        for result in analysis.slices:
            if own := by_slice.pop((result.project, result.id), None):
                yield from self._group(own, result)
        for others in by_slice.values():
            yield from self._group(others, None)

    def _group(self, listed: list[Folded], result: SliceResult | None) -> Iterator[str]:
        heading = self.paint(bare_title(listed[0].finding.slice or _heading_without_slice(listed[0].finding)), "bold")
        if result and result.context:
            heading += f"  {self.paint(result.context, 'dim')}"
        yield heading
        for first, *repeats in _same_problems(listed):
            yield from self._finding(first, len(repeats), result)
        yield ""

    def _finding(self, listed: Folded, repeats: int, result: SliceResult | None) -> Iterator[str]:
        finding = listed.finding
        heading = f"  {self.paint(finding.severity, finding.severity)} {self.paint(finding.rule, 'bold')}"
        heading += f"  {self.paint(place(finding))}"
        if repeats:
            heading += self.paint(f" and {count(repeats, 'other test')}", "dim")
        yield heading
        yield from self.paragraph(finding.problem, "    ")
        if result and finding.rule == "changed-spec":
            rows = side_by_side(result.verdict.vocabulary, finding.design, finding.scenario, finding.differences)
            yield from self.table(rows)
        else:
            yield from self.paragraph(outline_of(finding), "    ", "dim")
        yield from self._consequences(listed)
        yield from self.paragraph(finding.advice, "    ", lead="Next: ")

    def _consequences(self, listed: Folded) -> Iterator[str]:
        has_errors = any(finding.severity is Severity.ERROR for finding in listed.consequences)
        yield from self.paragraph(listed.summary, "    ", "error" if has_errors else "dim")
        if self.verbose:
            for finding in listed.consequences:
                said = f"{finding.severity} {finding.rule} {place(finding)}: {finding.problem}"
                yield from self.paragraph(said, "      ", "dim", lead="- ")

    def table(self, rows: list[StepRow]) -> Iterator[str]:
        """Design and test side by side. `!` marks what differs, so colour is not needed."""
        return self._columns(list(_table_lines(rows)), "test")

    def source_table(self, rows: Iterable[tuple[str, str, str, bool]]) -> Iterator[str]:
        """Design and source side by side. Each row has what it is, the two sides, and whether they differ."""
        lines = []
        last_part = ""
        for part, design, source, differs in rows:
            lines.append(_TableLine("" if part == last_part else part, design or "-", source or "-", differs))
            last_part = part
        return self._columns(lines, "source")

    def _columns(self, lines: list[_TableLine], other_side: str) -> Iterator[str]:
        heading = _TableLine("", "design", other_side, differs=False)
        part_width = max([6, *(len(line.part) + 1 for line in lines)])
        room = (self._width - 10 - part_width) // 2
        column = min(max(len(printable(line.design)) for line in (heading, *lines)), room)

        def text_of(line: _TableLine, mark: str) -> str:
            design = shorten(printable(line.design), room)
            test = shorten(printable(line.test), room)
            return f"{mark} {line.part:<{part_width}}{design:<{column}} | {test}".rstrip()

        yield "    " + self.paint(text_of(heading, " "), "dim")
        for line in lines:
            if line.differs:
                yield "    " + self.paint(text_of(line, "!"), "error")
            else:
                yield "    " + self.paint(text_of(line, " "))


def _heading_without_slice(finding: Finding) -> str:
    return "Stored events" if finding.rule in ABOUT_STORED_EVENTS else "Other files"


def gravest_style(analysis: Analysis) -> str:
    for severity in (Severity.ERROR, Severity.WARNING):
        if analysis.fails(severity):
            return severity
    return "good"


def _wrapped(text: str, width: int) -> list[str]:
    if text and len(text) <= width:
        return [text]
    return wrap(text, width, break_long_words=False, break_on_hyphens=False)


def _table_lines(rows: list[StepRow]) -> Iterator[_TableLine]:
    """The words given, when and then each stand once. Of a read model's further rows, only differences are shown."""
    last_part = ""
    for row in rows:
        part = "" if row.part == last_part else row.part
        last_part = row.part
        yield _TableLine(part, label(row.design) or "-", label(row.test) or "-", row.differs)
        for field in row.fields:
            if field.row <= 1 or field.differs:
                name = f"row {field.row}, {field.name}" if field.row else field.name
                yield _TableLine("", _field_cell(name, field.design), _field_cell(name, field.test), field.differs)


def _field_cell(name: str, value: str | None) -> str:
    return "" if value is None else f"  {name}: {value}"


def _same_problems(listed: list[Folded]) -> list[list[Folded]]:
    """The gravest first. One wrong field that many tests share is said once, so those make one group."""

    def problem_of(one: Folded) -> list[object]:
        return [one.finding.problem if one.finding.rule in _REPEATED else id(one)]

    def gravity(one: Folded) -> int:
        return min(list(Severity).index(finding.severity) for finding in (one.finding, *one.consequences))

    return list(grouped(sorted(listed, key=gravity), problem_of).values())
