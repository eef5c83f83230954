"""One spec's messages as TypeScript, with values that stay consistent from given to when to then."""

from collections import Counter
from itertools import chain, count
from typing import NamedTuple

from slicedrift.codegen.code_types import Message
from slicedrift.codegen.example_values import plausible
from slicedrift.codegen.identifiers import camel_case, pascal_case
from slicedrift.codegen.style import Import
from slicedrift.commands.generate.example_literals import LiteralWriter
from slicedrift.commands.generate.field_uses import is_looked_at
from slicedrift.commands.generate.slice_context import KnownField, SliceContext, by_name_key
from slicedrift.commands.generate.sql_tables import SqlTable
from slicedrift.commands.generate.stores import Store
from slicedrift.core.names import is_identifier, name_key
from slicedrift.core.steps import Spec, Step
from slicedrift.core.values import Data, Value, example_of
from slicedrift.languages.typescript.type_shapes import UNKNOWN


class _MessageType(NamedTuple):
    """The type of a command or an event."""

    name: str
    """What its `type` holds."""
    declared: Message | None
    """None where the code does not declare it."""
    fields: dict[str, KnownField]
    examples: Data
    """Those of its element, by name key."""


class MessageWriter:
    """Writes the messages of one spec, in their order. It remembers their values, to fill the blanks of later ones."""

    def __init__(self, context: SliceContext, spec: Spec, store: Store | None) -> None:
        """`store` is None for a decider. In a database rows outlive a test, so each identifier is new on every run."""
        self.spec = spec
        self.doubts: list[str] = []
        self._guesses: list[str] = []
        self._made_up: list[str] = []
        """The fields for which the spec has no value, and whose value matters."""
        self.inputs: list[dict[str, Value]] = []
        """The values of each given and when step so far, by name key."""
        self.written_inputs: list[dict[str, str]] = []
        """The same, as TypeScript."""
        self._context = context
        self._style = context.style
        self._literals = LiteralWriter(context.style)
        self._is_view = store is not None
        self._fresh_ids = store is not None and not store.is_in_memory
        self._key_field = None
        if store and store.is_sql:
            self._key_field = SqlTable(context.code, store.projection).field_in_key_column
        self._id_variables: dict[str, str] = {}
        """By the identifier's example: a row's `id` may be an event's `bikeId`."""
        self._occurrences: Counter[str] = Counter()

    @property
    def id_variables(self) -> list[str]:
        """The constants that the test has to declare, one for each fresh identifier."""
        return list(self._id_variables.values())

    @property
    def imports(self) -> set[Import]:
        if self._id_variables:
            return self._literals.imports | {Import("randomUUID", "node:crypto")}
        return self._literals.imports

    @property
    def all_doubts(self) -> list[str]:
        """Each once, with those about examples."""
        return list(dict.fromkeys(self.doubts + self._literals.doubts))

    @property
    def all_guesses(self) -> list[str]:
        """Why the test could fail though the code is right."""
        guesses = self._guesses + self._literals.doubts
        if self._made_up:
            guesses.append(f"the spec gives no value for {', '.join(dict.fromkeys(self._made_up))}")
        return list(dict.fromkeys(guesses))

    def guess(self, doubt: str) -> None:
        """Notes a doubt that could also make the test fail."""
        self.doubts.append(doubt)
        self._guesses.append(doubt)

    def is_key(self, field: KnownField) -> bool:
        """It is an identifier, or a text that the projection keys its rows by."""
        is_in_key_column = name_key(field.name) == name_key(self._key_field or "")
        is_plain_text = field.type.kind == "string" and name_key(field.design_type) not in ("date", "datetime")
        return is_identifier(field.name) or (is_in_key_column and is_plain_text)

    def input(self, step: Step) -> str:
        """A given event or the command, with a value for every required field."""
        type_ = self._type_of(step)
        examples = by_name_key(step.data)
        self._occurrences[type_.name] += 1
        values = {}
        for key, field in type_.fields.items():
            if key in examples:
                values[key] = examples[key]
            elif field.required:
                values[key] = self._for_blank(key, type_)
        self.inputs.append(values)
        data = {type_.fields[key].name: self.literal(type_.fields[key], value) for key, value in values.items()}
        self.written_inputs.append({name_key(name): literal for name, literal in data.items()})
        return self._message(type_, self._style.object(data), self._input_metadata(type_.declared))

    def expected(self, step: Step) -> str:
        """An event of the outcome: what the design says of it, and what it passes on from the inputs."""
        type_ = self._type_of(step)
        examples = by_name_key(step.data)
        data = {}
        is_partial = False
        for key, field in type_.fields.items():
            if literal := self._expected_literal(key, type_, examples):
                data[field.name] = literal
            elif field.required:
                is_partial = True
        if not data:
            self.doubts.append(f"no field of {type_.name} is checked")
        written = self._style.object(data)
        if is_partial and type_.declared and self._style.is_typed:
            written += f" as {self._data_type(type_.declared)}"
        return self._message(type_, written, self._expected_metadata(type_.declared))

    def earlier_value(self, key: str, otherwise: Value = None) -> Value:
        """The latest value of that name among the inputs. For an identifier the first, which names the stream."""
        earlier = [values[key] for values in self.inputs if key in values]
        if not earlier:
            return otherwise
        if key.endswith("id"):
            return earlier[0]
        return earlier[-1]

    def literal(self, field: KnownField, value: Value) -> str:
        """Or the name of a constant, for a fresh identifier."""
        if self._fresh_ids and self.is_key(field) and field.type.kind in ("string", "unknown"):
            return self._id_variable(field.name, value)
        return self._literals.write(value, field.type, field.name, field.design_type)

    def _id_variable(self, name: str, value: Value) -> str:
        example = example_of(value)
        if example not in self._id_variables:
            taken = self._id_variables.values()
            names = (camel_case(name) + str(number) for number in count(2))
            self._id_variables[example] = next(one for one in chain([camel_case(name)], names) if one not in taken)
        return self._id_variables[example]

    def _type_of(self, step: Step) -> _MessageType:
        context = self._context
        element = context.verdict.vocabulary.design_element(step)
        titles = [title for title in (element and element.title, step.name) if title] or ["Unnamed"]
        aliases = context.verdict.vocabulary.aliases_of(titles[0])
        examples = by_name_key(element.examples) if element else {}
        for title in aliases + titles:
            if declared := context.types.message(title, context.files):
                fields = context.known_fields(step, declared.data, step.data)
                return _MessageType(declared.type, declared, fields, examples)
        name = next(iter(aliases), pascal_case(titles[0]))
        return _MessageType(name, None, context.known_fields(step, UNKNOWN, step.data), examples)

    def _for_blank(self, key: str, type_: _MessageType) -> Value:
        field = type_.fields[key]
        occurrence = self._occurrences[type_.name]
        if occurrence > 1 and key in self._changing_identifiers(type_):
            self.guess(f"the design does not say whether each {type_.name} has the same {field.name}")
            return plausible(field.name, field.type, field.design_type, occurrence)
        if not self.is_key(field) and self._matters(field):
            self._made_up.append(field.name)
        return self.earlier_value(key, otherwise=self._any_example(key, field, type_.examples))

    def _matters(self, field: KnownField) -> bool:
        """The code looks at its value, or a row must have a value under its name."""
        in_rows = {name_key(name) for step in self.spec.then for row in step.rows for name in row}
        return name_key(field.name) in in_rows or is_looked_at(self._context.code, self._context.files, field.name)

    def _changing_identifiers(self, type_: _MessageType) -> list[str]:
        """An event that happens again is taken to be about another thing. In a decider it stays in the same stream."""
        identifiers = [key for key, field in type_.fields.items() if is_identifier(field.name)]
        if self._is_view:
            return identifiers[-1:]
        return identifiers[1:]

    def _any_example(self, key: str, field: KnownField, of_element: Data) -> Value:
        """This spec's own example, else one from a spec that succeeds, else its element's, else a plausible value."""
        for spec in (self.spec, *self._context.successful_specs):
            steps = spec.given + spec.when
            if key.endswith("id") or self.spec.when:
                steps += spec.then
            for step in steps:
                for name, value in step.data.items():
                    if name_key(name) == key:
                        return value
        if key in of_element and self._fits(of_element[key], field):
            return of_element[key]
        return plausible(field.name, field.type, field.design_type)

    def _fits(self, example: Value, field: KnownField) -> bool:
        trial = LiteralWriter(self._style)
        trial.write(example, field.type, field.name, field.design_type)
        return not trial.doubts

    def _expected_literal(self, key: str, type_: _MessageType, examples: dict[str, Value]) -> str | None:
        """None for a field that the test does not check."""
        field = type_.fields[key]
        if key not in examples and not field.required:
            return None
        value = examples.get(key, self._passed_on(key, field))
        if value is not None and field.type.kind != "Date":
            return self._checked_literal(field, value)
        if key in examples:
            self.doubts.append(f"{field.name} is left out, as Emmett lets any value match a Date")
        elif value is None and (field.designed is None or field.designed.required):
            self.doubts.append(f"{field.name} of {type_.name} is computed, and the design has no example of it")
        return None

    def _passed_on(self, key: str, field: KnownField) -> Value:
        """Only the command's values, and identifiers, are sure to reach an event."""
        command = self.inputs[-1]
        if key in command:
            return command[key]
        if is_identifier(field.name):
            return self.earlier_value(key)
        return None

    def _checked_literal(self, field: KnownField, value: Value) -> str:
        literal = self.literal(field, value)
        if "[]" in literal or "new Date(" in literal:
            self.doubts.append(f"Emmett lets any value match an empty list or a Date, as in {field.name}")
        return literal

    def _data_type(self, declared: Message) -> str:
        if declared.name not in self._context.code.exports(declared.file):
            return "never"
        self._literals.imports.add(Import(declared.name, f"./{declared.file}", "type"))
        return f"{declared.name}[{self._style.string('data')}]"

    def _input_metadata(self, declared: Message | None) -> str | None:
        metadata = declared and declared.metadata
        if not metadata or metadata.optional:
            return None
        return self._literals.write({}, metadata, "metadata")

    def _expected_metadata(self, declared: Message | None) -> str | None:
        """Empty, so that any matches."""
        metadata = declared and declared.metadata
        if not metadata or metadata.optional:
            return None
        has_required_members = any(not member.optional for member in (metadata.members or {}).values())
        if has_required_members and self._style.is_typed:
            return "{} as never"
        return "{}"

    def _message(self, type_: _MessageType, data: str, metadata: str | None) -> str:
        # In the other order, Emmett may reject a match.
        members = {"type": self._style.string(type_.name), "data": data}
        if metadata:
            members["metadata"] = metadata
        return self._style.object(members)
