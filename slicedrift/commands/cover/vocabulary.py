"""The commands and events of the deciders, with their types, and a plain and valid example of each."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.codegen.code_types import UNKNOWN, Message, Type, Types, messages_in
from slicedrift.codegen.example_values import plausible, type_of_field
from slicedrift.codegen.subject import camel_case
from slicedrift.commands.cover.constants import texts_in, texts_under
from slicedrift.commands.cover.deciders import Decider
from slicedrift.commands.cover.shapes import Json, completed, shape_of, unknown_in, with_example
from slicedrift.commands.cover.usage import fields_read, handlers
from slicedrift.core.model import Model
from slicedrift.core.names import is_identifier, name_key
from slicedrift.core.steps import Kind, Step
from slicedrift.core.values import Data, RunTime, Value
from slicedrift.languages.typescript.symbols import Code
from slicedrift.languages.typescript.syntax import parts, text_of
from slicedrift.toolchain.codebase import Codebase

_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_PARSED = re.compile(r"(?:new Date|Date\.parse|parseISO|dayjs)\([\w.]*\bdata\.(\w+)\)")
_NOW = Type("object", {"now": Type("Date")}, optional=True)


class Vocabulary:
    def __init__(self, code: Codebase, model: Model, deciders: list[Decider]) -> None:
        self._code, self._model, self._types = code, model, Types(code)
        self.messages: dict[str, Message] = {}
        self.commands: dict[Decider, list[str]] = {}
        self.events: dict[Decider, list[str]] = {}
        self._examples: dict[str, list[Step]] = {}
        self._untyped: set[str] = set()
        self._guessed: dict[str, list[str]] = {}
        scenarios = [one for decider in deciders for one in decider.scenarios]
        for scenario in sorted(scenarios, key=lambda one: any(step.kind is Kind.ERROR for step in one.then)):
            for step in (step for step in scenario.steps if step.kind is not Kind.ERROR):
                self._examples.setdefault(step.name, []).append(step)
        for decider in deciders:
            self._learn(decider)

    def _learn(self, decider: Decider) -> None:
        commands, events = self._taken_by(decider.decide, 0), self._taken_by(decider.evolve, 1)
        # Two deciders may share a test file.
        decider.scenarios = [one for one in decider.scenarios if not commands or one.when[0].name in commands]
        emitted = [step.name for one in decider.scenarios for step in one.then if step.kind is Kind.EVENT]
        named = [text for path in decider.files for text in texts_in(self._code, path)]
        handled = handlers(decider.decide.node)
        if not commands:
            commands = [one.when[0].name for one in decider.scenarios] + self._designed(named, Kind.COMMAND)
            commands += [
                text for text in texts_under(decider.decide.node) if text not in emitted and self._is_command(text)
            ]
            commands += [name for name in handled if name not in (*emitted, *events)]
        if not events:
            cases = texts_under(decider.evolve.node) if decider.evolve else []
            events = [step.name for one in decider.scenarios for step in one.given] + self._designed(named, Kind.EVENT)
            events += emitted + [text for text in cases if text[:1].isupper() and text not in commands]
        for name in (*commands, *events, *emitted):
            if name not in self.messages and (message := self._described(name, decider)):
                self.messages[name] = message
        for name in dict.fromkeys(commands):
            if name in self._untyped or (name in handled and name not in self.messages):
                self._guess(name, handled.get(name, decider.decide.node), decider.file)
        self.commands[decider] = [name for name in dict.fromkeys(commands) if name in self.messages]
        self.events[decider] = list(dict.fromkeys(events))
        if any(
            "metadata" in text_of(s) and "now" in text_of(s)
            for path in decider.files
            for s in self._code.statements(path)
        ):
            for name in self.commands[decider]:
                self.messages[name] = self.messages[name]._replace(metadata=self.messages[name].metadata or _NOW)

    def _guess(self, name: str, handler: Node, path: str) -> None:
        """Adds the fields that the code reads. One that the examples do without is optional."""
        message = self.messages.get(name) or Message(name, Type("object", {}), None, "", path)
        known = message.data.members or {}
        read = fields_read(handler, self._code.declarations(path))
        new = {own: one._replace(optional=name in self._examples) for own, one in read.items() if own not in known}
        self._guessed.setdefault(name, []).extend(new)
        self.messages[name] = message._replace(data=message.data._replace(members=known | new))

    def guesses(self, message: Json) -> list[str]:
        """Its fields whose type neither the code nor an example tells."""
        name = message["type"]
        unknown = unknown_in(self.type_of(name), message, name) if name in self.messages else ()
        return [*unknown, *(own for own in self._guessed.get(name, ()) if own in message.get("data", ()))]

    def _taken_by(self, function: Code | None, position: int) -> list[str]:
        parameters = function and function.node.child_by_field_name("parameters")
        taken = parts(parameters)[position : position + 1] if parameters else []
        annotation = taken[0].child_by_field_name("type") if taken else None
        found = (
            messages_in(self._types.of(annotation, function.path), "", function.path) if function and annotation else []
        )
        for message in found:
            self.messages.setdefault(
                message.type, self._with_examples(self._declared(message.type, [message.file]) or message)
            )
        return [message.type for message in found]

    def _is_command(self, name: str) -> bool:
        message = self._types.message(name, [])
        return bool(message and re.search(rf"""Command<\s*['"]{re.escape(name)}['"]""", self._code.text(message.file)))

    def _designed(self, names: list[str], kind: Kind) -> list[str]:
        elements = self._model.elements
        return [
            name for name in names if name.isidentifier() and any(one.kind is kind for one, _ in elements.exact(name))
        ]

    def _declared(self, name: str, near: list[str]) -> Message | None:
        message = self._types.message(name, [*near, *self._code.imported_files(near[0])])
        return message if message and message.type == name else None

    def _described(self, name: str, decider: Decider) -> Message | None:
        """By the code's type, else by the tests' examples, else by the design."""
        if message := self._declared(name, decider.files):
            return self._with_examples(message)
        if name in self._examples:
            return self._with_examples(Message(name, UNKNOWN, None, "", decider.file))
        for element, _ in self._model.elements.exact(name):
            members = {camel_case(one.name): type_of_field(one) for one in element.fields.values()}
            return Message(name, Type("object", members), None, "", decider.file)
        return None

    def _with_examples(self, message: Message) -> Message:
        data, metadata = message.data, message.metadata
        if data.members is None and not data.options:
            self._untyped.add(message.type)
        for step in self._examples.get(message.type, ()):
            data = with_example(data, step.data)
            if step.metadata and (metadata is None or metadata.members is None):
                members = {name: Type("Date" if name == "now" else "string") for name in step.metadata}
                metadata = Type("object", members)
        return message._replace(data=data if data.members or data.options else Type("object", {}), metadata=metadata)

    def type_of(self, name: str) -> Type:
        """Of the whole message, but for its `type`."""
        message = self.messages[name]
        return Type("object", {"data": message.data} | ({"metadata": message.metadata} if message.metadata else {}))

    def shapes(self, names: list[str]) -> dict[str, Json]:
        return {name: shape_of(self.type_of(name), name) for name in names}

    def plain(self, names: list[str], first: Decider) -> dict[str, Json]:
        """They all speak of the things that the first decider's tests do, so that they make one story."""
        own = [step for scenario in first.scenarios for step in scenario.when + scenario.given]
        steps = own + [step for name in names for step in self._examples.get(name, ())]
        known: Data = {}
        for name, value in (pair for step in steps for pair in _plain_fields(step.data)):
            known.setdefault(name_key(name), value)
        day = next((value for value in known.values() if _DAY.match(str(value))), plausible("day", UNKNOWN, "Date"))
        for name in (name for path in first.files for name in _PARSED.findall(self._code.text(path))):
            known.setdefault(name_key(name), day)
        identifiers = {key: value for key, value in known.items() if key.endswith("id")}
        plain = {}
        for name in names:
            example = next((step.data for step in own + self._examples.get(name, []) if step.name == name), {})
            shared = {
                field: identifiers[name_key(field)]
                for field in example
                if is_identifier(field) and name_key(field) in identifiers
            }
            plain[name] = {"type": name, **completed(self.type_of(name), {"data": example | shared}, name, known)}
        return plain


def _plain_fields(data: Data) -> Iterator[tuple[str, Value]]:
    for name, value in data.items():
        if isinstance(value, dict):
            yield from _plain_fields(value)
        elif value == RunTime("UUID"):
            yield name, plausible(name, UNKNOWN, "UUID")
        elif isinstance(value, str | int | float):
            yield name, value
