"""One generated test, and what has been found out about it."""

from dataclasses import dataclass, field
from enum import StrEnum

from slicedrift.core.steps import Spec

LOW = "CONFIDENCE: low"
"""Starts the comment above a test that gives one of its doubts."""


class RunOutcome(StrEnum):
    """What came of running a generated test."""

    NOT_RUN = "not run"
    PASSED = "passed"
    DISAGREES = "disagrees"
    """It ran and failed, so the code and the design disagree."""
    OTHER_WORDS = "worded otherwise"
    """The code refuses, as the design says, with a text that is not the design's."""
    INCONCLUSIVE = "inconclusive"
    """It failed, and one of its guesses may be the cause."""
    COULD_NOT_RUN = "could not run"


@dataclass(eq=False)
class Draft:
    """A generated test. Its fields are filled in as it is placed in a file, compiled and run."""

    slice: str
    """The title of its slice."""
    spec: Spec
    title: str
    text: str = ""
    doubts: list[str] = field(default_factory=list)
    """Why it is marked low, or why it is a todo."""
    guesses: list[str] = field(default_factory=list)
    """What it assumes where the design is silent or unclear, and could fail on."""
    own_refusal: str = ""
    """The text of the code's error that it expects, if the code has one in the design's words."""
    has_other_steps: bool = False
    """It completes an automation's spec, so `check` cannot take it to be in sync."""
    is_todo: bool = False
    file: str = ""
    lines: range = range(0)
    unresolved: list[str] = field(default_factory=list)
    """The modules that it imports, and that are not there."""
    compile_errors: list[str] | None = None
    """None where nothing has compiled it."""
    outcome: RunOutcome = RunOutcome.NOT_RUN
    failure: str = ""
    """What the code did instead, or why the test could not run."""
    differences: list[str] = field(default_factory=list)
    """The values in which the code's result departs from the design's."""
    deductions: list[tuple[int, str]] = field(default_factory=list)
    """Points and reasons, for the faults that only a language model's test can have."""
    expects: str = ""
    """What should happen, where no spec says it."""

    @property
    def has_run(self) -> bool:
        return self.outcome not in (RunOutcome.NOT_RUN, RunOutcome.COULD_NOT_RUN)

    @property
    def has_failed(self) -> bool:
        return self.outcome not in (RunOutcome.NOT_RUN, RunOutcome.PASSED)
