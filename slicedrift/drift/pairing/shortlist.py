"""Which pairs are worth trying, where a slice has too many look-alikes to try them all."""

from collections.abc import Iterable, Iterator
from itertools import product

from slicedrift.core.grouping import grouped
from slicedrift.drift.pairing.candidates import SpecCandidate, Specs, TestCandidate, Tests

_ALL_PAIRS_UP_TO = 2500
_FEW = 6
_RAREST_FEATURES = 3


def is_crowded(tests: Tests, specs: Specs) -> bool:
    return len(tests) * len(specs) > _ALL_PAIRS_UP_TO and min(len(tests), len(specs)) > _FEW


def shortlist(tests: Tests, specs: Specs) -> Iterable[tuple[TestCandidate, SpecCandidate]]:
    """Every test with every spec, or in a crowded group each test with its likely partners."""
    if not is_crowded(tests, specs):
        return product(tests, specs)
    index = _SpecsByFeature(specs)
    in_order = sorted(tests, key=lambda test: test.tie_breaker)
    return [(test, spec) for position, test in enumerate(in_order) for spec in index.likely_partners(test, position)]


class _SpecsByFeature:
    """An index of specs by the words and values that they hold."""

    def __init__(self, specs: Specs) -> None:
        self._plainest_first = sorted(specs, key=lambda spec: (len(spec.features), spec.tie_breaker))
        self._specs_with = grouped(self._plainest_first, lambda spec: spec.features)
        self._masks = dict.fromkeys(self._specs_with, 0)
        """For each feature, a set of specs as bits: bit 0 stands for the plainest spec, and so on."""
        for number, spec in enumerate(self._plainest_first):
            for feature in spec.features:
                self._masks[feature] |= 1 << number

    def likely_partners(self, test: TestCandidate, position: int) -> Iterable[SpecCandidate]:
        """The specs that share the test's rarest features, and a few that say the least."""
        shared = [feature for feature in test.features if feature in self._specs_with]
        shared.sort(key=lambda feature: (len(self._specs_with[feature]), repr(feature)))
        partners = list(self._two_that_share_most(shared))
        for feature in shared[:_RAREST_FEATURES]:
            partners += _a_few_of(self._specs_with[feature], position)
        partners += _a_few_of(self._plainest_first, position)
        return dict.fromkeys(partners)

    def _two_that_share_most(self, rarest_first: list[object]) -> Iterator[SpecCandidate]:
        """Where no one feature is rare, their combination is."""
        if not rarest_first:
            return
        remaining = self._masks[rarest_first[0]]
        for feature in rarest_first:
            if narrower := remaining & self._masks[feature]:
                remaining = narrower
        for _ in range(2):
            if remaining:
                lowest_bit = remaining & -remaining
                yield self._plainest_first[lowest_bit.bit_length() - 1]
                remaining ^= lowest_bit


def _a_few_of(specs: Specs, position: int) -> Specs:
    """Of many specs, each test gets others, so that the tests do not all compete for the same ones."""
    start = position % len(specs)
    if len(specs) <= _FEW or start == 0:
        return specs[:_FEW]
    return specs[start : start + 2]
