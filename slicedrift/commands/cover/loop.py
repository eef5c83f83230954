"""Pick the least-covered target, propose a test, keep or discard it, and rank again."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from slicedrift.commands.cover.coverage import Coverage
from slicedrift.commands.cover.journal import Journal, Row, Status
from slicedrift.commands.cover.suite import Ruling, Suite
from slicedrift.commands.cover.targets import NewTest, Proposal, Skipped, Target
from slicedrift.commands.cover.worktree import Worktree
from slicedrift.reports.wording import printable

DISCARDS_BEFORE_REST = 3


class Limits(NamedTuple):
    iterations: int | None
    deadline: float
    """By `time.monotonic`."""


class Loop:
    def __init__(
        self, targets: Sequence[Target], suite: Suite, worktree: Worktree, journal: Journal, start: Coverage
    ) -> None:
        self.targets = targets
        self.journal = journal
        self.start = self.coverage = start
        self.skipped: dict[str, str] = {}
        self.resting: list[str] = []
        self.ending = "stopped"
        self._suite, self._worktree = suite, worktree

    def run(self, limits: Limits) -> Iterator[Row]:
        waiting, discards = list(self.targets), Counter[Target]()
        while waiting:
            seconds = limits.deadline - time.monotonic()
            if len(self.journal.rows) == limits.iterations or seconds <= 0:
                self.ending = "the time is up" if seconds <= 0 else "--max-iterations is reached"
                return
            target = min(waiting, key=lambda one: (self.coverage.tally(one.files).percent, one.file))
            try:
                proposal = target.propose(self.coverage, partial(self.journal.has_tried, target.file), seconds)
            except Skipped as reason:
                proposal, self.skipped[target.file] = None, str(reason)
            if proposal is None:
                waiting.remove(target)
                continue
            row = self._attempt(target, proposal)
            if row.status != Status.BUG_FOUND and proposal.is_attempt:
                discards[target] = 0 if row.status == Status.KEPT else discards[target] + 1
            if discards[target] == DISCARDS_BEFORE_REST:
                waiting.remove(target)
                self.resting.append(target.file)
            yield row
        self.ending = "nothing more is reachable" if not self.resting else "the remaining targets rest"

    def _attempt(self, target: Target, proposal: Proposal) -> Row:
        before, test = self.coverage.tally(target.files).percent, proposal.test
        status, reason, _ = (
            self._try(target, test, proposal.code_path) if test else Ruling(proposal.status, proposal.reason)
        )
        after = self.coverage.tally(target.files).percent
        return self.journal.add(
            target.file, test.path if test else "", proposal.code_path, before, after, status, reason
        )

    def _try(self, target: Target, test: NewTest, code_path: str) -> Ruling:
        self._worktree.try_out(test.path, test.content)
        ruling = self._suite.judge(test.path, test.title, target.files, self.coverage)
        self._worktree.require_only(test.path)
        if ruling.coverage is None:
            self._worktree.undo()
            return ruling
        change = ruling.coverage.tally(target.files).change_from(self.coverage.tally(target.files))
        lines = [
            f"Test {test.title.removeprefix('spec: ')}",
            "",
            f"Path: {code_path}",
            f"Coverage of {target.file}: {change}",
        ]
        self._worktree.commit(test.path, "\n".join(map(printable, lines)))
        self.coverage = ruling.coverage
        target.kept()
        return ruling
