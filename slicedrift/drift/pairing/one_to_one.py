"""Pairing tests and specs one to one, within groups that have a title or steps in common."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from slicedrift.core.grouping import grouped
from slicedrift.drift.pairing.candidates import SpecCandidate, Specs, TestCandidate, Tests
from slicedrift.drift.pairing.pair import Pair
from slicedrift.drift.pairing.ranking import PossiblePair, best_first
from slicedrift.drift.pairing.shortlist import is_crowded
from slicedrift.drift.pairing.slice_design import SliceDesign

_MAX_ROUNDS = 20

Pairs = dict[TestCandidate, Pair]


class LookAlikes(NamedTuple):
    """Tests and specs that share a key, such as their title or their steps."""

    tests: Tests
    specs: Specs


def look_alikes(
    tests: Tests,
    specs: Specs,
    test_key: Callable[[TestCandidate], Hashable],
    spec_keys: Callable[[SpecCandidate], Iterable[Hashable]],
) -> list[LookAlikes]:
    tests_by_key = grouped(tests, lambda test: [test_key(test)])
    specs_by_key = grouped(specs, spec_keys)
    return [LookAlikes(alike, specs_by_key[key]) for key, alike in tests_by_key.items() if key in specs_by_key]


def pair_one_to_one(
    design: SliceDesign,
    groups: list[LookAlikes],
    possible_pairs: Callable[[LookAlikes], Iterable[PossiblePair]],
    *,
    retry_all: bool = False,
) -> Pairs:
    """Takes the best pairs first.

    A crowded group gets further rounds, as each tries only a shortlist. With `retry_all`, every group does.
    """
    pairs: Pairs = {}
    taken: set[SpecCandidate] = set()
    for _ in range(_MAX_ROUNDS):
        possible = [found for group in groups for found in possible_pairs(group)]
        if not possible:
            break
        for test, spec, pair in best_first(design, possible):
            if test not in pairs and spec not in taken:
                pairs[test] = pair
                taken.add(spec)
        if not retry_all:
            groups = _crowded(groups)
        groups = _still_unpaired(groups, pairs, taken)
    return pairs


def _crowded(groups: list[LookAlikes]) -> list[LookAlikes]:
    return [group for group in groups if is_crowded(group.tests, group.specs)]


def _still_unpaired(groups: list[LookAlikes], pairs: Pairs, taken: set[SpecCandidate]) -> list[LookAlikes]:
    rest = []
    for group in groups:
        tests = [test for test in group.tests if test not in pairs]
        specs = [spec for spec in group.specs if spec not in taken]
        if tests and specs:
            rest.append(LookAlikes(tests, specs))
    return rest
