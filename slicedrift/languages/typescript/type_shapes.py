"""The shape of a TypeScript type as a plain value, and how shapes combine."""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple

from slicedrift.core.jsonio import digest

_MOST_PARTS = 500
_MOST_LEVELS = 8
_MOST_COMBINATIONS = 100


class Type(NamedTuple):
    """The shape of a TypeScript type."""

    kind: str = "unknown"
    """`string`, `number`, `bigint`, `boolean`, `Date`, `array`, `object`, `choice`, `enum`, `never` or `unknown`."""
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
    may_be_undefined: bool = False
    is_open: bool = False
    """An object that may have other members than those that could be read."""
    unread: str = ""
    """A digest of what is written, for a type that cannot be followed in full."""
    is_ignored: bool = False
    """A member that a comment takes out of every comparison."""

    @property
    def is_followed(self) -> bool:
        """Whether all is known of it, leaving aside the types inside it."""
        return not self.is_open and (self.kind != "unknown" or bool(self.options))

    @property
    def alternatives(self) -> tuple[Type, ...]:
        """The types of a union, or else this one."""
        return self.options or (self,)

    @property
    def only_text(self) -> str | None:
        """The text of a type that allows just one."""
        if self.choices and len(self.choices) == 1:
            return next(iter(self.choices))
        return None


UNKNOWN = Type()
NEVER = Type("never")


def choice(texts: list[str]) -> Type:
    return Type("choice", choices=dict.fromkeys(texts, "")) if texts else UNKNOWN


def object_of(members: dict[str, Type], is_open: bool = False) -> Type:
    possible = {name: bounded(member) for name, member in members.items() if member.kind != "never" or member.nullable}
    return Type("object", possible, is_open=is_open)


def array_of(item: Type) -> Type:
    return Type("array", item=bounded(item))


def bounded(type_: Type) -> Type:
    """Types that refer to each other can double at each level. One that is too large keeps only its first level."""
    if not _inner_types(type_) or _is_small(type_):
        return type_
    return type_._replace(
        members=type_.members and {name: _outline(member) for name, member in type_.members.items()},
        item=type_.item and _outline(type_.item),
        options=tuple(map(_outline, type_.options[:_MOST_PARTS])),
        items=(),
        unread=digest(repr(type_)) if type_.items or len(type_.options) > _MOST_PARTS else type_.unread,
    )


def _inner_types(type_: Type) -> list[Type]:
    if type_.members:
        return list(type_.members.values())
    if type_.item:
        return [type_.item, *type_.items]
    return list(type_.options)


def _is_small(type_: Type) -> bool:
    level = [type_]
    parts = 0
    for _ in range(_MOST_LEVELS):
        level = [inner for outer in level for inner in _inner_types(outer)]
        parts += len(level)
        if not level or parts > _MOST_PARTS:
            break
    return not level


def _outline(type_: Type) -> Type:
    if not _inner_types(type_):
        return type_
    unread = digest(repr(type_))
    if type_.members:
        return type_._replace(members={}, is_open=True, unread=unread)
    if type_.item:
        return type_._replace(item=Type(unread=unread), items=())
    return type_._replace(options=(), unread=unread)


def _are_alike(types: list[Type]) -> bool:
    return bool(types) and all(other == types[0] for other in types)


def union(types: list[Type]) -> Type:
    possible = [type_ for type_ in types if type_.kind != "never"]
    return _union_of_possible(possible)._replace(
        nullable=any(type_.nullable for type_ in types),
        may_be_undefined=any(type_.may_be_undefined for type_ in types),
    )


def _union_of_possible(types: list[Type]) -> Type:
    if _are_alike(types):
        return types[0]
    kinds = {type_.kind for type_ in types}
    if kinds == {"choice"}:
        return choice([text for type_ in types for text in type_.choices or ()])
    if kinds == {"enum"} and len({type_.declared for type_ in types}) == 1:
        return _members_of_one_enum(types)
    if kinds in ({"number"}, {"boolean"}):
        return _union_of_literals(types)
    return _options(types)


def _members_of_one_enum(types: list[Type]) -> Type:
    choices = {text: name for type_ in types for text, name in (type_.choices or {}).items()}
    values = {name: value for type_ in types for name, value in (type_.values or {}).items()}
    return types[0]._replace(choices=choices, values=values)


def _union_of_literals(types: list[Type]) -> Type:
    values: dict[str, str | float | bool] = {}
    for type_ in types:
        if not type_.values:
            return _options(types)
        values |= type_.values
    return Type(types[0].kind, values=values)


def _options(types: list[Type]) -> Type:
    distinct = {id(option): option for type_ in types for option in type_.alternatives}
    return Type(options=tuple(distinct.values()))


def intersection(types: list[Type]) -> Type:
    return reduce(_both, types)


def _both(first: Type, second: Type) -> Type:
    if first == second:
        return first
    if first.options or second.options:
        if len(first.alternatives) * len(second.alternatives) > _MOST_COMBINATIONS:
            return UNKNOWN
        return union([_both(one, other) for one in first.alternatives for other in second.alternatives])
    plain = [type_ for type_ in (first, second) if type_.kind not in ("object", "unknown")]
    if plain:  # the other one is a brand, or a wider type
        return max(plain, key=lambda type_: bool(type_.choices or type_.values))
    if first.members is None and second.members is None:
        return UNKNOWN
    return _merged(first, second)


def _merged(first: Type, second: Type) -> Type:
    members = dict(first.members or {})
    for name, member in (second.members or {}).items():
        members[name] = _member_of_both(members[name], member) if name in members else member
    return object_of(members, is_open=not (is_whole(first) and is_whole(second)))


def _member_of_both(first: Type, second: Type) -> Type:
    return _both(first, second)._replace(
        optional=first.optional and second.optional,
        nullable=first.nullable and second.nullable,
        may_be_undefined=first.may_be_undefined and second.may_be_undefined,
        is_ignored=first.is_ignored or second.is_ignored,
    )


def is_whole(type_: Type) -> bool:
    """Whether it is an object whose members are all known by name."""
    return type_.members is not None and not type_.is_open


def extended(bases: list[Type], own: Type) -> Type:
    """An interface. Unlike in an intersection, its own members replace those of its bases."""
    if not bases:
        return own
    inherited = intersection(bases)
    members = (inherited.members or {}) | (own.members or {})
    return object_of(members, is_open=not (is_whole(inherited) and is_whole(own)))


def indexed(owner: Type, key: str) -> Type:
    """`Owner['key']`."""
    members = [(option.members or {}).get(key, UNKNOWN) for option in owner.alternatives]
    return union([_as_value(member) for member in members])


def _as_value(member: Type) -> Type:
    return member._replace(optional=False, may_be_undefined=member.may_be_undefined or member.optional)


def with_optionality(member: Type, optional: bool) -> Type:
    """As `Partial` and `Required` change a member."""
    return member._replace(optional=optional, may_be_undefined=member.may_be_undefined and not member.optional)


def utility_type(name: str, arguments: list[Type]) -> Type | None:
    """TypeScript's own generic types."""
    first = arguments[0]
    if name in ("Array", "ReadonlyArray"):
        return array_of(first)
    if name == "Readonly":
        return first
    if name == "NonNullable":
        return first._replace(nullable=False, may_be_undefined=False)
    if name == "Record" and len(arguments) > 1:
        is_open = not first.choices and "never" not in (first.kind, arguments[1].kind)
        return object_of(dict.fromkeys(first.choices or (), arguments[1]), is_open)
    if first.members is None:
        return None
    return _with_other_members(name, first, first.members, arguments[1:])


def _with_other_members(name: str, type_: Type, members: dict[str, Type], further: list[Type]) -> Type | None:
    if name in ("Partial", "Required"):
        changed = {key: with_optionality(member, name == "Partial") for key, member in members.items()}
        return object_of(changed, type_.is_open)
    if name not in ("Pick", "Omit") or not further:
        return None
    keys = further[0].choices or {}
    if name == "Pick":
        picked = {key: member for key, member in members.items() if key in keys}
        return object_of(picked, is_open=not keys or len(picked) < len(keys))
    rest = {key: member for key, member in members.items() if key not in keys}
    return object_of(rest, is_open=type_.is_open or not keys)
