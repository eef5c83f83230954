"""A found path as a given/when/then chain in TypeScript, with its exact values."""

import json

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.emmett_source import chain
from slicedrift.codegen.file_imports import imports_of
from slicedrift.codegen.style import CodeStyle, Import, comment
from slicedrift.commands.cover.deciders import Decider
from slicedrift.commands.cover.found_paths import FoundPath
from slicedrift.commands.cover.message_types import MessageTypes
from slicedrift.commands.cover.shapes import Json, is_tagged, member_type, option_for
from slicedrift.languages.typescript.type_shapes import UNKNOWN, Type

RECORDED = "RECORDED from the code: this is what it does, not what it should do. Confirm it."
_INVENTED = "No decider here was seen to produce this history."
_BUILT_IN_ERRORS = ("RangeError", "TypeError")
_LONGEST_THROWS = 90


class ChainText:
    """Writes one test, and collects the imports that it needs."""

    def __init__(self, code: Codebase, style: CodeStyle, types: MessageTypes, decider: Decider) -> None:
        self._code = code
        self._style = style
        self._types = types
        self._decider = decider
        self.imports: set[Import] = set()

    def test(self, found: FoundPath, title: str, given: str, it: str) -> str:
        """`given` and `it` are the names that those functions have in the file."""
        style = self._style
        history = style.array([self._input(event) for event in found.given])
        body = chain(style, f"{given}({history})", self._input(found.when), self._ending(found.outcome))
        lines = [comment(RECORDED)]
        if found.is_invented:
            lines.append(comment(_INVENTED))
        opening = f"{style.lead}{it}({style.string(title)}, async () => {{"
        lines.append(style.block(opening, body, f"}}){style.semicolon}"))
        return "\n".join(lines)

    def _ending(self, outcome: Json) -> str:
        if outcome["kind"] == "error":
            return self._then_throws(outcome)
        if not outcome["events"]:
            return "thenNothingHappened()"
        events = [self._expected_event(event) for event in outcome["events"]]
        return f"then({self._style.array(events)})"

    def _input(self, message: Json) -> str:
        type_first = {"type": message["type"]} | message
        return self._literal(type_first, self._types.type_of(message["type"]))

    def _literal(self, value: Json, type_: Type) -> str:
        style = self._style
        type_ = option_for(type_, value)
        if is_tagged(value):
            if "$date" in value:
                return f"new Date({style.string(value['$date'])})"
            return f"{value['$bigint']}n"
        if isinstance(value, list):
            return style.array([self._literal(item, type_.item or UNKNOWN) for item in value])
        if isinstance(value, dict):
            return style.object({name: self._literal(item, member_type(type_, name)) for name, item in value.items()})
        return self._single_value(value, type_)

    def _single_value(self, value: Json, type_: Type) -> str:
        enum_members = type_.values or {}
        member = next((name for name, own in enum_members.items() if own == value), None)
        if member and type_.declared:
            enum, file = type_.declared
            self.imports.add(Import(enum, f"./{file}"))
            return enum + self._style.access(member.strip("'\""))
        if isinstance(value, str):
            return self._style.string(value)
        return json.dumps(value)

    def _expected_event(self, event: Json) -> str:
        members = {"type": self._style.string(event["type"])}  # in another order, Emmett may reject a match
        for part in ("data", "metadata"):
            if part in event:
                members[part] = self._expected_part(event, part)
        return self._style.object(members)

    def _expected_part(self, event: Json, part: str) -> str:
        """With a cast where fields are left out, as the event's type asks for them."""
        left_out: list[str] = []
        kept = _comparable(event[part], left_out)
        if kept is None:
            kept = {}
        text = self._literal(kept, member_type(self._types.type_of(event["type"]), part))
        if left_out and self._style.is_typed:
            text += f" as {self._type_name(event['type'], part)}"
        return text

    def _type_name(self, event: str, part: str) -> str:
        message = self._types.messages.get(event)
        if message is None or message.name not in self._code.exports(message.file):
            return "never"
        self.imports.add(Import(message.name, f"./{message.file}", "type"))
        return f"{message.name}[{self._style.string(part)}]"

    def _then_throws(self, outcome: Json) -> str:
        arguments = [self._error_check(outcome)]
        if error_class := self._error_class(outcome["name"]):
            arguments.insert(0, error_class)
        one_line = f"thenThrows({', '.join(arguments)})"
        if len(one_line) < _LONGEST_THROWS:
            return one_line
        return self._style.block("thenThrows(", "\n".join(f"{argument}," for argument in arguments), ")")

    def _error_check(self, outcome: Json) -> str:
        key = outcome["key"]
        subject = f"error.{key}" if key else "String(error)"
        text = self._style.string(outcome["text"])
        checks = [f"{subject}.startsWith({text})" if outcome.get("isStart") else f"{subject} === {text}"]
        if "code" in outcome:
            checks.append(f"error.code === {self._style.string(outcome['code'])}")
        parameter = "(error)"
        if self._style.is_typed and (key == "code" or "code" in outcome):
            parameter = "(error: any)"
        return f"{parameter} => {' && '.join(checks)}"

    def _error_class(self, name: str) -> str | None:
        """The name of the class, if a test can import it or has it anyway. A plain `Error` says nothing."""
        if name == "Error":
            return None
        for path in self._decider.files:
            found = self._import_of(name, path)
            if found and found.form == "named":
                self.imports.add(found)
                return name
        return name if name in _BUILT_IN_ERRORS else None

    def _import_of(self, name: str, path: str) -> Import | None:
        if name in self._code.exports(path):
            return Import(name, f"./{path}")
        return imports_of(self._code, path).get(name)


def _comparable(value: Json, left_out: list[str]) -> Json:
    """Without what changes from run to run, and what Emmett cannot compare: a Date, null or an empty list.

    None if nothing remains. The names of the fields that go are added to `left_out`.
    """
    if is_tagged(value):
        return value if "$bigint" in value else None
    if isinstance(value, dict):
        return _comparable_fields(value, left_out) or None
    if isinstance(value, list):
        return _comparable_items(value, left_out) or None
    return value


def _comparable_fields(fields: dict[str, Json], left_out: list[str]) -> dict[str, Json]:
    kept = {}
    for name, value in fields.items():
        comparable = _comparable(value, left_out)
        if comparable is None:
            left_out.append(name)
        else:
            kept[name] = comparable
    return kept


def _comparable_items(items: list[Json], left_out: list[str]) -> list[Json]:
    """Those before the first that cannot be compared: Emmett compares as many items as are expected."""
    kept = []
    for item in items:
        comparable = _comparable(item, left_out)
        if comparable is None:
            break
        kept.append(comparable)
    return kept
