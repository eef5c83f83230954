"""The trend, as points for an SVG."""

from collections.abc import Callable
from typing import NamedTuple

from slicedrift.drift.counts import Counts
from slicedrift.history.timeline import Day
from slicedrift.reports.nightly.data import Share, designed, tested


class Chart(NamedTuple):
    """The points of the trend's two lines. Both axes run from 0 to 100, and y grows downward."""

    tested: str
    designed: str
    floor: int
    """The share at the bottom edge."""


def chart(days: list[Day]) -> Chart | None:
    shares = [share(day.counts).percent for day in days for share in (tested, designed)]
    known = [percent for percent in shares if percent is not None]
    if len(days) < 2 or not known:
        return None
    floor = min(int(min(known)) // 10 * 10, 90)

    def points(share: Callable[[Counts], Share]) -> str:
        percents = ((number, share(day.counts).percent) for number, day in enumerate(days))
        return " ".join(
            f"{100 * number / (len(days) - 1):.2f},{100 * (100 - percent) / (100 - floor):.2f}"
            for number, percent in percents
            if percent is not None
        )

    return Chart(points(tested), points(designed), floor)
