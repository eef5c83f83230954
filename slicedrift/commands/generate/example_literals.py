"""A design's example as a TypeScript literal of its field's type."""

import json
import re

from slicedrift.codegen.example_values import as_iso, as_number, plausible_members, readings_of_ambiguous_number
from slicedrift.codegen.identifiers import camel_case
from slicedrift.codegen.style import CodeStyle, Import
from slicedrift.core.names import name_key
from slicedrift.core.values import Value, example_of
from slicedrift.drift.comparing.value_equality import as_structure, is_same_plain_value
from slicedrift.languages.typescript.type_shapes import UNKNOWN, Type

_BOOLEANS = {"true": "true", "yes": "true", "false": "false", "no": "false"}
_UNIT_THAT_MAY_SCALE = re.compile(r"[%a-z]$")
"""As in `10%`, `2 weeks` or `1.5k`, and unlike a currency's sign or code."""


class LiteralWriter:
    """Writes values as literals, and notes the imports that they need and the values that do not fit."""

    def __init__(self, style: CodeStyle) -> None:
        self._style = style
        self.imports: set[Import] = set()
        self.doubts: list[str] = []
        """One for each ambiguous number, and for each example that its type cannot hold."""

    def write(self, value: Value, type_: Type, name: str, design_type: str = "") -> str:
        value = _structured(value, type_)
        if isinstance(value, list):
            return self._style.array([self.write(item, type_.item or UNKNOWN, name, design_type) for item in value])
        if isinstance(value, dict):
            return self._object(value, type_)
        if literal := self._plain(value, type_, name, name_key(design_type)):
            return literal
        self.doubts.append(f"the example {example_of(value)} does not fit the type of {name}")
        if isinstance(value, str):
            return self._style.string(value)
        return json.dumps(value)

    def _object(self, value: dict[str, Value], type_: Type) -> str:
        members = type_.members or {}
        spellings = {name_key(name): name for name in members}
        items = {spellings.get(name_key(name)) or camel_case(name): item for name, item in value.items()}
        for name, blank in plausible_members(type_).items():
            items.setdefault(name, blank)
        literals = {name: self.write(item, members.get(name, UNKNOWN), name) for name, item in items.items()}
        return self._style.object(literals)

    def _plain(self, value: Value, type_: Type, name: str, design_type: str) -> str | None:
        """None where the type cannot hold the value."""
        text = example_of(value).strip()
        without_remark = text.partition(" (")[0]  # as in `3 (default)`
        match type_.kind:
            case "number" | "bigint":
                return self._number(value, without_remark, type_, name)
            case "boolean":
                return _BOOLEANS.get(without_remark.lower())
            case "Date":
                return self._date(text)
            case "choice" | "enum":
                return self._choice(value, type_)
            case "object":
                return None
            case "unknown" if not isinstance(value, str):
                return json.dumps(value)
        return self._text(example_of(value), design_type)

    def _number(self, value: Value, text: str, type_: Type, name: str) -> str | None:
        literal = _number_literal(as_number(value, text), type_)
        if literal and isinstance(value, str) and (readings := readings_of_ambiguous_number(text)):
            self.doubts.append(f"the example {text} of {name} may mean {readings}, and is taken as {literal}")
        elif literal and _UNIT_THAT_MAY_SCALE.search(text):
            self.doubts.append(f"the example {text} of {name} has a unit, and is taken as {literal}")
        return literal

    def _date(self, text: str) -> str | None:
        if moment := as_iso(text):
            return f"new Date({self._style.string(moment)})"
        return None

    def _text(self, example: str, design_type: str) -> str:
        """A time that does not start with its year is put in ISO form."""
        text = example.strip()
        if design_type in ("date", "datetime") and not text[:4].isdigit():
            example = as_iso(text) or example
        return self._style.string(example)

    def _choice(self, value: Value, type_: Type) -> str | None:
        for text, member in (type_.choices or {}).items():
            if is_same_plain_value(value, text) or (member and is_same_plain_value(value, member)):
                if type_.declared is None:
                    return self._style.string(text)
                enum, file = type_.declared
                self.imports.add(Import(enum, f"./{file}"))
                return enum + self._style.access(member.strip("'\""))
        return None


def _structured(value: Value, type_: Type) -> Value:
    """A design may give a list or an object as text."""
    if type_.kind == "array":
        return as_structure(value, list)
    if type_.kind == "object" or (type_.kind == "unknown" and str(value)[:1] in "[{"):
        return as_structure(value, dict)
    return value


def _number_literal(number: float | None, type_: Type) -> str | None:
    if type_.kind == "number" and number is not None:
        return repr(number)
    if type_.kind == "bigint" and isinstance(number, int):
        return f"{number}n"
    return None
