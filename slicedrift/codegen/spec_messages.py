"""One spec's messages, with values that stay consistent from given to when to then."""

from collections import Counter
from typing import NamedTuple

from slicedrift.codegen.code_types import UNKNOWN, Message, Type, Types
from slicedrift.codegen.example_values import Literals, plausible, type_of_field
from slicedrift.codegen.style import Import, Style
from slicedrift.codegen.subject import camel_case, pascal_case
from slicedrift.core.elements import Field
from slicedrift.core.names import is_identifier, name_key
from slicedrift.core.steps import Kind, Spec, Step
from slicedrift.core.values import Data, Value, example_of
from slicedrift.drift.verdict import Verdict
from slicedrift.toolchain.codebase import Codebase


class Context(NamedTuple):
    code: Codebase
    types: Types
    style: Style
    verdict: Verdict
    files: list[str]
    """The slice's source."""


class Slot(NamedTuple):
    """A field, as the code and the design know it."""

    name: str
    type: Type
    designed: Field | None
    required: bool

    @property
    def design_type(self) -> str:
        return self.designed.type if self.designed else ""


def slots(context: Context, step: Step, in_code: Type, data: Data) -> dict[str, Slot]:
    """By name key. The code's spelling wins."""
    element = context.verdict.vocabulary.design_element(step)
    designed = element.fields if element else {}
    found = {
        name_key(name): Slot(
            name,
            member if member.kind != "unknown" else type_of_field(designed.get(name_key(name))),
            designed.get(name_key(name)),
            not member.optional,
        )
        for name, member in (in_code.members or {}).items()
    }
    for key, field in designed.items():
        found.setdefault(
            key, Slot(camel_case(field.name), type_of_field(field), field, field.required and in_code.members is None)
        )
    for name in data:
        found.setdefault(name_key(name), Slot(camel_case(name), UNKNOWN, None, False))
    return found


class Story:
    def __init__(self, context: Context, spec: Spec, is_view: bool, fresh_ids: bool = False) -> None:
        """With `fresh_ids`, each identifier is new on every run, as rows outlive a test."""
        self.context = context
        self.spec = spec
        self.literals = Literals(context.style)
        self.doubts: list[str] = []
        self.constants: dict[tuple[str, str], str] = {}
        """For each fresh identifier, its variable."""
        self.inputs: list[dict[str, Value]] = []
        """The values of each given and when step, by name key."""
        self._is_view = is_view
        self._fresh_ids = fresh_ids
        self._occurrences: Counter[str] = Counter()

    @property
    def imports(self) -> set[Import]:
        return self.literals.imports | ({Import("randomUUID", "node:crypto")} if self.constants else set())

    def _in_code(self, step: Step) -> tuple[str, Message | None]:
        element = self.context.verdict.vocabulary.design_element(step)
        titles = [title for title in (element and element.title, step.name) if title] or ["Unnamed"]
        message = next(filter(None, (self.context.types.message(t, self.context.files) for t in titles)), None)
        return message.type if message else pascal_case(titles[0]), message

    def input(self, step: Step) -> str:
        """A given event or the command, complete."""
        type_name, message = self._in_code(step)
        examples = {name_key(name): value for name, value in step.data.items()}
        fields = slots(self.context, step, message.data if message else UNKNOWN, step.data)
        self._occurrences[type_name] += 1
        values = {
            key: examples[key] if key in examples else self._blank(key, slot, fields, type_name)
            for key, slot in fields.items()
            if key in examples or slot.required
        }
        self.inputs.append(values)
        data = self.context.style.object({fields[key].name: self.written(fields[key], v) for key, v in values.items()})
        return self._message(type_name, data, message)

    def _blank(self, key: str, slot: Slot, fields: dict[str, Slot], type_name: str) -> Value:
        identifiers = [other for other, one in fields.items() if is_identifier(one.name)]
        number = self._occurrences[type_name]
        # An event that happens again is taken to be about another thing: in a decider, within the same stream.
        if number > 1 and key in (identifiers[-1:] if self._is_view else identifiers[1:]):
            self.doubts.append(f"the design does not say whether each {type_name} has the same {slot.name}")
            return plausible(slot.name, slot.type, slot.design_type, number)
        return self.known(key, self._anywhere(key, slot))

    def known(self, key: str, otherwise: Value = None) -> Value:
        """The latest value of that name. For an identifier the first, which names the stream."""
        earlier = [values[key] for values in self.inputs if key in values]
        return earlier[0 if key.endswith("id") else -1] if earlier else otherwise

    def _anywhere(self, key: str, slot: Slot) -> Value:
        """This spec's own example, else one from a spec that succeeds, which is known to be valid."""
        successes = [s for s in self.context.verdict.specs if not any(step.kind is Kind.ERROR for step in s.then)]
        for spec in (self.spec, *successes):
            for step in spec.given + spec.when + (spec.then if key.endswith("id") or self.spec.when else ()):
                for name, value in step.data.items():
                    if name_key(name) == key:
                        return value
        return plausible(slot.name, slot.type, slot.design_type)

    def written(self, slot: Slot, value: Value) -> str:
        if not (self._fresh_ids and is_identifier(slot.name) and slot.type.kind in ("string", "unknown")):
            return self.literals.of(value, slot.type, slot.name, slot.design_type)
        identity = name_key(slot.name), example_of(value)
        if identity not in self.constants:
            others = sum(key == identity[0] for key, _ in self.constants)
            self.constants[identity] = f"{camel_case(slot.name)}{others + 1 if others else ''}"
        return self.constants[identity]

    def expected(self, step: Step) -> str:
        """An event of the outcome: what the design says of it, and what it passes on from the inputs."""
        type_name, message = self._in_code(step)
        examples = {name_key(name): value for name, value in step.data.items()}
        data, is_partial = {}, False
        for key, slot in slots(self.context, step, message.data if message else UNKNOWN, step.data).items():
            # Only the command, and identifiers, are passed on for sure.
            passed_on = self.inputs[-1].get(key, self.known(key) if is_identifier(slot.name) else None)
            value = examples.get(key, passed_on)
            if value is not None and (key in examples or slot.required) and slot.type.kind != "Date":
                data[slot.name] = self.written(slot, value)
                if "[]" in data[slot.name] or "new Date(" in data[slot.name]:
                    self.doubts.append(f"Emmett lets any value match an empty list or a Date, as in {slot.name}")
                continue
            is_partial |= slot.required
            if key in examples:
                self.doubts.append(f"{slot.name} is left out, as Emmett lets any value match a Date")
            elif value is None and slot.required and (slot.designed is None or slot.designed.required):
                self.doubts.append(f"{slot.name} of {type_name} is computed, and the design has no example of it")
        if not data:
            self.doubts.append(f"no field of {type_name} is checked")
        written = self.context.style.object(data)
        if is_partial and message and self.context.style.is_typed:
            written += f" as {self._data_type(message)}"
        return self._message(type_name, written, message, is_expected=True)

    def _data_type(self, message: Message) -> str:
        if message.name not in self.context.code.exports(message.file):
            return "never"
        self.literals.imports.add(Import(message.name, f"./{message.file}", "type"))
        return f"{message.name}[{self.context.style.string('data')}]"

    def _message(self, type_name: str, data: str, message: Message | None, is_expected: bool = False) -> str:
        style = self.context.style
        members = {"type": style.string(type_name), "data": data}  # in the other order, Emmett may reject a match
        if message and message.metadata and not message.metadata.optional:
            is_demanding = any(not member.optional for member in (message.metadata.members or {}).values())
            unchecked = "{} as never" if is_demanding and style.is_typed else "{}"
            members["metadata"] = unchecked if is_expected else self.literals.of({}, message.metadata, "metadata")
        return style.object(members)
