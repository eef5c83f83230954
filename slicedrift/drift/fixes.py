"""Whether an earlier finding that is gone today was fixed, or only went out of sight."""

import posixpath

from slicedrift.core.findings import Finding
from slicedrift.core.names import title_key
from slicedrift.core.rules import UNJUDGED
from slicedrift.core.steps import Scenario
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.pair import Result
from slicedrift.drift.sides import content_of
from slicedrift.drift.verdict import Verdict

_OF_AN_UNJUDGED_SLICE = (*UNJUDGED, "incomplete-design")


def really_fixed(gone: list[Finding], today: Judgement) -> list[Finding]:
    """Those whose slice was judged both times, and whose test is now in sync or gone."""
    if not gone:
        return []
    verdicts = {verdict.slice.id: verdict for verdict in today.verdicts}
    not_in_sync = _not_in_sync(today)
    open_tests = {mark for scenario in not_in_sync for mark in _marks(scenario)}
    open_files = {scenario.file for scenario in not_in_sync if not scenario.is_plain}
    in_sync = {_marks(p.scenario)[0] for v in today.verdicts for p in v.pairs if p.result is Result.IN_SYNC}
    saw_all = today.is_of_everything
    may_miss_tests = today.may_miss_tests()

    def is_fixed(finding: Finding) -> bool:
        verdict = verdicts.get(finding.slice_id or "")
        if finding.rule in _OF_AN_UNJUDGED_SLICE or not (verdict.is_judged if verdict else saw_all):
            return False
        if finding.rule == "untested-spec":
            return verdict is None or _is_in_sync_or_gone(finding.spec, verdict)
        if finding.rule == "undesigned-slice":
            return not may_miss_tests and not any(_is_file(finding, path) for path in open_files)
        if finding.scenario is None:
            return True
        title, content = _marks(finding.scenario)
        if title in open_tests:
            return False
        return title in in_sync or not (content in open_tests or may_miss_tests or (verdict and verdict.may_hide_tests))

    return sorted(filter(is_fixed, gone), key=lambda f: (f.file or "", f.line or 0, f.fingerprint))


def _not_in_sync(today: Judgement) -> list[Scenario]:
    scenarios = [placed.scenario for placed in today.homeless]
    for verdict in today.verdicts:
        scenarios += verdict.plain if verdict.is_judged else [placed.scenario for placed in verdict.placed]
        scenarios += [pair.scenario for pair in verdict.pairs if pair.result is not Result.IN_SYNC]
    return scenarios


def _is_file(finding: Finding, path: str) -> bool:
    return posixpath.join(finding.project, path) == finding.file


def _marks(scenario: Scenario) -> tuple[tuple[str, str], str]:
    """What a test is known by: its title in its file, and its steps and values."""
    return (scenario.file, title_key(scenario.title)), content_of(scenario.steps)


def _is_in_sync_or_gone(spec_id: str | None, verdict: Verdict) -> bool:
    if all(spec.id != spec_id for spec in verdict.specs):
        return True
    return any(pair.spec and pair.spec.id == spec_id and pair.result is Result.IN_SYNC for pair in verdict.pairs)
