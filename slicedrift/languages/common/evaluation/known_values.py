"""The values that evaluation works with. Texts, numbers, booleans and null are Python's own."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from slicedrift.languages.common.form import Lambda
from slicedrift.languages.common.program import ClassCode, CodeFile, Language, Members, Routine

Evaluated: TypeAlias = Any
"""One of the values below, or a plain one."""

ABSENT: Evaluated = object()
"""What a look-up gives where there is no such name."""
ITEM = "[]"
"""The `name` of an `Opaque` that is an item of its owner. Its argument is the key."""
MAX_ITEMS = 10_000


class Passed(NamedTuple):
    """The arguments of one call."""

    positional: list[Evaluated]
    named: dict[str, Evaluated]
    lost: Opaque | None = None
    """A spread whose items are not known."""
    has_trailing: bool = False
    """The last positional one is a Kotlin lambda after the brackets."""
    type_argument: Evaluated = None

    @property
    def values(self) -> list[Evaluated]:
        return [*self.positional, *self.named.values()]

    def at(self, position: int, name: str = "") -> Evaluated:
        """By its position or its name. ABSENT where it is not given."""
        return self.positional[position] if position < len(self.positional) else self.named.get(name, ABSENT)


def passed(*values: Evaluated) -> Passed:
    return Passed(list(values), {})


@dataclass(eq=False, slots=True)
class Opaque:
    """A value that is not known. It remembers how it came about, so that an assertion on it can be understood."""

    reason: str
    type: str | None = None
    """As a design names it, where that is known all the same."""
    owner: Evaluated = None
    """What it is a member or an item of, or what its method was called on."""
    name: str = ""
    """Of that member or method, or of the function or operator that gave it."""
    arguments: Passed | None = None
    """Only for the result of a call or an operator."""
    full_name: str = ""
    """Only for a name from outside the project, and for what a call of it gives: `pytest.raises`."""
    may_be: tuple[Evaluated, ...] = ()
    """Known values that it may be, or be a part of. What changes it may change them."""

    @property
    def is_a_name(self) -> bool:
        return bool(self.full_name) and self.arguments is None


class Items(list[Evaluated]):
    """A list, a tuple, an array or a set."""

    lost: Opaque | None = None
    """Why its items are no longer known."""
    is_fixed = False
    """Nothing can be added to it."""
    is_set = False
    is_an_array = False
    """Java spreads it over a parameter that takes any number of arguments."""
    is_unordered = False
    """Only a run shows in which order a loop goes through it."""


class Entries(dict[Any, Evaluated]):
    """A map or a dictionary, whose keys are plain values."""

    lost: Opaque | None = None
    is_unordered = False


class StoredAsText(str):
    """A time or an enum's member, as the text that it is stored as. It is printed in another way."""


@dataclass(eq=False, slots=True)
class Constructed:
    """An instance of a class."""

    name: str
    of: Namespace | None = None
    """None where the project does not declare the class."""
    fields: dict[str, Evaluated] = field(default_factory=dict)
    parameters: dict[str, Evaluated] | None = None
    """What a Python `__init__` was given, by name."""
    unnamed: list[Evaluated] = field(default_factory=list)
    """The arguments whose names are not known, as the class is not declared."""
    is_partial: bool = False
    """It may have more fields."""
    lost: Opaque | None = None
    """Why its fields are no longer known."""
    outer: Constructed | None = None
    """The instance of the class around its own."""
    is_kept: bool = False
    """Code that is not seen is trusted to leave it alone. That holds for the instance of a test's class."""


@dataclass(eq=False, slots=True)
class Namespace:
    """A file or a class, as one test sees it."""

    file: CodeFile
    declared: ClassCode | None = None
    outer: Namespace | None = None
    variables: dict[str, Evaluated] | None = None
    """None until one of them is asked for."""
    names: dict[tuple[str, bool], Evaluated] = field(default_factory=dict)
    """The classes and imported names that were looked up here."""
    bases: list[Evaluated] | None = None

    @property
    def members(self) -> Members:
        return self.declared.members if self.declared else self.file.members

    @property
    def name(self) -> str:
        return self.declared.name if self.declared else self.file.path


@dataclass(eq=False, slots=True)
class Locals:
    """The variables of one function or block, and where to look for the others."""

    namespace: Namespace
    parent: Locals | None = None
    receiver: Evaluated = ABSENT
    """What `this` is from here on."""
    variables: dict[str, Evaluated] = field(default_factory=dict)

    @property
    def language(self) -> Language:
        return self.namespace.file.language

    def inner(self, receiver: Evaluated = ABSENT) -> Locals:
        return Locals(self.namespace, self, receiver)


class Overloads(NamedTuple):
    """The functions of one name, each with the class or file that declares it, and the object that they are for."""

    routines: list[tuple[Routine, Namespace]]
    receiver: Evaluated = ABSENT


class BoundLambda(NamedTuple):
    """A lambda, with the variables around it."""

    code: Lambda
    scope: Locals
    takes_receiver: bool = False
    """Its first argument is its `this`."""


class StandIn:
    """An object of a library that a front end plays the part of."""

    def call(self, name: str, arguments: Passed) -> Evaluated:
        raise NotImplementedError


def is_plain(value: Evaluated) -> bool:
    return value is None or isinstance(value, str | int | float)


def why_unknown(value: Evaluated) -> Opaque | None:
    if isinstance(value, Opaque):
        return value
    return value.lost if isinstance(value, Items | Entries | Constructed) else None


def class_name(value: Evaluated) -> str | None:
    """For a value that stands for a class, whether or not the project declares it."""
    if isinstance(value, Namespace) and value.declared:
        return value.declared.name
    if isinstance(value, Opaque) and value.is_a_name and value.name[:1].isupper() and not value.name.isupper():
        return value.name
    return None


def fixed_items(values: list[Evaluated]) -> Items:
    items = Items(values)
    items.is_fixed = True
    return items
