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
    titles = {title_of(placed.scenario, verdict) for verdict in today.verdicts for placed in verdict.placed if claims}
    without_test = {position: claim for position, claim in claims.items() if claim.title not in titles}
    waiting, retitled = _match(waiting, without_test, lambda claim: claim.content)
    used = same | retitled
    unused = grouped(set(range(len(records))) - used, lambda position: [records[position].fingerprint])
    new = set()
    for finding, _ in waiting:
        # Drift is accepted as it stood. For any other finding, and a record with no claim, the fingerprint is enough.
        is_drift = finding.rule in DRIFT_RULES
        positions = [one for one in unused.get(finding.fingerprint, ()) if not is_drift or one not in claims]
        used.update(positions)
        if not positions:
            new.add(finding.fingerprint)
    return Recognised({finding.fingerprint for finding in today.findings} - new, used)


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
