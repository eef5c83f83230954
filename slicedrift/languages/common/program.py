"""What a file declares: its imports, classes, functions and fields. Bodies are lowered only when they are needed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from slicedrift.languages.common.comments import NO_COMMENTS, CommentIndex
from slicedrift.languages.common.form import Argument, Code, Constant


class Language(StrEnum):
    """A language that is lowered to the small form, as a message names it."""

    JAVA = "Java"
    KOTLIN = "Kotlin"
    PYTHON = "Python"
    CSHARP = "C#"


class WrittenType(NamedTuple):
    """A type as it is written. Arrays are `List`, and the alternatives of a `Union` are its arguments."""

    name: str
    arguments: tuple[WrittenType, ...] = ()
    nullable: bool = False
    literals: tuple[object, ...] = ()
    """The values of a `Literal`."""

    @property
    def simple_name(self) -> str:
        return self.name.rpartition(".")[2]


NO_TYPE = WrittenType("")
FUNCTION_WITH_RECEIVER = WrittenType("function with a receiver")


class Annotation(NamedTuple):
    """An annotation, a decorator or an attribute, by its last name."""

    name: str
    arguments: tuple[Argument, ...] = ()

    def argument(self, *names: str | None) -> Code | None:
        """The first that has one of the names. None stands for an argument without a name."""
        return next((argument.value for argument in self.arguments if argument.name in names), None)

    def literal(self, *names: str | None) -> object:
        argument = self.argument(*names)
        return argument.value if isinstance(argument, Constant) else None


Annotations = tuple[Annotation, ...]


def annotation_named(annotations: Annotations, *names: str) -> Annotation | None:
    return next((annotation for annotation in annotations if annotation.name in names), None)


class Variable(NamedTuple):
    """A parameter of a function, or a field of a class."""

    name: str
    type: WrittenType = NO_TYPE
    default: Code | None = None
    collects: str | None = None
    """`SPREAD` or `SPREAD_NAMED`, for a parameter that takes any number of arguments."""
    annotations: Annotations = ()
    line: int = 0
    is_fixed: bool = False
    """For a field: it cannot be assigned again."""


@dataclass(eq=False)
class Routine:
    """A function, a method, a constructor or a computed property."""

    name: str
    parameters: tuple[Variable, ...]
    lower_body: Callable[[], Code] | None
    """None for one that is abstract."""
    annotations: Annotations = ()
    line: int = 0
    """Its first, with its annotations."""
    end_line: int = 0
    doc: str = ""
    is_property: bool = False
    is_computed_once: bool = False
    is_extension: bool = False

    @cached_property
    def body(self) -> Code | None:
        return self.lower_body() if self.lower_body else None


@dataclass(eq=False)
class Members:
    """What a file or a class holds by name. Its variables are those that belong to no instance."""

    classes: dict[str, ClassCode] = field(default_factory=dict)
    routines: dict[str, list[Routine]] = field(default_factory=dict)
    variables: set[str] = field(default_factory=set)
    statements: list[Callable[[], Code]] = field(default_factory=list)
    """They give the variables their values."""

    def add_routine(self, routine: Routine) -> None:
        self.routines.setdefault(routine.name, []).append(routine)

    def has(self, name: str) -> bool:
        return name in self.classes or name in self.routines or name in self.variables

    @cached_property
    def lowered_statements(self) -> list[Code]:
        return [lower() for lower in self.statements]


class ClassKind(StrEnum):
    """What sort of class a declaration makes."""

    CLASS = "class"
    ABSTRACT = "abstract"
    """An interface too."""
    RECORD = "record"
    """A record, a data class or a dataclass."""
    VALUE = "value"
    """Kotlin's value class, which is stored as its one field."""
    ENUM = "enum"
    OBJECT = "object"


@dataclass(eq=False)
class ClassCode:
    """One class, with all that it declares."""

    name: str
    kind: ClassKind
    annotations: Annotations
    line: int
    """Its first, with its annotations."""
    end_line: int
    name_line: int
    bases: list[str] = field(default_factory=list)
    """As they are written, without type arguments. A base class goes before the interfaces."""
    has_a_base_class: bool = False
    fields: list[Variable] = field(default_factory=list)
    constructors: list[Routine] = field(default_factory=list)
    members: Members = field(default_factory=Members)
    enum_values: list[str] = field(default_factory=list)
    doc_lines: range = range(0)
    """Those of its docstring."""

    @property
    def base_names(self) -> list[str]:
        return [base.rpartition(".")[2] for base in self.bases]


@dataclass(eq=False)
class CodeFile:
    """One file, lowered."""

    path: str
    language: Language
    source: bytes
    package: str = ""
    imports: dict[str, str] = field(default_factory=dict)
    """Each name that is imported, with its full name. A relative one starts with dots."""
    wildcards: list[str] = field(default_factory=list)
    members: Members = field(default_factory=Members)
    comments: CommentIndex = NO_COMMENTS
    damaged_lines: tuple[int, ...] = ()
    """Where the grammar found something that it does not know."""

    def damage_between(self, line: int, end_line: int) -> int | None:
        return next((damaged for damaged in self.damaged_lines if line <= damaged <= end_line), None)
