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
    deductions: list[tuple[int, str]] = field(default_factory=list)
    """Points and reasons, for the faults that only a language model's test can have."""
    expects: str = ""
    """What should happen, where no spec says it."""

    @property
    def has_run(self) -> bool:
        return self.outcome in (RunOutcome.PASSED, RunOutcome.DISAGREES)

    @property
    def has_failed(self) -> bool:
        return self.outcome in (RunOutcome.DISAGREES, RunOutcome.COULD_NOT_RUN)
