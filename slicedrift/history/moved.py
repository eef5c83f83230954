"""Which side moved: whether a new finding comes from a change to the design, to the code, or to both."""

import re
from collections.abc import Set

from slicedrift.analysis import judge
from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_SOURCE_BYTES, Files
from slicedrift.core.findings import Finding, Rename, Side
from slicedrift.core.names import split_words
from slicedrift.core.paths import parent
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.source.renames import advice_where_the_code_moved, advice_where_the_design_moved, without_renames
from slicedrift.history.old_names import disproved_renames
from slicedrift.history.recognition import all_records, recognise
from slicedrift.workspace import Workspace

_ABOUT_TESTS = {
    Side.DESIGN: "The board changed: bring the test and the code in line with it.",
    Side.CODE: "The test changed: if that was meant, change the board too. If not, undo it.",
}
_ABOUT_SOURCE = {
    Side.DESIGN: "The board changed: bring the source in line with it.",
    Side.CODE: "The source changed: if that was meant, change the board too. If not, undo it.",
}
_ADVICE = {
    **dict.fromkeys(("changed-spec", "other-result", "other-error"), _ABOUT_TESTS),
    **dict.fromkeys(("unknown-element", "unknown-field", "missing-field", "field-type"), _ABOUT_TESTS),
    **dict.fromkeys(("undesigned-element", "undesigned-field", "undesigned-flow", "declared-type"), _ABOUT_SOURCE),
    **dict.fromkeys(("unimplemented-element", "unimplemented-field", "unimplemented-flow"), _ABOUT_SOURCE),
    "undesigned-test": {Side.DESIGN: "The board lost its spec: remove the test and its rule, or put the spec back."},
    "undesigned-slice": {Side.DESIGN: "The board lost the slice: remove its tests and code, or export it again."},
    "undesigned-error": {Side.DESIGN: "The board lost its spec: remove the rule from the code, or put the spec back."},
}
"""By rule, and by the side that moved. Any other finding keeps its rule's own advice."""


def with_moved_sides(
    today: Judgement, before: Judgement, known: Set[str], now: Workspace, then: Workspace
) -> Judgement:
    """`then` was made from `now`, and judged as `before`. `known` are the fingerprints of the findings it had too."""
    sides = moved_sides(today, [finding for finding in today.findings if finding.fingerprint not in known], now, then)
    findings = [finding._replace(moved=sides.get(finding.fingerprint)) for finding in today.findings]
    findings = without_renames(findings, disproved_renames(findings, today, before))
    return today._replace(findings=with_advice_by_side(findings, now))


def with_advice_by_side(findings: list[Finding], now: Workspace) -> list[Finding]:
    """For one project's findings, of which some say which side moved."""
    return [_with_advice(finding, findings, now) for finding in findings]


def moved_sides(today: Judgement, new: list[Finding], now: Workspace, then: Workspace) -> dict[str, Side]:
    """Each side's change is tried without the other's. A side moved alone if only its change brings the finding."""
    fingerprints = {finding.fingerprint for finding in new}
    designs = {*now.project.inventory.model_files, *then.project.inventory.model_files} & set(then.changed_paths)
    if not _may_follow_from(designs, new, now, then):
        return dict.fromkeys(fingerprints, Side.CODE)
    by_code = _also_in(today, judge(now.with_model_of(then, designs), with_source=True))
    by_design = _also_in(today, judge(then.with_model_of(now, designs), with_source=True))
    sides = dict.fromkeys(fingerprints, Side.BOTH)
    sides |= dict.fromkeys(fingerprints & (by_code - by_design), Side.CODE)
    return sides | dict.fromkeys(fingerprints & (by_design - by_code), Side.DESIGN)


def _may_follow_from(designs: Set[str], new: list[Finding], now: Workspace, then: Workspace) -> bool:
    """Where only the specs of other slices changed, the two trials can be spared. A pin may name any slice's spec."""
    if not designs or not new:
        return False
    if now.model.slices != then.model.slices or now.model.pointers != then.model.pointers:
        return True
    untouched = {slice_.id for slice_ in now.model.slices if slice_.file not in designs}
    return any(one.slice_id not in untouched or (one.scenario and one.scenario.spec_pin) for one in new)


def _also_in(today: Judgement, trial: Judgement) -> set[str]:
    return recognise(today, all_records(trial.findings)).known & {finding.fingerprint for finding in trial.findings}


def _with_advice(finding: Finding, findings: list[Finding], now: Workspace) -> Finding:
    if finding.moved in (None, Side.BOTH) or finding.cause:
        return finding
    if finding.rule != "likely-rename" or finding.rename is None:
        return finding._replace(advice=_ADVICE.get(finding.rule, {}).get(finding.moved, finding.advice))
    if finding.moved is Side.CODE:
        return finding._replace(advice=advice_where_the_code_moved(finding.rename))
    concerned = {one.file for one in findings if one.rename == finding.rename and one.file}
    files = _files_with_the_old_name(finding.rename, concerned, now)
    return finding._replace(advice=advice_where_the_design_moved(finding.rename, files))


def _files_with_the_old_name(rename: Rename, concerned: Set[str], now: Workspace) -> list[str]:
    """A field's name may mean anything elsewhere, so it is looked for only beside the files that have a finding."""
    paths = sorted([*now.source_paths, *now.project.inventory.tests])
    name = re.escape(rename.coded)
    if rename.what == "field":
        folders = set(map(parent, concerned))
        paths = [path for path in paths if parent(path) in folders]
        words = split_words(rename.coded.rpartition(".")[2])
        name = rf"(?i)\b_?{'[_-]?'.join(map(re.escape, words))}\b"  # `bikeId` may be `bike_id` in a table
    return [path for path in paths if re.search(name, _text(now.project.files, path))]


def _text(files: Files, path: str) -> str:
    try:
        return to_utf8(files.read(path, MAX_SOURCE_BYTES)).decode()
    except BrokenFile:
        return ""
