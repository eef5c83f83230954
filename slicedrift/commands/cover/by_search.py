"""A decider as a target: its tests are proposed by the search."""

from collections.abc import Callable

from slicedrift.commands.cover.deciders import Decider
from slicedrift.commands.cover.found_paths import FoundPath
from slicedrift.commands.cover.journal import AttemptStatus
from slicedrift.commands.cover.search_request import SearchContext
from slicedrift.commands.cover.search_results import SearchResults, search_decider
from slicedrift.commands.cover.targets import Proposal
from slicedrift.toolchain.coverage_reports import Coverage

_SEARCH_SECONDS = 60


class SearchTarget:
    """A decider that is searched once. It then proposes its bugs, its tests and its notes, in that order."""

    def __init__(self, context: SearchContext, decider: Decider) -> None:
        self._context = context
        self._decider = decider
        self.file = decider.file
        self.files = decider.files
        self._results: SearchResults | None = None
        self._untested: list[FoundPath] = []
        self._points_of_last: frozenset[str] = frozenset()

    def propose(self, coverage: Coverage, is_tried: Callable[[str], bool], seconds: float) -> Proposal | None:
        if self._results is None:
            self._results = search_decider(self._context, self._decider, coverage, min(seconds, _SEARCH_SECONDS))
            self._untested = self._results.paths
        if bug := _first_untried(self._results.bugs, is_tried):
            return bug
        reached = self._context.reached
        self._untested = [path for path in self._untested if path.points - reached and not is_tried(path.code_path)]
        if coverage.totals(self.files).percent == 100:
            self._untested = [path for path in self._untested if path.is_new_refusal]
        if not self._untested:
            return _first_untried(self._results.notes, is_tried)
        path = self._untested.pop(0)
        self._points_of_last = path.points
        return _proposal_for(path, self._results)

    def note_kept(self) -> None:
        self._context.reached.update(self._points_of_last)


def _first_untried(proposals: list[Proposal], is_tried: Callable[[str], bool]) -> Proposal | None:
    return next((proposal for proposal in proposals if not is_tried(proposal.code_path)), None)


def _proposal_for(path: FoundPath, results: SearchResults) -> Proposal:
    if not path.is_steady:
        reason = f"its outcome turns on the clock or on chance: {path.input_text}"
        return Proposal(path.code_path, None, AttemptStatus.FLAKY, reason)
    if error := results.type_errors.get(path.code_path):
        return Proposal(path.code_path, None, AttemptStatus.TEST_FAILED, f"it does not compile: {error}")
    return Proposal(path.code_path, results.writer.test_for(path))
