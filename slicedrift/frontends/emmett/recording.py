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


class Decision:
    """One direct call to `decide`. It is the `source` of the unknown value that the call returns."""

    def __init__(self, given: Steps, when: Steps, problem: str | None) -> None:
        self.given = given
        self.when = when
        self.problem = problem
        self.error: Steps = ()
        """The error that the test expects the call to throw."""


class Recording:
    """The chains, assertions and calls to `decide` of one test or hook."""

    def __init__(self) -> None:
        self.chains: list[Chain] = []
        self.unfinished: dict[object, Callable[[], Chain]] = {}
        """Chains that have a `when`, and no `then` yet."""
        self.facts: list[Fact] = []
        """What the assertions say."""
        self.decisions: list[Decision] = []
        self.assertions = 0
        """How many assertions were understood."""
        self.without_value = 0
        """How many of those give no value, such as a negated one."""
        self.unread_assertions: list[str] = []
        """The reason for each assertion that was not understood."""
        self.skipped = False
        self.may_be_skipped = False
        self.problem: str | None = None


class RecordingHost(Protocol):
    """The evaluator's host, as the stand-ins for Emmett and for assertions see it."""

    recording: Recording

    def record(self, chain: Chain) -> None: ...


def recorder_of(run: Interpreter) -> RecordingHost:
    return cast(RecordingHost, run.host)
