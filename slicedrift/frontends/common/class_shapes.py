"""A class's fields as the shape that designs and earlier versions are compared with."""

import json

from slicedrift.core.declarations import Family, Shape
from slicedrift.frontends.common.pins import FilePins
from slicedrift.languages.common.evaluation.constructing import fields_of
from slicedrift.languages.common.evaluation.evaluator import Evaluator
from slicedrift.languages.common.evaluation.inheritance import bases_of, lineage
from slicedrift.languages.common.evaluation.known_values import Locals, Namespace
from slicedrift.languages.common.form import dotted
from slicedrift.languages.common.program import ClassKind, Language, Variable, WrittenType, annotation_named

_TEXT = frozenset({Family.TEXT})
_OBJECT = frozenset({Family.OBJECT})
_TIMES = "Instant LocalDate LocalDateTime OffsetDateTime ZonedDateTime Date datetime date AwareDatetime"
_NUMBERS = "int long short byte double float Int Long Short Byte Double Float Integer BigDecimal BigInteger Decimal"
_PLAIN = {
    **dict.fromkeys(("String", "str", "char", "Char", "UUID", "Uuid", "EmailStr", "LocalTime"), Shape(_TEXT)),
    **dict.fromkeys(_TIMES.split(), Shape(_TEXT, is_time=True)),
    **dict.fromkeys((*_NUMBERS.split(), "PositiveInt", "NonNegativeInt"), Shape(frozenset({Family.NUMBER}))),
    **dict.fromkeys(("boolean", "Boolean", "bool"), Shape(frozenset({Family.BOOLEAN}))),
}
_LISTS = frozenset(
    "List MutableList ArrayList Set MutableSet HashSet Collection Array Sequence list set frozenset tuple".split()  # noqa: SIM905
)
_MAPS = ("Map", "MutableMap", "HashMap", "dict", "Dict", "Mapping")
_BASES_WITHOUT_FIELDS = (
    "Decision",
    "BaseModel",
    "NamedTuple",
    "Struct",
    "Generic",
    "ABC",
    "Immutable",
    "Slice",
    "Event",
)
_NOT_STORED = ("JsonIgnore", "Transient")
_MAX_DEPTH = 8
_MAX_FIELDS = 2000


class ClassShapes:
    """Works out the shape of one class. It stops where types are cyclic, very deep or very large."""

    def __init__(self, run: Evaluator) -> None:
        self._run = run
        self._open: list[Namespace] = []
        self._number_of_fields = 0

    def of_class(self, of: Namespace) -> Shape:
        if of in self._open or len(self._open) > _MAX_DEPTH or self._number_of_fields > _MAX_FIELDS:
            return Shape()
        self._open.append(of)
        fields = {field.name: self._of_field(field, owner) for field, owner in self._stored_fields(of)}
        self._open.pop()
        self._number_of_fields += len(fields)
        return Shape(_OBJECT, fields, is_open=self._may_have_more_fields(of))

    def _stored_fields(self, of: Namespace) -> list[tuple[Variable, Namespace]]:
        """For a Python class with an `__init__`, they are what that takes."""
        if of.file.language is Language.PYTHON and not (of.declared and of.declared.fields):
            for owner in lineage(self._run, of):
                if owner.declared and owner.declared.constructors:
                    return [(one, owner) for one in owner.declared.constructors[0].parameters[1:] if not one.collects]
        fields = fields_of(self._run, of).values()
        return [(field, owner) for field, owner in fields if not annotation_named(field.annotations, *_NOT_STORED)]

    def _may_have_more_fields(self, of: Namespace) -> bool:
        classes = lineage(self._run, of)
        if any(one.declared and one.file.damage_between(one.declared.line, one.declared.end_line) for one in classes):
            return True
        if of.file.language is Language.PYTHON and of.declared and of.declared.constructors:
            return any(parameter.collects for parameter in of.declared.constructors[0].parameters)
        return any(map(self._has_an_unseen_base, classes))

    def _has_an_unseen_base(self, of: Namespace) -> bool:
        """An interface has no fields."""
        if of.declared is None or not of.declared.has_a_base_class:
            return False
        bases = bases_of(self._run, of)[: None if of.file.language is Language.PYTHON else 1]
        return any(not isinstance(base, Namespace) and base.name not in _BASES_WITHOUT_FIELDS for base in bases)

    def _of_field(self, field: Variable, owner: Namespace) -> Shape:
        shape = self._of_type(field.type, owner)
        nullable = shape.nullable or bool(annotation_named(field.annotations, "Nullable"))
        # Jackson reads a missing field as null. Python's classes want it all the same.
        optional = field.default is not None or (nullable and owner.file.language is not Language.PYTHON)
        said = FilePins(owner.file).of_lines(field.line, field.line) if field.line else {}
        is_its_own = owner.declared is not None and field.line != owner.declared.line
        return shape._replace(nullable=nullable, optional=optional, is_ignored=is_its_own and "ignore" in said)

    def _of_type(self, written: WrittenType, seen_from: Namespace) -> Shape:
        shape = self._without_null(written, seen_from)
        if not shape.families:
            shape = Shape(unread=repr(written._replace(name=written.simple_name, nullable=False)))
        return shape._replace(nullable=True) if written.nullable else shape

    def _without_null(self, written: WrittenType, seen_from: Namespace) -> Shape:
        name = written.simple_name
        arguments = [self._of_type(argument, seen_from) for argument in written.arguments]
        if name in _PLAIN:
            return _PLAIN[name]
        if name in _LISTS:
            return Shape(frozenset({Family.LIST}), item=arguments[0] if arguments else Shape())
        if name in _MAPS:
            return Shape(_OBJECT, {}, is_open=True, unread=repr(written.arguments))
        if name == "Optional" and arguments:
            return arguments[0]._replace(nullable=True)
        if name == "Literal" and all(isinstance(value, str) for value in written.literals):
            return _one_of(written.literals)
        if name == "Union" and all(shape.families for shape in arguments):
            return Shape(frozenset().union(*(shape.families for shape in arguments)), options=tuple(arguments))
        return self._of_declared(written, seen_from) if name else Shape()

    def _of_declared(self, written: WrittenType, seen_from: Namespace) -> Shape:
        found = self._run.evaluate_apart(dotted(written.name), Locals(seen_from))
        if not isinstance(found, Namespace) or found.declared is None or found.declared.kind is ClassKind.ABSTRACT:
            return Shape()
        if found.declared.kind is ClassKind.ENUM:
            is_text = found.declared.enum_values and "IntEnum" not in found.declared.base_names
            return _one_of(tuple(found.declared.enum_values)) if is_text else Shape()
        shape = self.of_class(found)
        if len(shape.whole_fields or ()) != 1:
            return shape
        [inner] = (shape.fields or {}).values()
        if found.declared.kind is ClassKind.VALUE or not inner.families:
            return inner._replace(optional=False)
        # On a board, an id or an amount in a class of its own is just that. In a store it may be either.
        return shape._replace(families=_OBJECT | inner.families, item=inner.item, is_time=inner.is_time)


def _one_of(texts: tuple[object, ...]) -> Shape:
    return Shape(_TEXT, literals=frozenset(json.dumps(text, ensure_ascii=False) for text in texts))
