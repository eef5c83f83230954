"""Standing in for Axon's fixtures: `AggregateTestFixture` and `SagaTestFixture` of 4, and `AxonTestFixture` of 5."""

from collections.abc import Callable
from enum import Enum, auto
from typing import ClassVar

from slicedrift.core.steps import Kind, Steps, Style
from slicedrift.frontends.axon.matchers import matched_class, matched_messages, matched_text
from slicedrift.frontends.common.asserted_outcomes import error_step, read_model_step
from slicedrift.frontends.common.assertion_log import Asserted, AssertionLog, Relation
from slicedrift.frontends.common.found_tests import FoundChain
from slicedrift.frontends.common.message_steps import MessageSteps
from slicedrift.languages.common.evaluation.evaluator import Evaluator
from slicedrift.languages.common.evaluation.known_values import (
    BoundLambda,
    Evaluated,
    Opaque,
    Passed,
    StandIn,
    class_name,
    passed,
)

_GIVES_EVENTS = ("given", "andGiven", "givenAPublished", "andThenAPublished", "published")
_PAST_BY_OTHER_MEANS = {
    **dict.fromkeys(("givenCommands", "andGivenCommands"), "commands, whose events only a run shows"),
    **dict.fromkeys(("givenState", "execute", "executeAsync"), "code that sets a state"),
    **dict.fromkeys(("andThenTimeElapses", "andThenTimeAdvancesTo"), "time that passes"),
}
_WHEN_BY_OTHER_MEANS = (
    "whenTimeElapses",
    "whenTimeAdvancesTo",
    "whenThenTimeElapses",
    "whenThenTimeAdvancesTo",
    "whenConstructing",
    "whenInvoking",
)
_ADDS_NOTHING = (
    *("givenNoPriorActivity", "noPriorActivity", "givenCurrentTime", "andGivenCurrentTime"),
    *("givenAggregate", "andThenAggregate", "whenAggregate", "nothing"),
)


class _Stage(Enum):
    """How far a chain has come. Axon 5 has an `events` and a `commands` in each stage."""

    GIVEN = auto()
    WHEN = auto()
    THEN = auto()


class FixtureChain(StandIn):
    """One given/when/then on a fixture. Other libraries have a `given` too, so it counts only once it is sure."""

    def __init__(self, run: Evaluator, log: AssertionLog, go_on: Callable[[], "FixtureChain"]) -> None:
        """`go_on` gives the chain that Axon 5's `and()` starts."""
        self._run = run
        self._log = log
        self._go_on = go_on
        self._stage = _Stage.GIVEN
        self._steps = MessageSteps()
        self._given: Steps = ()
        self._when: Steps = ()
        self._events: Steps | None = None
        self._commands: Steps | None = None
        self._about_the_error: list[Asserted] = []
        self._about_a_view: list[Asserted] = []
        self._has_a_given = False
        self._is_of_another_library = False

    @property
    def has_acted(self) -> bool:
        return self._stage is not _Stage.GIVEN or self._is_of_another_library

    def follow(self, earlier: "FixtureChain") -> None:
        """Axon 5 keeps the events of the earlier chain on the same fixture."""
        self._given = earlier._given + tuple(step for step in earlier._when if step.kind is Kind.EVENT)
        self._given += earlier._events or ()
        has_unnamed_events = earlier._has_a_command and earlier._events is None and not earlier._about_the_error
        if earlier._steps.problem or has_unnamed_events:
            self._steps.fail("it goes on from a chain whose events are not known")

    def call(self, name: str, arguments: Passed) -> Evaluated:
        if name == "and":
            return self._go_on()
        # Mockito's `then` takes an answer, and the `expect` of RestAssured takes nothing.
        if name == ("then" if arguments.values else "expect"):
            self._is_of_another_library = True
        if self._run.doubt:
            self._steps.fail(self._run.doubt)
        if name.startswith("expect") or name == "then":
            self._stage = _Stage.THEN
        if self._stage is _Stage.THEN:
            if expect := self._EXPECTATIONS.get(name):
                expect(self, arguments)
        elif not self._add_input(name, arguments):
            self._is_of_another_library = True
            return Opaque(f"`{name}(…)` is not evaluated")
        return self

    # Given and when

    def _add_input(self, name: str, arguments: Passed) -> bool:
        """False for a method that no fixture has."""
        self._has_a_given |= name.startswith("given")
        if name.startswith("when"):
            self._stage = _Stage.WHEN
        if name in _GIVES_EVENTS:
            self._given += self._steps.of_all(arguments, Kind.EVENT, "given")
        elif name in ("event", "events", "whenPublishingA", "publishes"):
            self._add_messages(Kind.EVENT, arguments if name == "events" else _first(arguments))
        elif name in ("when", "command", "commands"):
            self._add_messages(Kind.COMMAND, _first(arguments))
        elif name in _PAST_BY_OTHER_MEANS:
            self._steps.fail(f"its past is given as {_PAST_BY_OTHER_MEANS[name]}")
        elif name in _WHEN_BY_OTHER_MEANS:
            self._steps.fail(f"`{name}` takes no command")
        else:
            return name in _ADDS_NOTHING
        return True

    def _add_messages(self, kind: Kind, arguments: Passed) -> None:
        if self._stage is _Stage.WHEN:
            self._when += self._steps.of_all(arguments, kind, "when")
        elif kind is Kind.EVENT:
            self._given += self._steps.of_all(arguments, kind, "given")
        else:
            self._steps.fail(f"its past is given as {_PAST_BY_OTHER_MEANS['givenCommands']}")

    # Then

    def _expect_events(self, arguments: Passed) -> None:
        self._events = self._steps.of_all(arguments, Kind.EVENT, "then")

    def _expect_commands(self, arguments: Passed) -> None:
        self._commands = self._steps.of_all(arguments, Kind.COMMAND, "then")

    def _expect_matching_events(self, arguments: Passed) -> None:
        if (messages := matched_messages(arguments.at(0))) is not None:
            self._expect_events(passed(*messages))
        elif self._events is None:
            self._steps.fail("its events are checked by a matcher or a callback, which is not evaluated")

    def _expect_exception(self, arguments: Passed) -> None:
        self._about_the_error.append(Asserted(None, Relation.PRESENT))
        for value in map(matched_class, arguments.values):
            if class_name(value):
                self._about_the_error.append(Asserted(None, Relation.INSTANCE_OF, value))
            elif isinstance(value, BoundLambda):
                self._about_the_error += self._asserted_in(value, Opaque("it is the error"))
            else:
                self._about_the_error.append(Asserted(None, Relation.CONTAINS, matched_text(value)))

    def _expect_a_state(self, arguments: Passed) -> None:
        self._about_a_view += self._asserted_in(arguments.at(0), Opaque("it is read from the application"))

    def _await(self, arguments: Passed) -> None:
        self._run.call(arguments.at(0), passed(self))

    def _asserted_in(self, callback: Evaluated, argument: Opaque) -> list[Asserted]:
        before = len(self._log.entries)
        self._run.call(callback, passed(argument))
        return self._log.entries[before:]

    _EXPECTATIONS: ClassVar[dict[str, Callable[["FixtureChain", Passed], None]]] = {
        **dict.fromkeys(("expectEvents", "expectPublishedEvents", "expectNoEvents"), _expect_events),
        **dict.fromkeys(("events", "noEvents"), _expect_events),
        **dict.fromkeys(("expectDispatchedCommands", "expectNoDispatchedCommands"), _expect_commands),
        **dict.fromkeys(("commands", "noCommands"), _expect_commands),
        **dict.fromkeys(("expectEventsMatching", "eventsSatisfy", "eventsMatch"), _expect_matching_events),
        **dict.fromkeys(("expectException", "expectExceptionMessage"), _expect_exception),
        **dict.fromkeys(("exception", "exceptionSatisfies"), _expect_exception),
        "expect": _expect_a_state,
        "await": _await,
    }

    # The scenario

    @property
    def _has_a_command(self) -> bool:
        return any(step.kind is Kind.COMMAND for step in self._when)

    def finished(self) -> FoundChain | None:
        """None for what turned out to be no chain."""
        is_unchecked = self._stage is _Stage.WHEN and self._has_a_given
        if self._is_of_another_library or not (self._stage is _Stage.THEN or is_unchecked):
            return None
        style = Style.DECIDER if self._has_a_command else Style.WORKFLOW
        given, when = self._given, self._when
        then = self._stated_outcome()
        if then is None and self._about_a_view and not self._has_a_command:
            style, given, when = Style.VIEW, given + when, ()
            then = read_model_step(self._about_a_view, self._steps)
        elif then is None:
            self._steps.fail("it does not say which events it expects")
        return FoundChain(style, given, when, then or (), None, self._steps.problem, self._steps.unread_assertion)

    def _stated_outcome(self) -> Steps | None:
        if self._about_the_error:
            return error_step(self._about_the_error)
        if self._has_a_command:
            return self._events
        if self._events is None and self._commands is None:
            return None
        return (self._commands or ()) + (self._events or ())


def _first(arguments: Passed) -> Passed:
    """What follows a message is its metadata."""
    return arguments._replace(positional=arguments.values[:1], named={})
