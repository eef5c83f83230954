"""Evaluated commands and events to steps."""

from slicedrift.core.names import split_words
from slicedrift.core.steps import Kind, Step, Steps
from slicedrift.languages.typescript.evaluator.js_values import OPEN, UNDEFINED, Js, Unknown, forced
from slicedrift.languages.typescript.evaluator.plain_data import Exporter

MAX_STEPS = 1000
_STATED_KINDS = {"Event": Kind.EVENT, "Command": Kind.COMMAND}
_ENVELOPE = frozenset({"type", "kind", "metadata"})


class Messages(Exporter):
    """Reads the steps of one scenario, and keeps the first reason why one could not be read."""

    unread_assertion: str | None = None

    def doubt(self, reason: str) -> None:
        """The steps are known, but not all that the test asserts of them."""
        self.unread_assertion = self.unread_assertion or reason

    def fail(self, problem: str) -> None:
        self.problem = self.problem or problem

    def steps(self, value: Js, kind: Kind | None, part: str) -> Steps:
        """One message or a list of them. With no `kind`, each may be a command or an event."""
        items = value if type(value) is list else [] if value is UNDEFINED else [value]
        if len(items) > MAX_STEPS:
            self.fail(f"`{part}` has more than {MAX_STEPS:,} steps")
            return ()
        return tuple([step for item in items if (step := self._step(item, kind, part))])

    def _step(self, message: Js, kind: Kind | None, part: str) -> Step | None:
        name = forced(message.get("type", message.get(OPEN))) if isinstance(message, dict) else message
        if not isinstance(message, dict) or type(name) is not str or not name:
            why = name.reason if isinstance(name, Unknown) else "it is given something that has no `type`"
            self.fail(f"`{part}` cannot be worked out: {why}")
            return None
        data, metadata = forced(message.get("data", UNDEFINED)), forced(message.get("metadata"))
        if isinstance(data, dict):
            fields, partial = self.data(data), OPEN in data
        else:
            self.value(data)
            fields, partial = {}, not _ENVELOPE.issuperset(message)
        if unknown := _wholly_unknown(data):
            report = self.doubt if part == "then" else self.fail
            report(f"the `data` of {name} cannot be worked out: {unknown.reason}")
        kind = kind or _STATED_KINDS.get(_text(message.get("kind"))) or _kind_by_tense(name)
        return Step(kind, name, fields, partial=partial, metadata=tuple(metadata) if isinstance(metadata, dict) else ())


def _wholly_unknown(data: Js) -> Unknown | None:
    """Also for an object of which neither all the keys nor any value is known."""
    if isinstance(data, dict) and OPEN in data and all(isinstance(value, Unknown) for value in data.values()):
        data = data[OPEN]
    return data if isinstance(data, Unknown) else None


def _text(value: Js) -> str:
    return value if type(value) is str else ""


def _kind_by_tense(name: str) -> Kind:
    """A guess that holds only until the model says otherwise: events are named in the past tense."""
    words = [word.lower() for word in split_words(name)]
    is_past = any(
        word.endswith("ed") or word in ("sent", "paid", "held", "made", "sold") for word in words[1:] or words
    )
    return Kind.EVENT if is_past else Kind.COMMAND


def is_message(value: Js) -> bool:
    return isinstance(value, dict) and type(value.get("type")) is str
