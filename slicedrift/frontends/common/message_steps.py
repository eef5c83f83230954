"""Turning constructed commands and events into steps."""

from slicedrift.core.steps import MAX_STEPS, Kind, Step, Steps
from slicedrift.languages.common.evaluation.known_values import (
    ABSENT,
    Constructed,
    Evaluated,
    Items,
    Opaque,
    Passed,
    why_unknown,
)
from slicedrift.languages.common.evaluation.step_data import data_of, fields_in

_ENVELOPES = ("TaggedEvent", "Tagged")
_MESSAGE_CLASSES = ("GenericEventMessage", "GenericDomainEventMessage", "GenericCommandMessage", "GenericMessage")
_MESSAGE_FUNCTIONS = ("asEventMessage", "asCommandMessage")
_ADDS_METADATA = ("andMetaData", "withMetaData", "andMetadata", "withMetadata")
_NO_PAYLOADS = ("MessageType", "MetaData", "Metadata")


class MessageSteps:
    """Reads the steps of one scenario, and keeps the first reason why one could not be read."""

    def __init__(self) -> None:
        self.problem: str | None = None
        self.unread_assertion: str | None = None

    def fail(self, problem: str) -> None:
        """The steps cannot be worked out."""
        self.problem = self.problem or problem

    def doubt(self, reason: str) -> None:
        """The steps are known, but not all that the test asserts of them."""
        self.unread_assertion = self.unread_assertion or reason

    def of_all(self, arguments: Passed, kind: Kind, part: str) -> Steps:
        """Each argument is a message or a list of them."""
        if arguments.lost:
            self.fail(f"`{part}` cannot be worked out: {arguments.lost.reason}")
        messages = [one for value in arguments.values for one in (value if _is_a_list(value) else [value])]
        if len(messages) > MAX_STEPS:
            self.fail(f"`{part}` has more than {MAX_STEPS:,} steps")
            return ()
        return tuple(step for message in messages for step in self.of_one(message, kind, part))

    def of_one(self, value: Evaluated, kind: Kind, part: str) -> Steps:
        """No step where it cannot be read."""
        message = _payload(value)
        if not isinstance(message, Constructed):
            unknown = why_unknown(message)
            reason = unknown.reason if unknown else "it is given something that is no instance of a class"
            self.fail(f"`{part}` cannot be worked out: {reason}")
            return ()
        if cause := _why_no_field_is_known(message):
            report = self.doubt if part == "then" else self.fail
            report(f"the fields of {message.name} cannot be worked out: {cause}")
        return (Step(kind, message.name, data_of(message), partial=message.is_partial),)


def _is_a_list(value: Evaluated) -> bool:
    return isinstance(value, Items) and not value.lost


def _why_no_field_is_known(message: Constructed) -> str | None:
    if message.lost:
        return message.lost.reason
    if message.unnamed and not fields_in(message):
        return "they are given by position, and no constructor that takes them was found in the project"
    return None


def _payload(value: Evaluated) -> Evaluated:
    """The message inside whatever a framework wraps around it."""
    if isinstance(value, Constructed) and value.name in _ENVELOPES:
        return value.fields.get("decision", next(iter(value.unnamed), ABSENT))
    if isinstance(value, Constructed) and value.name in _MESSAGE_CLASSES:
        payloads = [one for one in value.unnamed if isinstance(one, Constructed) and one.name not in _NO_PAYLOADS]
        return _payload(payloads[0]) if payloads else Opaque(f"the payload of its {value.name} is not known")
    if isinstance(value, Opaque) and value.arguments and value.name in _MESSAGE_FUNCTIONS:
        return _payload(value.arguments.at(0))
    if isinstance(value, Opaque) and value.name in _ADDS_METADATA:
        return _payload(value.owner)
    return value


def is_a_wrapping_call(call: Opaque) -> bool:
    """It leaves the message that it is given alone."""
    return call.name in _MESSAGE_FUNCTIONS or call.name in _ADDS_METADATA
