"""The rules about one slice. Each is a function that yields findings. `core/rules.py` has their names and help."""

from collections.abc import Callable, Iterable

from slicedrift.core.findings import Finding
from slicedrift.core.model import Model
from slicedrift.drift.claims import claims_of
from slicedrift.drift.rules import about_elements, about_pairs, about_slices
from slicedrift.drift.verdict import Verdict

SliceRule = Callable[[Verdict, Model], Iterable[Finding]]

FOR_EVERY_SLICE: tuple[SliceRule, ...] = (
    about_slices.incomplete_design,
    about_slices.stale_copies,
)
FOR_JUDGED_SLICES: tuple[SliceRule, ...] = (
    about_slices.undesigned_slice,
    about_slices.only_unknown_tests,
    about_slices.untested_specs,
    about_pairs.of_each_pair,
    about_elements.of_each_step,
)
"""These see only a slice whose tests were paired with its specs."""


def findings_of(verdict: Verdict, model: Model) -> list[Finding]:
    rules = FOR_EVERY_SLICE
    if verdict.is_judged:
        rules += FOR_JUDGED_SLICES
    findings = []
    for rule in rules:
        for finding in rule(verdict, model):
            findings.append(finding.about(verdict.slice)._replace(claims=claims_of(finding, verdict)))
    return findings
