"""What source declares, in any language: types, the code that handles messages, and upcasters."""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.steps import Kind

ANY_NAME = "*"


class Family(StrEnum):
    """The kinds of value that types are compared by, each as a message names it."""

    TEXT = "text"
    NUMBER = "a number"
    BOOLEAN = "a boolean"
    LIST = "a list"
    OBJECT = "an object"


class Shape(NamedTuple):
    """What a declared type allows."""

    families: frozenset[Family] = frozenset()
    """Several for a union. None where the type cannot be followed."""
    fields: Mapping[str, Shape] | None = None
    """An object's, by their names in the code."""
    is_open: bool = False
    """The object may have more fields than could be read."""
    item: Shape | None = None
    """A list's."""
    literals: frozenset[str] | None = None
    """The only values that it allows, each as JSON."""
    is_time: bool = False
    optional: bool = False
    nullable: bool = False
    options: tuple[Shape, ...] = ()
    """The types of a union, each by itself. The attributes above describe them all at once."""
    items: tuple[Shape, ...] = ()
    """A tuple's."""
    unread: str = ""
    """A digest of what is written, for a type that cannot be followed in full. It shows that such a type changed."""
    is_ignored: bool = False
    """A field with a `slicedrift-ignore` comment."""

    @property
    def alternatives(self) -> tuple[Shape, ...]:
        """The types of a union, or else this one."""
        return self.options or (self,)

    @property
    def whole_fields(self) -> Mapping[str, Shape] | None:
        """The fields, if all of them are known."""
        return None if self.is_open else self.fields

    @property
    def in_words(self) -> str:
        return " or ".join(family for family in Family if family in self.families) or "unknown"


class DeclaredType(NamedTuple):
    """A message, or a named object type that may be a read model."""

    name: str
    """A message's `type`, which is what a store keeps. For any other type, its own name."""
    type_name: str
    """What the code calls it. Empty for a message that is written inside a union."""
    file: str
    line: int
    shape: Shape
    """For a message, that of its data."""
    is_message: bool = False
    kind: Kind | None = None
    """None where the declaration does not say whether it is a command or an event."""
    metadata: tuple[str, ...] = ()
    """The names in a message's metadata."""
    is_ignored: bool = False
    """It has a `slicedrift-ignore` comment."""
    revision: str | None = None
    """The version that a message states for its own shape."""
    may_be_any_data: bool = False
    """It is a record of which nothing says that it is a message. It counts as one only where the board has its name."""
    package: str = ""
    """Only where a store keeps that as part of the name, as Axon does."""

    @property
    def is_unread_event(self) -> bool:
        """It is written as an event, but the name that a store keeps cannot be read."""
        return self.kind is Kind.EVENT and not self.is_message

    @property
    def place(self) -> tuple[str, int, str]:
        """Tells it from every other declared type."""
        return self.file, self.line, self.name


class Role(StrEnum):
    """What a handler does with the messages that it takes."""

    DECIDER = "decider"
    PROJECTION = "projection"
    REACTOR = "reactor"


class Refusal(NamedTuple):
    """An error that a decider can throw."""

    texts: tuple[str, ...]
    """Its message first, then its code or class. A part that is known only at run time is written `…`."""
    file: str
    line: int


class Handler(NamedTuple):
    """A decider, a projection or a reactor. A decider with several commands is one handler for each."""

    role: Role
    name: str
    file: str
    line: int
    inputs: tuple[str, ...] = ()
    """A decider's command, if that is known, or the events that a projection or a reactor handles."""
    outputs: tuple[str, ...] = ()
    """The events that a decider emits, or the commands that a reactor sends."""
    unread_inputs: str | None = None
    """Why there may be more inputs."""
    unread_outputs: str | None = None
    doubtful_outputs: frozenset[str] = frozenset()
    """Those that are not built as messages are, with a `type` and a `data`. They may be results or errors."""
    unseen_call: str | None = None
    """A reactor's call that cannot be followed. It may send a command that is missed among the outputs."""
    refusals: tuple[Refusal, ...] = ()
    unread_refusals: str | None = None
    """Why there may be more."""
    document: DeclaredType | None = None
    """The type that a projection says it keeps."""
    types_from: frozenset[str] = frozenset()
    """The files that the types of its messages are imported from. UNRESOLVED is a package, or untyped code."""
    is_ignored: bool = False


class Upcaster(NamedTuple):
    """Code that turns a stored event of an old shape into the current one."""

    event: str
    code: str
    """A digest of the part that is about this event."""


class SourceFile(NamedTuple):
    """What a front end read from one file that is no test."""

    path: str
    types: tuple[DeclaredType, ...] = ()
    handlers: tuple[Handler, ...] = ()
    upcasters: tuple[Upcaster, ...] = ()
    broken: BrokenFile | None = None
    words: frozenset[str] | None = None
    """Only where it is broken: the short keys of the names in its text. None if not even that can be read."""
    follows_imports: bool = False
    """Its reading may depend on any other source file."""
    unseen_names: frozenset[str] = frozenset()
    """Those that it takes from a package, or has in a type that cannot be followed. ANY_NAME is a whole package."""
    has_only_messages: bool = False
    """Read models and handlers are not read in its language."""

    def may_declare_unread(self, short_key: str) -> bool:
        return self.broken is not None and (self.words is None or any(short_key in word for word in self.words))
