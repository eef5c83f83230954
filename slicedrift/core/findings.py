"""What a run reports."""

from enum import StrEnum
from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.model import Slice
from slicedrift.core.steps import Scenario, Spec


class Severity(StrEnum):
    """How grave a finding is, the gravest first."""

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


class OtherSteps(NamedTuple):
    """A `given`, `when` or `then` that a test and its spec disagree on, with the names of each side's steps."""

    part: str
    design: tuple[str, ...]
    test: tuple[str, ...]


class Claim(NamedTuple):
    """Digests of a test's title and of what it claims, by which a baseline recognises the test."""

    title: str
    content: str
    """Its steps and compared values."""


class Rename(NamedTuple):
    """Something that seems to have one name on the board and another in the code."""

    what: str
    """`command`, `event`, `read model`, `field` or `slice`."""
    designed: str
    coded: str
    is_stored_field: bool = False
    """It is a field of an event, so a store keeps it under its old name."""


class Side(StrEnum):
    """What has to have changed, since an earlier commit, for a finding to appear."""

    DESIGN = "design"
    CODE = "code"
    BOTH = "both"


class Finding(NamedTuple):
    """One thing that a rule reports: what is wrong, where, and what to do next."""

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
    other_steps: tuple[OtherSteps, ...] = ()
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
    rename: Rename | None = None
    """The one that it reports, or follows from."""
    cause: str | None = None
    """The fingerprint of the `likely-rename` that it follows from."""
    own_advice: str = ""
    """For one with a cause: the advice that holds if that is no rename after all."""
    moved: Side | None = None
    """Only with `--since`."""

    @property
    def message(self) -> str:
        return f"{self.problem} {self.advice}"

    @property
    def test(self) -> str | None:
        return self.scenario.title if self.scenario else None

    @property
    def spec(self) -> str | None:
        return self.design.id if self.design else None

    def for_comments_in(self, path: str) -> "Finding":
        """With each pin in its advice written as a comment of that file's language."""
        return self._replace(advice=self.advice.replace("`// ", "`# ")) if path.endswith(".py") else self

    def about(self, slice_: Slice) -> "Finding":
        return self._replace(slice=slice_.title, slice_id=slice_.id)


def broken_file(path: str, error: BrokenFile, slice_: Slice | None = None) -> Finding:
    problem = f"{path} cannot be read: {error.cause}."
    finding = Finding("broken-file", problem, error.advice, file=path, line=error.line, traceback=error.traceback)
    return finding.about(slice_) if slice_ else finding
