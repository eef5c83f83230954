"""What an audit found."""

from typing import NamedTuple

from slicedrift.audit.scores import FileScore
from slicedrift.audit.test_plan import SlicePlan
from slicedrift.core.steps import Scenario
from slicedrift.drift.results import Analysis


class Audit(NamedTuple):
    """The findings, scores and plan of a run. All its paths are relative to the root of `analysis`."""

    analysis: Analysis
    """With the findings of the audit in place of drift."""
    files: list[FileScore]
    tests: list[Scenario]
    """The title and place of each test that runs."""
    plan: list[SlicePlan] | None
    min_score: int | None
    files_of_other_stacks: int
    """The test files in other languages than JavaScript and TypeScript that are left out, or cannot be read."""

    @property
    def misses_min_score(self) -> bool:
        return self.min_score is not None and any(file.score < self.min_score for file in self.files)
