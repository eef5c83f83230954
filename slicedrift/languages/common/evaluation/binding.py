"""Which of several functions a call means, and which argument goes to which of its parameters."""

from collections.abc import Sequence
from decimal import Decimal

from slicedrift.languages.common.evaluation.known_values import (
    BoundLambda,
    Constructed,
    Entries,
    Evaluated,
    Items,
    Opaque,
    Passed,
)
from slicedrift.languages.common.form import SPREAD, SPREAD_NAMED
from slicedrift.languages.common.program import FUNCTION_WITH_RECEIVER, Language, Variable

_WHOLE_NUMBERS = frozenset(("int", "long", "short", "Int", "Long", "Short", "Integer"))
_FRACTIONS = frozenset(("double", "float", "Double", "Float"))
_TAKEN_AS: dict[type, frozenset[str]] = {
    str: frozenset(("String", "UUID", "Instant", "LocalDate", "LocalDateTime")),
    bool: frozenset(("boolean", "Boolean")),
    int: _WHOLE_NUMBERS | _FRACTIONS,
    float: _FRACTIONS,
    Decimal: frozenset(("BigDecimal",)),
    Items: frozenset(("List", "Set", "Collection", "Iterable")),
}
_BUILT_IN_TYPES = frozenset().union(*_TAKEN_AS.values())


def bound(parameters: Sequence[Variable], arguments: Passed, language: Language) -> dict[str, Evaluated] | None:
    """By parameter, without those that take their default. None where the arguments do not fit."""
    positional = list(arguments.positional)
    named = dict(arguments.named)
    if arguments.has_trailing and parameters:
        named[parameters[-1].name] = positional.pop()
    values = {}
    for parameter in parameters:
        if parameter.collects:
            values[parameter.name] = _collected(parameter, positional, named, language)
        elif parameter.name in named:
            values[parameter.name] = _as_parameter(parameter, named.pop(parameter.name))
        elif positional:
            values[parameter.name] = _as_parameter(parameter, positional.pop(0))
        elif parameter.default is None:
            return None
    return None if positional or named else values


def _as_parameter(parameter: Variable, value: Evaluated) -> Evaluated:
    if parameter.type is FUNCTION_WITH_RECEIVER and isinstance(value, BoundLambda):
        return value._replace(takes_receiver=True)
    return value


def _collected(
    parameter: Variable, positional: list[Evaluated], named: dict[str, Evaluated], language: Language
) -> Evaluated:
    """Takes what it collects out of the arguments."""
    if parameter.collects == SPREAD_NAMED:
        entries = Entries(named)
        named.clear()
        return entries
    assert parameter.collects == SPREAD
    items = array_of(positional) if language is Language.JAVA else Items(positional)
    items.is_fixed |= language is Language.PYTHON
    positional.clear()
    return items


def array_of(values: Sequence[Evaluated]) -> Items:
    """What a Java method that takes any number of arguments gets."""
    if len(values) == 1 and isinstance(values[0], Items) and values[0].is_an_array:
        return values[0]
    items = Items(values)
    items.is_an_array = True
    return items


def likeness(parameters: Sequence[Variable], values: dict[str, Evaluated]) -> int:
    """Higher for the overload whose types fit better."""
    score = sum(_fit(one.type.simple_name, values[one.name]) for one in parameters if one.name in values)
    return 2 * score - any(one.collects or one.name not in values for one in parameters)


def _fit(type_name: str, value: Evaluated) -> int:
    if isinstance(value, Opaque):
        return int(value.type == type_name)
    if isinstance(value, Constructed) and value.name == type_name:
        return 2
    kind = str if isinstance(value, str) else type(value)
    if (kind, type_name) in ((str, "String"), (int, "int"), (int, "Int")):
        return 2
    if type_name in _TAKEN_AS.get(kind, ()):
        return 1
    return -10 if type_name in _BUILT_IN_TYPES and value is not None else 0
