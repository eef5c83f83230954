"""The rules about one slice. Each is a function that yields findings. `core/rules.py` has their names and help."""

from collections.abc import Callable, Iterable

from slicedrift.core.findings import Finding
from slicedrift.core.model import Model
from slicedrift.drift.claims import claims_of
from slicedrift.drift.rules import about_elements, about_pairs, about_slices
from slicedrift.drift.verdict import Verdict

SliceRule = Callable[[Verdict, Model], Iterable[Finding]]

# These also see a slice that could not be judged, such as a stub. Its verdict has no pairs.
FOR_EVERY_SLICE: tuple[SliceRule, ...] = (
    about_slices.incomplete_design,
    about_slices.stale_copies,
)

# These see only a slice whose tests were paired with its specs. Most rules belong here.
FOR_JUDGED_SLICES: tuple[SliceRule, ...] = (
    about_slices.undesigned_slice,
    about_slices.only_unknown_tests,
    about_slices.untested_specs,
    about_pairs.of_each_pair,
    about_elements.of_each_step,
)


def findings_of(verdict: Verdict, model: Model) -> list[Finding]:
    rules = FOR_EVERY_SLICE
    if verdict.is_judged:
        rules += FOR_JUDGED_SLICES
    findings = []
    for rule in rules:
        for finding in rule(verdict, model):
            finding = _with_place(finding, verdict).about(verdict.slice)
            if verdict.tests:
                finding = finding.for_comments_in((finding.scenario or verdict.tests[0].scenario).file)
            findings.append(finding._replace(claims=claims_of(finding, verdict)))
    return findings


def _with_place(finding: Finding, verdict: Verdict) -> Finding:
    """Where a rule names no file, it is that of the finding's test, else of the design."""
    if finding.file:
        return finding
    if finding.scenario:
        return finding._replace(file=finding.scenario.file, line=finding.scenario.line)
    return finding._replace(file=verdict.slice.file, line=finding.design.line if finding.design else None)
