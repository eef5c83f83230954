"""The shape of a TypeScript type as a plain value, and how shapes combine."""

from __future__ import annotations

from typing import NamedTuple


class Type(NamedTuple):
    """The shape of a TypeScript type."""

    kind: str = "unknown"
    """`string`, `number`, `bigint`, `boolean`, `Date`, `array`, `object`, `choice`, `enum` or `unknown`."""
    members: dict[str, Type] | None = None
    item: Type | None = None
    choices: dict[str, str] | None = None
    """Each allowed text, with its member's name in an enum."""
    declared: tuple[str, str] | None = None
    """An enum's name and file."""
    optional: bool = False
    nullable: bool = False
    options: tuple[Type, ...] = ()
    """The types of a union that is no `choice`. Its kind is `unknown`."""
    values: dict[str, str | float | bool] | None = None
    """What an enum's members stand for, by name; or a literal number or boolean, by its text."""
    items: tuple[Type, ...] = ()
    """A tuple's."""

    @property
    def alternatives(self) -> tuple[Type, ...]:
        """The types of a union, or else this one."""
        return self.options or (self,)


UNKNOWN = Type()


def choice(texts: list[str]) -> Type:
    return Type("choice", choices=dict.fromkeys(texts, "")) if texts else UNKNOWN


def _are_alike(types: list[Type]) -> bool:
    return bool(types) and all(other == types[0] for other in types)


def union(types: list[Type]) -> Type:
    if _are_alike(types):
        return types[0]
    kinds = {type_.kind for type_ in types}
    if kinds == {"choice"}:
        return choice([text for type_ in types for text in type_.choices or ()])
    if kinds in ({"number"}, {"boolean"}):
        return _union_of_literals(types)
    return _options(types)


def _union_of_literals(types: list[Type]) -> Type:
    values: dict[str, str | float | bool] = {}
    for type_ in types:
        if not type_.values:
            return _options(types)
        values |= type_.values
    return Type(types[0].kind, values=values)


def _options(types: list[Type]) -> Type:
    return Type(options=tuple(option for type_ in types for option in type_.alternatives))


def intersection(types: list[Type]) -> Type:
    if _are_alike(types):
        return types[0]
    members: dict[str, Type] = {}
    for type_ in types:
        if type_.kind in ("string", "number"):
            return type_  # the rest is a brand
        members |= type_.members or {}
    return Type("object", members)


def utility_type(name: str, arguments: list[Type]) -> Type | None:
    """TypeScript's own generic types."""
    first = arguments[0]
    if name in ("Array", "ReadonlyArray"):
        return Type("array", item=first)
    if name == "Readonly":
        return first
    if name == "Record" and len(arguments) > 1:
        return Type("object", dict.fromkeys(first.choices or (), arguments[1]))
    if first.members is None:
        return None
    return _mapped_type(name, first.members, arguments[1:])


def _mapped_type(name: str, members: dict[str, Type], further: list[Type]) -> Type | None:
    if name in ("Partial", "Required"):
        return Type("object", {key: member._replace(optional=name == "Partial") for key, member in members.items()})
    if name in ("Pick", "Omit") and further:
        keys = further[0].choices or {}
        keeps_named = name == "Pick"
        return Type("object", {key: member for key, member in members.items() if (key in keys) == keeps_named})
    return None
