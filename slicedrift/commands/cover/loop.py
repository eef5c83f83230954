"""Pick the least-covered target, propose a test, keep or discard it, and rank again."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from slicedrift.commands.cover.journal import AttemptStatus, Journal, JournalRow
from slicedrift.commands.cover.suite_runner import AttemptResult, SuiteRunner
from slicedrift.commands.cover.targets import NewTest, Proposal, Skipped, Target
from slicedrift.commands.cover.worktree import Worktree
from slicedrift.reports.wording import printable
from slicedrift.toolchain.coverage_reports import Coverage

DISCARDS_BEFORE_REST = 3


class AttemptLimits(NamedTuple):
    """When a run starts no more attempts."""

    iterations: int | None
    deadline: float
    """By `time.monotonic`."""


class Loop:
    """The attempts of one run, and what has come of them so far."""

    def __init__(
        self,
        targets: Sequence[Target],
        suite: SuiteRunner,
        worktree: Worktree,
        journal: Journal,
        coverage: Coverage,
        limits: AttemptLimits,
    ) -> None:
        self.targets = targets
        self.journal = journal
        self.first_coverage = coverage
        self.coverage = coverage
        self.skipped: dict[str, str] = {}
        """By file: why it could not be worked on."""
        self.resting: list[str] = []
        self.ending = "stopped"
        self._suite = suite
        self._worktree = worktree
        self._limits = limits
        self._waiting = list(targets)
        self._discards_in_a_row = Counter[Target]()

    def attempts(self) -> Iterator[JournalRow]:
        while self._waiting:
            seconds = self._limits.deadline - time.monotonic()
            if seconds <= 0:
                self.ending = "the time is up"
                return
            if len(self.journal.rows) == self._limits.iterations:
                self.ending = "--max-iterations is reached"
                return
            target = min(self._waiting, key=lambda target: (self._percent_of(target), target.file))
            if proposal := self._next_proposal(target, seconds):
                yield self._attempt(target, proposal)
            else:
                self._waiting.remove(target)
        self.ending = "the remaining targets rest" if self.resting else "nothing more is reachable"

    def _percent_of(self, target: Target) -> float:
        return self.coverage.totals(target.files).percent

    def _next_proposal(self, target: Target, seconds: float) -> Proposal | None:
        try:
            return target.propose(self.coverage, partial(self.journal.has_tried, target.file), seconds)
        except Skipped as reason:
            self.skipped[target.file] = str(reason)
            return None

    def _attempt(self, target: Target, proposal: Proposal) -> JournalRow:
        before = self._percent_of(target)
        result = AttemptResult(proposal.status, proposal.reason)
        test_file = ""
        if proposal.test:
            result = self._try_test(target, proposal.test, proposal.code_path)
            test_file = proposal.test.path
        after = self._percent_of(target)
        row = self.journal.add(target.file, test_file, proposal.code_path, before, after, result.status, result.reason)
        if proposal.is_attempt:
            self._count_towards_rest(target, result.status)
        return row

    def _count_towards_rest(self, target: Target, status: AttemptStatus) -> None:
        if status is AttemptStatus.KEPT:
            self._discards_in_a_row[target] = 0
        elif status is not AttemptStatus.BUG_FOUND:
            self._discards_in_a_row[target] += 1
        if self._discards_in_a_row[target] == DISCARDS_BEFORE_REST:
            self._waiting.remove(target)
            self.resting.append(target.file)

    def _try_test(self, target: Target, test: NewTest, code_path: str) -> AttemptResult:
        """Commits the test, or takes it out again."""
        before = self.coverage.totals(target.files)
        self._worktree.try_out(test.path, test.content)
        result = self._suite.judge(test, target.files, self.coverage)
        self._worktree.require_no_change_but(test.path)
        if result.coverage is None:
            self._worktree.undo()
            return result
        message = [
            f"Test {test.title.removeprefix('spec: ')}",
            "",
            f"Path: {code_path}",
            f"Coverage of {target.file}: {result.coverage.totals(target.files).change_from(before)}",
        ]
        self._worktree.commit(test.path, "\n".join(map(printable, message)))
        self.coverage = result.coverage
        target.note_kept()
        return result
