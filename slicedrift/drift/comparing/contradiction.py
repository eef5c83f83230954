"""Whether a result that differs from the design's is wrong, or may follow from the test's other inputs."""

import re

from slicedrift.core.names import name_key
from slicedrift.core.values import Value, is_known, leaves_of, show
from slicedrift.drift.comparing.field_values import FieldResult, Outcome
from slicedrift.drift.comparing.value_equality import is_number_or_boolean, is_same_plain_value, is_time

_POSITION = re.compile(r"\[\d+\]")
_UNCOMPARED = (Outcome.NO_EXAMPLE, Outcome.IDENTIFIER, Outcome.GENERATED)


def contradicts(result: FieldResult, inputs: list[FieldResult]) -> bool:
    """`result` is a field of the outcome that differs, and `inputs` are all fields of given and when."""
    sources = [field for field in inputs if _path_key(field.path) == _path_key(result.path)]
    if len(sources) == 1 and _is_passed_on_only_by_the_design(sources[0], result):
        return True
    if not _agree(inputs) or _has_unknown_number(inputs) or _repeats_own_input(result, inputs):
        return False
    return not _may_come_from_a_clock(result, sources)


def is_other_result(results: list[FieldResult], inputs: list[FieldResult]) -> bool:
    """A number or boolean differs, and no input that is known to differ would account for that."""
    if not any(is_number_or_boolean(result.test) and not _repeats_own_input(result, inputs) for result in results):
        return False
    differing = [field for field in inputs if field.outcome is Outcome.DIFFERENT]
    if not differing:
        return _agree(inputs) and _has_unknown_number(inputs)
    return all(_is_text(field.test) for field in differing)


def _agree(inputs: list[FieldResult]) -> bool:
    outcomes = {field.outcome for field in inputs}
    return Outcome.EQUAL in outcomes and Outcome.DIFFERENT not in outcomes


def _has_unknown_number(inputs: list[FieldResult]) -> bool:
    """The design has a number that the test makes at run time, so the test may rightly expect another result."""
    return any(field.outcome is Outcome.RUN_TIME and is_number_or_boolean(field.design) for field in inputs)


def _is_text(value: Value) -> bool:
    return isinstance(value, str) and not is_number_or_boolean(value) and not is_time(value)


def _is_passed_on(source: FieldResult, result: FieldResult) -> bool:
    """The design has one value in an input and in the result's field of the same name."""
    return source.outcome in (Outcome.EQUAL, Outcome.DIFFERENT) and _is_same(source.design, result.design)


def _is_passed_on_only_by_the_design(source: FieldResult, result: FieldResult) -> bool:
    test_changes_it = is_known(source.test) and is_known(result.test) and not _is_same(source.test, result.test)
    return test_changes_it and _is_passed_on(source, result)


def _may_come_from_a_clock(result: FieldResult, sources: list[FieldResult]) -> bool:
    """A time does, unless it is passed on from an input that both sides agree on."""
    if not is_time(result.test) and not is_time(result.design):
        return False
    return not any(source.outcome is Outcome.EQUAL and _is_passed_on(source, result) for source in sources)


def _repeats_own_input(result: FieldResult, inputs: list[FieldResult]) -> bool:
    """The result holds an input of the test's own choosing: one that the design leaves blank, or an identifier."""
    for field in inputs:
        if field.outcome in _UNCOMPARED:
            for path, value in [(field.path, field.test), *leaves_of(field.test, field.path)]:
                if _repeats(result, path, value):
                    return True
    return False


def _repeats(result: FieldResult, path: str, value: Value) -> bool:
    if _last_name(path) == _last_name(result.path):
        return _is_same(value, result.test)
    if isinstance(value, str) and isinstance(result.test, str):  # as in `Order o-17 was placed`
        as_whole_words = rf"(?<![^\W_]){re.escape(value)}(?![^\W_])"
        return value != "" and re.search(as_whole_words, result.test) is not None
    # Under another name, 0, 1 and booleans are equal by chance too often.
    return isinstance(value, int | float) and value not in (0, 1) and value == result.test


def _is_same(first: Value, second: Value) -> bool:
    if isinstance(first, list | dict) or isinstance(second, list | dict):
        return show(first) == show(second)
    return is_known(first) and is_known(second) and is_same_plain_value(first, second)


def _path_key(path: str) -> list[str]:
    return [name_key(name) for name in _POSITION.sub("", path).split(".")]


def _last_name(path: str) -> str:
    return _path_key(path)[-1]
