"""Whether an earlier finding that is gone today was fixed, or only went out of sight."""

import posixpath

from slicedrift.core.findings import Finding
from slicedrift.core.names import title_key
from slicedrift.core.rules import ABOUT_SOURCE, UNJUDGED
from slicedrift.core.steps import Scenario
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.pairing.pair import Result
from slicedrift.drift.pairing.step_content import content_of
from slicedrift.drift.results import Analysis
from slicedrift.drift.verdict import Verdict
from slicedrift.history.source_fixes import may_be_hidden

_OF_AN_UNJUDGED_SLICE = (*UNJUDGED, "incomplete-design")


def fixed_in_run(gone: list[Finding], today: Analysis) -> list[Finding]:
    """`really_fixed`, over all the projects of a run."""
    fixed = []
    for judgement in today.judgements:
        project = today.path_of(judgement)
        fixed += really_fixed([finding for finding in gone if finding.project == project], judgement)
    return fixed


def really_fixed(gone: list[Finding], today: Judgement) -> list[Finding]:
    """Those whose slice was judged both times, and whose test is now in sync or gone."""
    if not gone:
        return []
    fixed = filter(_TestsToday(today).have_fixed, gone)
    return sorted(fixed, key=lambda finding: (finding.file or "", finding.line or 0, finding.fingerprint))


class _TestsToday:
    """Today's tests, by what an earlier finding knows of its test: the title in its file, and the steps and values."""

    def __init__(self, today: Judgement) -> None:
        self._verdicts = {verdict.slice.id: verdict for verdict in today.verdicts}
        self._source = today.source
        self._saw_all_slices = today.is_of_everything
        self._may_be_hidden = today.blind_spots.may_hide_tests_of_any_slice
        not_in_sync = _not_in_sync(today)
        self._titles_not_in_sync = set(map(_title_in_file, not_in_sync))
        self._steps_not_in_sync = {content_of(scenario.steps) for scenario in not_in_sync}
        self._files_not_in_sync = {scenario.file for scenario in not_in_sync if not scenario.is_plain}
        pairs = (pair for verdict in today.verdicts for pair in verdict.pairs)
        self._titles_in_sync = {_title_in_file(pair.scenario) for pair in pairs if pair.result is Result.IN_SYNC}

    def have_fixed(self, finding: Finding) -> bool:
        verdict = self._verdicts.get(finding.slice_id or "")
        is_judged = verdict.is_judged if verdict else self._saw_all_slices
        if finding.rule in _OF_AN_UNJUDGED_SLICE or not is_judged:
            return False
        if finding.rule in ABOUT_SOURCE:
            return self._source_is_in_sight(finding, verdict)
        if finding.rule == "untested-spec":
            return verdict is None or _spec_is_in_sync_or_gone(finding.spec, verdict)
        if finding.rule == "undesigned-slice":
            return self._file_is_in_sync_or_gone(finding)
        return finding.scenario is None or self._test_is_in_sync_or_gone(finding.scenario, verdict)

    def _source_is_in_sight(self, finding: Finding, verdict: Verdict | None) -> bool:
        slice_ = verdict.slice if verdict else None
        return self._source is not None and not may_be_hidden(finding, slice_, self._source)

    def _file_is_in_sync_or_gone(self, finding: Finding) -> bool:
        files = {posixpath.join(finding.project, path) for path in self._files_not_in_sync}
        return not self._may_be_hidden and finding.file not in files

    def _test_is_in_sync_or_gone(self, test: Scenario, verdict: Verdict | None) -> bool:
        title = _title_in_file(test)
        if title in self._titles_not_in_sync:
            return False
        if title in self._titles_in_sync:
            return True
        is_retitled = content_of(test.steps) in self._steps_not_in_sync
        return not (is_retitled or self._may_be_hidden or (verdict and verdict.may_hide_tests))


def _not_in_sync(today: Judgement) -> list[Scenario]:
    scenarios = [test.scenario for test in today.unplaced_tests]
    for verdict in today.verdicts:
        if verdict.is_judged:
            scenarios += verdict.plain
            scenarios += [pair.scenario for pair in verdict.pairs if pair.result is not Result.IN_SYNC]
        else:
            scenarios += [test.scenario for test in verdict.tests]
    return scenarios


def _title_in_file(scenario: Scenario) -> tuple[str, str]:
    return scenario.file, title_key(scenario.title)


def _spec_is_in_sync_or_gone(spec_id: str | None, verdict: Verdict) -> bool:
    if all(spec.id != spec_id for spec in verdict.specs):
        return True
    return any(pair.spec and pair.spec.id == spec_id and pair.result is Result.IN_SYNC for pair in verdict.pairs)
