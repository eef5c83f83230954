"""How the slices stand at one moment, and the figures of a trend through such moments."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from slicedrift.core.rules import UNJUDGED
from slicedrift.drift.counts import Counts, total
from slicedrift.drift.judgement import Judgement

SliceKey = tuple[str, str]
"""The path of a slice's project, and the slice's id."""


class Standing(NamedTuple):
    """The counts of the slices that were judged, and what could not be judged."""

    judged: Mapping[SliceKey, Counts]
    unjudged: frozenset[SliceKey]
    has_unread_files: bool
    """A file is broken or ambiguous, so a slice may be missing altogether."""

    @property
    def counts(self) -> Counts:
        return total(self.judged.values())

    @property
    def is_fully_judged(self) -> bool:
        return not self.unjudged and not self.has_unread_files

    def has_same_gaps_as(self, other: "Standing") -> bool:
        return (self.unjudged, self.has_unread_files) == (other.unjudged, other.has_unread_files)


def standing_of(judgement: Judgement, project: str) -> Standing:
    verdicts = {(project, verdict.slice.id): verdict for verdict in judgement.verdicts}
    judged = {key: verdict.counts for key, verdict in verdicts.items() if verdict.is_judged}
    has_unread_files = any(finding.rule in UNJUDGED for finding in judgement.findings)
    return Standing(judged, frozenset(verdicts.keys() - judged.keys()), has_unread_files)


def joined(standings: Iterable[Standing]) -> Standing:
    """Those of several projects at one moment."""
    whole = Standing({}, frozenset(), has_unread_files=False)
    for one in standings:
        has_unread_files = whole.has_unread_files or one.has_unread_files
        whole = Standing({**whole.judged, **one.judged}, whole.unjudged | one.unjudged, has_unread_files)
    return whole


def with_gaps_filled(standings: list[Standing]) -> list[Counts]:
    """Oldest first. A slice that was not judged counts as when it last was, else as when it first was."""
    known = {key: counts for standing in reversed(standings) for key, counts in standing.judged.items()}
    counted: dict[SliceKey, Counts] = {}
    filled = []
    for standing in standings:
        gaps = standing.unjudged | (counted.keys() if standing.has_unread_files else set())
        known |= standing.judged
        counted = {key: known[key] for key in {*gaps, *standing.judged} if key in known}
        filled.append(total(counted.values()))
    return filled
