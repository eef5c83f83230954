"""What a run found, over all the projects that it spans."""

import os
from collections.abc import Iterable, Sequence, Set
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from slicedrift.core.findings import Finding, Severity
from slicedrift.core.grouping import grouped
from slicedrift.core.paths import relative
from slicedrift.core.rules import UNJUDGED
from slicedrift.drift.code_slice.plan import Action, Change
from slicedrift.drift.counts import Counts, total
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.source.standing import SourceCounts, source_counts, status_with_source
from slicedrift.drift.verdict import Status, Verdict

if TYPE_CHECKING:
    from slicedrift.drift.source.compared import ComparedSource


class SliceResult(NamedTuple):
    """How one slice stands, with its paths from the root of the run."""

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
    source: SourceCounts | None = None
    """None where the source was not compared."""


class Past(NamedTuple):
    """What a baseline or an earlier commit says of one project's findings."""

    known: Set[str] = frozenset()
    """The fingerprints of those that are not new."""
    findings: Sequence[Finding] = ()
    """About the baseline itself."""
    fixed: Sequence[Finding] = ()
    accepted: Set[str] = frozenset()
    """The fingerprints of those that the baseline accepts now, and did not at the earlier commit."""


class StoredEvents(NamedTuple):
    """How many event types an earlier commit declares, and how many of them could be compared with today's."""

    earlier: int
    compared: int


class Analysis:
    """The result of `analyze` or `check`. All its paths are relative to `root`."""

    def __init__(self, judgements: list[Judgement], pasts: Iterable[Past] | None = None) -> None:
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
        self.stored_events: StoredEvents | None = None
        """Only for `breaking`."""
        self.changes: list[Change] = []
        """For `analyze`, what it did to each `code-slice.json`. For `check` and a dry run, what it would do."""
        for judgement, past in zip(judgements, pasts or [Past()] * len(judgements), strict=True):
            self._add_slices(judgement)
            self._add_findings(judgement, past)

    def _add_slices(self, judgement: Judgement) -> None:
        project = self.path_of(judgement)
        verdicts = sorted(judgement.verdicts, key=lambda verdict: judgement.model.order_of(verdict.slice))
        results = [_slice_result(verdict, project) for verdict in verdicts]
        if judgement.source:
            findings = grouped(judgement.findings, lambda finding: [finding.slice_id])
            results = [_with_source(one, judgement.source, findings.get(one.id, [])) for one in results]
        self.slices += results
        self.changes += [change._replace(path=rebased(project, change.path)) for change in judgement.changes]

    def _add_findings(self, judgement: Judgement, past: Past) -> None:
        project = self.path_of(judgement)
        self.fixed += [in_project(project, finding) for finding in past.fixed]
        for finding in [*judgement.findings, *past.findings]:
            finding = in_project(project, finding)
            if finding.fingerprint in past.accepted:
                self.accepted.append(finding)
            if finding.fingerprint in past.known and finding.rule not in UNJUDGED:
                self.known.append(finding)
            else:
                self.findings.append(finding)

    def path_of(self, judgement: Judgement) -> str:
        """The root of its project, from the root of the run."""
        return relative(judgement.project.root, self.root)

    @property
    def counts(self) -> Counts:
        return total(result.counts for result in self.slices)

    @property
    def source_counts(self) -> SourceCounts | None:
        """None where no source was compared."""
        of_slices = [result.source for result in self.slices if result.source]
        return SourceCounts(*map(sum, zip(*of_slices, strict=True))) if of_slices else None

    @property
    def is_staged(self) -> bool:
        """Whether git's index was read in place of the work tree."""
        return any(judgement.project.is_staged for judgement in self.judgements)

    @property
    def unjudged(self) -> list[Finding]:
        """The findings about input that could not be judged."""
        return [finding for finding in self.findings if finding.rule in UNJUDGED]

    @property
    def complete(self) -> bool:
        """False where some input could not be judged."""
        return not self.unjudged

    @property
    def changed(self) -> bool:
        """Whether a `code-slice.json` was, or would be, created, updated or removed."""
        return any(change.action is not Action.KEEP for change in self.changes)

    def fails(self, on: str = "error") -> bool:
        """Whether there is a finding of this severity, or a graver one."""
        return any(finding.severity.reaches(Severity(on)) for finding in self.findings)


def rebased(project: str, path: str) -> str:
    """A path in a project, from the root of the run."""
    if not project:
        return path
    return os.path.normpath(f"{project}/{path}").replace(os.sep, "/")


def in_project(project: str, finding: Finding) -> Finding:
    if not project:
        return finding
    return finding._replace(file=finding.file and rebased(project, finding.file), project=project)


def _slice_result(verdict: Verdict, project: str) -> SliceResult:
    slice_ = verdict.slice
    return SliceResult(
        slice_.id,
        slice_.title,
        slice_.context,
        verdict.status,
        design=slice_.file and rebased(project, slice_.file),
        code_slice=rebased(project, slice_.code_slice),
        counts=verdict.counts,
        verdict=verdict,
        project=project,
    )


def _with_source(result: SliceResult, source: "ComparedSource", findings: list[Finding]) -> SliceResult:
    slice_ = result.verdict.slice
    counts = source_counts(source, slice_, findings)
    is_partly_unread = slice_ in source.partly_unread_slices
    return result._replace(source=counts, status=status_with_source(result.status, counts, is_partly_unread))
