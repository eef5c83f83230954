"""JavaScript values in Python.

Strings, numbers, booleans, null, arrays and plain objects are Python's own. An int is a number written or computed
without a fraction, which is how `10.0` stays a decimal.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from tree_sitter import Node

    from slicedrift.languages.typescript.evaluator.functions import FunctionShape
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
    from slicedrift.languages.typescript.evaluator.lexical_scope import LexicalScope

Js: TypeAlias = Any


class Marker:
    """A value that stands only for itself."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name


UNDEFINED = Marker("undefined")
MISSING = Marker("missing")
"""Not a JavaScript value: there is no such name, or no answer."""
CALL = Marker("()")
"""In a path: the result of a call."""
EACH = Marker("[*]")
"""In a path: every element in turn, as `map` gives them."""
IMPORTED = Marker("imported")
"""As a source: an import that leads to no file of the project."""
OPEN = "\0open"
"""An object with this key may have keys that are not known. Its value says why."""
INHERITED = frozenset(
    {"__proto__", "constructor", "hasOwnProperty", "isPrototypeOf", "toLocaleString", "toString", "valueOf"}
)
"""What every object has from its prototype."""
PREFERENCE = "\0preference"
"""A native's rank. Where only a run could choose between two natives of one name, the higher ranked is taken."""
IN_DOUBT = "\0in doubt"
"""A property of the higher ranked native: another one to take in its place."""

_LONGEST_PATH = 24


class Unknown:
    """A value that only a run would know.

    `source` and `path` say how it was reached, so that what is said of `rows[0].name` can be traced to `rows`.
    `failed` sets a value that should have been readable, such as one from a broken file, apart from a run-time one.
    """

    __slots__ = ("failed", "path", "reason", "source", "type")

    def __init__(
        self, reason: str, type: str | None = None, path: tuple[Any, ...] = (), source: Any = None, failed: bool = False
    ) -> None:
        self.reason = reason
        self.type = type
        self.path = path
        self.source = source
        self.failed = failed

    def then(self, step: Any, type: str | None = None) -> Unknown:
        """What a property, an index or a call leads to."""
        return Unknown(self.reason, type, (*self.path[-_LONGEST_PATH:], step), self.source, self.failed)

    def converted(self, type: str | None) -> Unknown:
        """The same thing in another form."""
        return Unknown(self.reason, type, self.path, self.source, self.failed)

    def derived(self, type: str | None = None) -> Unknown:
        """Something else that is unknown for the same reason."""
        return Unknown(self.reason, type, failed=self.failed)

    @property
    def is_imported(self) -> bool:
        """Whether it comes from a package or a file that cannot be read."""
        return self.source is IMPORTED

    @property
    def name(self) -> str:
        """The variable or property that it was read from. Empty for anything else, such as the result of a call."""
        if self.path and type(self.path[-1]) is str:
            return self.path[-1]
        return ""


HOLE = Unknown("an array has a hole there")
"""As in `Array(3)`. A spread reads it as `undefined`, and `map` passes over it."""


class Gap(Unknown):
    """Any number of unknown elements, in an array."""

    __slots__ = ("whole",)

    def __init__(self, cause: Unknown, is_spread: bool = False) -> None:
        super().__init__(cause.reason, failed=cause.failed)
        self.whole = cause if is_spread else None
        """The unknown list whose elements these are."""


class Fact(NamedTuple):
    """Something said of an unknown value."""

    subject: Unknown
    relation: str
    """`is`, `has` (as a part), `instance`, `present`, `absent` or `above`."""
    other: Js = None


class Condition(Unknown):
    """An unknown boolean, with what would be so if it were true."""

    __slots__ = ("facts", "otherwise")

    def __init__(self, cause: Unknown, facts: tuple[Fact, ...], otherwise: tuple[Fact, ...] = ()) -> None:
        super().__init__(cause.reason, "Boolean", failed=cause.failed)
        self.facts = facts[:_LONGEST_PATH]
        self.otherwise = otherwise[:_LONGEST_PATH]


class Pick:
    """A step in a path that leads to some element of a list, of which `facts` are known."""

    facts: tuple[Fact, ...] = ()


def facts_of(value: Js, holds: bool = True) -> tuple[Fact, ...]:
    """What follows from the value being truthy, or falsy."""
    if isinstance(value, Condition):
        return value.facts if holds else value.otherwise
    if not isinstance(value, Unknown):
        return ()
    return (Fact(value, "present" if holds else "absent"),)


class Function:
    """Anything that can be called: a closure, a native or a class."""

    __slots__ = ("name", "properties")
    name: str
    properties: dict[str, Js]


class Closure(Function):
    """A function of the project, with the scope in which it was made."""

    __slots__ = ("node", "scope", "shape")

    def __init__(self, node: Node, scope: LexicalScope, name: str = "") -> None:
        self.node = node
        self.scope = scope
        self.shape: FunctionShape | None = None
        """Worked out at the first call."""
        self.name = name
        self.properties = {}


Implementation: TypeAlias = Callable[["Interpreter", Js, list[Js]], Js]


class Native(Function):
    """A function written in Python. It gets the interpreter, `this` and the arguments."""

    __slots__ = ("construct", "implementation")

    def __init__(
        self,
        name: str,
        implementation: Implementation,
        properties: dict[str, Js] | None = None,
        construct: Implementation | None = None,
    ) -> None:
        self.name = name
        self.implementation = implementation
        self.properties = {} if properties is None else properties
        self.construct = construct


class Class(Function):
    """A class of the project. Its static members are its properties."""

    __slots__ = ("fields", "methods", "parent", "scope")

    def __init__(self, name: str, parent: Js, scope: LexicalScope) -> None:
        self.name = name
        self.parent = parent
        self.scope = scope
        self.properties = {}
        self.methods: dict[str, Js] = {}
        self.fields: list[tuple[str, Node | None]] = []


class Instance(dict[str, Js]):
    """An object that knows which class made it."""

    __slots__ = ("of",)
    of: Class


class Lazy:
    """A name or property whose value is worked out when it is read: an import, or a getter."""

    __slots__ = ("is_getter", "name", "resolve")

    def __init__(self, name: str, resolve: Callable[[], Js], is_getter: bool = False) -> None:
        self.is_getter = is_getter
        self.name = name
        self.resolve = resolve


class Dynamic:
    """An object whose members are looked up by a function, such as a module's namespace."""

    __slots__ = ("member",)

    def __init__(self, member: Callable[[str], Js]) -> None:
        self.member = member


class Box:
    """A Date, Map or Set. Its state lies in a dict, so that a change to it is tracked like any assignment."""

    __slots__ = ("cell", "kind")

    def __init__(self, kind: str, state: Js) -> None:
        self.kind = kind
        self.cell = {"state": state}

    @property
    def state(self) -> Js:
        return self.cell["state"]


class BigInt(int):
    """An integer such as `1n`. It is no number to JavaScript, and `type(value) is int` keeps it apart here too."""


class Regex(NamedTuple):
    """A regular expression, as JavaScript writes it."""

    pattern: str
    flags: str


class Thrown(Exception):
    """A JavaScript exception on its way up."""

    def __init__(self, value: Js) -> None:
        self.value = value


class Runaway(Exception):
    """The error of an evaluation that passed a limit. The message says which."""


def forced(value: Js) -> Js:
    """The value itself, even where it is an import or a getter."""
    return value.resolve() if type(value) is Lazy else value


def argument(arguments: list[Js], position: int, default: Js = UNDEFINED) -> Js:
    if position < len(arguments):
        value = arguments[position]
        if type(value) is Gap:
            return value.derived()
        return default if value is UNDEFINED else value
    if arguments and type(arguments[-1]) is Gap:
        return arguments[-1].derived()
    return default


def first_gap(items: list[Js]) -> Gap | None:
    for item in items:
        if type(item) is Gap:
            return item
    return None


def until_changed(items: list[Js]) -> Iterator[Js]:
    """An array's items, for a loop that may change it. If it does, the rest is not known."""
    before = items.copy()
    position = 0
    while position < len(before) == len(items) and items[position] is before[position]:
        yield before[position]
        position += 1
    if not position == len(before) == len(items):
        yield Gap(Unknown("an array is changed while it is walked"))


def unspread(items: list[Js]) -> Unknown | None:
    """The `x` of `[...x]`."""
    if len(items) == 1 and type(items[0]) is Gap:
        return items[0].whole
    return None


def first_unknown(values: list[Js]) -> Unknown | None:
    """One that failed goes before the others, so that the failure is not lost."""
    found = None
    for value in values:
        if isinstance(value, Unknown):
            if value.failed:
                return value
            found = found or value
    return found
