"""What `analyze` prints for people."""

from collections import Counter
from collections.abc import Iterator

from slicedrift.core.text import count
from slicedrift.drift.code_slice.existing import entries_of
from slicedrift.drift.code_slice.plan import Action, Change
from slicedrift.drift.results import Analysis
from slicedrift.reports.terminal import Terminal
from slicedrift.reports.wording import scope

_COULD_NOT_READ = ("broken-file", "ambiguous-slice", "unreadable-test", "incomplete-design", "stale-pin")
_DONE = {Action.CREATE: "created", Action.UPDATE: "updated", Action.REMOVE: "removed", Action.KEEP: "unchanged"}
_STYLES = {Action.CREATE: "warning", Action.UPDATE: "warning", Action.REMOVE: "good", Action.KEEP: "dim"}
_SHOWN_LINES = 10


def analyze_text(terminal: Terminal, analysis: Analysis, dry_run: bool) -> Iterator[str]:
    findings = [finding for finding in analysis.findings if terminal.verbose or finding.rule in _COULD_NOT_READ]
    yield from terminal.findings(analysis, findings)
    for change in analysis.changes:
        yield _heading(terminal, change, dry_run)
        if change.action is not Action.KEEP:
            yield from _details(terminal, change, dry_run)
    yield f"{scope(analysis)}. {_outcome(terminal, analysis, dry_run, has_findings=bool(findings))}."


def _outcome(terminal: Terminal, analysis: Analysis, dry_run: bool, has_findings: bool) -> str:
    if analysis.changed:
        return f"code-slice.json: {_tally(analysis.changes, dry_run)}"
    if analysis.changes or has_findings or not analysis.counts.scenarios:
        return "Nothing to write"
    return terminal.paint("No drift", "good")


def _tally(changes: list[Change], dry_run: bool) -> str:
    numbers = Counter(change.action for change in changes)
    would_be = "would be " if dry_run else ""
    actions = [action for action in Action if numbers[action] and action is not Action.KEEP]
    return ", ".join(f"{numbers[action]} {would_be}{_DONE[action]}" for action in actions)


def _heading(terminal: Terminal, change: Change, dry_run: bool) -> str:
    verb = _DONE[change.action]
    if dry_run and change.action is not Action.KEEP:
        verb = f"would {change.action}"
    heading = f"{terminal.paint(verb, _STYLES[change.action])} {terminal.paint(change.path)}"
    if entries := entries_of(change.document):
        heading += f" ({count(len(entries), 'spec')} of drift)"
    return heading


def _details(terminal: Terminal, change: Change, dry_run: bool) -> Iterator[str]:
    lines = list(_changed_entries(change, with_values=dry_run or terminal.verbose))
    limit = len(lines) if terminal.verbose else _SHOWN_LINES
    for line in lines[:limit]:
        yield f"  {terminal.paint(line)}"
    if len(lines) > limit:
        yield f"  and {len(lines) - limit:,} more"


def _changed_entries(change: Change, with_values: bool) -> Iterator[str]:
    before = {entry["title"]: entry for entry in entries_of(change.previous)}
    after = {entry["title"]: entry for entry in entries_of(change.document)}
    for title in before:
        if title not in after:
            yield f"- {title}"
    for title, entry in after.items():
        if title not in before:
            yield f"+ {title}"
        elif entry != before[title]:
            yield f"~ {title}"
            if with_values:
                from slicedrift.reports.entry_changes import entry_changes  # deepdiff is slow to import

                yield from (f"    {line}" for line in entry_changes(before[title], entry))
