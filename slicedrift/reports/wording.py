"""Phrases that several formats share."""

import re
from collections import Counter
from typing import NamedTuple

from slicedrift.core.findings import Finding, Severity
from slicedrift.core.names import as_title, bare_title
from slicedrift.core.steps import NO_ERROR_TEXT, Kind, Scenario, Spec, Step, Steps
from slicedrift.core.text import count, shorten, with_repeats_counted
from slicedrift.drift.results import Analysis

# Controls, line separators, direction overrides, and what no encoding or XML file can hold.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_LONGEST_PART = 120


def printable(text: str) -> str:
    """Users' text on one line, with nothing in it that a terminal or a log would act on."""
    return _UNPRINTABLE.sub(lambda match: match.group().encode("unicode_escape").decode(), text)


def place(finding: Finding) -> str:
    if finding.line:
        return f"{finding.file}:{finding.line}"
    return finding.file or ""


def about(finding: Finding) -> str:
    """Its slice, with its package in a monorepo, else its file."""
    if finding.slice and finding.project:
        return f"{bare_title(finding.slice)} ({finding.project})"
    if finding.slice:
        return bare_title(finding.slice)
    return finding.file or "the project"


def step_name(step: Step) -> str:
    if step.kind is Kind.ERROR:
        return "an error" if step.name == NO_ERROR_TEXT else f"error '{step.name}'"
    name = step.name or "the read model"
    if " " not in name:
        name = as_title(name)
    if step.empty:
        name += " (no rows)"
    return name


def _part(steps: Steps) -> str:
    return shorten(with_repeats_counted(map(step_name, steps)), _LONGEST_PART)


def outline(subject: Scenario | Spec) -> str:
    """Given, when and then in one short line."""
    is_partial = isinstance(subject, Scenario) and subject.problem is not None
    if is_partial and not (subject.given or subject.when or subject.then):
        return ""
    nothing = "?" if is_partial else "nothing"
    parts = [f"given {_part(subject.given) or nothing}"]
    if subject.when:
        parts.append(f"when {_part(subject.when)}")
    parts.append(f"then {_part(subject.then) or nothing}")
    return " | ".join(parts)


def outline_of(finding: Finding) -> str:
    """That of its test, else of its spec. Empty where it has neither."""
    subject = finding.scenario or finding.design
    return outline(subject) if subject else ""


def tally(findings: list[Finding]) -> str:
    found = Counter(finding.severity for finding in findings)
    return ", ".join(count(found[severity], severity) for severity in Severity if found[severity]) or "no findings"


def shown(findings: list[Finding], verbose: bool) -> list[Finding]:
    """The gravest first, and notes only on request."""
    wanted = (finding for finding in findings if verbose or finding.severity is not Severity.NOTE)
    return sorted(wanted, key=lambda finding: list(Severity).index(finding.severity))


class Folded(NamedTuple):
    """A finding, with those that follow from it if it is a `likely-rename`."""

    finding: Finding
    consequences: list[Finding]

    @property
    def summary(self) -> str:
        """Empty where nothing follows from it."""
        if not self.consequences:
            return ""
        rules = with_repeats_counted(sorted(finding.rule for finding in self.consequences))
        return f"It causes {tally(self.consequences)}: {rules}."


def folded(findings: list[Finding]) -> list[Folded]:
    """A consequence stands by itself where its cause is not among the findings, as when a baseline accepts that."""
    by_fingerprint = {(finding.project, finding.fingerprint): Folded(finding, []) for finding in findings}
    listed = []
    for finding in findings:
        if finding.cause and (cause := by_fingerprint.get((finding.project, finding.cause))):
            cause.consequences.append(finding)
        else:
            listed.append(by_fingerprint[finding.project, finding.fingerprint]._replace(finding=finding))
    return listed


def closing_line(analysis: Analysis) -> str:
    return f"{scope(analysis)}: {tally(analysis.findings)}{set_aside(analysis)}."


def set_aside(analysis: Analysis) -> str:
    """The end of the closing line: the findings that a baseline or an earlier commit leaves out of the count."""
    said = {
        "already known": len(analysis.known) - len(analysis.accepted),
        "accepted here": len(analysis.accepted),
        "fixed": len(analysis.fixed),
    }
    return "".join(f"; {number:,} {word}" for word, number in said.items() if number)


def scope(analysis: Analysis) -> str:
    """The start of the closing line: what was judged, and how much of it is in sync."""
    if events := analysis.stored_events:
        return f"{events.compared:,} of {count(events.earlier, 'stored event type')} compared"
    counts = analysis.counts
    slices = count(len(analysis.slices), "slice")
    if analysis.is_staged:
        slices += " as staged"
    in_sync = f"{counts.in_sync:,} of {count(counts.scenarios, 'scenario')} in sync ({counts.confirmed:,} confirmed)"
    others = {"unverified": counts.unverified, "skipped": counts.skipped, "ignored": counts.ignored}
    parts = [slices, in_sync, *(f"{number:,} {word}" for word, number in others.items() if number)]
    source = analysis.source_counts
    if source and (source.compared or source.findings):
        parts.append(f"{source.compared:,} of {count(source.elements, 'element')} read in the source")
    return ", ".join(parts)
