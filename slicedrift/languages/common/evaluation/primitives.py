"""Java's silent conversions. A `5` that is put into a `double` is `5.0`, and divides as that."""

from dataclasses import replace

from slicedrift.languages.common.evaluation.known_values import Evaluated, Items, Opaque
from slicedrift.languages.common.form import Character

FRACTION_TYPES = ("double", "float")
NUMBER_TYPES = ("int", "long", "short", *FRACTION_TYPES)


def as_declared(type_name: str, value: Evaluated) -> Evaluated:
    """The value that a variable of this type, or an array of them, gets."""
    if type_name not in NUMBER_TYPES:
        return value
    if isinstance(value, Items):
        value[:] = [item if isinstance(item, Items) else as_declared(type_name, item) for item in value]
    if isinstance(value, Character) and len(value) == 1:
        value = ord(value)
    if type_name not in FRACTION_TYPES:
        return value
    if isinstance(value, Opaque):
        return replace(value, type="Decimal")
    return float(value) if type(value) is int else value


def in_place_of(before: Evaluated, value: Evaluated) -> Evaluated:
    """A variable keeps its type, which its earlier value shows."""
    is_a_fraction = type(before) is float or (isinstance(before, Opaque) and before.type == "Decimal")
    return as_declared("double", value) if is_a_fraction else value
