"""Lenient access to exported JSON."""

from typing import Any

from slicedrift.core.errors import BrokenFile
from slicedrift.core.steps import Kind

Raw = dict[str, Any]

_KINDS = {"EVENT": Kind.EVENT, "COMMAND": Kind.COMMAND, "READMODEL": Kind.READMODEL, "ERROR": Kind.ERROR}
_KINDS |= {f"SPEC_{name}": kind for name, kind in _KINDS.items()}
_JSON_NAMES = {str: "text", list: "a list", dict: "an object", bool: "a boolean", type(None): "null"}


def wrong_shape(what: str, expected: str, found: object) -> BrokenFile:
    return BrokenFile(f"{what} must be {expected}, not {_JSON_NAMES.get(type(found), 'a number')}")


def objects(owner: Raw, key: str) -> list[Raw]:
    """A list of objects. Null stands for none, and a lone object for one."""
    value = owner.get(key)
    if value is None:
        return []
    if type(value) is dict:
        return [value] if value else []
    if type(value) is not list:
        raise wrong_shape(f"'{key}'", "a list", value)
    found = []
    for item in value:
        if type(item) is dict:
            found.append(item)
        elif item is not None:
            raise wrong_shape(f"each item of '{key}'", "an object", item)
    return found


def as_list(value: Any) -> list[Any]:
    """A lone value stands for a list of one."""
    if isinstance(value, list):
        return value
    return [value]


def text(owner: Raw, key: str) -> str:
    """Text, where a number counts as its digits and null as nothing."""
    value = owner.get(key)
    if type(value) is str:
        return value
    if value is None:
        return ""
    if type(value) is int:
        return str(value)
    if type(value) is float:
        return repr(value).removesuffix(".0")
    raise wrong_shape(f"'{key}'", "text", value)


def flag(owner: Raw, key: str) -> bool:
    return key in owner and str(owner[key]).strip().lower() in ("true", "1")


def kind_named(name: str) -> Kind | None:
    return _KINDS.get(name) or _KINDS.get(name.strip().upper().replace("READ_MODEL", "READMODEL"))
