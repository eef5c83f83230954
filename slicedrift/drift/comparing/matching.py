"""Matching a test's rows, events or items with the design's, one to one and in any order."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import product
from typing import TypeVar

Tested = TypeVar("Tested")
Designed = TypeVar("Designed")
Compared = TypeVar("Compared")
Positions = tuple[int, int]
"""That of one of the test's items, and that of one of the design's."""

_MAX_COMPARISONS = 50_000


def best_matches(
    tested: Sequence[Tested],
    designed: Sequence[Designed],
    compare: Callable[[Tested, Designed], Compared],
    distance: Callable[[Compared], tuple[int, int]],
) -> list[Compared]:
    """For each tested item that gets a partner, in their order: how the two compare.

    A distance starts with the number of differences. As many items as possible get a partner with none, so that the
    order of choosing never makes up a difference. With too many items, nothing is matched.
    """
    if len(tested) == len(designed) == 1:
        return [compare(tested[0], designed[0])]
    if len(tested) * len(designed) > _MAX_COMPARISONS:
        return []
    all_positions = product(range(len(tested)), range(len(designed)))
    compared = {(item, partner): compare(tested[item], designed[partner]) for item, partner in all_positions}
    partners = _choose_partners({positions: distance(result) for positions, result in compared.items()})
    return [compared[positions] for positions in sorted(partners.items())]


def _choose_partners(distances: dict[Positions, tuple[int, int]]) -> dict[int, int]:
    nearest_first = sorted(distances, key=lambda positions: distances[positions])
    without_differences = [positions for positions in nearest_first if distances[positions][0] == 0]
    partners = _largest_matching(without_differences)
    taken = set(partners.values())
    for item, partner in nearest_first:
        if item not in partners and partner not in taken:
            partners[item] = partner
            taken.add(partner)
    return partners


def _largest_matching(allowed: list[Positions]) -> dict[int, int]:
    """Kuhn's algorithm. What comes earlier is tried first."""
    choices: dict[int, list[int]] = {}
    for item, partner in allowed:
        choices.setdefault(item, []).append(partner)
    partners: dict[int, int] = {}
    holders: dict[int, int] = {}
    for start in choices:
        for item, partner in _moves_that_make_room(start, choices, holders):
            partners[item] = partner
            holders[partner] = item
    return partners


def _moves_that_make_room(start: int, choices: dict[int, list[int]], holders: dict[int, int]) -> list[Positions]:
    """The shortest chain in which `start` takes a partner, whose holder takes another, and so on to a free one."""
    seen: set[int] = set()
    queue: deque[tuple[int, list[Positions]]] = deque([(start, [])])
    while queue:
        item, moves = queue.popleft()
        for partner in choices[item]:
            if partner not in holders:
                return [*moves, (item, partner)]
            if partner not in seen:
                seen.add(partner)
                queue.append((holders[partner], [*moves, (item, partner)]))
    return []
