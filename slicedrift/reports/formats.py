"""The formats of `check`. Each module is imported only when it is asked for."""

from slicedrift.core.findings import Severity
from slicedrift.core.jsonio import dump_json
from slicedrift.drift.results import Analysis

FORMATS = ("text", "line", "json", "sarif", "github", "gitlab", "junit", "markdown")


def render(name: str, analysis: Analysis, verbose: bool, fail_on: Severity | None) -> bytes:
    match name:
        case "json":
            from slicedrift.reports.json_report import as_json

            return dump_json(as_json(analysis))
        case "line":
            from slicedrift.reports.one_line_each import one_line_each

            return one_line_each(analysis, verbose).encode()
        case "sarif":
            from slicedrift.reports.ci.sarif import sarif

            return dump_json(sarif(analysis, verbose))
        case "gitlab":
            from slicedrift.reports.ci.gitlab import code_quality

            return dump_json(code_quality(analysis, verbose))
        case "github":
            from slicedrift.reports.ci.github import annotations

            return annotations(analysis, verbose).encode()
        case "junit":
            from slicedrift.reports.ci.junit import junit

            return junit(analysis, verbose, fail_on).encode()
        case "markdown":
            from slicedrift.reports.markdown import summary

            return summary(analysis, verbose).encode()
        case _:
            from slicedrift.reports.terminal import Terminal

            return "".join(f"{line}\n" for line in Terminal(width=120, verbose=verbose).check(analysis)).encode()
