"""What a test did while it was evaluated."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, cast

from slicedrift.core.steps import Steps, Style
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import Fact


class Chain(NamedTuple):
    """One given/when/then, before it is known which test it is part of."""

    style: Style
    given: Steps
    when: Steps
    then: Steps
    projection: str | None = None
    problem: str | None = None
    unread_assertion: str | None = None
    position: int = 0
    """The byte at which the test's own code for it ends. Set only where a comment may speak of it."""


class Recording:
    def __init__(self) -> None:
        self.chains: list[Chain] = []
        self.unfinished: dict[object, Callable[[], Chain]] = {}
        """Chains that have a `when`, and no `then` yet."""
        self.facts: list[Fact] = []
        """What the assertions say."""
        self.decisions: list[object] = []
        """Direct calls to `decide`."""
        self.without_value = 0
        """How many assertions were understood and give no value, such as a negated one."""
        self.assertions = 0
        """How many were made in all."""
        self.unread_assertions: list[str] = []
        """Why each of those that were not understood was not."""
        self.skipped = False
        self.may_be_skipped = False
        self.problem: str | None = None


class Recorder(Protocol):
    recording: Recording

    def record(self, chain: Chain) -> None: ...


def recorder_of(run: Interpreter) -> Recorder:
    return cast(Recorder, run.host)
