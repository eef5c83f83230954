"""Which of today's findings were there before: in a baseline, or at an earlier commit."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from slicedrift.core.findings import Claim, Finding
from slicedrift.core.grouping import grouped
from slicedrift.drift.claims import DRIFT_RULES, title_of
from slicedrift.drift.judgement import Judgement

Waiting = list[tuple[Finding, Claim | None]]


class Record(NamedTuple):
    """An earlier finding. One about several tests has a record for each."""

    fingerprint: str
    claim: Claim | None
    """None where it is about no test, or where that was not recorded."""


class Recognised(NamedTuple):
    """How today's findings and the earlier records match."""

    known: set[str]
    """The fingerprints of today's findings that are not new."""
    used: set[int]
    """The positions of the records that still apply."""


def records_of(finding: Finding) -> list[Record]:
    return [Record(finding.fingerprint, claim) for claim in finding.claims] or [Record(finding.fingerprint, None)]


def recognise(today: Judgement, records: list[Record]) -> Recognised:
    """Each record stands for one finding: that of the same test, else of the test under a new title."""
    waiting = [(finding, part.claim) for finding in today.findings for part in records_of(finding)]
    claims = {position: record.claim for position, record in enumerate(records) if record.claim}
    waiting, same = _match(waiting, claims, lambda claim: claim)
    waiting, retitled = _match(waiting, _with_title_gone(claims, today), lambda claim: claim.content)
    new, by_fingerprint = _match_fingerprints(waiting, records, used=same | retitled)
    return Recognised({finding.fingerprint for finding in today.findings} - new, same | retitled | by_fingerprint)


def _with_title_gone(claims: dict[int, Claim], today: Judgement) -> dict[int, Claim]:
    if not claims:
        return {}
    titles = {title_of(test.scenario, verdict) for verdict in today.verdicts for test in verdict.tests}
    return {position: claim for position, claim in claims.items() if claim.title not in titles}


def _match_fingerprints(waiting: Waiting, records: list[Record], used: set[int]) -> tuple[set[str], set[int]]:
    """The fingerprints of the findings that are new, and the positions of the records that were matched."""
    unused = grouped(set(range(len(records))) - used, lambda position: [records[position].fingerprint])
    new = set()
    matched = set()
    for finding, _ in waiting:
        positions = unused.get(finding.fingerprint, [])
        # Drift is accepted as it stood, so a record with a claim had to match by that claim.
        if finding.rule in DRIFT_RULES:
            positions = [position for position in positions if records[position].claim is None]
        matched.update(positions)
        if not positions:
            new.add(finding.fingerprint)
    return new, matched


def _match(waiting: Waiting, claims: dict[int, Claim], key: Callable[[Claim], Hashable]) -> tuple[Waiting, set[int]]:
    """What still waits, and the positions of the claims that were matched."""
    free = grouped(claims, lambda position: [key(claims[position])])
    rest, matched = [], set()
    for finding, claim in waiting:
        if claim and (positions := free.get(key(claim))):
            matched.add(positions.pop())
        else:
            rest.append((finding, claim))
    return rest, matched
