"""Matching a test's rows, events or items with the design's, one to one and in any order."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

Ours = TypeVar("Ours")
Theirs = TypeVar("Theirs")
Weighed = TypeVar("Weighed")

_MAX_OPTIONS = 50_000


def best_matches(
    ours: Sequence[Ours],
    theirs: Sequence[Theirs],
    weigh: Callable[[int, Ours, Theirs], Weighed],
    distance: Callable[[Weighed], tuple[int, int]],
) -> list[tuple[int, Weighed]]:
    """The position of each of ours that has a partner, and how the two compare.

    A distance starts with the number of differences. As many as possible get a partner with none, so that an order
    of choosing never makes up a difference. With too many options, nothing is matched.
    """
    if len(ours) * len(theirs) > _MAX_OPTIONS:
        return []
    weighed = {(i, j): weigh(i, own, other) for i, own in enumerate(ours) for j, other in enumerate(theirs)}
    if len(weighed) == 1:
        return [(0, weighed[0, 0])]
    distances = {option: distance(result) for option, result in weighed.items()}
    nearest_first = sorted(weighed, key=distances.__getitem__)
    partners = _largest_matching([option for option in nearest_first if distances[option][0] == 0])
    taken = set(partners.values())
    for i, j in nearest_first:
        if i not in partners and j not in taken:
            partners[i] = j
            taken.add(j)
    return [(i, weighed[i, j]) for i, j in sorted(partners.items())]


def _largest_matching(options: list[tuple[int, int]]) -> dict[int, int]:
    """Kuhn's algorithm. Earlier options are tried first."""
    choices: dict[int, list[int]] = {}
    for i, j in options:
        choices.setdefault(i, []).append(j)
    partners: dict[int, int] = {}
    holders: dict[int, int] = {}
    for start in choices:
        for i, j in _moves_that_make_room(start, choices, holders):
            partners[i] = j
            holders[j] = i
    return partners


def _moves_that_make_room(start: int, choices: dict[int, list[int]], holders: dict[int, int]) -> list[tuple[int, int]]:
    """The shortest chain in which `start` takes a partner, whose holder takes another, and so on to a free one."""
    seen: set[int] = set()
    queue: deque[tuple[int, list[tuple[int, int]]]] = deque([(start, [])])
    while queue:
        i, moves = queue.popleft()
        for j in choices[i]:
            if j not in holders:
                return [*moves, (i, j)]
            if j not in seen:
                seen.add(j)
                queue.append((holders[j], [*moves, (i, j)]))
    return []
