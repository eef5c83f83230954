"""Stand-ins for Emmett's helpers that assert on a read model, such as `expectPongoDocuments`."""

from collections.abc import Callable

from slicedrift.frontends.emmett.queries import NARROWED, narrows
from slicedrift.frontends.emmett.recording import recorder_of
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

_ALL_DOCUMENTS = Unknown("the documents are known only at run time")
_SOME_DOCUMENTS = _ALL_DOCUMENTS.then(NARROWED).then(CALL)

_Meaning = Callable[[Unknown, list[Js]], Fact]
"""What a helper asserts, from the documents that it looks at and its arguments."""


def _first_equals(documents: Unknown, arguments: list[Js]) -> Fact:
    return Fact(documents.then(0), "is", argument(arguments, 0, {}))


def _all_equal(documents: Unknown, arguments: list[Js]) -> Fact:
    return Fact(documents, "is", argument(arguments, 0, {}))


def _query_gives(documents: Unknown, arguments: list[Js]) -> Fact:
    return Fact(documents, "is", argument(arguments, 1, {}))


def _count_is(documents: Unknown, arguments: list[Js]) -> Fact:
    return Fact(documents.then("length"), "is", argument(arguments, 0))


def _one_exists(documents: Unknown, arguments: list[Js]) -> Fact:
    return Fact(documents.then(0), "present")


def _none_exists(documents: Unknown, arguments: list[Js]) -> Fact:
    return Fact(documents, "absent")


_FUNCTIONS: dict[str, _Meaning] = {
    "documentExists": _first_equals,
    "documentsAreTheSame": _all_equal,
    "assertSQLQueryResultMatches": _query_gives,
    "documentsMatchingHaveCount": _count_is,
    "documentMatchingExists": _one_exists,
    "documentDoesNotExist": _none_exists,
}
_METHODS: dict[str, _Meaning] = {
    **_FUNCTIONS,
    "toBeEqual": _first_equals,
    "toDeepEquals": _first_equals,
    "toHave": _first_equals,
    "toBeTheSame": _all_equal,
    "toHaveCount": _count_is,
    "toExist": _one_exists,
    "notToExist": _none_exists,
}
_SELECTORS = ("expectPongoDocuments", "expectInMemoryDocuments", "expectInlineReadModel", "expectSQL")


def _helper(name: str, meaning: _Meaning, documents: Unknown) -> Native:
    """Emmett's helpers only build an assertion. It says nothing until something calls it."""

    def build(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        def assertion(run: Interpreter, this: Js, _: list[Js]) -> Js:
            looked_at = _SOME_DOCUMENTS if _selects_some(name, arguments) else documents
            recorder_of(run).recording.facts.append(meaning(looked_at, arguments))
            return UNDEFINED

        return Native(name, assertion)

    return Native(name, build)


def _selects_some(name: str, arguments: list[Js]) -> bool:
    """Whether a helper's own query or options ask for only some documents."""
    if name == "assertSQLQueryResultMatches":
        return narrows(name, arguments[:1])
    options = argument(arguments, 1)
    return isinstance(options, dict) and bool(options.get("withId") or options.get("matchingFilter"))


def _to_match(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    def assertion(run: Interpreter, this: Js, _: list[Js]) -> Js:
        return run.call(argument(arguments, 0), [_ALL_DOCUMENTS.then(0)])

    return Native("toMatch", assertion)


def _selection(documents: Unknown) -> Dynamic:
    """Which collection, id or query is looked at has no bearing on the scenario, but for the number of rows."""

    def select(name: str, arguments: list[Js]) -> Dynamic:
        if narrows(name, arguments):
            return _selection(_SOME_DOCUMENTS)
        return _selection(documents)

    def member(name: str) -> Js:
        if name == "resultRows":
            return _selection(documents)
        if name in _METHODS:
            return _helper(name, _METHODS[name], documents)
        if name == "toMatch":
            return Native(name, _to_match)
        return Native(name, lambda run, this, arguments: select(name, arguments))

    return Dynamic(member)


DOCUMENT_HELPERS: dict[str, Js] = {
    **{name: _helper(name, meaning, _ALL_DOCUMENTS) for name, meaning in _FUNCTIONS.items()},
    **dict.fromkeys(_SELECTORS, _selection(_ALL_DOCUMENTS)),
}
