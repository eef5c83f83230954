"""Verdicts and their findings, each worked out once, and as early as it can be."""

from collections import Counter
from collections.abc import Iterable

from slicedrift.core.errors import blame_on_bug
from slicedrift.core.findings import Finding
from slicedrift.core.model import Model, Slice, State
from slicedrift.core.steps import TestFile
from slicedrift.drift import rules
from slicedrift.drift.assignment import Assignment, Placed, broken_file
from slicedrift.drift.unsupported import Unsupported
from slicedrift.drift.verdict import Verdict


class Docket:
    def __init__(self, model: Model, unsupported: Unsupported) -> None:
        self._model = model
        self.unsupported = unsupported
        self._verdicts: dict[Slice, tuple[tuple[int, bool], Verdict]] = {}
        self._findings: dict[Verdict, list[Finding]] = {}

    def take_in(self, assignment: Assignment, paths: list[str], files: Iterable[TestFile]) -> None:
        """Judge a slice as soon as the files named after it are in, while workers still read the others."""
        awaited = Counter(slice_ for path in paths for slice_ in assignment.placer.by_path(path).slices)
        for file in files:
            assignment.add([file])
            for slice_ in assignment.placer.by_path(file.path).slices:
                awaited[slice_] -= 1
                if not awaited[slice_] and slice_.state is State.DESIGNED:
                    self.findings(
                        self.verdict(slice_, assignment.by_slice.get(slice_, []), slice_ in assignment.blocked)
                    )

    def verdict(self, slice_: Slice, placed: list[Placed], is_blocked: bool) -> Verdict:
        # Scenarios are only ever added, so their number shows whether an earlier verdict still holds.
        basis = len(placed), is_blocked
        if slice_ not in self._verdicts or self._verdicts[slice_][0] != basis:
            try:
                verdict = Verdict(self._model, slice_, placed, is_blocked, slice_ in self.unsupported.slices)
            except Exception as error:
                verdict = Verdict(self._model, slice_, placed, is_blocked=True)
                self._findings[verdict] = self.give_up(verdict, error)
            self._verdicts[slice_] = basis, verdict
        return self._verdicts[slice_][1]

    def findings(self, verdict: Verdict) -> list[Finding]:
        if verdict not in self._findings:
            try:
                self._findings[verdict] = list(rules.findings_of(verdict, self._model))
            except Exception as error:
                self._findings[verdict] = self.give_up(verdict, error)
        return self._findings[verdict]

    @staticmethod
    def give_up(verdict: Verdict, error: Exception) -> list[Finding]:
        """A bug that one slice brings out costs only that slice."""
        verdict.is_judged, verdict.pairs, verdict.untested = False, [], []
        slice_, bug = verdict.slice, blame_on_bug(error)
        path = slice_.file or (verdict.placed[0].scenario.file if verdict.placed else slice_.code_slice)
        return [broken_file(path, bug, slice_)._replace(problem=f"'{slice_.title}' cannot be judged: {bug.cause}.")]
