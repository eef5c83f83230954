"""`--format line`, as compilers print and editors read: `file:line:col: severity rule: message`."""

from slicedrift.core.paths import from_working_folder
from slicedrift.drift.results import Analysis
from slicedrift.reports.wording import printable, shown


def one_line_each(analysis: Analysis, verbose: bool) -> str:
    """A finding is about a whole line, so its column is 1."""
    lines = []
    for finding in shown(analysis.findings, verbose):
        path = from_working_folder(analysis.root / (finding.file or ""))
        lines.append(f"{path}:{finding.line or 1}:1: {finding.severity} {finding.rule}: {finding.message}")
    return "".join(f"{printable(line)}\n" for line in lines)
