"""Stand-ins for what tests import from Emmett."""

from collections.abc import Callable

from slicedrift.core.steps import Style
from slicedrift.parser.assertions import EMMETT_ASSERTIONS
from slicedrift.parser.chains import specification
from slicedrift.parser.recording import recorder_of
from slicedrift.typescript.builtins.globals import error_class
from slicedrift.typescript.builtins.objects import spread_into
from slicedrift.typescript.interpreter import Interpreter
from slicedrift.typescript.operators import binary
from slicedrift.typescript.values import UNDEFINED, Dynamic, Fact, Js, Native, Unknown, argument

PACKAGES = "@event-driven-io/emmett"

_DOCUMENTS = Unknown("the documents are known only at run time")


def _builder(kind: str) -> Native:
    def build(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        message = {"type": argument(arguments, 0), "data": argument(arguments, 1), "kind": kind}
        return message | ({"metadata": arguments[2]} if len(arguments) > 2 else {})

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
    return [_in_stream(run, argument(arguments, 0), event) for event in run.items(argument(arguments, 1))]


def _stream_name(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    return run.sized(binary("+", binary("+", argument(arguments, 0), ":"), argument(arguments, 1)))


def _document_check(name: str, says: Callable[[list[Js]], Fact]) -> Native:
    """Emmett's helpers only build an assertion. It says nothing until something calls it."""

    def build(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        def assertion(run: Interpreter, this: Js, _: list[Js]) -> Js:
            recorder_of(run).recording.facts.append(says(arguments))
            return UNDEFINED

        return Native(name, assertion)

    return Native(name, build)


def _checks(names: str, says: Callable[[list[Js]], Fact]) -> dict[str, Native]:
    return {name: _document_check(name, says) for name in names.split()}


_CHECKS = {
    **_checks(
        "toBeEqual toDeepEquals toHave documentExists", lambda a: Fact(_DOCUMENTS.then(0), "is", argument(a, 0, {}))
    ),
    **_checks("toBeTheSame documentsAreTheSame", lambda a: Fact(_DOCUMENTS, "is", argument(a, 0, {}))),
    **_checks("assertSQLQueryResultMatches", lambda a: Fact(_DOCUMENTS, "is", argument(a, 1, {}))),
    **_checks(
        "toHaveCount documentsMatchingHaveCount", lambda a: Fact(_DOCUMENTS.then("length"), "is", argument(a, 0))
    ),
    **_checks("toExist documentMatchingExists", lambda a: Fact(_DOCUMENTS.then(0), "present")),
    **_checks("notToExist documentDoesNotExist", lambda a: Fact(_DOCUMENTS, "absent")),
}


def _to_match(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    def assertion(run: Interpreter, this: Js, _: list[Js]) -> Js:
        return run.call(argument(arguments, 0), [_DOCUMENTS.then(0)])

    return Native("toMatch", assertion)


def _selection(name: str) -> Js:
    """Which collection, id or query is looked at has no bearing on the scenario."""
    if name == "resultRows":
        return _SELECTION
    return _CHECKS.get(name) or Native(name, _to_match if name == "toMatch" else lambda *_: _SELECTION)


_SELECTION = Dynamic(_selection)
_PROJECTION_SPECS = ("PostgreSQL", "SQLite", "InMemory", "MongoDB", "MongoDBInline")
_STYLES = {"DeciderSpecification": Style.DECIDER, "WorkflowSpecification": Style.WORKFLOW}
_STYLES |= {f"{store}ProjectionSpec": Style.VIEW for store in _PROJECTION_SPECS}
_ERRORS = ("IllegalStateError", "ValidationError", "EmmettError")

DISTINCTIVE: dict[str, Js] = {
    **{name: specification(name, style) for name, style in _STYLES.items()},
    **{name: check for name, check in _CHECKS.items() if name.startswith(("document", "assert"))},
    **dict.fromkeys(
        ("expectPongoDocuments", "expectInMemoryDocuments", "expectInlineReadModel", "expectSQL"), _SELECTION
    ),
    **EMMETT_ASSERTIONS,
    "eventInStream": Native("eventInStream", _event_in_stream),
    "eventsInStream": Native("eventsInStream", _events_in_stream),
    "newEventsInStream": Native("newEventsInStream", _events_in_stream),
}
"""Names that mean Emmett's own, even through a package that only passes them on."""

EXPORTS: dict[str, Js] = {
    **DISTINCTIVE,
    **{name: error_class(name) for name in _ERRORS},
    "event": _builder("Event"),
    "command": _builder("Command"),
    "toStreamName": Native("toStreamName", _stream_name),
}
