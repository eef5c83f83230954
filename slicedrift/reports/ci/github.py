"""GitHub Actions annotations."""

from slicedrift.drift.results import Analysis
from slicedrift.reports.ci.repository_paths import from_top
from slicedrift.reports.wording import about, closing_line, outline_of, printable, shown

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def annotations(analysis: Analysis, verbose: bool, closing: str = "") -> str:
    path = from_top(analysis)
    lines = []
    for finding in shown(analysis.findings, verbose):
        properties = {
            "file": finding.file and path(finding.file),
            "line": finding.line,
            "title": f"{finding.rule} in {about(finding)}",
        }
        listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items() if value)
        parts = filter(None, [finding.problem, outline_of(finding), finding.advice])
        message = "%0A".join(map(_data, parts))
        lines.append(f"::{_LEVELS[finding.severity]} {listed}::{message}\n")
    return "".join(lines) + f"{closing or closing_line(analysis)}\n"
