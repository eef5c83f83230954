"""Stand-ins for what tests import from Emmett."""

from slicedrift.core.steps import Style
from slicedrift.frontends.emmett.assertions import EMMETT_ASSERTIONS
from slicedrift.frontends.emmett.chains import specification
from slicedrift.frontends.emmett.document_helpers import DOCUMENT_HELPERS
from slicedrift.languages.typescript.evaluator.builtins.globals import error_class
from slicedrift.languages.typescript.evaluator.builtins.objects import spread_into
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import Js, Native, argument
from slicedrift.languages.typescript.evaluator.operators import binary

PACKAGES = "@event-driven-io/emmett"

_STYLES = {
    "DeciderSpecification": Style.DECIDER,
    "WorkflowSpecification": Style.WORKFLOW,
    "PostgreSQLProjectionSpec": Style.VIEW,
    "SQLiteProjectionSpec": Style.VIEW,
    "InMemoryProjectionSpec": Style.VIEW,
    "MongoDBProjectionSpec": Style.VIEW,
    "MongoDBInlineProjectionSpec": Style.VIEW,
}
_ERRORS = ("IllegalStateError", "ValidationError", "EmmettError")


def _message_builder(kind: str) -> Native:
    def build(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        message = {"type": argument(arguments, 0), "data": argument(arguments, 1), "kind": kind}
        if len(arguments) > 2:
            message["metadata"] = arguments[2]
        return message

    return Native(kind.lower(), build)


def _in_stream(run: Interpreter, stream: Js, event: Js) -> Js:
    if not isinstance(event, dict):
        return event
    metadata = {"streamName": stream}
    spread_into(run, metadata, run.member(event, "metadata"))
    return {**event, "metadata": metadata}


def _event_in_stream(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    return _in_stream(run, argument(arguments, 0), argument(arguments, 1))


def _events_in_stream(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    stream = argument(arguments, 0)
    events = run.items(argument(arguments, 1))
    return [_in_stream(run, stream, event) for event in events]


def _stream_name(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    prefix = binary("+", argument(arguments, 0), ":")
    return run.sized(binary("+", prefix, argument(arguments, 1)))


DISTINCTIVE: dict[str, Js] = {
    **{name: specification(name, style) for name, style in _STYLES.items()},
    **DOCUMENT_HELPERS,
    **EMMETT_ASSERTIONS,
    "eventInStream": Native("eventInStream", _event_in_stream),
    "eventsInStream": Native("eventsInStream", _events_in_stream),
    "newEventsInStream": Native("newEventsInStream", _events_in_stream),
}
"""Names that mean Emmett's own, even through a package that only passes them on."""

EXPORTS: dict[str, Js] = {
    **DISTINCTIVE,
    **{name: error_class(name) for name in _ERRORS},
    "event": _message_builder("Event"),
    "command": _message_builder("Command"),
    "toStreamName": Native("toStreamName", _stream_name),
}
