"""What the loop needs of a target, whether the search or a language model proposes its tests."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from slicedrift.commands.cover.journal import AttemptStatus
from slicedrift.toolchain.coverage_reports import Coverage


class NewTest(NamedTuple):
    """A test that is to be tried."""

    path: str
    title: str
    content: bytes
    """Of the whole file."""
    is_of_new_refusal: bool = False
    """It is worth keeping even if it takes no new branch, as where one helper throws for many rules."""


class Proposal(NamedTuple):
    """A target's next row for the log: a test to try for a path through the code, or why that path gets none."""

    code_path: str
    test: NewTest | None = None
    status: AttemptStatus = AttemptStatus.BUG_FOUND
    """Only where there is no test, like `reason`."""
    reason: str = ""
    is_attempt: bool = True
    """False for a mere note in the log, which brings the target no nearer to a rest."""


class Skipped(Exception):
    """Why a target cannot be worked on."""


class Target(Protocol):
    """Code that is to be covered: a decider, or another source file."""

    @property
    def file(self) -> str: ...

    @property
    def files(self) -> list[str]:
        """Those whose coverage counts for it."""

    def propose(self, coverage: Coverage, is_tried: Callable[[str], bool], seconds: float) -> Proposal | None:
        """None once nothing more is reachable. `is_tried` knows the code paths of the log. May raise Skipped."""

    def note_kept(self) -> None:
        """Tells it that the test it last proposed was committed."""
