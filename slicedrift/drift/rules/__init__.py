"""The rules: each is a function from one slice's verdict to findings. `core.rules` has their names and help."""

from collections.abc import Iterator

from slicedrift.core.findings import Finding
from slicedrift.core.model import Model, State
from slicedrift.drift.claims import claims_of
from slicedrift.drift.rules import elements, pairs, slices
from slicedrift.drift.verdict import Verdict


def findings_of(verdict: Verdict, model: Model) -> Iterator[Finding]:
    slice_ = verdict.slice
    found = list(slices.incomplete_design(verdict) if slice_.state is State.STUB else slices.stale_copies(verdict))
    if verdict.is_judged:
        found += slices.undesigned_slice(verdict)
        found += slices.only_unknown_tests(verdict)
        found += slices.untested_specs(verdict)
        for pair in verdict.pairs:
            found += pairs.findings_of(verdict, pair)
        if slice_.state is State.DESIGNED:
            found += elements.findings_of(verdict, model)
    return (
        finding._replace(slice=slice_.title, slice_id=slice_.id, claims=claims_of(finding, verdict))
        for finding in found
    )
