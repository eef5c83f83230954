"""The functions and constructors of the three standard libraries that tests build their values with."""

from __future__ import annotations

import datetime
from collections.abc import Callable
from decimal import Decimal
from typing import TYPE_CHECKING

from slicedrift.languages.common.evaluation.arithmetic import is_a_number, text_form
from slicedrift.languages.common.evaluation.assigning import assign_member
from slicedrift.languages.common.evaluation.binding import array_of
from slicedrift.languages.common.evaluation.constructing import fields_of
from slicedrift.languages.common.evaluation.known_values import (
    ABSENT,
    MAX_ITEMS,
    BoundLambda,
    Constructed,
    Entries,
    Evaluated,
    Items,
    Locals,
    Namespace,
    Opaque,
    Passed,
    StoredAsText,
    fixed_items,
    passed,
)
from slicedrift.languages.common.evaluation.sequences import as_set, entries_from, items_of

if TYPE_CHECKING:
    from slicedrift.languages.common.evaluation.evaluator import Evaluator

_TIMES = ("Instant", "LocalDateTime", "OffsetDateTime", "ZonedDateTime", "datetime")
_DATES = ("LocalDate", "date")
_LONGEST_NUMBER = 100


def _key(function: Opaque) -> str | None:
    """`List.of` for `java.util.List.of`. A function of a module, or a constructor, goes by its own name."""
    *owners, name = function.full_name.split(".")
    owner = owners[-1] if owners else ""
    with_owner = f"{owner}.{name}"
    if with_owner in _OF_VALUES or with_owner in _WITH_CODE:
        return with_owner
    is_of_the_library = not owners or owners[0] in ("java", "kotlin", "uuid", "decimal", "datetime")
    return name if is_of_the_library and (name in _OF_VALUES or name in _WITH_CODE) else None


def is_known(function: Opaque) -> bool:
    return _key(function) is not None


def call_known(run: Evaluator, function: Opaque, arguments: Passed, scope: Locals) -> Evaluated:
    """ABSENT for a function that is not known, or for arguments that it is not evaluated with."""
    key = _key(function)
    if key is None:
        return ABSENT
    try:
        if key in _WITH_CODE:
            return _WITH_CODE[key](run, scope, *arguments.positional, **arguments.named)
        return _OF_VALUES[key](*arguments.positional, **arguments.named)
    except (TypeError, ValueError, ArithmeticError):
        return ABSENT


def _known(value: Evaluated) -> list[Evaluated]:
    items = items_of(value)
    if items is None:
        raise TypeError("the items are not known")
    return items


def _copy(source: Evaluated = 0) -> Items:
    """A number is the room that a Java list starts with."""
    return Items() if type(source) is int else Items(_known(source))


def _in_any_order(source: Evaluated) -> list[Evaluated]:
    return list(source) if isinstance(source, Items | Entries) and not source.lost else _known(source)


def _unordered(collection: Items | Entries) -> Items | Entries:
    collection.is_unordered = True
    return collection


def _hash_set(source: Evaluated = 0) -> Items | Entries:
    return _unordered(as_set([] if type(source) is int else _in_any_order(source)))


def _dictionary(source: Evaluated = None, /, **named: Evaluated) -> Entries:
    pairs = [Items(pair) for pair in source.items()] if isinstance(source, Entries) and not source.lost else None
    entries = entries_from(pairs or ([] if source is None else _known(source)))
    entries.update(named)
    return entries


def _map_of(*keys_and_values: Evaluated) -> Entries:
    return entries_from([Items(pair) for pair in zip(keys_and_values[::2], keys_and_values[1::2], strict=True)])


def numbers_in(*bounds: Evaluated) -> Items:
    numbers = range(*bounds)
    if len(numbers) > MAX_ITEMS:
        raise ValueError("too many")
    return fixed_items(list(numbers))


def decimal_of(value: Evaluated) -> Evaluated:
    if isinstance(value, Opaque):
        return Opaque(value.reason, "Decimal")
    if not (is_a_number(value) or isinstance(value, str)) or abs(Decimal(str(value)).adjusted()) > _LONGEST_NUMBER:
        raise TypeError("no number")
    return Decimal(str(value))


def _exact_decimal(value: Evaluated) -> Evaluated:
    """The constructors keep every binary digit of a float."""
    return decimal_of(Decimal(value) if type(value) is float else value)


def _converter(convert: Callable[[Evaluated], Evaluated]) -> Callable[[Evaluated], Evaluated]:
    def converted(value: Evaluated) -> Evaluated:
        if not (is_a_number(value) or isinstance(value, str)):
            raise TypeError("no number")
        return convert(value)

    return converted


def _from_text(type_name: str) -> Callable[[Evaluated], Evaluated]:
    """An id or a time is kept as its text."""
    kept = StoredAsText if type_name == "DateTime" else str
    return lambda text: kept(text) if isinstance(text, str) else _at_run_time(type_name)()


def _at_run_time(type_name: str) -> Callable[..., Opaque]:
    return lambda *_, **__: Opaque("it is known only at run time", type_name)


def _moment(*parts: Evaluated, tzinfo: Evaluated = None, **named: Evaluated) -> Evaluated:
    zone = getattr(tzinfo, "name", "") if tzinfo else "UTC"
    if zone.upper() != "UTC" or not all(type(part) is int for part in parts):
        return _at_run_time("DateTime")()
    moment = datetime.datetime(*parts, **named).replace(tzinfo=datetime.UTC if tzinfo else None)
    return StoredAsText(moment.isoformat())


def _day(*parts: Evaluated, **named: Evaluated) -> Evaluated:
    if not all(type(part) is int for part in parts):
        return _at_run_time("Date")()
    return datetime.date(*parts, **named).isoformat()


def _lambda(value: Evaluated) -> BoundLambda:
    if not isinstance(value, BoundLambda):
        raise TypeError("no lambda")
    return value


def _repeat(run: Evaluator, scope: Locals, times: Evaluated, block: Evaluated) -> Items:
    return Items(run.call(_lambda(block), passed(number)) for number in numbers_in(times))


def _with(run: Evaluator, scope: Locals, receiver: Evaluated, block: Evaluated) -> Evaluated:
    return run.call(_lambda(block)._replace(takes_receiver=True), passed(receiver))


def _build_list(run: Evaluator, scope: Locals, block: Evaluated) -> Items:
    items = Items()
    _with(run, scope, items, block)
    return items


def _text(run: Evaluator, scope: Locals, value: Evaluated) -> Evaluated:
    return text_form(run, value, scope)


def _replace(run: Evaluator, scope: Locals, instance: Evaluated, /, **changes: Evaluated) -> Evaluated:
    if isinstance(instance, Constructed) and instance.of and not instance.lost and instance.parameters is None:
        return run.call(instance.of, Passed([], _as_declared(run, instance, instance.of) | changes))
    return _shallow_copy(run, scope, instance, **changes)


def _as_declared(run: Evaluator, instance: Constructed, of: Namespace) -> dict[str, Evaluated]:
    """Without what a `__post_init__` added."""
    return {name: value for name, value in instance.fields.items() if name in fields_of(run, of)}


def _shallow_copy(run: Evaluator, scope: Locals, instance: Evaluated, /, **changes: Evaluated) -> Evaluated:
    return run.call_method(instance, "copy", Passed([], changes), scope)


def _set_attribute(run: Evaluator, scope: Locals, owner: Evaluated, name: Evaluated, value: Evaluated) -> None:
    if isinstance(name, str):
        assign_member(run, owner, name, value, scope)
    elif isinstance(owner, Constructed):
        owner.lost = Opaque("one of its fields is replaced, and it is not known which")


def _format(run: Evaluator, scope: Locals, pattern: Evaluated, *values: Evaluated) -> Evaluated:
    return run.call_method(pattern, "formatted", passed(*values), scope)


def _list(*values: Evaluated) -> Items:
    return Items(values)


def _fixed_list(*values: Evaluated) -> Items:
    return fixed_items(list(values))


_OF_VALUES: dict[str, Callable[..., Evaluated]] = {
    **dict.fromkeys(("mutableListOf", "arrayListOf", "arrayOf", "Pair", "Triple"), _list),
    **dict.fromkeys(("listOf", "emptyList", "emptyArray", "Collections.emptyList"), _fixed_list),
    **dict.fromkeys(("Collections.singletonList", "Arguments.of", "Arguments.arguments"), _fixed_list),
    **dict.fromkeys(("Arrays.asList", "Stream.of", "IntStream.of"), lambda *values: _copy(array_of(values))),
    "List.of": lambda *values: fixed_items(_copy(array_of(values))),
    "Set.of": lambda *values: _hash_set(array_of(values)),
    "tuple": lambda *source: fixed_items(_copy(*source)),
    **dict.fromkeys(("list", "ArrayList", "LinkedList", "List.copyOf", "Arrays.stream"), _copy),
    **dict.fromkeys(("setOf", "mutableSetOf", "emptySet", "Collections.emptySet"), lambda *v: as_set([*v])),
    **dict.fromkeys(("set", "frozenset", "HashSet"), _hash_set),
    "LinkedHashSet": lambda *source: as_set(_copy(*source)),
    **dict.fromkeys(("mapOf", "mutableMapOf", "emptyMap"), lambda *pairs: entries_from(list(pairs))),
    **dict.fromkeys(("Collections.emptyMap", "Collections.singletonMap"), _map_of),
    "Map.of": lambda *values: _unordered(_map_of(*values)),
    "HashMap": lambda *source: _unordered(_dictionary(*source)),
    **dict.fromkeys(("dict", "LinkedHashMap"), _dictionary),
    **dict.fromkeys(("range", "IntStream.range"), numbers_in),
    "IntStream.rangeClosed": lambda first, last: numbers_in(first, last + 1),
    "Collections.nCopies": lambda times, value: fixed_items([value for _ in numbers_in(times)]),
    "enumerate": lambda source, start=0: Items(map(Items, enumerate(_known(source), start))),
    "zip": lambda *sources, strict=False: Items(map(Items, zip(*map(_known, sources), strict=False))),
    "len": lambda source: len(source if isinstance(source, str) else _in_any_order(source)),
    **dict.fromkeys(("Optional.of", "Optional.ofNullable"), lambda value: value),
    "Optional.empty": lambda: None,
    **dict.fromkeys(("BigDecimal", "Decimal"), _exact_decimal),
    "BigDecimal.valueOf": decimal_of,
    **dict.fromkeys(("int", "Integer.valueOf", "Long.valueOf", "BigInteger", "BigInteger.valueOf"), _converter(int)),
    **dict.fromkeys(("float", "Double.valueOf"), _converter(float)),
    **dict.fromkeys(("UUID.randomUUID", "uuid1", "uuid4", "uuid5", "uuid7"), _at_run_time("UUID")),
    **dict.fromkeys(("UUID.fromString", "UUID"), _from_text("UUID")),
    **{f"{name}.{how}": _at_run_time("DateTime") for name in _TIMES for how in ("now", "utcnow")},
    **{f"{name}.{how}": _at_run_time("Date") for name in _DATES for how in ("now", "today")},
    **{f"{name}.{how}": _from_text("DateTime") for name in _TIMES for how in ("parse", "fromisoformat")},
    **{f"{name}.{how}": _from_text("Date") for name in _DATES for how in ("parse", "fromisoformat")},
    **dict.fromkeys(("LocalDateTime.of", "datetime"), _moment),
    **dict.fromkeys(("LocalDate.of", "date"), _day),
    "Date": _at_run_time("DateTime"),
}
_WITH_CODE: dict[str, Callable[..., Evaluated]] = {
    **dict.fromkeys(("repeat", "List", "MutableList"), _repeat),
    **dict.fromkeys(("run", "runBlocking", "runTest"), lambda run, scope, block: run.call(_lambda(block), passed())),
    "with": _with,
    "buildList": _build_list,
    **dict.fromkeys(("str", "String.valueOf"), _text),
    "String.format": _format,
    **dict.fromkeys(("dataclasses.replace", "copy.replace"), _replace),
    "copy.copy": _shallow_copy,
    **dict.fromkeys(("setattr", "object.__setattr__"), _set_attribute),
}
