"""What each kind of assertion means. A check never fails: it records the facts that it states of an unknown value."""

from collections.abc import Callable

from slicedrift.frontends.emmett.asserted_results import ANY_MORE
from slicedrift.frontends.emmett.recording import recorder_of
from slicedrift.languages.typescript.evaluator.coercion import is_nullish, is_number
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import (
    CALL,
    Condition,
    Fact,
    Js,
    Unknown,
    facts_of,
    forced,
    unspread,
)
from slicedrift.languages.typescript.evaluator.plain_data import MAX_DEPTH

Check = Callable[[Interpreter, Js, Js], None]
"""Takes the actual value and the expected one."""


def apply_check(run: Interpreter, check: Check, actual: Js, expected: Js) -> None:
    recorder_of(run).recording.assertions += 1
    check(run, actual, expected)


def by_names(names: str, check: Check) -> dict[str, Check]:
    """One check under several names, which are written with spaces between them."""
    return dict.fromkeys(names.split(), check)


def _note(run: Interpreter, *facts: Fact) -> None:
    run.fuel -= len(facts)
    recorder_of(run).recording.facts += facts


def gives_no_value(run: Interpreter, actual: Js, _: Js) -> None:
    recorder_of(run).recording.without_value += 1


def equal(run: Interpreter, actual: Js, expected: Js, depth: int = 0) -> None:
    run.spend(1)
    if depth > MAX_DEPTH or actual is expected:
        return
    if type(actual) is list:
        actual = unspread(actual) or actual
    if _are_swapped(actual, expected):
        actual, expected = expected, actual
    if isinstance(actual, Condition):
        if type(expected) is bool:
            _note(run, *facts_of(actual, expected))
    elif isinstance(actual, Unknown):
        _note(run, Fact(actual, "is", expected))
    else:
        _equal_parts(run, actual, expected, depth + 1)


def _equal_parts(run: Interpreter, actual: Js, expected: Js, depth: int) -> None:
    if isinstance(actual, dict) and isinstance(expected, dict):
        shared_keys = [key for key in run.sized(actual) if key in expected]
        for key in shared_keys:
            equal(run, forced(actual.get(key)), forced(expected.get(key)), depth)
    elif type(actual) is list and type(expected) is list:
        for actual_item, expected_item in zip(actual, expected, strict=False):
            equal(run, actual_item, expected_item, depth)


def _are_swapped(actual: Js, expected: Js) -> bool:
    """People, and Emmett's own `assertEqual`, put the two sides in either order."""
    if not isinstance(expected, Unknown):
        return False
    if not isinstance(actual, Unknown):
        return True
    return _is_result(expected) and not _is_result(actual)


def _is_result(value: Unknown) -> bool:
    """Whether it looks like what is under test, such as `rows[0].id`, and not like `randomUUID()` or a constant."""
    is_a_member = bool(value.path) and value.path[-1] is not CALL
    if value.is_imported:
        return is_a_member and CALL in value.path
    return is_a_member or value.source is not None


def partly_equal(run: Interpreter, actual: Js, expected: Js) -> None:
    equal(run, actual, with_any_more(expected))


def with_any_more(expected: Js) -> Js:
    """An expected list that the actual one need only contain."""
    if type(expected) is list:
        return [*expected, ANY_MORE]
    return expected


def not_equal(run: Interpreter, actual: Js, expected: Js) -> None:
    if is_nullish(expected):
        present(run, actual, expected)
    elif expected == []:
        above(run, _length_of(actual), 0)
    elif expected == 0:
        above(run, actual, 0)
    else:
        gives_no_value(run, actual, expected)


def _stating(relation: str) -> Check:
    def check(run: Interpreter, actual: Js, other: Js) -> None:
        if isinstance(actual, Unknown):
            _note(run, Fact(actual, relation, other))

    return check


def _equal_to(value: Js) -> Check:
    return lambda run, actual, _: equal(run, actual, value)


above = _stating("above")
contains = _stating("has")
instance_of = _stating("instance")
is_true = _equal_to(True)
is_false = _equal_to(False)
is_null = _equal_to(None)


def at_least(run: Interpreter, actual: Js, least: Js) -> None:
    if is_number(least):
        above(run, actual, least - 1)


def present(run: Interpreter, actual: Js, _: Js) -> None:
    _note(run, *facts_of(actual))


def absent(run: Interpreter, actual: Js, _: Js) -> None:
    _note(run, *facts_of(actual, False))


def _length_of(value: Js) -> Unknown | None:
    """None for a value that is known: its length says nothing of a result."""
    if type(value) is list:
        value = unspread(value)
    if isinstance(value, Unknown):
        return value.then("length", "Integer")
    return None


def has_length(run: Interpreter, actual: Js, length: Js) -> None:
    equal(run, _length_of(actual), length)


def _has_other_length(run: Interpreter, actual: Js, length: Js) -> None:
    not_equal(run, _length_of(actual), length)


def is_empty(run: Interpreter, actual: Js, _: Js) -> None:
    has_length(run, actual, 0)


def is_not_empty(run: Interpreter, actual: Js, _: Js) -> None:
    not_equal(run, actual, [])


_OPPOSITES: dict[Check, Check] = {
    equal: not_equal,
    present: absent,
    absent: present,
    is_null: present,
    is_empty: is_not_empty,
    has_length: _has_other_length,
}


def opposite_of(check: Check) -> Check:
    return _OPPOSITES.get(check, gives_no_value)
