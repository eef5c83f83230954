"""An audit in each format of `check`."""

from typing import Any

from slicedrift.audit import audit_text
from slicedrift.audit.audit_result import Audit
from slicedrift.audit.scores import FileScore
from slicedrift.audit.test_plan import SlicePlan
from slicedrift.core.findings import Severity
from slicedrift.core.jsonio import dump_json
from slicedrift.reports import formats
from slicedrift.reports.ci.github import annotations
from slicedrift.reports.ci.junit import JUnitDocument, add_outcome
from slicedrift.reports.json_report import finding_as_json
from slicedrift.reports.terminal import Terminal
from slicedrift.reports.wording import shown

VERSION = 1


def render(name: str, audit: Audit, verbose: bool, fail_on: Severity | None) -> bytes:
    match name:
        case "json":
            return dump_json(as_json(audit))
        case "github":
            return annotations(audit.analysis, verbose, audit_text.closing_line(audit)).encode()
        case "junit":
            return _junit(audit, verbose, fail_on).encode()
        case "markdown":
            return audit_text.markdown(audit, verbose).encode()
        case "text":
            lines = audit_text.for_terminal(audit, Terminal(width=120), verbose)
            return "".join(f"{line}\n" for line in lines).encode()
        case _:  # these show findings alone, as they do for `check`
            return formats.render(name, audit.analysis, verbose, fail_on)


def as_json(audit: Audit) -> dict[str, Any]:
    """Under `schemas/audit.schema.json`."""
    severities = [finding.severity for finding in audit.analysis.findings]
    return {
        "version": VERSION,
        "summary": {
            "complete": audit.analysis.complete,
            "files": len(audit.files),
            "certified": sum(file.certified for file in audit.files),
            "tests": len(audit.tests),
            **{f"{severity}s": severities.count(severity) for severity in Severity},
            "min_score": audit.min_score,
            "not_audited": audit.files_of_other_stacks,
        },
        "findings": [finding_as_json(finding) for finding in audit.analysis.findings],
        "scores": [_score(file) for file in audit.files],
        "plan": None if audit.plan is None else [_plan(slice_) for slice_ in audit.plan],
    }


def _score(file: FileScore) -> dict[str, Any]:
    return {
        "file": file.file,
        "slices": list(file.slices),
        "tests": file.tests,
        "score": file.score,
        "certified": file.certified,
        "criteria": {
            criterion.name: {"points": criterion.points, "max": criterion.out_of, "next": criterion.next}
            for criterion in file.criteria
        },
    }


def _plan(slice_: SlicePlan) -> dict[str, Any]:
    return {
        "slice": slice_.title,
        "slice_id": slice_.id,
        "context": slice_.context or None,
        "needs": [{"kind": need.kind, "reason": need.reason, "files": list(need.files)} for need in slice_.needs],
    }


def _junit(audit: Audit, verbose: bool, fail_on: Severity | None) -> str:
    """A suite for each file, with a case for each finding and each test that has none."""
    report = JUnitDocument(audit.analysis)
    findings = shown(audit.analysis.findings, verbose)
    flawed = {(finding.file, finding.scenario.line) for finding in findings if finding.scenario}
    for test in audit.tests:
        if (test.file, test.line) not in flawed:
            report.case(test.file, test.title, test.file, test.line)
    for finding in findings:
        name = f"{finding.rule}: {finding.test or finding.file}"
        case = report.case(finding.file or "Other files", name, finding.file, finding.line)
        # A low score fails the run whatever `--fail-on` says.
        threshold = finding.severity if finding.rule == "low-score" else fail_on
        add_outcome(case, finding, threshold)
    return report.xml()
