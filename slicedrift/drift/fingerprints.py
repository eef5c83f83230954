"""Giving findings their order, severity and fingerprint."""

from collections import Counter

from slicedrift.core.findings import Finding
from slicedrift.core.jsonio import digest
from slicedrift.core.names import title_key
from slicedrift.core.rules import RULES
from slicedrift.core.settings import Settings


def finished(findings: list[Finding], settings: Settings) -> list[Finding]:
    """In order, each with its severity and its fingerprint. Those whose rule is off are dropped."""
    seen: Counter[str] = Counter()
    done = []
    for finding in sorted(findings, key=lambda f: (f.file or "", f.line or 0, f.rule, f.test or "", f.subject)):
        severity = settings.severity.get(finding.rule, RULES[finding.rule].severity)
        if severity is not None:
            identity = _identity(finding)
            seen[identity] += 1
            fingerprint = identity if seen[identity] == 1 else digest(identity, seen[identity], length=16)
            if severity.reaches(finding.at_most):
                severity = finding.at_most
            done.append(finding._replace(severity=severity, fingerprint=fingerprint))
    return done


def _identity(finding: Finding) -> str:
    """Leaves out lines and wording, and the file wherever the slice says enough."""
    scenario = finding.scenario
    place = finding.file if finding.slice_id is None or finding.rule == "broken-file" else finding.slice_id
    if finding.rule == "unsupported-tests":
        place = None  # it names the first file of many
    test = title_key(scenario.title) if scenario else None
    spec = None if scenario else finding.spec
    return digest(finding.rule, place, test, spec, finding.subject, length=16)
