"""The passes of pairing. Each takes the tests and specs that are still free, and returns the pairs that it makes."""

from collections.abc import Iterator

from slicedrift.core.grouping import grouped
from slicedrift.core.names import title_key
from slicedrift.drift.pairing.candidates import SpecCandidate, Specs, TestCandidate, Tests
from slicedrift.drift.pairing.evidence import has_evidence_beside_titles, specs_named_by_title
from slicedrift.drift.pairing.one_to_one import LookAlikes, Pairs, look_alikes, pair_one_to_one
from slicedrift.drift.pairing.pair import Pair, PairedBy, Result
from slicedrift.drift.pairing.pair_making import with_nearest_stretch, with_other_steps, with_same_steps
from slicedrift.drift.pairing.ranking import PossiblePair, best_first, title_similarity
from slicedrift.drift.pairing.shortlist import shortlist
from slicedrift.drift.pairing.slice_design import SliceDesign

_MAX_PINNED_SPECS = 50


def by_pin(design: SliceDesign, tests: Tests, specs: Specs) -> Pairs:
    """Pass 1. The rows of one pinned test share their spec."""
    pinned = [test for test in tests if test.scenario.spec_pin]
    if not pinned:
        return {}
    pairs: Pairs = {}
    taken_at: dict[SpecCandidate, tuple[str, int]] = {}
    for test, spec, pair in best_first(design, list(_pinned_pairs(design, pinned, set(specs)))):
        if test in pairs:
            continue
        place = test.scenario.file, test.scenario.line
        taken_at.setdefault(spec, place)
        if taken_at[spec] == place:
            pairs[test] = pair
    return pairs


def _pinned_pairs(design: SliceDesign, tests: Tests, free: set[SpecCandidate]) -> Iterator[PossiblePair]:
    specs_by_id = grouped(design.specs, lambda spec: [spec.spec.id])
    specs_by_title = grouped(design.specs, lambda spec: [spec.title_key])
    for test in tests:
        pin = test.scenario.spec_pin or ""
        named = specs_by_id.get(pin) or specs_by_title.get(title_key(pin, design.slice_keys), [])
        for spec in named[:_MAX_PINNED_SPECS]:
            if spec in free:
                pair = with_same_steps(design, test, spec, PairedBy.PIN)
                yield PossiblePair(test, spec, pair or with_other_steps(design, test, spec, PairedBy.PIN))


def by_title_and_steps(design: SliceDesign, tests: Tests, specs: Specs) -> Pairs:
    """Pass 2."""

    def possible_pairs(group: LookAlikes) -> Iterator[PossiblePair]:
        for test, spec in shortlist(group.tests, group.specs):
            if pair := with_same_steps(design, test, spec, PairedBy.TITLE_AND_STEPS):
                yield PossiblePair(test, spec, pair)

    groups = look_alikes(
        tests,
        specs,
        test_key=lambda test: (test.title_key, test.signature),
        spec_keys=lambda spec: [(spec.title_key, signature) for signature in spec.signatures],
    )
    return pair_one_to_one(design, groups, possible_pairs)


def unreadable_by_title(design: SliceDesign, tests: Tests, specs: Specs) -> Pairs:
    """The rest of pass 2: a test whose steps are not known has only its title."""
    unreadable = [test for test in tests if test.signature is None]
    return _by_title_alone(design, unreadable, specs, PairedBy.TITLE_AND_STEPS)


def by_evidence(design: SliceDesign, tests: Tests, specs: Specs) -> Pairs:
    """Pass 3."""

    def possible_pairs(group: LookAlikes) -> Iterator[PossiblePair]:
        named = specs_named_by_title(group.tests, group.specs)
        for test, spec in dict.fromkeys([*shortlist(group.tests, group.specs), *named.items()]):
            pair = with_same_steps(design, test, spec, PairedBy.EVIDENCE)
            if pair is None or pair.result is Result.CHANGED:
                continue
            if named.get(test) is spec or has_evidence_beside_titles(pair, spec, design.slice_keys):
                yield PossiblePair(test, spec, pair)

    # Once a spec is taken, a title that fitted two specs may name only the other.
    return pair_one_to_one(design, _grouped_by_steps(tests, specs), possible_pairs, retry_all=True)


def by_storyline(design: SliceDesign, tests: Tests, specs: Specs) -> Pairs:
    """Pass 4. It takes no spec, and any number of tests may tell the same stretch."""
    pairs = {test: with_nearest_stretch(design, test) for test in tests}
    return {test: pair for test, pair in pairs.items() if pair and pair.result is Result.IN_SYNC}


def by_title(design: SliceDesign, tests: Tests, specs: Specs) -> Pairs:
    """Pass 5."""
    return _by_title_alone(design, tests, specs, PairedBy.TITLE)


def left_over(design: SliceDesign, tests: Tests, specs: Specs) -> Pairs:
    """Each scenario without a partner, with the storyline or the free spec that has its steps, or else its title."""
    near: dict[TestCandidate, Specs] = {test: [] for test in tests}
    for group in _grouped_by_steps(tests, specs):
        for test, spec in shortlist(group.tests, group.specs):
            near[test].append(spec)
    pairs = {test: _without_partner(design, test, near[test]) for test in tests}
    without_a_near_spec = [test for test in tests if test.signature is not None and not near[test]]
    for test, spec in specs_named_by_title(without_a_near_spec, specs).items():
        pairs[test] = pairs[test]._replace(named=spec.spec)
    return pairs


def _without_partner(design: SliceDesign, test: TestCandidate, near: Specs) -> Pair:
    result = Result.UNDESIGNED if test.scenario.steps else Result.UNREADABLE
    pair = with_nearest_stretch(design, test) or Pair(test.scenario, result)
    if not near:
        return pair
    nearest = min(near, key=lambda spec: (-title_similarity(test, spec), spec.spec.id))
    return pair._replace(near=nearest.spec)


def _by_title_alone(design: SliceDesign, tests: Tests, specs: Specs, paired_by: PairedBy) -> Pairs:
    def possible_pairs(group: LookAlikes) -> Iterator[PossiblePair]:
        for test, spec in shortlist(group.tests, group.specs):
            yield PossiblePair(test, spec, with_other_steps(design, test, spec, paired_by))

    groups = look_alikes(tests, specs, test_key=lambda test: test.title_key, spec_keys=lambda spec: [spec.title_key])
    return pair_one_to_one(design, groups, possible_pairs)


def _grouped_by_steps(tests: Tests, specs: Specs) -> list[LookAlikes]:
    return look_alikes(tests, specs, test_key=lambda test: test.signature, spec_keys=lambda spec: spec.signatures)
