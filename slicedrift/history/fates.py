"""What became of a finding that another moment lacks: was it fixed, or is it only out of sight there?

`--since` and the report's history both ask this module, so "fixed" means one thing.
"""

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
from slicedrift.drift.verdict import Verdict
from slicedrift.history.recognition import earlier_records, one_for_each_test, recognise
from slicedrift.history.source_fixes import may_be_hidden

_OF_AN_UNJUDGED_SLICE = (*UNJUDGED, "incomplete-design")


class Fate(Enum):
    """Why a finding is not there. Where several fit, the one that comes first here holds."""

    UNCHECKED = "unchecked"
    """Its slice could not be judged, its test is skipped, ignored, excluded or unreadable, or source is broken."""
    MAYBE_HIDDEN = "maybe hidden"
    """What it was about is not found, and may be among what cannot be read."""
    REPLACED = "replaced"
    """Its test drifts in another way, or it only said that something could not be judged."""
    FIXED = "fixed"
    """Its test is in sync or gone."""

    @property
    def is_out_of_sight(self) -> bool:
        return self in (Fate.UNCHECKED, Fate.MAYBE_HIDDEN)


class _FoundTest(NamedTuple):
    """A test, with the fate of a finding that was about it."""

    scenario: Scenario
    fate: Fate


class Ended(NamedTuple):
    """The earlier findings that are gone today, but for those that another has replaced."""

    fixed: list[Finding]
    unchecked: list[Finding]
    """Their drift may still be there."""


def ended(before: Judgement, today: Judgement) -> Ended:
    records = earlier_records(before, today)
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


def _fate_by(pair: Pair) -> Fate:
    if pair.result is Result.IN_SYNC:
        return Fate.FIXED
    if pair.is_checked:
        return Fate.REPLACED
    is_todo = pair.scenario.skipped and not pair.scenario.steps
    return Fate.MAYBE_HIDDEN if is_todo else Fate.UNCHECKED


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
            return Fate.UNCHECKED
        if finding.rule in ABOUT_SOURCE:
            return self._of_source(finding, verdict)
        if finding.rule == "untested-spec" and verdict:
            return _of_untested_spec(finding.spec, verdict)
        if finding.scenario:
            return self._of_test(finding.scenario, verdict, _tests_of_slice(found_in, finding.slice_id))
        return Fate.FIXED

    def _of_source(self, finding: Finding, verdict: Verdict | None) -> Fate:
        source = self._other.source
        if source is None:
            return Fate.MAYBE_HIDDEN
        if not may_be_hidden(finding, verdict.slice if verdict else None, source):
            return Fate.FIXED
        return Fate.UNCHECKED if source.code.broken_files else Fate.MAYBE_HIDDEN

    def _of_test(self, test: Scenario, verdict: Verdict | None, neighbours: list[Scenario]) -> Fate:
        """`neighbours` are the tests of its slice, at its own moment."""
        found = self._with_its_title(test, verdict, neighbours)
        found = found or self._not_in_sync_by_content.get(content_of(test.steps), [])
        if found:
            return min((fate for _, fate in found), key=list(Fate).index)
        if self._is_excluded(test.file):
            return Fate.UNCHECKED
        if self._other.blind_spots.may_hide_tests_of_any_slice:
            return Fate.MAYBE_HIDDEN
        if verdict and (verdict.may_hide_tests or _has_other_unread_test(verdict, neighbours)):
            return Fate.MAYBE_HIDDEN
        return Fate.FIXED

    def _with_its_title(self, test: Scenario, verdict: Verdict | None, neighbours: list[Scenario]) -> list[_FoundTest]:
        """In its file, else in its slice. A neighbour of the same title, with its own steps and values, is left out."""
        title = title_key(test.title)
        namesakes = {content_of(other.steps) for other in neighbours if title_key(other.title) == title}
        namesakes.discard(content_of(test.steps))

        def may_be_the_test(other: _FoundTest) -> bool:
            return title_key(other.scenario.title) == title and content_of(other.scenario.steps) not in namesakes

        in_its_file = list(filter(may_be_the_test, self._tests_by_file.get(test.file, ())))
        return in_its_file or list(filter(may_be_the_test, _tests_of(verdict) if verdict else ()))

    def _is_excluded(self, path: str) -> bool:
        project = self._other.project
        return project.files.is_file(path) and path not in project.inventory.tests

    @cached_property
    def _tests(self) -> list[_FoundTest]:
        unplaced = [_FoundTest(test.scenario, Fate.UNCHECKED) for test in self._other.unplaced_tests]
        return unplaced + [test for verdict in self._other.verdicts for test in _tests_of(verdict)]

    @cached_property
    def _tests_by_file(self) -> dict[str, list[_FoundTest]]:
        return grouped(self._tests, lambda test: [test.scenario.file])

    @cached_property
    def _not_in_sync_by_content(self) -> dict[str, list[_FoundTest]]:
        not_in_sync = (test for test in self._tests if test.fate is not Fate.FIXED and test.scenario.steps)
        return grouped(not_in_sync, lambda test: [content_of(test.scenario.steps)])


def _has_other_unread_test(verdict: Verdict, neighbours: list[Scenario]) -> bool:
    """One with a title that none of the neighbours has may be the missing test, retitled."""
    unread = {title_key(test.scenario.title) for test in verdict.tests if test.scenario.problem}
    return not unread <= {title_key(test.title) for test in neighbours}


def _tests_of_slice(judgement: Judgement, slice_id: str | None) -> list[Scenario]:
    verdicts = (verdict for verdict in judgement.verdicts if verdict.slice.id == slice_id)
    return [test.scenario for verdict in verdicts for test in _tests_of(verdict)]


def _tests_of(verdict: Verdict) -> list[_FoundTest]:
    if not verdict.is_judged:
        return [_FoundTest(test.scenario, Fate.UNCHECKED) for test in verdict.tests]
    plain = [_FoundTest(test, Fate.UNCHECKED) for test in verdict.plain]
    return plain + [_FoundTest(pair.scenario, _fate_by(pair)) for pair in verdict.pairs]


def _of_untested_spec(spec_id: str | None, verdict: Verdict) -> Fate:
    if all(spec.id != spec_id for spec in verdict.specs):
        return Fate.FIXED
    fates = {_fate_by(pair) for pair in verdict.pairs if pair.spec and pair.spec.id == spec_id}
    if Fate.FIXED in fates:
        return Fate.FIXED
    return Fate.REPLACED if Fate.REPLACED in fates else Fate.MAYBE_HIDDEN
