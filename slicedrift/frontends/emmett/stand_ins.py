"""Stand-ins for what tests import from Emmett."""

from collections.abc import Callable

from slicedrift.core.steps import Style
from slicedrift.frontends.emmett.assertions import EMMETT_ASSERTIONS
from slicedrift.frontends.emmett.chains import specification
from slicedrift.frontends.emmett.recording import recorder_of
from slicedrift.languages.typescript.evaluator.builtins.globals import error_class
from slicedrift.languages.typescript.evaluator.builtins.objects import spread_into
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import (
    CALL,
    UNDEFINED,
    Dynamic,
    Fact,
    Js,
    Native,
    Unknown,
    argument,
)
from slicedrift.languages.typescript.evaluator.operators import binary
from slicedrift.languages.typescript.evaluator.queries import NARROWED, narrows

PACKAGES = "@event-driven-io/emmett"

_DOCUMENTS = Unknown("the documents are known only at run time")
_SOME = _DOCUMENTS.then(NARROWED).then(CALL)

Says = Callable[[Unknown, list[Js]], Fact]
"""From the documents that are looked at, and a helper's arguments."""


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


def _document_check(name: str, says: Says, documents: Unknown) -> Native:
    """Emmett's helpers only build an assertion. It says nothing until something calls it."""

    def build(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        def assertion(run: Interpreter, this: Js, _: list[Js]) -> Js:
            recorder_of(run).recording.facts.append(says(_SOME if _selects(name, arguments) else documents, arguments))
            return UNDEFINED

        return Native(name, assertion)

    return Native(name, build)


def _selects(name: str, arguments: list[Js]) -> bool:
    """Whether a helper's own query or options ask for only some documents."""
    if name == "assertSQLQueryResultMatches":
        return narrows(name, arguments[:1])
    options = argument(arguments, 1)
    return isinstance(options, dict) and bool(options.get("withId") or options.get("matchingFilter"))


def _checks(names: str, says: Says) -> dict[str, Says]:
    return dict.fromkeys(names.split(), says)


_CHECKS = {
    **_checks("toBeEqual toDeepEquals toHave documentExists", lambda d, a: Fact(d.then(0), "is", argument(a, 0, {}))),
    **_checks("toBeTheSame documentsAreTheSame", lambda d, a: Fact(d, "is", argument(a, 0, {}))),
    **_checks("assertSQLQueryResultMatches", lambda d, a: Fact(d, "is", argument(a, 1, {}))),
    **_checks("toHaveCount documentsMatchingHaveCount", lambda d, a: Fact(d.then("length"), "is", argument(a, 0))),
    **_checks("toExist documentMatchingExists", lambda d, a: Fact(d.then(0), "present")),
    **_checks("notToExist documentDoesNotExist", lambda d, a: Fact(d, "absent")),
}


def _to_match(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    def assertion(run: Interpreter, this: Js, _: list[Js]) -> Js:
        return run.call(argument(arguments, 0), [_DOCUMENTS.then(0)])

    return Native("toMatch", assertion)


def _selection(documents: Unknown) -> Dynamic:
    """Which collection, id or query is looked at has no bearing on the scenario, but for the number of rows."""

    def member(name: str) -> Js:
        if name == "resultRows":
            return _selection(documents)
        if name in _CHECKS:
            return _document_check(name, _CHECKS[name], documents)
        if name == "toMatch":
            return Native(name, _to_match)
        return Native(name, lambda run, this, given: _selection(_SOME if narrows(name, given) else documents))

    return Dynamic(member)


_PROJECTION_SPECS = ("PostgreSQL", "SQLite", "InMemory", "MongoDB", "MongoDBInline")
_STYLES = {"DeciderSpecification": Style.DECIDER, "WorkflowSpecification": Style.WORKFLOW}
_STYLES |= {f"{store}ProjectionSpec": Style.VIEW for store in _PROJECTION_SPECS}
_ERRORS = ("IllegalStateError", "ValidationError", "EmmettError")

DISTINCTIVE: dict[str, Js] = {
    **{name: specification(name, style) for name, style in _STYLES.items()},
    **{
        name: _document_check(name, says, _DOCUMENTS)
        for name, says in _CHECKS.items()
        if name.startswith(("document", "assert"))
    },
    **dict.fromkeys(
        ("expectPongoDocuments", "expectInMemoryDocuments", "expectInlineReadModel", "expectSQL"),
        _selection(_DOCUMENTS),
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
