"""What `expect(…)` returns: the matchers of Vitest, Jest and Chai, and those of Emmett's `assertThat`."""

from slicedrift.frontends.emmett import assertion_checks as checks
from slicedrift.frontends.emmett.assertion_checks import Check, apply_check, by_names, opposite_of
from slicedrift.frontends.emmett.decisions import expect_failure
from slicedrift.frontends.emmett.recording import recorder_of
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import UNDEFINED, Dynamic, Js, Native, argument

_MATCHERS = {
    **by_names("toBe toEqual toStrictEqual toMatchObject toBeCloseTo equal equals eq eql isEqualTo", checks.equal),
    **by_names("containsOnlyElementsMatching containsExactlyInAnyOrder containsExactlyElementsOf", checks.equal),
    **by_names("containsExactlyInAnyOrderElementsOf containsExactly members", checks.equal),
    **by_names("toContain toContainEqual toMatch include includes contain contains match", checks.contains),
    **by_names("containsElements containsElementsMatching containsOnlyOnceElementsOf", checks.contains),
    **by_names("toBeDefined toBeTruthy", checks.present),
    **by_names("toBeUndefined toBeFalsy", checks.absent),
    "toBeNull": checks.is_null,
    **by_names("toHaveLength hasSize length lengthOf", checks.has_length),
    **by_names("toBeInstanceOf instanceOf instanceof", checks.instance_of),
    **by_names("toBeGreaterThan above greaterThan", checks.above),
    **by_names("toBeGreaterThanOrEqual least", checks.at_least),
    "isEmpty": checks.is_empty,
    "isNotEmpty": checks.is_not_empty,
    **by_names("toBeLessThan toBeLessThanOrEqual below lessThan most within toBeTypeOf a an", checks.gives_no_value),
}
_THROW_MATCHERS = ("toThrow", "toThrowError", "throw", "throws", "rejectedWith")
_PROPERTY_MATCHERS = ("toHaveProperty", "property")

# Chai asserts these as soon as the property is read.
_ASSERTING_PROPERTIES: dict[str, Check] = {
    "empty": checks.is_empty,
    "true": checks.is_true,
    "false": checks.is_false,
    "exist": checks.present,
    "ok": checks.present,
    "null": checks.is_null,
    "undefined": checks.absent,
}
_FILLER_WORDS = frozenset(
    {"to", "be", "been", "is", "that", "which", "and", "has", "have", "with", "deep", "resolves", "eventually"}
    | {"does", "but", "also", "still", "same", "own", "nested", "ordered", "all", "at", "of"}
)
_DEEPEST_PROPERTY = 10
_LONGEST_INDEX = 8


def expectation(run: Interpreter, actual: Js, negated: bool = False, rejects: bool = False) -> Dynamic:
    """The JavaScript object that has the matchers for a value."""
    return Dynamic(_Expectation(run, actual, negated, rejects).member)


class _Expectation:
    """An `expect(actual)` with the words that have followed it so far, such as `.not`."""

    def __init__(self, run: Interpreter, actual: Js, negated: bool, rejects: bool) -> None:
        self._run = run
        self._actual = actual
        self._negated = negated
        self._rejects = rejects

    def member(self, name: str) -> Js:
        if name in _FILLER_WORDS:
            return Dynamic(self.member)
        if name == "not":
            return expectation(self._run, self._actual, negated=True, rejects=self._rejects)
        if name == "rejects":
            return expectation(self._run, self._actual, negated=self._negated, rejects=True)
        if name in _ASSERTING_PROPERTIES:
            self._apply(_ASSERTING_PROPERTIES[name], self._actual, None)
            return expectation(self._run, self._actual)
        return Native(name, lambda run, this, arguments: self._call_matcher(name, arguments))

    def _call_matcher(self, name: str, arguments: list[Js]) -> Js:
        if name in _THROW_MATCHERS or self._rejects:
            return self._throws(arguments[:2])
        if name in _PROPERTY_MATCHERS and type(argument(arguments, 0)) is str:
            return self._has_property(arguments)
        if name == "toBeCloseTo" and argument(arguments, 1) in (0, 1):  # too few digits to stand for the value
            self._apply(checks.gives_no_value, self._actual, None)
        elif name in _MATCHERS:
            self._apply(_MATCHERS[name], self._actual, argument(arguments, 0))
        elif self._negated:
            self._apply(checks.gives_no_value, self._actual, None)
        else:
            recorder_of(self._run).recording.unread_assertions.append(f"the matcher `{name}` is not understood")
        return expectation(self._run, self._actual)

    def _throws(self, error_checks: list[Js]) -> Js:
        if self._negated:
            return UNDEFINED
        error = expect_failure(self._run, self._actual, error_checks)
        return expectation(self._run, error)

    def _has_property(self, arguments: list[Js]) -> Js:
        value = _property_at(self._run, self._actual, arguments[0])
        if len(arguments) > 1:
            self._apply(checks.equal, value, argument(arguments, 1))
        elif self._negated:
            self._apply(checks.gives_no_value, value, None)
        else:
            self._apply(checks.present, value, None)
        return expectation(self._run, value)  # Chai goes on with the property

    def _apply(self, check: Check, actual: Js, expected: Js) -> None:
        if self._negated:
            check = opposite_of(check)
        apply_check(self._run, check, actual, expected)


def _property_at(run: Interpreter, value: Js, path: str) -> Js:
    """What a path such as `guests.0.name` leads to."""
    for name in path.split(".")[:_DEEPEST_PROPERTY]:
        is_index = name.isascii() and name.isdigit() and len(name) <= _LONGEST_INDEX
        key = int(name) if is_index else name
        value = run.member(value, key)
    return value
