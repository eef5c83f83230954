"""Edits to a source file: those that change what it declares, and harmless ones."""

import random
import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from benchmarks.edits import Edit
from slicedrift.languages.typescript.nodes import descendants, key_of
from slicedrift.languages.typescript.syntax import field, parts, text_of

_OTHER_TYPE = {"string": "number", "number": "string", "boolean": "number", "Date": "boolean"}
_NEW_RULE = "if (Math.random() > 2) throw new Error('Quota exceeded');"


class Source(NamedTuple):
    """A file, and what the edits need to know of the model."""

    text: bytes
    root: Node
    element_types: set[str]
    """The names of the types that are an element's."""
    events: list[str]
    """All those of the project."""

    def replaced(self, node: Node, text: str, appended: str = "") -> str:
        return (self.text[: node.start_byte] + text.encode() + self.text[node.end_byte :]).decode() + appended

    def nodes(self, kind: str, below: Node | None = None) -> list[Node]:
        return [node for node in descendants(below or self.root) if node.type == kind]

    @property
    def declarations(self) -> list[Node]:
        aliases = self.nodes("type_alias_declaration")
        return [alias for alias in aliases if text_of(field(alias, "name")) in self.element_types]

    @property
    def data_types(self) -> list[Node]:
        """The object type in which each element's fields are written out."""
        return [found[0] for alias in self.declarations if (found := self.nodes("object_type", alias))]

    @property
    def handled_lists(self) -> list[Node]:
        return [field(pair, "value") for pair in self.nodes("pair") if key_of(pair) == "canHandle"]

    @property
    def decide_bodies(self) -> list[Node]:
        named = self.nodes("variable_declarator") + self.nodes("function_declaration")
        functions = [one.child_by_field_name("value") or one for one in named if key_of(one) == "decide"]
        return [field(function, "body") for function in functions]

    @property
    def emitted_tags(self) -> list[Node]:
        pairs = (pair for body in self.decide_bodies for pair in self.nodes("pair", body))
        return [field(pair, "value") for pair in pairs if key_of(pair) == "type"]


def _object_type(members: list[str]) -> str:
    return f"{{ {'; '.join(members)} }}"


def _members(data: Node) -> list[str]:
    return [text_of(member) for member in parts(data)]


def changed_fields(source: Source, chance: random.Random) -> Iterator[Edit]:
    for data in source.data_types:
        members = _members(data)
        yield Edit("a field added", source.replaced(data, _object_type([*members, "voucherCode?: string"])))
        for position, member in enumerate(members):
            others = members[:position] + members[position + 1 :]
            name, _, type_ = member.partition(": ")
            yield Edit("a field dropped", source.replaced(data, _object_type(others)))
            yield Edit("a field renamed", source.replaced(data, _object_type([*others, f"former_{member}"])))
            other = chance.choice([_OTHER_TYPE.get(type_, "boolean"), "boolean" if "[]" in type_ else f"{type_}[]"])
            yield Edit("a field of another type", source.replaced(data, _object_type([*others, f"{name}: {other}"])))


def changed_names(source: Source, chance: random.Random) -> Iterator[Edit]:
    for alias in source.declarations:
        yield Edit("a type deleted", source.replaced(alias, "{}"))
        for tag in source.nodes("string", alias)[:1]:
            yield Edit("a message renamed", source.replaced(tag, f"'Former{text_of(tag)[1:]}"))


def changed_flows(source: Source, chance: random.Random) -> Iterator[Edit]:
    for handled in source.handled_lists:
        names = [text_of(item) for item in parts(handled)]
        for name in names:
            rest = [other for other in names if other != name]
            yield Edit("an event no longer handled", source.replaced(handled, f"[{', '.join(rest)}]"))
        if others := [event for event in source.events if f"'{event}'" not in names]:
            more = [*names, repr(chance.choice(others))]
            yield Edit("one more event handled", source.replaced(handled, f"[{', '.join(more)}]"))
    for tag in source.emitted_tags:
        others = [event for event in source.events if f"'{event}'" != text_of(tag)]
        yield Edit("another event emitted", source.replaced(tag, repr(chance.choice(others))))
    for body in source.decide_bodies:
        if body.type == "statement_block":
            yield Edit("a refusal added", source.replaced(body, f"{{ {_NEW_RULE} {text_of(body)[1:]}"))


def refactored_types(source: Source, chance: random.Random) -> Iterator[Edit]:
    for data in source.data_types:
        members = _members(data)
        whole = _object_type(members)
        first, rest = _object_type(members[:1]), _object_type(members[1:])
        yield Edit("fields reordered", source.replaced(data, _object_type(chance.sample(members, len(members)))))
        yield Edit("an interface extracted", source.replaced(data, "Readonly<Payload>", f"interface Payload {whole}"))
        yield Edit("a part extracted", source.replaced(data, f"Part & {rest}", f"type Part = {first};"))
        wider = _object_type([*members, "secret: string"])
        yield Edit("a field omitted", source.replaced(data, "Omit<Wider, 'secret'>", f"type Wider = {wider};"))


def refactored_flows(source: Source, chance: random.Random) -> Iterator[Edit]:
    for handled in source.handled_lists:
        constant = f"const HANDLED = {text_of(handled)} as const;"
        yield Edit("a constant extracted", source.replaced(handled, "[...HANDLED]", constant))
    for tag in source.emitted_tags:
        event = tag.parent.parent
        yield Edit("a factory extracted", source.replaced(event, "built()", f"const built = () => ({text_of(event)});"))
        yield Edit("an enum extracted", source.replaced(tag, "Tags.One", f"enum Tags {{ One = {text_of(tag)} }}"))
    text = source.text.decode()
    yield Edit("formatting", re.sub(r"'([^'\"\n]*)'", r'"\1"', text).replace("\n", "\r\n").replace("{ ", "{ /**/ "))


CHANGES = (changed_fields, changed_names, changed_flows)
HARMLESS = (refactored_types, refactored_flows)
