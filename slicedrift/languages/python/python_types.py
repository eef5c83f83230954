"""A type hint, read from its text. Hints are plain expressions in every version of Python, so `ast` can read them."""

import ast
from functools import lru_cache

from slicedrift.languages.common.program import NO_TYPE, WrittenType

_NONE = WrittenType("None")
_WRAPPERS = ("Annotated", "Final", "Required")
_LONGEST_HINT = 2000


@lru_cache(maxsize=1024)
def written_type(hint: str) -> WrittenType:
    if len(hint) > _LONGEST_HINT:
        return NO_TYPE
    try:
        return _type_of(ast.parse(f"({hint})", mode="eval").body)
    except (SyntaxError, ValueError):
        return NO_TYPE


def _type_of(node: ast.expr) -> WrittenType:
    if isinstance(node, ast.Constant):
        return written_type(node.value) if isinstance(node.value, str) else WrittenType(repr(node.value))
    if isinstance(node, ast.BinOp):
        return _union([_type_of(node.left), _type_of(node.right)])
    if isinstance(node, ast.Subscript):
        inside = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return _with_arguments(_type_of(node.value), inside)
    if isinstance(node, ast.Name | ast.Attribute):
        return WrittenType(ast.unparse(node))
    return NO_TYPE


def _with_arguments(generic: WrittenType, inside: list[ast.expr]) -> WrittenType:
    name = generic.simple_name
    if name == "Literal":
        values = tuple(one.value for one in inside if isinstance(one, ast.Constant))
        return WrittenType(name, literals=values) if len(values) == len(inside) else NO_TYPE
    arguments = list(map(_type_of, inside))
    if name in _WRAPPERS and arguments:
        return arguments[0]
    if name in ("Optional", "Union"):
        return _union([*arguments, _NONE] if name == "Optional" else arguments)
    return generic._replace(arguments=tuple(arguments))


def _union(alternatives: list[WrittenType]) -> WrittenType:
    others = [one for one in alternatives if one != _NONE]
    nullable = len(others) < len(alternatives) or any(one.nullable for one in others)
    if len(others) == 1:
        return others[0]._replace(nullable=nullable)
    return WrittenType("Union", tuple(others), nullable)
