"""What `check` and `analyze` print for people."""

from collections.abc import Iterator
from textwrap import wrap

from slicedrift.core.findings import Finding, Severity
from slicedrift.core.names import bare_title
from slicedrift.core.text import count, shorten
from slicedrift.drift.code_slice.existing import entries_of
from slicedrift.drift.code_slice.plan import Action, Change
from slicedrift.drift.results import Analysis, SliceResult
from slicedrift.reports.side_by_side import StepRow, label, side_by_side
from slicedrift.reports.wording import about, outline, place, printable, scope, set_aside, shown, tally

_STYLES = {"bold": 1, "dim": 2, "error": 31, "good": 32, "warning": 33, "note": 36}
_COULD_NOT_READ = ("broken-file", "ambiguous-slice", "unreadable-test", "incomplete-design", "stale-pin")
_REPEATED = ("unknown-element", "unknown-field", "missing-field", "field-type")
_DONE = {Action.CREATE: "created", Action.UPDATE: "updated", Action.REMOVE: "removed", Action.KEEP: "unchanged"}
_SHOWN_ENTRIES = 10


class Terminal:
    def __init__(self, colour: bool = False, width: int = 100, verbose: bool = False) -> None:
        self._colour = colour
        self._width = max(width, 60)
        self._verbose = verbose

    def paint(self, text: str, style: str = "") -> str:
        """Every piece of users' text passes through here."""
        safe = printable(text)
        return f"\x1b[{_STYLES[style]}m{safe}\x1b[0m" if self._colour and style and safe else safe

    def paragraph(self, text: str, indent: str, style: str = "", lead: str = "") -> Iterator[str]:
        room = self._width - len(indent) - len(lead)
        text = printable(text)
        lines = [text] if len(text) <= room else wrap(text, room, break_long_words=False, break_on_hyphens=False)
        for number, line in enumerate(lines if text else ()):
            yield indent + self.paint((" " * len(lead) if number else lead) + line, style)

    def check(self, analysis: Analysis) -> Iterator[str]:
        wanted = shown(analysis.findings, self._verbose)
        yield from self.findings(analysis, wanted)
        yield from self._listed("Accepted here, in the baseline", "warning", shown(analysis.accepted, self._verbose))
        yield from self._listed("Fixed", "good", shown(analysis.fixed, self._verbose))
        hint = " (--verbose shows notes)" if len(wanted) < len(analysis.findings) else ""
        style = "error" if analysis.fails() else "warning" if analysis.fails("warning") else "good"
        yield f"{scope(analysis)}: {self.paint(tally(analysis.findings), style)}{hint}{set_aside(analysis)}."

    def _listed(self, heading: str, style: str, findings: list[Finding]) -> Iterator[str]:
        if findings:
            yield self.paint(heading, style)
            for finding in findings:
                yield from self.paragraph(f"{finding.rule} in {about(finding)}: {finding.problem}", "  ", lead="- ")
            yield ""

    def analyze(self, analysis: Analysis, dry_run: bool) -> Iterator[str]:
        wanted = [finding for finding in analysis.findings if self._verbose or finding.rule in _COULD_NOT_READ]
        yield from self.findings(analysis, wanted)
        for change in analysis.changes:
            yield from self._change(change, dry_run)
        actions = [change.action for change in analysis.changes]
        verb = "would be " if dry_run else ""
        done = [
            f"{actions.count(action)} {verb}{_DONE[action]}"
            for action in Action
            if action in actions and action is not Action.KEEP
        ]
        if done:
            yield f"{scope(analysis)}. code-slice.json: {', '.join(done)}."
        else:
            is_clean = not actions and analysis.complete and analysis.counts.scenarios and not wanted
            yield f"{scope(analysis)}. {self.paint('No drift', 'good') if is_clean else 'Nothing to write'}."

    def _change(self, change: Change, dry_run: bool) -> Iterator[str]:
        verb = f"would {change.action}" if dry_run and change.action is not Action.KEEP else _DONE[change.action]
        new, old = entries_of(change.document), entries_of(change.previous)
        size = f" ({count(len(new), 'spec')} of drift)" if new else ""
        style = {Action.REMOVE: "good", Action.KEEP: "dim"}.get(change.action, "warning")
        yield f"{self.paint(verb, style)} {self.paint(change.path)}{size}"
        if change.action is Action.KEEP:
            return
        before, after = ({entry["title"]: entry for entry in entries} for entries in (old, new))
        lines = [f"- {title}" for title in before if title not in after]
        for title, entry in after.items():
            if entry != before.get(title):
                lines.append(f"{'~' if title in before else '+'} {title}")
                if title in before and (dry_run or self._verbose):
                    from slicedrift.reports.entry_changes import entry_changes

                    lines += [f"    {line}" for line in entry_changes(before[title], entry)]
        limit = len(lines) if self._verbose else _SHOWN_ENTRIES
        yield from (f"  {self.paint(line)}" for line in lines[:limit])
        if len(lines) > limit:
            yield f"  and {len(lines) - limit:,} more"

    def findings(self, analysis: Analysis, findings: list[Finding]) -> Iterator[str]:
        results = {(result.project, result.id): result for result in analysis.slices}
        groups: dict[tuple[str, str | None], list[Finding]] = {key: [] for key in results}
        for finding in findings:
            groups.setdefault((finding.project, finding.slice_id), []).append(finding)
        for key, group in groups.items():
            if group:
                result = results.get(key)  # type: ignore[arg-type]
                context = f"  {self.paint(result.context, 'dim')}" if result and result.context else ""
                yield self.paint(bare_title(group[0].slice or "Other files"), "bold") + context
                for first, others in _collapsed(group):
                    yield from self._finding(first, others, result)
                yield ""

    def _finding(self, finding: Finding, others: int, result: SliceResult | None) -> Iterator[str]:
        more = self.paint(f" and {count(others, 'other test')}", "dim") if others else ""
        severity, rule = self.paint(finding.severity, finding.severity), self.paint(finding.rule, "bold")
        yield f"  {severity} {rule}  {self.paint(place(finding))}{more}"
        yield from self.paragraph(finding.problem, "    ")
        if result and finding.rule == "changed-spec":
            yield from self.table(
                side_by_side(result.verdict.vocabulary, finding.design, finding.scenario, finding.differences)
            )
        elif subject := finding.scenario or finding.design:
            yield from self.paragraph(outline(subject), "    ", "dim")
        yield from self.paragraph(finding.advice, "    ", lead="Next: ")

    def table(self, rows: list[StepRow]) -> Iterator[str]:
        """Design and test side by side. `!` marks what differs, so colour is not needed."""
        cells = [("", "design", "test", False)]
        for number, row in enumerate(rows):
            part = row.part if not number or rows[number - 1].part != row.part else ""
            cells.append((part, label(row.design) or "-", label(row.test) or "-", row.differs))
            for name, design, test, differs in row.fields:
                left, right = ("" if value is None else f"  {name}: {value}" for value in (design, test))
                cells.append(("", left, right, differs))
        room = (self._width - 16) // 2
        column = min(max(len(printable(left)) for _, left, _, _ in cells), room)
        for number, (part, left, right, differs) in enumerate(cells):
            left, right = (shorten(printable(text), room) for text in (left, right))
            line = f"{'!' if differs else ' '} {part:<6}{left:<{column}} | {right}"
            yield "    " + self.paint(line.rstrip(), "error" if differs else "" if number else "dim")


def _collapsed(findings: list[Finding]) -> list[tuple[Finding, int]]:
    """The gravest first. One wrong field that many tests share is said once."""
    groups: dict[object, list[Finding]] = {}
    for finding in sorted(findings, key=lambda finding: list(Severity).index(finding.severity)):
        groups.setdefault(finding.problem if finding.rule in _REPEATED else id(finding), []).append(finding)
    return [(group[0], len(group) - 1) for group in groups.values()]
