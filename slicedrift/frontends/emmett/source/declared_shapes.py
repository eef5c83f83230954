"""A TypeScript type as the shape that designs and earlier versions are compared with."""

import json

from slicedrift.core.declarations import Family, Shape
from slicedrift.languages.typescript.type_shapes import Type

_PLAIN = {
    "string": Shape(frozenset({Family.TEXT})),
    "Date": Shape(frozenset({Family.TEXT}), is_time=True),
    "number": Shape(frozenset({Family.NUMBER})),
    "bigint": Shape(frozenset({Family.NUMBER})),
    "boolean": Shape(frozenset({Family.BOOLEAN})),
}
_FAMILY_OF_VALUE = {str: Family.TEXT, float: Family.NUMBER, bool: Family.BOOLEAN}
_OBJECT = frozenset({Family.OBJECT})
_LIST = frozenset({Family.LIST})


def shape_of(type_: Type) -> Shape:
    shape = _without_marks(type_)
    # JSON leaves out a member that is `undefined`, so to a store it is optional.
    is_optional = type_.optional or type_.may_be_undefined
    if is_optional or type_.nullable or type_.unread or type_.is_ignored:
        return shape._replace(
            optional=is_optional, nullable=type_.nullable, unread=type_.unread, is_ignored=type_.is_ignored
        )
    return shape


def _without_marks(type_: Type) -> Shape:
    if type_.values:
        return _of_literals(list(type_.values.values()))
    if type_.choices:
        return _of_literals(list(type_.choices))
    if type_.members is not None:
        return Shape(_OBJECT, {name: shape_of(member) for name, member in type_.members.items()}, type_.is_open)
    if type_.item:
        return Shape(_LIST, item=shape_of(type_.item), items=tuple(map(shape_of, type_.items)))
    if type_.options:
        options = [shape_of(option) for option in type_.options]
        return _any_of(options)._replace(options=tuple(options))
    return _PLAIN.get(type_.kind, Shape())


def _of_literals(values: list[str | float | bool]) -> Shape:
    families = frozenset(_FAMILY_OF_VALUE[type(value)] for value in values)
    written = (json.dumps(value, ensure_ascii=False).removesuffix(".0") for value in values)
    return Shape(families, literals=frozenset(written))


def _any_of(shapes: list[Shape]) -> Shape:
    if not all(shape.families for shape in shapes):
        return Shape()
    objects = [shape for shape in shapes if shape.fields is not None]
    items = [shape.item for shape in shapes if shape.item]
    literals = [shape.literals for shape in shapes if shape.literals]
    return Shape(
        frozenset().union(*(shape.families for shape in shapes)),
        fields=_fields_of_any(objects) if objects else None,
        is_open=any(shape.is_open for shape in objects),
        item=_any_of(items) if items else None,
        literals=frozenset().union(*literals) if len(literals) == len(shapes) else None,
        is_time=all(shape.is_time for shape in shapes),
    )


def _fields_of_any(objects: list[Shape]) -> dict[str, Shape]:
    """A field that only some of them have is optional."""
    by_name: dict[str, list[Shape]] = {}
    for shape in objects:
        for name, field in (shape.fields or {}).items():
            by_name.setdefault(name, []).append(field)
    return {
        name: _any_of(fields)._replace(
            optional=len(fields) < len(objects) or any(field.optional for field in fields),
            nullable=any(field.nullable for field in fields),
            is_ignored=any(field.is_ignored for field in fields),
        )
        for name, fields in by_name.items()
    }
