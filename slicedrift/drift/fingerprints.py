"""Giving findings their order, severity and fingerprint."""

from collections import Counter

from slicedrift.core.findings import Finding
from slicedrift.core.jsonio import digest
from slicedrift.core.names import title_key
from slicedrift.core.rules import RULES
from slicedrift.core.settings import Settings


def finalized(findings: list[Finding], settings: Settings) -> list[Finding]:
    """In order, each with its severity and its fingerprint. Those whose rule is off are dropped."""
    seen: Counter[str] = Counter()
    done = []
    for finding in sorted(findings, key=_order):
        severity = settings.severity.get(finding.rule, RULES[finding.rule].severity)
        if severity is not None:
            identity = _identity(finding)
            seen[identity] += 1
            fingerprint = identity
            if seen[identity] > 1:
                fingerprint = digest(identity, seen[identity], length=16)
            if severity.reaches(finding.at_most):
                severity = finding.at_most
            done.append(finding._replace(severity=severity, fingerprint=fingerprint))
    return done


def _order(finding: Finding) -> tuple[str, int, str, str, str]:
    return finding.file or "", finding.line or 0, finding.rule, finding.test or "", finding.subject


def _identity(finding: Finding) -> str:
    """Leaves out lines and wording, and the file wherever the slice says enough."""
    if finding.scenario:
        test, spec = title_key(finding.scenario.title), None
    else:
        test, spec = None, finding.spec
    return digest(finding.rule, _place(finding), test, spec, finding.subject, length=16)


def _place(finding: Finding) -> str | None:
    if finding.rule == "unsupported-tests":
        return None  # it names the first file of many
    if finding.slice_id is None or finding.rule == "broken-file":
        return finding.file
    return finding.slice_id
