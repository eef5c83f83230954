"""GitLab's Code Quality report."""

from typing import Any

from slicedrift.core.rules import UNJUDGED
from slicedrift.drift.results import Analysis
from slicedrift.reports.ci.repository_paths import from_top, unique_fingerprint
from slicedrift.reports.wording import printable, shown

_SEVERITIES = {"error": "major", "warning": "minor", "note": "info"}


def code_quality(analysis: Analysis, verbose: bool) -> list[dict[str, Any]]:
    path = from_top(analysis)
    return [
        {
            "description": printable(finding.message),
            "check_name": finding.rule,
            "fingerprint": unique_fingerprint(finding),
            "severity": "critical" if finding.rule in UNJUDGED else _SEVERITIES[finding.severity],
            "location": {"path": printable(path(finding.file or ".")), "lines": {"begin": finding.line or 1}},
        }
        for finding in shown(analysis.findings, verbose)
    ]
