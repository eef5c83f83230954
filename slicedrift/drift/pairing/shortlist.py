"""Which pairs are worth weighing, where a slice has too many look-alikes to weigh them all."""

from collections.abc import Iterator
from itertools import product

from slicedrift.drift.pairing.sides import DesignSide, TestSide

ALL_PAIRS_UP_TO = 2500
_PARTNERS = 6


def is_crowded(tests: list[TestSide], designs: list[DesignSide]) -> bool:
    return len(tests) * len(designs) > ALL_PAIRS_UP_TO and min(len(tests), len(designs)) > _PARTNERS


def shortlist(tests: list[TestSide], designs: list[DesignSide]) -> Iterator[tuple[TestSide, DesignSide]]:
    """For each test, the specs that share its rarest words and values. Failing that, a few that say the least."""
    if not is_crowded(tests, designs):
        yield from product(tests, designs)
        return
    tokens = {design: design.tokens() for design in designs}
    plainest = sorted(designs, key=lambda design: (len(tokens[design]), design.order))
    having: dict[object, list[DesignSide]] = {}
    masks: dict[object, int] = {}
    for number, design in enumerate(plainest):
        for token in tokens[design]:
            having.setdefault(token, []).append(design)
            masks[token] = masks.get(token, 0) | 1 << number
    for position, test in enumerate(sorted(tests, key=lambda test: test.order)):
        shared = sorted((token for token in test.tokens() if token in having), key=lambda t: (len(having[t]), repr(t)))
        partners = dict.fromkeys(plainest[number] for number in _sharing_most([masks[token] for token in shared]))
        for sharing in [*(having[token] for token in shared[:3]), plainest]:
            start = position % len(sharing) if len(sharing) > _PARTNERS else 0
            partners.update(dict.fromkeys(sharing[start : start + (_PARTNERS if not start else 2)]))
        yield from ((test, design) for design in partners)


def _sharing_most(masks: list[int]) -> Iterator[int]:
    """Where no one value is rare, their combination is. Each mask has a bit for each spec with a token."""
    left = masks[0] if masks else 0
    for mask in masks:
        left = left & mask or left
    for _ in range(2):
        if left:
            yield (left & -left).bit_length() - 1
            left &= left - 1
