"""Which of today's findings were there before: in a baseline, or at an earlier commit."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from slicedrift.core.findings import Claim, Finding
from slicedrift.core.grouping import grouped
from slicedrift.core.names import title_key
from slicedrift.core.steps import Kind
from slicedrift.drift.claims import DRIFT_RULES, title_of
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.pairing.step_content import content_of


class Record(NamedTuple):
    """What a finding is known by. One about several tests has a record for each."""

    fingerprint: str
    claim: Claim | None
    """None where it is about no test, or where that was not recorded."""


Waiting = list[tuple[Finding, Record]]
Matches = dict[int, Record]
"""Today's records, by the position of the earlier record that each stands for."""


class Recognised(NamedTuple):
    """How today's findings and the earlier records match."""

    known: set[str]
    """The fingerprints of today's findings that are not new."""
    matches: Matches


def records_of(finding: Finding) -> list[Record]:
    return [Record(finding.fingerprint, claim) for claim in finding.claims] or [Record(finding.fingerprint, None)]


def all_records(findings: Iterable[Finding]) -> list[Record]:
    return [record for finding in findings for record in records_of(finding)]


def one_for_each_test(judgement: Judgement) -> list[Finding]:
    """Its findings, with each `undesigned-slice` split by its tests. So they stand in the order of `all_records`."""
    drift = {verdict.slice.id: verdict.drift for verdict in judgement.verdicts}
    split = []
    for finding in judgement.findings:
        if finding.rule == "undesigned-slice":
            tests = zip(drift[finding.slice_id or ""], finding.claims, strict=True)
            split += [finding._replace(scenario=pair.scenario, claims=(claim,)) for pair, claim in tests]
        else:
            split.append(finding)
    return split


def earlier_records(before: Judgement, today: Judgement) -> list[Record]:
    """In the order of `one_for_each_test`. A claim holds its slice's id, so drift that is in another slice now, as when
    its slice has been designed at last, gets the claim that it has there."""
    earlier = one_for_each_test(before)
    current = one_for_each_test(today)
    elsewhere = {_test_in_any_slice(finding): finding for finding in _drift_only_in(current, earlier)}
    moved = {}
    for finding in _drift_only_in(earlier, current):
        same = elsewhere.get(_test_in_any_slice(finding))
        if same and same.slice_id != finding.slice_id:
            moved[id(finding)] = finding._replace(claims=same.claims)
    return all_records(moved.get(id(finding), finding) for finding in earlier)


def _drift_only_in(findings: list[Finding], others: list[Finding]) -> list[Finding]:
    claims = {finding.claims for finding in others}
    return [finding for finding in findings if finding.rule in DRIFT_RULES and finding.claims not in claims]


def _test_in_any_slice(finding: Finding) -> tuple[str, str]:
    """Its title, steps and values. A read model is left without its name, which comes from the slice."""
    steps = finding.scenario.steps if finding.scenario else ()
    unnamed = tuple(step._replace(name="") if step.kind is Kind.READMODEL else step for step in steps)
    return title_key(finding.test or ""), content_of(unnamed)


def recognise(today: Judgement, records: list[Record]) -> Recognised:
    """Each record stands for one finding: that of the same test, else of the test under a new title."""
    waiting = [(finding, record) for finding in today.findings for record in records_of(finding)]
    claims = {position: record.claim for position, record in enumerate(records) if record.claim}
    waiting, same = _match(waiting, claims, lambda claim: claim)
    unmatched = {position: claim for position, claim in claims.items() if position not in same}
    waiting, retitled = _match(waiting, _with_title_gone(unmatched, waiting, today), lambda claim: claim.content)
    new, by_fingerprint = _match_fingerprints(waiting, records, used=same | retitled)
    return Recognised({finding.fingerprint for finding in today.findings} - new, same | retitled | by_fingerprint)


def _with_title_gone(claims: dict[int, Claim], waiting: Waiting, today: Judgement) -> dict[int, Claim]:
    """Only a slice with a finding that may be a retitled test is looked at, as the history asks at every commit."""
    contents = {claim.content for claim in claims.values()}
    slices = {finding.slice_id for finding, record in waiting if record.claim and record.claim.content in contents}
    verdicts = (verdict for verdict in today.verdicts if verdict.slice.id in slices)
    titles = {title_of(test.scenario, verdict) for verdict in verdicts for test in verdict.tests}
    return {position: claim for position, claim in claims.items() if claim.title not in titles}


def _match_fingerprints(waiting: Waiting, records: list[Record], used: Matches) -> tuple[set[str], Matches]:
    """The fingerprints of the findings that are new, and the further matches."""
    unused = grouped(set(range(len(records))) - used.keys(), lambda position: [records[position].fingerprint])
    new = set()
    matches: Matches = {}
    for finding, record in waiting:
        positions = unused.get(finding.fingerprint, [])
        # Drift is accepted as it stood, so a record with a claim had to match by that claim.
        if finding.rule in DRIFT_RULES:
            positions = [position for position in positions if records[position].claim is None]
        matches |= dict.fromkeys(positions, record)
        if not positions:
            new.add(finding.fingerprint)
    return new, matches


def _match(waiting: Waiting, claims: dict[int, Claim], key: Callable[[Claim], Hashable]) -> tuple[Waiting, Matches]:
    """What still waits, and the matches. Equal claims are matched in their order."""
    free = grouped(reversed(claims), lambda position: [key(claims[position])])
    rest = []
    matches = {}
    for finding, record in waiting:
        if record.claim and (positions := free.get(key(record.claim))):
            matches[positions.pop()] = record
        else:
            rest.append((finding, record))
    return rest, matches
