"""The trend, as points for an SVG."""

from collections.abc import Callable
from typing import NamedTuple

from slicedrift.drift.counts import Counts
from slicedrift.history.timeline import Day
from slicedrift.reports.nightly.shares import Share, designed, tested


class Chart(NamedTuple):
    """The points of the trend's two lines. Both axes run from 0 to 100, and y grows downward."""

    tested: str
    designed: str
    floor: int
    """The share at the bottom edge."""
    not_fully_judged: list[tuple[str, str]]
    """For each such day: the x and the width of its band."""


def chart(days: list[Day]) -> Chart | None:
    shares = [share(day.filled).percent for day in days for share in (tested, designed)]
    known = [percent for percent in shares if percent is not None]
    if len(days) < 2 or not known:
        return None
    floor = min(int(min(known)) // 10 * 10, 90)
    step = 100 / (len(days) - 1)

    def points(share: Callable[[Counts], Share]) -> str:
        percents = ((number, share(day.filled).percent) for number, day in enumerate(days))
        return " ".join(
            f"{number * step:.2f},{100 * (100 - percent) / (100 - floor):.2f}"
            for number, percent in percents
            if percent is not None
        )

    def band(number: int) -> tuple[str, str]:
        left = max((number - 0.5) * step, 0)
        right = min((number + 0.5) * step, 100)
        return f"{left:.2f}", f"{right - left:.2f}"

    bands = [band(number) for number, day in enumerate(days) if not day.standing.is_fully_judged]
    return Chart(points(tested), points(designed), floor, bands)
