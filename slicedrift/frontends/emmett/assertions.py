"""Stand-ins for `assert`, `expect` and Emmett's assertions."""

from slicedrift.frontends.emmett import assertion_checks as checks
from slicedrift.frontends.emmett.assertion_checks import Check, apply_check, by_names, with_any_more
from slicedrift.frontends.emmett.decisions import expect_failure, expect_last_to_fail
from slicedrift.frontends.emmett.expectations import expectation
from slicedrift.languages.typescript.evaluator.builtins.objects import first_argument
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import UNDEFINED, Js, Native, Unknown, argument

_ASSERT_CHECKS = {
    **by_names("equal strictEqual deepEqual deepStrictEqual sameDeepMembers", checks.equal),
    **by_names("partialDeepStrictEqual deepInclude", checks.partly_equal),
    **by_names("notEqual notStrictEqual notDeepEqual notDeepStrictEqual", checks.not_equal),
    **by_names("ok isOk exists isDefined isNotNull", checks.present),
    **by_names("ifError isUndefined notExists isNotOk notOk", checks.absent),
    "isNull": checks.is_null,
    "isNotEmpty": checks.is_not_empty,
    **by_names("match include", checks.contains),
    "isTrue": checks.is_true,
    "isFalse": checks.is_false,
    "isEmpty": checks.is_empty,
    "lengthOf": checks.has_length,
    "instanceOf": checks.instance_of,
    **by_names("doesNotMatch notMatch notInclude isBelow isAtMost isAbove isAtLeast typeOf", checks.gives_no_value),
    **by_names("isString isNumber isBoolean isArray isObject", checks.gives_no_value),
}
_EMMETT_CHECKS = {
    **by_names("assertEqual assertDeepEqual", checks.equal),
    "assertMatches": checks.partly_equal,
    **by_names("assertNotEqual assertNotDeepEqual", checks.not_equal),
    **by_names("assertOk assertDefined assertIsNotNull", checks.present),
    "assertUndefined": checks.absent,
    "assertIsNull": checks.is_null,
    "assertTrue": checks.is_true,
    "assertFalse": checks.is_false,
}
_FIELD_TYPES = {"String": "String", "Boolean": "Boolean", "Date": "DateTime", "Array": "List"}
"""By the class that `expect.any` is given."""


def _assertion(name: str, check: Check) -> Native:
    def implementation(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        apply_check(run, check, argument(arguments, 0), argument(arguments, 1))
        return UNDEFINED

    return Native(name, implementation)


def _throws(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    # To `node:assert`, a string is the message of the assertion, not of the error.
    error_checks = [check for check in arguments[1:3] if type(check) is not str]
    return expect_failure(run, argument(arguments, 0), error_checks)


def _fail(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    """In a `try`, right after a call to `decide`, this says that the call throws."""
    if run.tries and run.journal is None:
        expect_last_to_fail(run)
    return UNDEFINED


def _expect(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    return expectation(run, argument(arguments, 0))


def _any(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    class_name = getattr(argument(arguments, 0), "name", "")
    return Unknown("any value matches", _FIELD_TYPES.get(class_name))


def _array_containing(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
    return with_any_more(argument(arguments, 0))


_FAIL = Native("fail", _fail)

ASSERT = _assertion("assert", checks.present)
ASSERT.properties.update(
    {name: _assertion(name, check) for name, check in _ASSERT_CHECKS.items()},
    fail=_FAIL,
    strict=ASSERT,
    default=ASSERT,
    throws=Native("throws", _throws),
    rejects=Native("rejects", _throws),
)

EXPECT = Native("expect", _expect)
EXPECT.properties.update(
    objectContaining=Native("objectContaining", first_argument),
    arrayContaining=Native("arrayContaining", _array_containing),
    fail=_FAIL,
    unreachable=_FAIL,
    soft=EXPECT,
    any=Native("any", _any),
    closeTo=Native("closeTo", first_argument),
)

EMMETT_ASSERTIONS = {
    **{name: _assertion(name, check) for name, check in _EMMETT_CHECKS.items()},
    **{name: Native(name, _throws) for name in ("assertThrows", "assertThrowsAsync", "assertRejects")},
    **{name: Native(name, _expect) for name in ("assertThat", "assertThatArray")},
}
