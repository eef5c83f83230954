"""A find as TypeScript, with its exact values."""

import itertools
import json

from slicedrift.codegen.code_types import UNKNOWN, Type
from slicedrift.codegen.draft import chain
from slicedrift.codegen.style import Import, Style, comment
from slicedrift.codegen.suite_setup import imports_of
from slicedrift.commands.cover.deciders import Decider
from slicedrift.commands.cover.finds import Find
from slicedrift.commands.cover.shapes import Json, is_tagged, side_for
from slicedrift.commands.cover.vocabulary import Vocabulary
from slicedrift.toolchain.codebase import Codebase

RECORDED = "RECORDED from the code: this is what it does, not what it should do. Confirm it."
_INVENTED = "No decider here was seen to produce this history."
_BUILT_IN = ("RangeError", "TypeError")


class ChainText:
    def __init__(self, code: Codebase, style: Style, words: Vocabulary, decider: Decider) -> None:
        self._code, self._style, self._words, self._decider = code, style, words, decider
        self.imports: set[Import] = set()
        self._left_out = 0

    def test(self, find: Find, title: str, given: str, it: str) -> str:
        style, outcome = self._style, find.outcome
        if outcome["kind"] == "error":
            ending = self._refusal(outcome)
        elif outcome["events"]:
            ending = f"then({style.array([self._expected(event) for event in outcome['events']])})"
        else:
            ending = "thenNothingHappened()"
        history = style.array([self._input(event) for event in find.given])
        body = chain(style, f"{given}({history})", self._input(find.when), ending)
        notes = map(comment, [RECORDED, *[_INVENTED] * find.is_invented])
        return "\n".join(
            [
                *notes,
                style.block(f"{style.lead}{it}({style.string(title)}, async () => {{", body, f"}}){style.semicolon}"),
            ]
        )

    def _type_of(self, message: Json) -> Type:
        return self._words.type_of(message["type"]) if message["type"] in self._words.messages else UNKNOWN

    def _input(self, message: Json) -> str:
        return self._literal({"type": message["type"]} | message, self._type_of(message))

    def _literal(self, value: Json, type_: Type) -> str:
        style, type_ = self._style, side_for(type_, value)
        if is_tagged(value):
            return f"new Date({style.string(value['$date'])})" if "$date" in value else f"{value['$bigint']}n"
        if isinstance(value, list):
            return style.array([self._literal(item, type_.item or UNKNOWN) for item in value])
        if isinstance(value, dict):
            return style.object(
                {name: self._literal(item, (type_.members or {}).get(name, UNKNOWN)) for name, item in value.items()}
            )
        member = next((name for name, own in (type_.values or {}).items() if own == value), None)
        if member and type_.declared:
            self.imports.add(Import(type_.declared[0], f"./{type_.declared[1]}"))
            return type_.declared[0] + style.access(member.strip("'\""))
        return style.string(value) if isinstance(value, str) else json.dumps(value)

    def _expected(self, event: Json) -> str:
        style, types = self._style, self._type_of(event).members or {}
        members = {"type": style.string(event["type"])}  # in another order, Emmett may reject a match
        for part in ("data", "metadata"):
            if part in event:
                self._left_out = 0
                kept = self._comparable(event[part])
                members[part] = self._literal({} if kept is None else kept, types.get(part, UNKNOWN))
                members[part] += (
                    f" as {self._type_name(event['type'], part)}" if self._left_out and style.is_typed else ""
                )
        return style.object(members)

    def _comparable(self, value: Json) -> Json:
        """Without what changes from run to run, and what Emmett cannot compare: a Date, null or an empty list."""
        if isinstance(value, dict) and not is_tagged(value):
            kept = {name: one for name, item in value.items() if (one := self._comparable(item)) is not None}
            self._left_out += len(value) - len(kept)
            return kept or None
        if isinstance(value, list):  # Emmett compares as many items as are expected
            return list(itertools.takewhile(lambda item: item is not None, map(self._comparable, value))) or None
        return None if is_tagged(value) and "$bigint" not in value else value

    def _type_name(self, event: str, part: str) -> str:
        message = self._words.messages.get(event)
        if message is None or message.name not in self._code.exports(message.file):
            return "never"
        self.imports.add(Import(message.name, f"./{message.file}", "type"))
        return f"{message.name}[{self._style.string(part)}]"

    def _refusal(self, outcome: Json) -> str:
        style, key, text = self._style, outcome["key"], self._style.string(outcome["text"])
        subject = f"error.{key}" if key else "String(error)"
        parameter = "(error: any)" if style.is_typed and key == "code" else "(error)"
        checks = [
            f"{parameter} => {subject}.startsWith({text})"
            if outcome.get("isStart")
            else f"{parameter} => {subject} === {text}"
        ]
        if name := self._error_class(outcome["name"]):
            checks.insert(0, name)
        line = f"thenThrows({', '.join(checks)})"
        return line if len(line) < 90 else style.block("thenThrows(", "\n".join(f"{check}," for check in checks), ")")

    def _error_class(self, name: str) -> str | None:
        """The name by which a test can reach it."""
        for path in self._decider.files if name != "Error" else ():
            found = (
                Import(name, f"./{path}")
                if name in self._code.exports(path)
                else imports_of(self._code, path).get(name)
            )
            if found and found.form == "named":
                self.imports.add(found)
                return name
        return name if name in _BUILT_IN else None
