"""An example from the board, or a plausible value in place of a blank, as TypeScript."""

import json
from datetime import datetime

from slicedrift.codegen.code_types import UNKNOWN, Type
from slicedrift.codegen.style import Import, Style
from slicedrift.codegen.subject import camel_case
from slicedrift.core.elements import Field
from slicedrift.core.jsonio import digest
from slicedrift.core.names import is_identifier, name_key, split_words
from slicedrift.core.values import Value, example_of
from slicedrift.drift.comparing.value_equality import as_structure, as_time, is_same_plain_value

_KINDS = {
    **dict.fromkeys(("int", "integer", "long", "double", "decimal", "number", "float"), "number"),
    **dict.fromkeys(("string", "text", "uuid", "date", "datetime"), "string"),
    "boolean": "boolean",
}
_DAY, _MOMENT = "2026-01-15", "2026-01-15T09:00:00.000Z"


def type_of_field(designed: Field | None) -> Type:
    """For where the code has no type."""
    if designed is None:
        return UNKNOWN
    type_ = Type(_KINDS.get(name_key(designed.type), "unknown"))
    return Type("array", item=type_) if designed.is_list else type_


def plausible(name: str, type_: Type, design_type: str = "", number: int = 1) -> Value:
    """`number` tells apart things that must differ."""
    words, designed = [word.lower() for word in split_words(name)], name_key(design_type)
    match type_.kind:
        case "number" | "boolean" if type_.values:
            first = next(iter(type_.values.values()))
            return int(first) if isinstance(first, float) and first.is_integer() else first
        case "unknown" if type_.options:
            return plausible(name, type_.options[0], design_type, number)
        case "array":
            return [plausible(name.removesuffix("s"), type_.item or UNKNOWN, design_type)]
        case "object":
            return {own: plausible(own, member) for own, member in (type_.members or {}).items() if not member.optional}
        case "choice" | "enum":
            return next(iter(type_.choices or [""]))
        case "number" | "bigint":
            return number if is_identifier(name) else 9.5 if designed in ("decimal", "double") else 2
        case "boolean":
            return True
    if designed == "uuid":
        return f"{digest(name_key(name), length=8)}-0000-4000-8000-{number:012d}"
    if is_identifier(name):
        return f"{'-'.join(words[:-1]) or 'id'}-{number}"
    if type_.kind == "Date" or designed in ("date", "datetime"):
        return _DAY if designed == "date" else _MOMENT
    if designed == "custom" and type_.kind == "unknown":
        return {}
    return "someone@example.com" if {"email", "mail"} & set(words) else f"Some {' '.join(words)}"


class Literals:
    def __init__(self, style: Style) -> None:
        self._style = style
        self.imports: set[Import] = set()
        self.misfits: list[str] = []
        """Examples that their field's type cannot hold. They are written as they stand."""

    def of(self, value: Value, type_: Type, name: str, design_type: str = "") -> str:
        style = self._style
        if type_.kind in ("array", "object") or (type_.kind == "unknown" and str(value)[:1] in "[{"):
            value = as_structure(value, list if type_.kind == "array" else dict)
        if isinstance(value, list):
            return style.array([self.of(item, type_.item or UNKNOWN, name, design_type) for item in value])
        if isinstance(value, dict):
            return self._object(value, type_)
        written = self._plain(value, type_, name_key(design_type))
        if written is None:
            self.misfits.append(f"the example {example_of(value)} does not fit the type of {name}")
        return written or (style.string(value) if isinstance(value, str) else json.dumps(value))

    def _object(self, value: dict[str, Value], type_: Type) -> str:
        members = type_.members or {}
        names = {name_key(own): own for own in members}
        given = {names.get(name_key(name)) or camel_case(name): item for name, item in value.items()}
        blanks = {
            own: plausible(own, member) for own, member in members.items() if not (member.optional or own in given)
        }
        return self._style.object(
            {n: self.of(item, members.get(n, UNKNOWN), n) for n, item in (given | blanks).items()}
        )

    def _plain(self, value: Value, type_: Type, design_type: str) -> str | None:
        style, text = self._style, example_of(value).strip()
        bare = text.partition(" (")[0]  # as in `3 (default)`
        match type_.kind:
            case "number":
                return None if (number := as_number(value, bare)) is None else repr(number)
            case "bigint":
                return f"{number}n" if isinstance(number := as_number(value, bare), int) else None
            case "boolean":
                return {"true": "true", "yes": "true", "false": "false", "no": "false"}.get(bare.lower())
            case "Date":
                return (moment := as_iso(text)) and f"new Date({style.string(moment)})"
            case "choice" | "enum":
                return self._choice(value, type_)
            case "object":
                return None
        if type_.kind == "unknown" and not isinstance(value, str):
            return json.dumps(value)
        is_time = design_type in ("date", "datetime") and not text[:4].isdigit()
        return style.string((is_time and as_iso(text)) or example_of(value))

    def _choice(self, value: Value, type_: Type) -> str | None:
        for text, member in (type_.choices or {}).items():
            if is_same_plain_value(value, text) or (member and is_same_plain_value(value, member)):
                if type_.declared is None:
                    return self._style.string(text)
                self.imports.add(Import(type_.declared[0], f"./{type_.declared[1]}"))
                return type_.declared[0] + self._style.access(member.strip("'\""))
        return None


def as_number(value: Value, text: str) -> float | None:
    for read in (int, float):
        try:
            number = read(text.replace(",", "."))
        except ValueError:
            continue
        if abs(number) < 1e300 and is_same_plain_value(value, number):
            return number
    return None


def as_iso(text: str) -> str | None:
    time = as_time(text)
    if time is None or not time.has_date:
        return None
    moment = datetime(*time.parts[:6])  # type: ignore[arg-type]
    fraction = "".join(map(str, time.parts[6:9]))
    return (
        moment.date().isoformat() if len(time.parts) == 3 else f"{moment.isoformat()}{'.' * bool(fraction)}{fraction}Z"
    )
