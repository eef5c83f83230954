"""The result of the pipeline for one project."""

from typing import TYPE_CHECKING, NamedTuple

from slicedrift.core.findings import Finding
from slicedrift.core.model import Model
from slicedrift.core.rules import UNJUDGED
from slicedrift.core.steps import TestFile
from slicedrift.drift.blind_spots import BlindSpots
from slicedrift.drift.code_slice.plan import Change
from slicedrift.drift.placing.placed_files import PlacedTest
from slicedrift.drift.verdict import Verdict
from slicedrift.project.opening import Project

if TYPE_CHECKING:
    from slicedrift.drift.source.compared import ComparedSource


class Judgement(NamedTuple):
    """One project's verdicts, its findings, and the changes that its `code-slice.json` files need."""

    project: Project
    model: Model
    verdicts: list[Verdict]
    findings: list[Finding]
    changes: list[Change]
    unplaced_tests: list[PlacedTest]
    """Tests that are in no verdict: they fit no slice or several."""
    test_files: dict[str, TestFile]
    blind_spots: BlindSpots
    source: "ComparedSource | None" = None
    """None where the source was not compared."""

    @property
    def is_of_everything(self) -> bool:
        """The whole project was asked for, and no file of it was broken or ambiguous."""
        return self.project.is_wholly_selected and all(finding.rule not in UNJUDGED for finding in self.findings)
