"""What a run reports."""

from enum import StrEnum
from typing import NamedTuple

from slicedrift.core.steps import Scenario, Spec


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"

    def reaches(self, threshold: "Severity") -> bool:
        order = list(Severity)
        return order.index(self) <= order.index(threshold)


class Difference(NamedTuple):
    """One value that a test and its spec disagree on."""

    part: str
    step: str
    field: str
    design: str
    test: str


class Claim(NamedTuple):
    """A test as a baseline knows it. Both parts are digests."""

    title: str
    content: str
    """Its steps and compared values."""


class Finding(NamedTuple):
    rule: str
    problem: str
    advice: str
    severity: Severity = Severity.ERROR
    file: str | None = None
    line: int | None = None
    slice: str | None = None
    """The slice's title."""
    slice_id: str | None = None
    scenario: Scenario | None = None
    design: Spec | None = None
    differences: tuple[Difference, ...] = ()
    subject: str = ""
    """What tells this finding from others of its rule on the same test, such as a field's name."""
    fingerprint: str = ""
    claims: tuple[Claim, ...] = ()
    """One for each test that it is about."""
    traceback: str = ""
    """Where a bug in slicedrift is the cause."""
    project: str = ""
    """The path of its project's root: empty, but for a package in a monorepo."""
    at_most: Severity = Severity.ERROR
    """Lower where this case is milder than its rule, such as a spec of a slice that is not built yet."""

    @property
    def message(self) -> str:
        return f"{self.problem} {self.advice}"

    @property
    def test(self) -> str | None:
        return self.scenario.title if self.scenario else None

    @property
    def spec(self) -> str | None:
        return self.design.id if self.design else None
