"""What pairing says of one scenario."""

from enum import IntEnum, StrEnum
from typing import NamedTuple

from slicedrift.core.steps import Scenario, Spec, Storyline
from slicedrift.drift.comparing.comparison import Agreement, Comparison
from slicedrift.drift.comparing.error_texts import ErrorMatch


class Result(StrEnum):
    """How a scenario stands to the design."""

    IN_SYNC = "in-sync"
    CHANGED = "changed"
    UNDESIGNED = "undesigned"
    UNVERIFIED = "unverified"
    """It has a spec, but its steps or one of its assertions could not be read."""
    UNREADABLE = "unreadable"
    """Unreadable, with no step and no partner."""
    SKIPPED = "skipped"
    IGNORED = "ignored"


class PairedBy(IntEnum):
    """The pass that made a pair, with the number that `explain` and the docs give it."""

    PIN = 1
    TITLE_AND_STEPS = 2
    EVIDENCE = 3
    STORYLINE = 4
    TITLE = 5


class Pair(NamedTuple):
    """A scenario with the spec or storyline that it was paired with, if any, and how their values compare."""

    scenario: Scenario
    result: Result
    spec: Spec | None = None
    paired_by: PairedBy | None = None
    comparison: Comparison = Comparison(Agreement.AGREE)
    same_steps: bool = False
    in_saved_order: bool = False
    """The steps are the same only in the order of the file's array, not in that of their numbering."""
    storyline: Storyline | None = None
    """The one that it is a stretch of. For a scenario left over: one with its steps, whose values it contradicts."""
    near: Spec | None = None
    """For a scenario left over: a spec left over that has the same steps."""
    named: Spec | None = None
    """For a scenario left over with no such spec: the one left over that its title names, with other steps."""
    stale_pin: bool = False
    """Its `@spec` comment names nothing in the slice."""

    @property
    def is_checked(self) -> bool:
        """False where it may drift without a finding to say so, or with one that says only a part."""
        if self.result in (Result.CHANGED, Result.UNDESIGNED):
            return not self.scenario.problem
        return self.result is Result.IN_SYNC

    @property
    def is_confirmed(self) -> bool:
        """In sync, with at least one value or error text compared, and none that differs."""
        comparison = self.comparison
        if self.result is not Result.IN_SYNC or comparison.differences:
            return False
        if comparison.error.is_other_error:
            return False
        return comparison.equal > 0 or comparison.error.match is ErrorMatch.SHARES_A_WORD
