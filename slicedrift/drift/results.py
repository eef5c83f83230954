"""What a run found, over all the projects that it spans."""

import os
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from slicedrift.core.files import relative
from slicedrift.core.findings import Finding, Severity
from slicedrift.core.rules import UNJUDGED
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.pairing import Result
from slicedrift.drift.plan import Action, Change
from slicedrift.drift.verdict import Status, Verdict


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


class Analysis:
    """The result of `analyze` or `check`. All its paths are relative to `root`."""

    def __init__(self, judgements: list[Judgement]) -> None:
        self.judgements = judgements
        self.root = Path(os.path.commonpath([judgement.project.root for judgement in judgements]))
        self.slices: list[SliceResult] = []
        self.findings: list[Finding] = []
        self.changes: list[Change] = []
        """For `analyze`, what it did to each `code-slice.json`. For `check` and a dry run, what it would do."""
        for judgement in judgements:
            project = relative(judgement.project.root, self.root)
            verdicts = sorted(judgement.verdicts, key=_model_order)
            self.slices += [_slice_result(verdict, project) for verdict in verdicts]
            self.changes += [change._replace(path=rebased(project, change.path)) for change in judgement.changes]
            self.findings += [
                f._replace(file=f.file and rebased(project, f.file), project=project) for f in judgement.findings
            ]

    @property
    def counts(self) -> Counts:
        return Counts(*map(sum, zip(*(result.counts for result in self.slices), strict=True)))

    @property
    def complete(self) -> bool:
        """False where some input could not be judged."""
        return all(finding.rule not in UNJUDGED for finding in self.findings)

    @property
    def changed(self) -> bool:
        """Whether a `code-slice.json` was, or would be, created, updated or removed."""
        return any(change.action is not Action.KEEP for change in self.changes)

    def fails(self, on: str = "error") -> bool:
        """Whether there is a finding of this severity, or a graver one."""
        return any(finding.severity.reaches(Severity(on)) for finding in self.findings)


def _model_order(verdict: Verdict) -> tuple[bool, int, str]:
    return verdict.slice.position is None, verdict.slice.position or 0, verdict.slice.folder


def _slice_result(verdict: Verdict, project: str) -> SliceResult:
    slice_, results = verdict.slice, Counter(pair.result for pair in verdict.pairs)
    specs = len(verdict.specs) if verdict.is_judged else 0
    counts = Counts(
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
    )
    design, code_slice = slice_.file and rebased(project, slice_.file), rebased(project, slice_.code_slice)
    return SliceResult(
        slice_.id, slice_.title, slice_.context, verdict.status, design, code_slice, counts, verdict, project
    )
