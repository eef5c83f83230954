"""What the loop needs of a target, whoever proposes its tests."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from slicedrift.commands.cover.coverage import Coverage
from slicedrift.commands.cover.journal import Status


class NewTest(NamedTuple):
    path: str
    title: str
    content: bytes
    """Of the whole file."""


class Proposal(NamedTuple):
    code_path: str
    test: NewTest | None = None
    status: Status = Status.BUG_FOUND
    """With `reason`: why there is no test to try."""
    reason: str = ""
    is_attempt: bool = True
    """False for a mere note in the log, which brings the target no nearer to a rest."""


class Skipped(Exception):
    """Why a target cannot be worked on."""


class Target(Protocol):
    @property
    def file(self) -> str: ...

    @property
    def files(self) -> list[str]:
        """Those whose coverage counts for it."""

    def propose(self, coverage: Coverage, is_tried: Callable[[str], bool], seconds: float) -> Proposal | None:
        """None once nothing more is reachable. `is_tried` knows the code paths of the log. May raise Skipped."""

    def kept(self) -> None:
        """Its last proposal was."""
