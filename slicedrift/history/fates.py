"""What became of a finding that another moment lacks: was it fixed, or is it only out of sight there?

`--since`, the report's history and the baseline all ask this module, so "fixed" means one thing.
"""

from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from slicedrift.core.findings import Finding
from slicedrift.core.grouping import grouped
from slicedrift.core.names import title_key
from slicedrift.core.rules import ABOUT_SOURCE, UNJUDGED
from slicedrift.core.steps import Scenario
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.pairing.pair import Pair, Result
from slicedrift.drift.pairing.step_content import content_of
from slicedrift.drift.verdict import DRIFT, Verdict
from slicedrift.history.recognition import all_records, one_for_each_test, recognise
from slicedrift.history.source_fixes import may_be_hidden

_OF_AN_UNJUDGED_SLICE = (*UNJUDGED, "incomplete-design")


class Fate(Enum):
    """Why a finding is not there. Where several fit, the one that comes first here holds."""

    NOT_JUDGED = "not judged"
    """Its slice could not be judged."""
    UNCHECKED = "unchecked"
    """Its test is skipped, ignored, excluded or unreadable, or its source cannot be followed."""
    REPLACED = "replaced"
    """Its test drifts in another way, or it only said that something could not be judged."""
    FIXED = "fixed"
    """Its test is in sync or gone."""

    @property
    def is_out_of_sight(self) -> bool:
        return self in (Fate.NOT_JUDGED, Fate.UNCHECKED)


class Ended(NamedTuple):
    """The earlier findings that are gone today, but for those that another has replaced."""

    fixed: list[Finding]
    unchecked: list[Finding]
    """Their drift may still be there."""


def ended(before: Judgement, today: Judgement) -> Ended:
    records = all_records(before.findings)
    still_there = {records[position].fingerprint for position in recognise(today, records).matches}
    gone = [finding for finding in one_for_each_test(before) if finding.fingerprint not in still_there]
    fates = Fates(today)
    tests = grouped(gone, lambda finding: [finding.fingerprint])
    found = Ended([], [])
    for finding in before.findings:
        of_its_tests = {fates.of(test, before) for test in tests.get(finding.fingerprint, ())}
        if of_its_tests == {Fate.FIXED}:
            found.fixed.append(finding)
        elif any(fate.is_out_of_sight for fate in of_its_tests):
            found.unchecked.append(finding)
    return found


def unchecked_tests(verdict: Verdict) -> list[Scenario]:
    """Those of a judged slice that may drift without a finding to say so, or with one that says only a part."""
    return [*verdict.plain, *(pair.scenario for pair in verdict.pairs if _fate_by(pair) is Fate.UNCHECKED)]


def _fate_by(pair: Pair) -> Fate:
    if pair.result is Result.IN_SYNC:
        return Fate.FIXED
    if pair.result in DRIFT and not pair.scenario.problem:
        return Fate.REPLACED
    return Fate.UNCHECKED


class Fates:
    """Looks in one judgement for the findings of another. Either may be the earlier one."""

    def __init__(self, missing_in: Judgement) -> None:
        self._other = missing_in
        self._verdicts = {verdict.slice.id: verdict for verdict in missing_in.verdicts}

    def of(self, finding: Finding, found_in: Judgement) -> Fate:
        """For a finding that is about one test at most."""
        if finding.rule in _OF_AN_UNJUDGED_SLICE:
            return Fate.REPLACED
        verdict = self._verdicts.get(finding.slice_id or "")
        is_judged = verdict.is_judged if verdict else self._other.is_of_everything
        if not is_judged:
            return Fate.NOT_JUDGED
        if finding.rule in ABOUT_SOURCE:
            return self._of_source(finding, verdict)
        if finding.rule == "untested-spec" and verdict:
            return _of_untested_spec(finding.spec, verdict)
        if finding.scenario:
            return self._of_test(finding.scenario, verdict, found_in)
        return Fate.FIXED

    def _of_source(self, finding: Finding, verdict: Verdict | None) -> Fate:
        source = self._other.source
        if source is None or may_be_hidden(finding, verdict.slice if verdict else None, source):
            return Fate.UNCHECKED
        return Fate.FIXED

    def _of_test(self, test: Scenario, verdict: Verdict | None, found_in: Judgement) -> Fate:
        """It is looked for by its title in its file, and then by its steps and values."""
        in_its_file = self._tests_by_file.get(test.file, ())
        title = title_key(test.title)
        fates = {fate for other, fate in in_its_file if title_key(other.title) == title}
        fates = fates or {fate for _, fate in self._not_in_sync_by_content.get(content_of(test.steps), ())}
        if fates:
            return next(fate for fate in Fate if fate in fates)
        if self._is_excluded(test.file) or self._other.blind_spots.may_hide_tests_of_any_slice:
            return Fate.UNCHECKED
        if verdict and (verdict.may_hide_tests or _has_other_unread_test(verdict, found_in)):
            return Fate.UNCHECKED
        return Fate.FIXED

    def _is_excluded(self, path: str) -> bool:
        project = self._other.project
        return project.files.is_file(path) and path not in project.inventory.tests

    @cached_property
    def _tests(self) -> list[tuple[Scenario, Fate]]:
        """Each with the fate of a finding about it."""
        unplaced = [(test.scenario, Fate.UNCHECKED) for test in self._other.unplaced_tests]
        return unplaced + [test for verdict in self._other.verdicts for test in _tests_of(verdict)]

    @cached_property
    def _tests_by_file(self) -> dict[str, list[tuple[Scenario, Fate]]]:
        return grouped(self._tests, lambda test: [test[0].file])

    @cached_property
    def _not_in_sync_by_content(self) -> dict[str, list[tuple[Scenario, Fate]]]:
        not_in_sync = (test for test in self._tests if test[1] is not Fate.FIXED and test[0].steps)
        return grouped(not_in_sync, lambda test: [content_of(test[0].steps)])


def _has_other_unread_test(verdict: Verdict, found_in: Judgement) -> bool:
    """One with a title that the finding's own moment lacks may be its test, retitled."""
    unread = {title_key(test.scenario.title) for test in verdict.tests if test.scenario.problem}
    if not unread:
        return False
    own = (one for one in found_in.verdicts if one.slice.id == verdict.slice.id)
    return not unread <= {title_key(test.scenario.title) for one in own for test in one.tests}


def _tests_of(verdict: Verdict) -> Iterator[tuple[Scenario, Fate]]:
    if verdict.is_judged:
        yield from ((test, Fate.UNCHECKED) for test in verdict.plain)
        yield from ((pair.scenario, _fate_by(pair)) for pair in verdict.pairs)
    else:
        yield from ((test.scenario, Fate.NOT_JUDGED) for test in verdict.tests)


def _of_untested_spec(spec_id: str | None, verdict: Verdict) -> Fate:
    if all(spec.id != spec_id for spec in verdict.specs):
        return Fate.FIXED
    fates = {_fate_by(pair) for pair in verdict.pairs if pair.spec and pair.spec.id == spec_id}
    if Fate.FIXED in fates:
        return Fate.FIXED
    return Fate.REPLACED if Fate.REPLACED in fates else Fate.UNCHECKED
