"""Stand-ins for Emmett's specifications, which record each `given(…).when(…).then…(…)`."""

from typing import NamedTuple

from tree_sitter import Node

from slicedrift.core.steps import Kind, Steps, Style
from slicedrift.frontends.emmett.expected_errors import expected_error, is_class
from slicedrift.frontends.emmett.messages import StepReader
from slicedrift.frontends.emmett.outcomes import asserted_events, asserted_read_model, facts_from
from slicedrift.frontends.emmett.recording import Chain, recorder_of
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import (
    PREFERENCE,
    UNDEFINED,
    Function,
    Js,
    Lazy,
    Native,
    Unknown,
    argument,
    forced,
)
from slicedrift.languages.typescript.syntax import field, parts, text_of

# What recording takes from the evaluator's budget.
_COST_OF_A_CHAIN = 50
_COST_OF_A_STEP = 3


class _UnderTest(NamedTuple):
    """What a specification was made for: a decider, a workflow, or a projection of some name."""

    style: Style
    projection: str | None = None


def specification(name: str, style: Style) -> Native:
    """An object such as `DeciderSpecification`, whose `for` makes a `given`."""

    def for_(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        if style is Style.VIEW:
            return _given(_UnderTest(style, _projection_name(run, argument(arguments, 0))))
        return _given(_UnderTest(style))

    return Native(name, lambda *_: Unknown(f"`{name}` is no function"), {"for": Native("for", for_)})


def _given(under_test: _UnderTest) -> Native:
    def given(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        return {"when": _when(under_test, _passed(arguments))}

    return Native("given", given, {PREFERENCE: 0})


def _when(under_test: _UnderTest, history: Js) -> Native:
    def when(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        chain = _StartedChain(under_test, history, _passed(arguments))
        recorder_of(run).recording.unfinished[chain] = chain.unfinished
        return chain.endings()

    return Native("when", when)


def _passed(arguments: list[Js]) -> Js:
    """Emmett cannot run on `undefined`, so a variable that seems to hold it was set out of sight."""
    if not arguments:
        return UNDEFINED
    if arguments[0] is UNDEFINED:
        return Unknown("it is set only at run time")
    return argument(arguments, 0)


class _StartedChain:
    """A chain up to its `when`. Like Emmett, it looks at its values only when it is ended."""

    def __init__(self, under_test: _UnderTest, given: Js, when: Js) -> None:
        self._style = under_test.style
        self._projection = under_test.projection
        self._given = given
        self._when = when

    def endings(self) -> dict[str, Js]:
        return {
            "then": Native("then", self._then),
            "thenThrows": Native("thenThrows", self._then_throws),
            "thenNothingHappened": Native("thenNothingHappened", self._then_nothing_happened),
        }

    def unfinished(self) -> Chain:
        reader = StepReader()
        given, when = self._given_and_when(reader)
        reader.fail("the chain has no `then`, so it checks nothing")
        return Chain(self._style, given, when, (), self._projection, reader.problem)

    def _kind(self, usual: Kind) -> Kind | None:
        """A workflow takes and makes both commands and events."""
        return None if self._style is Style.WORKFLOW else usual

    def _given_and_when(self, reader: StepReader) -> tuple[Steps, Steps]:
        history = self._given
        if isinstance(history, dict) and "events" in history and "type" not in history:  # MongoDB's form
            history = forced(history["events"])
        given = reader.steps(history, Kind.EVENT, "given")
        if self._style is Style.VIEW:
            return given + reader.steps(self._when, Kind.EVENT, "when"), ()
        # In a list, so that anything but one message is reported.
        return given, reader.steps([self._when], self._kind(Kind.COMMAND), "when")

    def _then(self, run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        reader = StepReader()
        given, when = self._given_and_when(reader)
        recorder_of(run).recording.unread_assertions.clear()  # those so far were not about this chain
        then = self._outcome(run, argument(arguments, 0, None), reader)
        self._record(run, given, when, then, reader)
        return UNDEFINED

    def _outcome(self, run: Interpreter, expected: Js, reader: StepReader) -> Steps:
        if self._style is Style.VIEW:
            return asserted_read_model(run, expected, reader)
        kind = self._kind(Kind.EVENT)
        if isinstance(expected, Function):
            events = Unknown("the events are known only at run time", source=self)
            return asserted_events(facts_from(run, expected, events), self, reader, kind)
        return reader.steps(expected, kind, "then")

    def _then_nothing_happened(self, run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        return self._then(run, this, [[]])

    def _then_throws(self, run: Interpreter, this: Js, checks: list[Js]) -> Js:
        reader = StepReader()
        given, when = self._given_and_when(reader)
        recorder_of(run).recording.unread_assertions.clear()
        for check in checks:
            if isinstance(check, Unknown) and check.failed:
                reader.fail(check.reason)
            elif isinstance(check, Unknown) and not is_class(check):
                reader.doubt(f"its check of the error cannot be worked out: {check.reason}")
        self._record(run, given, when, expected_error(run, checks), reader)
        return UNDEFINED

    def _record(self, run: Interpreter, given: Steps, when: Steps, then: Steps, reader: StepReader) -> None:
        recorder = recorder_of(run)
        recorder.recording.unfinished.pop(self, None)
        for reason in recorder.recording.unread_assertions:
            reader.doubt(reason)
        recorder.record(
            Chain(self._style, given, when, then, self._projection, reader.problem, reader.unread_assertion)
        )
        run.spend(_COST_OF_A_CHAIN + _COST_OF_A_STEP * (len(given) + len(then)) + reader.steps_taken)


def _projection_name(run: Interpreter, options: Js) -> str | None:
    """What the test calls its projection. The projection's own file need not be read for that."""
    if isinstance(options, dict):
        projection = options.get("projection")
        if type(projection) is Lazy:
            return projection.name
        if isinstance(projection, Unknown) and projection.name:
            return projection.name
    if run.site is None:
        return None
    call, _ = run.site
    return _projection_written_in(call)


def _projection_written_in(call: Node) -> str | None:
    """`Tabs`, for `{ projection: Tabs }`, `{ projection: views.Tabs }` or `{ projection: Tabs() }`."""
    for options in parts(field(call, "arguments")):
        for pair in parts(options):
            if pair.type == "pair" and text_of(field(pair, "key")) == "projection":
                return _last_name_in(field(pair, "value"))
    return None


def _last_name_in(expression: Node) -> str | None:
    callee = expression.child_by_field_name("function") or expression
    name = callee.child_by_field_name("property") or callee
    if name.type.endswith("identifier"):
        return text_of(name)
    return None
