"""The small form of code. A statement is an expression too, so that one function evaluates both."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias


class Constant(NamedTuple):
    """A literal."""

    value: str | int | float | bool | None


class Name(NamedTuple):
    """A variable, a function or a class, by its plain name."""

    name: str


class Member(NamedTuple):
    """`owner.name`."""

    owner: Code
    name: str
    skips_null: bool = False
    """Kotlin's `owner?.name`."""


class Index(NamedTuple):
    """`owner[key]`."""

    owner: Code
    key: Code


class Argument(NamedTuple):
    """One argument of a call, or one item of a list."""

    value: Code
    name: str | None = None
    """Its parameter's name, or one of `SPREAD`, `SPREAD_NAMED` and `TRAILING`."""


SPREAD = "*"
SPREAD_NAMED = "**"
TRAILING = "{}"
"""Kotlin's lambda after the brackets. It is for the last parameter."""


class Call(NamedTuple):
    """A call of a function, or the construction of a class."""

    callee: Code
    arguments: tuple[Argument, ...] = ()
    type_argument: str | None = None
    """The first one, as in `newInstance<BikeRented>()`."""


class Delegation(NamedTuple):
    """One constructor calls another: of its own class, or of its base class."""

    is_to_base: bool
    arguments: tuple[Argument, ...] = ()


class ListOf(NamedTuple):
    """A list, a tuple or an array."""

    items: tuple[Argument, ...]
    is_a_tuple: bool = False
    is_an_array: bool = False


class Character(str):
    """A `char` of the JVM. It is a text beside a text, and a number beside a number."""


class Template(NamedTuple):
    """A text with values in it."""

    parts: tuple[Code, ...]


class Operation(NamedTuple):
    """An operator with its one or two operands. The logical ones are spelled `and`, `or` and `not`."""

    operator: str
    operands: tuple[Code, ...]


class Lambda(NamedTuple):
    """A function without a name. Its result is that of its body."""

    parameters: tuple[Code, ...]
    body: Code


class Block(NamedTuple):
    """Statements in a row. Its value is that of the last."""

    statements: tuple[Code, ...]
    finish: Code | None = None
    """A `finally`: it runs even if they leave."""


class Declare(NamedTuple):
    """A new local variable, or several that a list is taken apart into."""

    target: Code
    value: Code


class Assign(NamedTuple):
    """A new value for a variable, a field or an item."""

    target: Code
    value: Code
    operator: str | None = None
    """`+` for `+=`, or `OUTER`."""


OUTER = "outer"
"""The assignment is to a variable outside the Python function that it stands in."""


class Choice(NamedTuple):
    """`if`, as a statement or as an expression."""

    test: Code
    then: Code
    otherwise: Code


class ForEach(NamedTuple):
    """A loop over items."""

    target: Code
    items: Code
    body: Code


class While(NamedTuple):
    """A loop with a condition. `update` runs after each round, even one that `continue` ends."""

    test: Code
    body: Code
    update: Code


class Leave(NamedTuple):
    """`return`, `yield`, `throw`, `break` or `continue`."""

    how: str
    value: Code


class With(NamedTuple):
    """Python's `with`."""

    context: Code
    target: Code | None
    body: Code


class Assert(NamedTuple):
    """The `assert` statement."""

    test: Code


class Unread(NamedTuple):
    """Code that the form has no word for. Each of its parts may run, any number of times."""

    reason: str
    parts: tuple[Code, ...] = ()


Code: TypeAlias = (
    Constant
    | Name
    | Member
    | Index
    | Call
    | Delegation
    | ListOf
    | Template
    | Operation
    | Lambda
    | Block
    | Declare
    | Assign
    | Choice
    | ForEach
    | While
    | Leave
    | With
    | Assert
    | Unread
)

NOTHING = Constant(None)
THIS = Name("this")
SUPER = Name("super")


def call_of(function: str, *values: Code) -> Call:
    return Call(Name(function), tuple(map(Argument, values)))


def list_of(values: list[Code]) -> ListOf:
    return ListOf(tuple(map(Argument, values)))


def dotted(name: str) -> Code:
    """The code for a name such as `shop.events.BikeRented`."""
    first, *rest = name.split(".")
    code: Code = Name(first)
    for part in rest:
        code = Member(code, part)
    return code


def last_name(code: Code) -> str:
    """`skip` for `pytest.mark.skip`, and for a call of it. Empty for code that has no name."""
    if isinstance(code, Call):
        return last_name(code.callee)
    if isinstance(code, Name | Member):
        return code.name
    return ""
