"""The pair that one scenario would make with one spec, or with one stretch of a storyline."""

from slicedrift.core.steps import Scenario, Steps, error_in
from slicedrift.drift.comparing.comparison import Agreement, Comparison, compare, with_error
from slicedrift.drift.pairing.candidates import SpecCandidate, TestCandidate
from slicedrift.drift.pairing.pair import Pair, PairedBy, Result
from slicedrift.drift.pairing.slice_design import SliceDesign
from slicedrift.drift.pairing.storylines import Stretch


def with_same_steps(design: SliceDesign, test: TestCandidate, spec: SpecCandidate, paired_by: PairedBy) -> Pair | None:
    """None where the steps are not the same."""
    if test.signature not in spec.signatures:
        return None
    inputs = spec.inputs
    in_saved_order = test.signature != spec.signature
    if in_saved_order:
        inputs = spec.spec.inputs_as_saved or ()
    if not design.vocabulary.has_same_steps(test.scenario, inputs, spec.then):
        return None
    comparison = _compare_values_and_error(design, test.scenario, inputs, spec.then, spec.spec.title)
    result = Result.CHANGED if comparison.agreement is Agreement.CONTRADICT else Result.IN_SYNC
    return Pair(test.scenario, result, spec.spec, paired_by, comparison, same_steps=True, in_saved_order=in_saved_order)


def with_other_steps(design: SliceDesign, test: TestCandidate, spec: SpecCandidate, paired_by: PairedBy) -> Pair:
    if test.signature is None:
        return Pair(test.scenario, Result.UNVERIFIED, spec.spec, paired_by)
    comparison = compare(design.vocabulary, test.scenario, spec.inputs, spec.then)
    return Pair(test.scenario, Result.CHANGED, spec.spec, paired_by, comparison)


def with_nearest_stretch(design: SliceDesign, test: TestCandidate) -> Pair | None:
    """None where no stretch of a storyline has the test's steps."""
    if test.signature is None:
        return None
    pairs = [
        _with_stretch(design, test.scenario, stretch)
        for stretch in design.stretches_by_signature.get(test.signature, [])
        if design.vocabulary.has_same_steps(test.scenario, stretch.inputs, stretch.then)
    ]
    return min(pairs, key=_distance, default=None)


def _with_stretch(design: SliceDesign, scenario: Scenario, stretch: Stretch) -> Pair:
    comparison = _compare_values_and_error(design, scenario, stretch.inputs, stretch.then, stretch.storyline.title)
    pair = Pair(scenario, Result.UNDESIGNED, comparison=comparison, storyline=stretch.storyline)
    if comparison.agreement is Agreement.CONTRADICT:
        return pair
    return pair._replace(result=Result.IN_SYNC, paired_by=PairedBy.STORYLINE, same_steps=True)


def _distance(pair: Pair) -> tuple[int, ...]:
    return pair.result is not Result.IN_SYNC, len(pair.comparison.differences), -pair.comparison.equal


def _compare_values_and_error(
    design: SliceDesign, scenario: Scenario, inputs: Steps, then: Steps, title: str
) -> Comparison:
    """`inputs`, `then` and `title` are those of a spec or a stretch of a storyline."""
    comparison = compare(design.vocabulary, scenario, inputs, then)
    checked = error_in(scenario.then)
    designed = error_in(then)
    if checked is None or designed is None:
        return comparison
    return with_error(comparison, design.errors.compare(checked, designed, title), checked, designed)
