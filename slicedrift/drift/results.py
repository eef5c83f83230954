"""What a run found, over all the projects that it spans."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from slicedrift.core.files import relative
from slicedrift.core.findings import Finding, Severity
from slicedrift.core.rules import UNJUDGED
from slicedrift.drift.fixes import really_fixed
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.pair import Result
from slicedrift.drift.plan import Action, Change
from slicedrift.drift.verdict import Status, Verdict
from slicedrift.project.staged import StagedFiles


class Counts(NamedTuple):
    specs: int = 0
    tested_specs: int = 0
    """Those that a test is paired with, in sync or not."""
    untested_specs: int = 0
    scenarios: int = 0
    """Skipped and ignored tests are not among them."""
    in_sync: int = 0
    changed: int = 0
    undesigned: int = 0
    unverified: int = 0
    skipped: int = 0
    ignored: int = 0
    confirmed: int = 0
    """Those in sync for which a value or an error text was compared, and none differs."""


class SliceResult(NamedTuple):
    id: str
    title: str
    context: str
    status: Status
    design: str | None
    """The path of its `slice.json`."""
    code_slice: str
    """Where its `code-slice.json` is, or would be."""
    counts: Counts
    verdict: Verdict
    """The details. Not part of the public API."""
    project: str
    """The path of its project's root: empty, but for a package in a monorepo."""


def rebased(project: str, path: str) -> str:
    return os.path.normpath(f"{project}/{path}").replace(os.sep, "/") if project else path


def in_project(project: str, finding: Finding) -> Finding:
    return (
        finding._replace(file=finding.file and rebased(project, finding.file), project=project) if project else finding
    )


def total(counts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


class Gate(NamedTuple):
    """What a baseline or an earlier commit says of one project's findings."""

    known: Set[str] = frozenset()
    """The fingerprints of those that are not new."""
    findings: Sequence[Finding] = ()
    """About the baseline itself."""
    fixed: Sequence[Finding] = ()
    accepted: Set[str] = frozenset()
    """The fingerprints of those that the baseline accepts now, and did not at the earlier commit."""


class Analysis:
    """The result of `analyze` or `check`. All its paths are relative to `root`."""

    def __init__(self, judgements: list[Judgement], gates: Iterable[Gate] = ()) -> None:
        self.judgements = judgements
        self.root = Path(os.path.commonpath([judgement.project.root for judgement in judgements]))
        self.slices: list[SliceResult] = []
        self.findings: list[Finding] = []
        self.known: list[Finding] = []
        """Left out of `findings`, because the baseline or the commit of `since` has them."""
        self.fixed: list[Finding] = []
        """With `since`: the findings of that commit that are gone."""
        self.accepted: list[Finding] = []
        """With `since`: those of `known` that the change itself added to the baseline."""
        self.changes: list[Change] = []
        """For `analyze`, what it did to each `code-slice.json`. For `check` and a dry run, what it would do."""
        for judgement, gate in zip_longest(judgements, gates, fillvalue=Gate()):
            assert isinstance(judgement, Judgement)
            project = relative(judgement.project.root, self.root)
            self.slices += [_slice_result(verdict, project) for verdict in sorted(judgement.verdicts, key=_model_order)]
            self.changes += [change._replace(path=rebased(project, change.path)) for change in judgement.changes]
            self.fixed += [in_project(project, finding) for finding in gate.fixed]
            self.accepted += [in_project(project, f) for f in judgement.findings if f.fingerprint in gate.accepted]
            for finding in [*judgement.findings, *gate.findings]:
                is_known = finding.fingerprint in gate.known and finding.rule not in UNJUDGED
                (self.known if is_known else self.findings).append(in_project(project, finding))

    @property
    def counts(self) -> Counts:
        return total(result.counts for result in self.slices)

    @property
    def is_staged(self) -> bool:
        """Whether git's index was read in place of the work tree."""
        return any(isinstance(judgement.project.files, StagedFiles) for judgement in self.judgements)

    @property
    def complete(self) -> bool:
        """False where some input could not be judged."""
        return all(finding.rule not in UNJUDGED for finding in self.findings)

    @property
    def changed(self) -> bool:
        """Whether a `code-slice.json` was, or would be, created, updated or removed."""
        return any(change.action is not Action.KEEP for change in self.changes)

    def fixed_among(self, gone: list[Finding]) -> list[Finding]:
        """Of earlier findings that are gone, those that were fixed. Not part of the public API."""
        fixed = []
        for judgement in self.judgements:
            project = relative(judgement.project.root, self.root)
            own = [finding for finding in gone if finding.project == project]
            fixed += really_fixed(own, judgement)
        return fixed

    def fails(self, on: str = "error") -> bool:
        """Whether there is a finding of this severity, or a graver one."""
        return any(finding.severity.reaches(Severity(on)) for finding in self.findings)


def _model_order(verdict: Verdict) -> tuple[bool, int, str]:
    return verdict.slice.position is None, verdict.slice.position or 0, verdict.slice.folder


def counts_of(verdict: Verdict) -> Counts:
    results = Counter(pair.result for pair in verdict.pairs)
    specs = len(verdict.specs) if verdict.is_judged else 0
    return Counts(
        specs,
        specs - len(verdict.untested),
        len(verdict.untested),
        len(verdict.pairs) - results[Result.SKIPPED] - results[Result.IGNORED],
        results[Result.IN_SYNC],
        results[Result.CHANGED],
        results[Result.UNDESIGNED],
        results[Result.UNVERIFIED] + results[Result.UNREADABLE],
        results[Result.SKIPPED],
        results[Result.IGNORED],
        sum(pair.is_confirmed for pair in verdict.pairs),
    )


def _slice_result(verdict: Verdict, project: str) -> SliceResult:
    slice_, counts = verdict.slice, counts_of(verdict)
    design, code_slice = slice_.file and rebased(project, slice_.file), rebased(project, slice_.code_slice)
    return SliceResult(
        slice_.id, slice_.title, slice_.context, verdict.status, design, code_slice, counts, verdict, project
    )
