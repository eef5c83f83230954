"""What a run of `generate` is asked to do, and what it comes to."""

from dataclasses import dataclass, field
from enum import Enum, auto

from slicedrift.codegen.confidence import ScoredTest
from slicedrift.drift.results import Analysis


class Extent(Enum):
    """How far a run goes."""

    DIFF = auto()
    """It shows what it would write."""
    WRITE = auto()
    WRITE_AND_RUN = auto()


class UnjudgedInput(Exception):
    """Some input cannot be judged. Nothing is generated then: an unread test may be the one that would be written."""

    def __init__(self, analysis: Analysis) -> None:
        super().__init__()
        self.analysis = analysis


@dataclass
class Generation:
    """The result of a run."""

    analysis: Analysis
    """Of the projects as they were before."""
    if_none: str
    """What to say if there is no test."""
    tests: list[ScoredTest] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    diff: list[str] = field(default_factory=list)
    """Only for a run that writes nothing."""
    has_rejected_criteria: bool = False
    """The language model gave no usable test for some."""
    why_no_model: str | None = None
    """Set where criteria need a language model, and none is set up."""
    model_stopped: bool = False
    """The language model could be asked no more before the work was done."""

    @property
    def is_unfinished(self) -> bool:
        return self.why_no_model is not None or self.model_stopped

    @property
    def has_failed(self) -> bool:
        return self.has_rejected_criteria or any(test.draft.has_failed for test in self.tests)
