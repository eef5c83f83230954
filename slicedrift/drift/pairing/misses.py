"""Why a scenario found no spec."""

from collections.abc import Iterable
from typing import NamedTuple

from slicedrift.core.steps import Spec
from slicedrift.drift.comparing.comparison import Agreement
from slicedrift.drift.pairing.candidates import SpecCandidate, Specs, TestCandidate
from slicedrift.drift.pairing.pair import Pair, PairedBy
from slicedrift.drift.pairing.pair_making import with_same_steps
from slicedrift.drift.pairing.ranking import steps_in_common, title_similarity
from slicedrift.drift.pairing.slice_design import SliceDesign


class NearestMiss(NamedTuple):
    """The spec that is most like a scenario without a partner, and what kept them apart."""

    spec: Spec
    reason: str


def nearest_miss(design: SliceDesign, pair: Pair, untested: Iterable[Spec]) -> NearestMiss | None:
    if not design.specs:
        return None
    if pair.named:
        return NearestMiss(pair.named, "it has a title like it, but other steps")
    test = design.candidate(pair.scenario)
    untested_ids = {spec.id for spec in untested}
    nearest = _nearest_spec(design, test, untested_ids)
    return NearestMiss(nearest.spec, _reason(design, test, nearest, is_taken=nearest.spec.id not in untested_ids))


def _nearest_spec(design: SliceDesign, test: TestCandidate, untested_ids: set[str]) -> SpecCandidate:
    """The same steps count first, then being untested as well, then the title, then the steps in common."""
    same_steps = [spec for spec in design.specs if test.signature in spec.signatures]
    untested = [spec for spec in same_steps if spec.spec.id in untested_ids]
    specs = _with_most_similar_title(test, untested or same_steps or design.specs)
    # Many specs share a signature, so the steps in common are counted once for each.
    own = design.vocabulary.test_signature(test.scenario)
    in_common = {signature: steps_in_common(own, signature) for signature in {spec.signature for spec in specs}}
    return max(specs, key=lambda spec: in_common[spec.signature])


def _with_most_similar_title(test: TestCandidate, specs: Specs) -> Specs:
    similarities = {spec: title_similarity(test, spec) for spec in specs}
    highest = max(similarities.values())
    return [spec for spec in specs if similarities[spec] == highest]


def _reason(design: SliceDesign, test: TestCandidate, spec: SpecCandidate, is_taken: bool) -> str:
    if test.scenario.problem:
        return "an unreadable test pairs only by pin or title"
    pair = with_same_steps(design, test, spec, PairedBy.EVIDENCE)
    if is_taken and (pair or test.title_key == spec.title_key):
        return "another test is paired with it"
    if pair is None:
        return "it has other steps and another title"
    if pair.comparison.agreement is Agreement.AGREE:
        return "it has the same steps, but no title, error text or value shows that it is the same rule"
    return f"it has the same steps, but another title, and the values {pair.comparison.agreement.value}"
