"""`assert`, `expect` and Emmett's assertions. Each one notes what it says of an unknown value."""

from collections.abc import Callable

from slicedrift.frontends.emmett.asserted_results import ANY_MORE
from slicedrift.frontends.emmett.decisions import expect_failure, expect_last_to_fail
from slicedrift.frontends.emmett.recording import recorder_of
from slicedrift.languages.typescript.evaluator.builtins.objects import first_argument
from slicedrift.languages.typescript.evaluator.coercion import is_nullish, is_number
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import (
    CALL,
    UNDEFINED,
    Condition,
    Dynamic,
    Fact,
    Js,
    Native,
    Unknown,
    argument,
    facts_of,
    forced,
    unspread,
)
from slicedrift.languages.typescript.evaluator.plain_data import MAX_DEPTH

Check = Callable[[Interpreter, Js, Js], object]
"""Takes the actual value and the expected one."""


def _note(run: Interpreter, *facts: Fact) -> None:
    run.fuel -= len(facts)
    recorder_of(run).recording.facts += facts


def _apply(run: Interpreter, check: Check, actual: Js, expected: Js) -> None:
    recorder_of(run).recording.assertions += 1
    check(run, actual, expected)


def _no_value(run: Interpreter, actual: Js, _: Js) -> None:
    recorder_of(run).recording.without_value += 1


def _is_result(value: Js) -> bool:
    if not isinstance(value, Unknown) or (value.is_imported and CALL not in value.path):
        return False
    return (value.source is not None and not value.is_imported) or value.path[-1:] not in ((), (CALL,))


def _equal(run: Interpreter, actual: Js, expected: Js, depth: int = 0) -> None:
    run.spend(1)
    if depth > MAX_DEPTH or actual is expected:
        return
    if type(actual) is list:
        actual = unspread(actual) or actual
    # People, and Emmett's own `assertEqual`, put the two sides in either order.
    if isinstance(expected, Unknown) and (not isinstance(actual, Unknown) or _is_result(expected) > _is_result(actual)):
        actual, expected = expected, actual
    if isinstance(actual, Condition):
        _note(run, *(facts_of(actual, expected) if type(expected) is bool else ()))
    elif isinstance(actual, Unknown):
        _note(run, Fact(actual, "is", expected))
    elif isinstance(actual, dict) and isinstance(expected, dict):
        for key in [key for key in run.sized(actual) if key in expected]:
            _equal(run, forced(actual.get(key)), forced(expected.get(key)), depth + 1)
    elif type(actual) is list and type(expected) is list:
        for pair in zip(actual, expected, strict=False):
            _equal(run, *pair, depth + 1)


def _partly_equal(run: Interpreter, actual: Js, expected: Js) -> None:
    _equal(run, actual, _and_any_more(expected))


def _and_any_more(expected: Js) -> Js:
    return [*expected, ANY_MORE] if type(expected) is list else expected


def _not_equal(run: Interpreter, actual: Js, expected: Js) -> None:
    if is_nullish(expected):
        _present(run, actual, expected)
    elif expected == [] or expected == 0:
        _relation("above")(run, _length(actual) if expected == [] else actual, 0)
    else:
        _no_value(run, actual, expected)


def _relation(relation: str) -> Check:
    def check(run: Interpreter, actual: Js, other: Js) -> None:
        if isinstance(actual, Unknown):
            _note(run, Fact(actual, relation, other))

    return check


def _present(run: Interpreter, actual: Js, _: Js) -> None:
    _note(run, *facts_of(actual))


def _absent(run: Interpreter, actual: Js, _: Js) -> None:
    _note(run, *facts_of(actual, False))


def _is_null(run: Interpreter, actual: Js, _: Js) -> None:
    _equal(run, actual, None)


def _length(value: Js) -> Js:
    value = unspread(value) if type(value) is list else value
    return value.then("length", "Integer") if isinstance(value, Unknown) else None


def _has_length(run: Interpreter, actual: Js, length: Js) -> None:
    _equal(run, _length(actual), length)


def _is_empty(run: Interpreter, actual: Js, _: Js) -> None:
    _has_length(run, actual, 0)


def _is_not_empty(run: Interpreter, actual: Js, _: Js) -> None:
    _not_equal(run, actual, [])


def _is(value: Js) -> Check:
    return lambda run, actual, _: _equal(run, actual, value)


def _at_least(run: Interpreter, actual: Js, least: Js) -> None:
    if is_number(least):
        _relation("above")(run, actual, least - 1)


def _names(names: str, check: Check) -> dict[str, Check]:
    return dict.fromkeys(names.split(), check)


def _function(name: str, check: Check) -> Native:
    def implementation(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        _apply(run, check, argument(arguments, 0), argument(arguments, 1))
        return UNDEFINED

    return Native(name, implementation)


def _throws(name: str) -> Native:
    def implementation(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        # To `node:assert`, a string is the message of the assertion, not of the error.
        checks = [check for check in arguments[1:3] if type(check) is not str]
        return expect_failure(run, recorder_of(run).recording, argument(arguments, 0), checks)

    return Native(name, implementation)


def _fail(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    """In a `try`, right after a call to `decide`, this says that the call throws."""
    if run.tries and run.journal is None:
        expect_last_to_fail(run, recorder_of(run).recording)
    return UNDEFINED


_FAIL = Native("fail", _fail)
_ASSERT_CHECKS = {
    **_names("equal strictEqual deepEqual deepStrictEqual sameDeepMembers", _equal),
    **_names("partialDeepStrictEqual deepInclude", _partly_equal),
    **_names("notEqual notStrictEqual notDeepEqual notDeepStrictEqual", _not_equal),
    **_names("ok isOk exists isDefined isNotNull", _present),
    **_names("ifError isUndefined notExists isNotOk notOk", _absent),
    "isNull": _is_null,
    "isNotEmpty": _is_not_empty,
    **_names("match include", _relation("has")),
    "isTrue": _is(True),
    "isFalse": _is(False),
    "isEmpty": _is_empty,
    "lengthOf": _has_length,
    "instanceOf": _relation("instance"),
    **_names("doesNotMatch notMatch notInclude isBelow isAtMost isAbove isAtLeast typeOf", _no_value),
    **_names("isString isNumber isBoolean isArray isObject", _no_value),
}
ASSERT = _function("assert", _present)
ASSERT.properties.update({name: _function(name, check) for name, check in _ASSERT_CHECKS.items()})
ASSERT.properties.update(
    fail=_FAIL, strict=ASSERT, default=ASSERT, throws=_throws("throws"), rejects=_throws("rejects")
)

_MATCHERS = {
    **_names("toBe toEqual toStrictEqual toMatchObject toBeCloseTo equal equals eq eql isEqualTo", _equal),
    **_names("containsOnlyElementsMatching containsExactlyInAnyOrder containsExactlyElementsOf members", _equal),
    **_names("containsExactlyInAnyOrderElementsOf containsExactly", _equal),
    **_names("toContain toContainEqual toMatch include includes contain contains match", _relation("has")),
    **_names("containsElements containsElementsMatching containsOnlyOnceElementsOf", _relation("has")),
    **_names("toBeDefined toBeTruthy", _present),
    **_names("toBeUndefined toBeFalsy", _absent),
    "toBeNull": _is_null,
    **_names("toHaveLength hasSize length lengthOf", _has_length),
    **_names("toBeInstanceOf instanceOf instanceof", _relation("instance")),
    **_names("toBeGreaterThan above greaterThan", _relation("above")),
    **_names("toBeGreaterThanOrEqual least", _at_least),
    "isEmpty": _is_empty,
    "isNotEmpty": _is_not_empty,
    **_names("toBeLessThan toBeLessThanOrEqual below lessThan most within toBeTypeOf a an", _no_value),
}
# Chai asserts these as soon as the property is read.
_PROPERTIES = {"empty": _is_empty, "true": _is(True), "false": _is(False)}
_PROPERTIES |= _names("exist ok", _present) | {"null": _is_null, "undefined": _absent}
_OPPOSITES: dict[Check, Check] = {_equal: _not_equal, _present: _absent, _absent: _present, _is_empty: _is_not_empty}
_OPPOSITES[_is_null] = _present
_OPPOSITES[_has_length] = lambda run, actual, length: _not_equal(run, _length(actual), length)
_THROWS = ("toThrow", "toThrowError", "throw", "throws", "rejectedWith")
_WORDS = frozenset(
    {"to", "be", "been", "is", "that", "which", "and", "has", "have", "with", "deep", "resolves", "eventually"}
    | {"does", "but", "also", "still", "same", "own", "nested", "ordered", "all", "at", "of"}
)


def _expectation(run: Interpreter, actual: Js, negated: bool = False, rejects: bool = False) -> Dynamic:
    def apply(check: Check | None, subject: Js, expected: Js) -> Dynamic:
        if negated:
            check = _OPPOSITES.get(check, _no_value) if check else _no_value
        if check:
            _apply(run, check, subject, expected)
        return _expectation(run, actual)

    def match(name: str, arguments: list[Js]) -> Js:
        if negated and (name in _THROWS or rejects):
            return UNDEFINED
        if name in _THROWS or rejects:
            error = expect_failure(run, recorder_of(run).recording, actual, arguments[:2])
            return _expectation(run, error)
        if name in ("toHaveProperty", "property") and type(path := argument(arguments, 0)) is str:
            subject = actual
            for key in path.split(".")[:10]:
                subject = run.member(subject, int(key) if key.isascii() and key.isdigit() and len(key) < 9 else key)
            apply(_equal if len(arguments) > 1 else None if negated else _present, subject, argument(arguments, 1))
            return _expectation(run, subject)  # Chai goes on with the property
        if name == "toBeCloseTo" and argument(arguments, 1) in (0, 1):  # too rough to stand for the value
            return apply(_no_value, actual, None)
        if name not in _MATCHERS and not negated:
            recorder_of(run).recording.unread_assertions.append(f"the matcher `{name}` is not understood")
        return apply(_MATCHERS.get(name), actual, argument(arguments, 0))

    def member(name: str) -> Js:
        if name in _WORDS or name in ("not", "rejects"):
            return _expectation(run, actual, negated or name == "not", rejects or name == "rejects")
        if name in _PROPERTIES:
            return apply(_PROPERTIES[name], actual, None)
        return Native(name, lambda run, this, arguments: match(name, arguments))

    return Dynamic(member)


def _expect(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    return _expectation(run, argument(arguments, 0))


def _any(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    types = {"String": "String", "Boolean": "Boolean", "Date": "DateTime", "Array": "List"}
    return Unknown("any value matches", types.get(getattr(argument(arguments, 0), "name", "")))


EXPECT = Native("expect", _expect)
EXPECT.properties.update(
    objectContaining=Native("objectContaining", first_argument),
    arrayContaining=Native("arrayContaining", lambda run, this, arguments: _and_any_more(argument(arguments, 0))),
)
EXPECT.properties.update(fail=_FAIL, unreachable=_FAIL)
EXPECT.properties.update(soft=EXPECT, any=Native("any", _any), closeTo=Native("closeTo", first_argument))

_EMMETT_CHECKS = {
    **_names("assertEqual assertDeepEqual", _equal),
    "assertMatches": _partly_equal,
    **_names("assertNotEqual assertNotDeepEqual", _not_equal),
    **_names("assertOk assertDefined assertIsNotNull", _present),
    "assertUndefined": _absent,
    "assertIsNull": _is_null,
    "assertTrue": _is(True),
    "assertFalse": _is(False),
}
EMMETT_ASSERTIONS = {
    **{name: _function(name, check) for name, check in _EMMETT_CHECKS.items()},
    **{name: _throws(name) for name in ("assertThrows", "assertThrowsAsync", "assertRejects")},
    **{name: Native(name, _expect) for name in ("assertThat", "assertThatArray")},
}
