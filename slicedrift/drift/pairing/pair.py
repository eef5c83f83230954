"""What pairing says of one scenario."""

from enum import StrEnum
from typing import NamedTuple

from slicedrift.core.steps import Scenario, Spec, Storyline
from slicedrift.drift.comparing.comparison import Agreement, Comparison
from slicedrift.drift.comparing.error_texts import ErrorMatch


class Result(StrEnum):
    IN_SYNC = "in-sync"
    CHANGED = "changed"
    UNDESIGNED = "undesigned"
    UNVERIFIED = "unverified"
    """It has a spec, but its steps or one of its assertions could not be read."""
    UNREADABLE = "unreadable"
    """Unreadable, with no step and no partner."""
    SKIPPED = "skipped"
    IGNORED = "ignored"


class Pair(NamedTuple):
    scenario: Scenario
    result: Result
    spec: Spec | None = None
    pass_number: int | None = None
    comparison: Comparison = Comparison(Agreement.AGREE)
    same_steps: bool = False
    in_saved_order: bool = False
    storyline: Storyline | None = None
    """The one that it is a stretch of. For a scenario left over: one with its steps, whose values it contradicts."""
    near: Spec | None = None
    """For a scenario left over: a spec left over that has the same steps."""
    stale_pin: bool = False

    @property
    def is_confirmed(self) -> bool:
        """In sync, with at least one value or error text compared, and none that differs."""
        values = self.comparison
        if self.result is not Result.IN_SYNC or values.differences or values.error.match is ErrorMatch.UNRELATED:
            return False
        return values.equal > 0 or values.error.match is ErrorMatch.SHARES_A_WORD
