"""`given(…).when(…).then…(…)`."""

from typing import NamedTuple

from slicedrift.core.steps import Kind, Steps, Style
from slicedrift.frontends.emmett.messages import Messages
from slicedrift.frontends.emmett.outcomes import (
    asserted_events,
    asserted_read_model,
    expected_error,
    facts_from,
    is_class,
)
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


class _Subject(NamedTuple):
    style: Style
    projection: str | None


class Started:
    """A chain up to its `when`. Like Emmett, it looks at its values only when it is ended."""

    def __init__(self, subject: _Subject, given: Js, when: Js) -> None:
        self._subject = subject
        self._given = given
        self._when = when

    def endings(self) -> dict[str, Js]:
        return {
            "then": Native("then", self._then),
            "thenThrows": Native("thenThrows", self._then_throws),
            "thenNothingHappened": Native("thenNothingHappened", lambda run, *_: self._then(run, UNDEFINED, [[]])),
        }

    def unfinished(self) -> Chain:
        messages = Messages()
        given, when = self._inputs(messages)
        problem = messages.problem or "the chain has no `then`, so it checks nothing"
        return Chain(self._subject.style, given, when, (), self._subject.projection, problem)

    @property
    def _either_kind(self) -> bool:
        return self._subject.style is Style.WORKFLOW

    def _inputs(self, messages: Messages) -> tuple[Steps, Steps]:
        history = self._given
        if isinstance(history, dict) and "events" in history and "type" not in history:  # MongoDB's form
            history = forced(history["events"])
        given = messages.steps(history, Kind.EVENT, "given")
        if self._subject.style is Style.VIEW:
            return given + messages.steps(self._when, Kind.EVENT, "when"), ()
        trigger = None if self._when is UNDEFINED else self._when
        return given, messages.steps([trigger], None if self._either_kind else Kind.COMMAND, "when")

    def _then(self, run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        messages, expected = Messages(), argument(arguments, 0, None)
        inputs, kind = self._inputs(messages), None if self._either_kind else Kind.EVENT
        recorder_of(run).recording.unread_assertions.clear()  # those so far were not about this chain
        if self._subject.style is Style.VIEW:
            then = asserted_read_model(run, expected, messages)
        elif isinstance(expected, Function):
            events = Unknown("the events are known only at run time", source=self)
            then = asserted_events(facts_from(run, expected, events), self, messages, kind)
        else:
            then = messages.steps(expected, kind, "then")
        return self._end(run, inputs, then, messages)

    def _then_throws(self, run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        messages = Messages()
        inputs = self._inputs(messages)
        recorder_of(run).recording.unread_assertions.clear()
        for check in arguments:
            if isinstance(check, Unknown) and check.failed:
                messages.fail(check.reason)
            elif isinstance(check, Unknown) and not is_class(check):
                messages.doubt(f"its check of the error cannot be worked out: {check.reason}")
        return self._end(run, inputs, expected_error(run, arguments), messages)

    def _end(self, run: Interpreter, inputs: tuple[Steps, Steps], then: Steps, messages: Messages) -> Js:
        recorder = recorder_of(run)
        recorder.recording.unfinished.pop(self, None)
        for reason in recorder.recording.unread_assertions:
            messages.doubt(reason)
        style, projection = self._subject
        recorder.record(Chain(style, *inputs, then, projection, messages.problem, messages.unread_assertion))
        run.spend(50 + 3 * (len(inputs[0]) + len(then)) + messages.steps_taken)
        return UNDEFINED


def specification(name: str, style: Style) -> Native:
    def for_(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        subject = _Subject(style, _projection_name(run, argument(arguments, 0)) if style is Style.VIEW else None)
        return Native("given", lambda run, this, arguments: _given(subject, _passed(arguments)), {PREFERENCE: 0})

    return Native(name, lambda *_: Unknown(f"`{name}` is no function"), {"for": Native("for", for_)})


def _passed(arguments: list[Js]) -> Js:
    """Emmett cannot run on `undefined`, so a variable that seems to hold it was set out of sight."""
    return argument(arguments, 0, Unknown("it is set only at run time")) if arguments else UNDEFINED


def _given(subject: _Subject, events: Js) -> Js:
    def when(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        started = Started(subject, events, _passed(arguments))
        recorder_of(run).recording.unfinished[started] = started.unfinished
        return started.endings()

    return {"when": Native("when", when)}


def _projection_name(run: Interpreter, options: Js) -> str | None:
    """What the test calls its projection. The projection's own file need not be read for that."""
    projection = options.get("projection") if isinstance(options, dict) else None
    if type(projection) is Lazy:
        return projection.name
    if isinstance(projection, Unknown) and projection.name:
        return projection.name
    for given in parts(field(run.site[0], "arguments")) if run.site else ():
        for pair in parts(given):
            if pair.type == "pair" and text_of(field(pair, "key")) == "projection":
                value = field(pair, "value")
                value = value.child_by_field_name("function") or value
                value = value.child_by_field_name("property") or value
                return text_of(value) if value.type.endswith("identifier") else None
    return None
