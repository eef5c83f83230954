"""The commands and events of the deciders, and their types: from the code, else the tests, else the design."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from slicedrift.codegen.code_types import Message, ProjectTypes, messages_in
from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.example_values import type_of_field
from slicedrift.codegen.identifiers import camel_case
from slicedrift.commands.cover.deciders import Decider
from slicedrift.commands.cover.default_cases import TypeSwitch, type_switch
from slicedrift.commands.cover.shapes import Json, members_of, unknown_fields, with_example
from slicedrift.commands.cover.source_constants import texts_in, texts_under
from slicedrift.commands.cover.untyped_commands import command_handlers, fields_read
from slicedrift.core.model import Model
from slicedrift.core.steps import Kind, Scenario, Step
from slicedrift.languages.typescript.symbols import SourceNode
from slicedrift.languages.typescript.syntax import parts, text_of
from slicedrift.languages.typescript.type_shapes import UNKNOWN, Type

_METADATA_WITH_NOW = Type("object", {"now": Type("Date")}, optional=True)


class MessageTypes:
    """Which commands each decider takes, which events it hears, and what fields those messages have."""

    def __init__(self, code: Codebase, model: Model, deciders: list[Decider]) -> None:
        self._code = code
        self._model = model
        self._code_types = ProjectTypes(code)
        self.messages: dict[str, Message] = {}
        self.commands: dict[Decider, list[str]] = {}
        self.events: dict[Decider, list[str]] = {}
        self.examples = _examples_in_tests(deciders)
        self._untyped: set[str] = set()
        self._guessed: dict[str, list[str]] = {}
        for decider in deciders:
            self._learn(decider)

    def type_of(self, name: str) -> Type:
        """Of the whole message, but for its `type`. Unknown for a message that nothing describes."""
        message = self.messages.get(name)
        if message is None:
            return UNKNOWN
        members = {"data": message.data}
        if message.metadata:
            members["metadata"] = message.metadata
        return Type("object", members)

    def guessed_fields(self, message: Json) -> list[str]:
        """Its fields whose type neither the code nor an example tells."""
        name = message["type"]
        if name not in self.messages:
            return []
        only_read = [field for field in self._guessed.get(name, ()) if field in message.get("data", ())]
        return [*unknown_fields(self.type_of(name), message, name), *only_read]

    def ignored_events(self, decider: Decider) -> list[str]:
        """Those that it hears, and for which its `evolve` has no case and changes nothing."""
        switch = type_switch(self._code.resolver, decider.evolve)
        if switch is None or not switch.ignores_others:
            return []
        return [name for name in self.events[decider] if name not in switch.named]

    def defaults_without_a_rule(self, decider: Decider) -> Iterator[TypeSwitch]:
        """The switches whose `default:` only ignores events, or is reached by none of the decider's messages."""
        in_evolve = type_switch(self._code.resolver, decider.evolve)
        if in_evolve and (in_evolve.ignores_others or in_evolve.named.issuperset(self.events[decider])):
            yield in_evolve
        in_decide = type_switch(self._code.resolver, decider.decide)
        if in_decide and in_decide.named.issuperset(self.commands[decider]):
            yield in_decide

    def _learn(self, decider: Decider) -> None:
        commands = self._learn_parameter(decider.decide, 0)
        events = self._learn_parameter(decider.evolve, 1)
        if commands:  # two deciders may share a test file
            decider.scenarios = [scenario for scenario in decider.scenarios if scenario.when[0].name in commands]
        else:
            commands = self._commands_without_types(decider, events)
        if not events:
            events = self._events_without_types(decider, commands)
        for name in (*commands, *events, *_emitted_in_tests(decider)):
            self._describe(name, decider)
        commands = list(dict.fromkeys(commands))
        self._guess_untyped(decider, commands)
        self.commands[decider] = [name for name in commands if name in self.messages]
        self.events[decider] = list(dict.fromkeys(events))
        self._add_time_if_read(decider)

    def _learn_parameter(self, function: SourceNode | None, position: int) -> list[str]:
        """The messages that the type of a parameter names."""
        annotation = function and _annotation_of(function.node, position)
        if not function or not annotation:
            return []
        found = messages_in(self._code_types.of(annotation, function.path), "", function.path)
        for message in found:
            declared = self._declared(message.type, [message.file])
            self.messages.setdefault(message.type, self._with_examples(declared or message))
        return [message.type for message in found]

    def _commands_without_types(self, decider: Decider, events: list[str]) -> list[str]:
        emitted = _emitted_in_tests(decider)
        tested = [scenario.when[0].name for scenario in decider.scenarios]
        guessed = list(self._designed_names(decider, Kind.COMMAND))
        guessed += [text for text in texts_under(decider.decide.node) if text not in emitted and self._is_command(text)]
        guessed += [name for name in command_handlers(decider.decide.node) if name not in (*emitted, *events)]
        return tested + self._not_refused_by(decider.decide, guessed)

    def _events_without_types(self, decider: Decider, commands: list[str]) -> list[str]:
        given = [step.name for scenario in decider.scenarios for step in scenario.given]
        names = list(self._designed_names(decider, Kind.EVENT))
        names += _emitted_in_tests(decider)
        if decider.evolve:
            names += [text for text in texts_under(decider.evolve.node) if text[0].isupper() and text not in commands]
        return given + self._not_refused_by(decider.evolve, names)

    def _not_refused_by(self, function: SourceNode | None, guessed: list[str]) -> list[str]:
        """A guessed message that would only reach a `default:` for unknown ones is meant for another decider."""
        switch = type_switch(self._code.resolver, function)
        if switch is None or not switch.refuses_others:
            return guessed
        return [name for name in guessed if name in switch.named]

    def _is_command(self, name: str) -> bool:
        message = self._code_types.message(name, [])
        if message is None:
            return False
        return bool(re.search(rf"""Command<\s*['"]{re.escape(name)}['"]""", self._code.text(message.file)))

    def _designed_names(self, decider: Decider, kind: Kind) -> Iterator[str]:
        """The texts in its source that name an element of the design."""
        for path in decider.files:
            for text in filter(str.isidentifier, texts_in(self._code, path)):
                if any(element.kind is kind for element, _ in self._model.elements.exact(text)):
                    yield text

    def _describe(self, name: str, decider: Decider) -> None:
        """By the code's type, else by the tests' examples, else by the design."""
        if name in self.messages:
            return
        if declared := self._declared(name, decider.files):
            self.messages[name] = self._with_examples(declared)
        elif name in self.examples:
            self.messages[name] = self._with_examples(Message(name, UNKNOWN, None, "", decider.file))
        elif designed := list(self._model.elements.exact(name)):
            element, _ = designed[0]
            members = {camel_case(field.name): type_of_field(field) for field in element.fields.values()}
            self.messages[name] = Message(name, Type("object", members), None, "", decider.file)

    def _declared(self, name: str, near: list[str]) -> Message | None:
        message = self._code_types.message(name, [*near, *self._code.imported_files(near[0])])
        return message if message and message.type == name else None

    def _with_examples(self, message: Message) -> Message:
        data = message.data
        metadata = message.metadata
        if data.members is None and not data.options:
            self._untyped.add(message.type)
        for step in self.examples.get(message.type, ()):
            data = with_example(data, step.data)
            if step.metadata and (metadata is None or metadata.members is None):
                metadata = _metadata_type(step)
        if not data.members and not data.options:
            data = Type("object", {})
        return message._replace(data=data, metadata=metadata)

    def _guess_untyped(self, decider: Decider, commands: list[str]) -> None:
        handlers = command_handlers(decider.decide.node)
        for name in commands:
            if name in self._untyped or (name in handlers and name not in self.messages):
                self._add_fields_read(name, handlers.get(name, decider.decide.node), decider.file)

    def _add_fields_read(self, name: str, handler: Node, path: str) -> None:
        """A field that the code reads, and that the examples do without, is optional."""
        message = self.messages.get(name) or Message(name, Type("object", {}), None, "", path)
        members = dict(members_of(message.data))
        for field, type_ in fields_read(handler, self._code.declarations(path)).items():
            if field not in members:
                members[field] = type_._replace(optional=name in self.examples)
                self._guessed.setdefault(name, []).append(field)
        self.messages[name] = message._replace(data=message.data._replace(members=members))

    def _add_time_if_read(self, decider: Decider) -> None:
        """Where the source seems to read `metadata.now`, its commands may have that, even if no type says so."""
        statements = [text_of(statement) for path in decider.files for statement in self._code.statements(path)]
        if any("metadata" in text and "now" in text for text in statements):
            for name in self.commands[decider]:
                message = self.messages[name]
                self.messages[name] = message._replace(metadata=message.metadata or _METADATA_WITH_NOW)


def _examples_in_tests(deciders: list[Decider]) -> dict[str, list[Step]]:
    """By the name of the message. Those of tests that expect an error come last, as they may be invalid."""
    scenarios = [scenario for decider in deciders for scenario in decider.scenarios]
    examples: dict[str, list[Step]] = {}
    for scenario in sorted(scenarios, key=_expects_an_error):
        for step in scenario.steps:
            if step.kind is not Kind.ERROR:
                examples.setdefault(step.name, []).append(step)
    return examples


def _expects_an_error(scenario: Scenario) -> bool:
    return any(step.kind is Kind.ERROR for step in scenario.then)


def _emitted_in_tests(decider: Decider) -> list[str]:
    return [step.name for scenario in decider.scenarios for step in scenario.then if step.kind is Kind.EVENT]


def _annotation_of(function: Node, position: int) -> Node | None:
    parameters = function.child_by_field_name("parameters")
    if parameters is None or position >= len(parts(parameters)):
        return None
    return parts(parameters)[position].child_by_field_name("type")


def _metadata_type(step: Step) -> Type:
    members = dict.fromkeys(step.metadata, Type("string"))
    if "now" in members:
        members["now"] = Type("Date")
    return Type("object", members)
