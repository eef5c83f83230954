"""The report's two shares: specs that are tested, and tests that are designed."""

from typing import NamedTuple

from slicedrift.drift.counts import Counts


class Share(NamedTuple):
    """A part of a whole, such as the tested specs among all specs."""

    part: int
    whole: int

    @property
    def percent(self) -> float | None:
        return 100 * self.part / self.whole if self.whole else None

    def __str__(self) -> str:
        """Rounded down, so that 100% means all."""
        return f"{100 * self.part // self.whole}%" if self.whole else "n/a"


def tested(counts: Counts) -> Share:
    return Share(counts.tested_specs, counts.specs)


def designed(counts: Counts) -> Share:
    return Share(counts.in_sync, counts.scenarios)
