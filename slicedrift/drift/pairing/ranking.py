"""Which of several possible pairs goes first within a pass."""

from collections import Counter
from typing import NamedTuple

from slicedrift.drift.comparing.comparison import Agreement
from slicedrift.drift.comparing.error_texts import names_the_same_error
from slicedrift.drift.pairing.candidates import SpecCandidate, TestCandidate
from slicedrift.drift.pairing.pair import Pair
from slicedrift.drift.pairing.slice_design import SliceDesign
from slicedrift.drift.pairing.vocabulary import Signature


class PossiblePair(NamedTuple):
    """A test and a spec that a pass may pair, and the pair that they would make."""

    test: TestCandidate
    spec: SpecCandidate
    pair: Pair


def best_first(design: SliceDesign, possible_pairs: list[PossiblePair]) -> list[PossiblePair]:
    tests = {possible.test for possible in possible_pairs}
    specs = {possible.spec for possible in possible_pairs}
    if len(tests) == len(specs) == len(possible_pairs):
        return possible_pairs  # none of them competes with another
    return sorted(possible_pairs, key=lambda possible: _rank(design, possible))


def _rank(design: SliceDesign, possible: PossiblePair) -> tuple[object, ...]:
    """Lower for the pair that goes first."""
    test, spec, pair = possible
    shared_steps = 0
    if not pair.same_steps:
        shared_steps = steps_in_common(design.vocabulary.test_signature(test.scenario), spec.signature)
    return (
        not pair.same_steps,
        -title_similarity(test, spec),
        -shared_steps,
        pair.comparison.agreement is Agreement.CONTRADICT,
        not names_the_same_error(test.scenario, spec.then, design.slice_keys),
        -pair.comparison.equal,
        len(pair.comparison.differences),
        pair.in_saved_order,
        test.tie_breaker,
        spec.tie_breaker,
    )


def title_similarity(test: TestCandidate, spec: SpecCandidate) -> float:
    """1 for the same title. Otherwise below 1: the share of their words that the titles have in common."""
    if test.title_key == spec.title_key:
        return 1
    shared = len(test.title_words & spec.title_words)
    if not shared:
        return 0
    return 0.99 * shared / len(test.title_words | spec.title_words)


def steps_in_common(first: Signature, second: Signature) -> int:
    return (_counted_steps(first) & _counted_steps(second)).total()


def _counted_steps(signature: Signature) -> Counter[str | None]:
    return Counter((*signature.inputs, signature.outcome, *signature.events))
