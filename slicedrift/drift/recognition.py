"""Which of today's findings were there before: in a baseline, or at an earlier commit."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from slicedrift.core.findings import Finding
from slicedrift.core.grouping import grouped
from slicedrift.drift.claims import DRIFT_RULES


class Record(NamedTuple):
    """An earlier finding. One about several tests has a record for each."""

    fingerprint: str
    claim: str | None
    """None where it is about no test, or where that was not recorded."""


class Recognised(NamedTuple):
    known: set[str]
    """The fingerprints of today's findings that are not new."""
    used: set[int]
    """The positions of the records that still apply."""


def records_of(finding: Finding) -> list[Record]:
    return [Record(finding.fingerprint, claim) for claim in finding.claims] or [Record(finding.fingerprint, None)]


def recognise(findings: Iterable[Finding], records: list[Record]) -> Recognised:
    """Each record stands for one finding: by title and claim, else by claim, else by title where that is enough."""
    waiting = [(finding, part) for finding in findings for part in records_of(finding)]
    everything = {finding.fingerprint for finding, _ in waiting}
    used: set[int] = set()
    waiting = _match(waiting, records, used, lambda record: record)
    waiting = _match(waiting, records, used, lambda record: record.claim)
    by_fingerprint = grouped(range(len(records)), lambda position: [records[position].fingerprint])
    claimed = set(used)
    new = set()
    for finding, _ in waiting:
        is_drift = finding.rule in DRIFT_RULES
        positions = [p for p in by_fingerprint.get(finding.fingerprint, ()) if p not in claimed]
        positions = [p for p in positions if records[p].claim is None or not is_drift]
        used.update(positions)
        if not positions:
            new.add(finding.fingerprint)
    return Recognised(everything - new, used)


def _match(
    waiting: list[tuple[Finding, Record]], records: list[Record], used: set[int], key: Callable[[Record], Hashable]
) -> list[tuple[Finding, Record]]:
    """Adds the records that it matches to `used`, and returns what still waits."""
    free = (position for position, record in enumerate(records) if record.claim and position not in used)
    by_key = grouped(free, lambda position: [key(records[position])])
    rest = []
    for finding, part in waiting:
        if positions := by_key.get(key(part)):
            used.add(positions.pop())
        else:
            rest.append((finding, part))
    return rest
