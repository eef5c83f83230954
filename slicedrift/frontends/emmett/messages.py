"""Turning evaluated commands and events into steps."""

from slicedrift.core.names import is_in_the_past_tense
from slicedrift.core.steps import MAX_STEPS, Kind, Step, Steps
from slicedrift.core.values import Data
from slicedrift.languages.typescript.evaluator.js_values import OPEN, UNDEFINED, Js, Unknown, forced
from slicedrift.languages.typescript.evaluator.plain_data import Exporter

_ENVELOPE = frozenset({"type", "kind", "metadata"})


class StepReader(Exporter):
    """Reads the steps of one scenario, and keeps the first reason why one could not be read."""

    unread_assertion: str | None = None

    def doubt(self, reason: str) -> None:
        """The steps are known, but not all that the test asserts of them."""
        self.unread_assertion = self.unread_assertion or reason

    def fail(self, problem: str) -> None:
        """The steps cannot be worked out."""
        self.problem = self.problem or problem

    def steps(self, messages: Js, kind: Kind | None, part: str) -> Steps:
        """Takes one message or a list of them. With no `kind`, each may be a command or an event."""
        if messages is UNDEFINED:
            return ()
        if type(messages) is not list:
            messages = [messages]
        if len(messages) > MAX_STEPS:
            self.fail(f"`{part}` has more than {MAX_STEPS:,} steps")
            return ()
        steps = []
        for message in messages:
            if name := self._name(message, part):
                steps.append(self._step(name, message, kind, part))
        return tuple(steps)

    def _name(self, message: Js, part: str) -> str | None:
        unknown = message
        if isinstance(message, dict):
            name = forced(message.get("type", message.get(OPEN)))
            if type(name) is str and name:
                return name
            unknown = name
        if isinstance(unknown, Unknown):
            self.fail(f"`{part}` cannot be worked out: {unknown.reason}")
        else:
            self.fail(f"`{part}` cannot be worked out: it is given something that has no `type`")
        return None

    def _step(self, name: str, message: dict[str, Js], kind: Kind | None, part: str) -> Step:
        data = forced(message.get("data", UNDEFINED))
        metadata = forced(message.get("metadata"))
        fields: Data = {}
        if isinstance(data, dict):
            fields = self.data(data)
            is_partial = OPEN in data
        else:
            self.value(data)  # notes the problem, if it should have been readable
            is_partial = not _ENVELOPE.issuperset(message)
        if unknown := _wholly_unknown(data):
            reason = f"the `data` of {name} cannot be worked out: {unknown.reason}"
            if part == "then":
                self.doubt(reason)
            else:
                self.fail(reason)
        metadata_names = tuple(metadata) if isinstance(metadata, dict) else ()
        return Step(kind or _kind_of(message, name), name, fields, partial=is_partial, metadata=metadata_names)


def is_message(value: Js) -> bool:
    return isinstance(value, dict) and type(value.get("type")) is str


def _wholly_unknown(data: Js) -> Unknown | None:
    """Also for an object of which neither all the keys nor any value is known."""
    if isinstance(data, dict) and OPEN in data and all(isinstance(value, Unknown) for value in data.values()):
        data = data[OPEN]
    if isinstance(data, Unknown):
        return data
    return None


def _kind_of(message: dict[str, Js], name: str) -> Kind:
    """With no stated `kind` it is a guess, which holds until the model says otherwise: events are in the past tense."""
    stated = message.get("kind")
    if stated == "Command":
        return Kind.COMMAND
    if stated == "Event" or is_in_the_past_tense(name):
        return Kind.EVENT
    return Kind.COMMAND
