"""SARIF 2.1.0, as GitHub's code scanning reads it."""

import re
from typing import Any
from urllib.parse import quote

from slicedrift.core.rules import RULES, Rule
from slicedrift.core.version import __version__
from slicedrift.drift.results import Analysis
from slicedrift.reports.ci.repository_paths import from_top, unique_fingerprint
from slicedrift.reports.wording import printable, shown

_FINGERPRINT_KEYS = ("slicedrift/v1", "primaryLocationLineHash")
"""GitHub reads only the second. Without it, an alert is known by the text of its line, which findings may share."""


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.name,
        "name": rule.name.title().replace("-", ""),
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.meaning},
        "help": {"text": f"{rule.meaning}\nExample: {rule.example}\nFix: {rule.fix}"},
        "defaultConfiguration": {"level": rule.severity.value},
    }


def _message(text: str) -> str:
    """In SARIF's plain text, brackets make a link."""
    return re.sub(r"[\[\]]", r"\\\g<0>", printable(text))


def sarif(analysis: Analysis, verbose: bool) -> dict[str, Any]:
    path = from_top(analysis)
    names = list(RULES)
    results = [
        {
            "ruleId": finding.rule,
            "ruleIndex": names.index(finding.rule),
            "level": finding.severity.value,
            "message": {"text": _message(finding.message)},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {
                            "uri": quote(path(finding.file or "."), errors="surrogateescape"),
                            "uriBaseId": "%SRCROOT%",
                        },
                        "region": {"startLine": finding.line or 1},
                    }
                }
            ],
            "partialFingerprints": dict.fromkeys(_FINGERPRINT_KEYS, unique_fingerprint(finding)),
        }
        for finding in shown(analysis.findings, verbose)
    ]
    driver = {"name": "slicedrift", "version": __version__, "rules": [_rule(rule) for rule in RULES.values()]}
    run = {"tool": {"driver": driver}, "invocations": [{"executionSuccessful": analysis.complete}], "results": results}
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
