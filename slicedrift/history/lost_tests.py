"""A spec that has lost its test since an earlier commit is a warning, whatever its slice's status."""

from slicedrift.core.findings import Finding, Severity
from slicedrift.drift.judgement import Judgement


def with_lost_tests(today: Judgement, before: Judgement) -> Judgement:
    tested_before = {
        (verdict.slice.id, pair.spec.id)
        for verdict in before.verdicts
        for pair in verdict.pairs
        if pair.spec and not pair.scenario.left_out
    }
    severity = today.project.settings.severity.get("untested-spec") or Severity.WARNING

    def with_lost_test(finding: Finding) -> Finding:
        if finding.rule != "untested-spec" or (finding.slice_id, finding.spec) not in tested_before:
            return finding
        return finding._replace(severity=severity, problem=f"{finding.problem} It had one before this change.")

    return today._replace(findings=list(map(with_lost_test, today.findings)))
