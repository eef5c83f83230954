"""Edits to a test file or a design: those that change what a test claims, and harmless ones."""

import json
import random
import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.core.steps import Kind, Scenario, Steps
from slicedrift.core.values import example_of, leaves_of
from slicedrift.languages.typescript.syntax import parse, parts, text_of

_DAY = r"(\d{4})-(\d\d)-(\d\d)"
_IDENTIFIER = re.compile(r"(^id|Id|_id)$")
_OTHER_ERRORS = ("Card expired", "quota_exceeded", "Permission denied")
_REWORDINGS = ("{} as designed", "should handle: {}", "Scenario: {}.", "{lower}")


class Edit(NamedTuple):
    kind: str
    text: str
    """The whole file after it."""


class Subject(NamedTuple):
    """A test that is in sync."""

    source: bytes
    scenario: Scenario
    designed: Steps
    """The outcome in its spec or storyline."""
    other_errors: list[str]
    """Those that the other tests of its slice check."""

    def calls(self, *names: str) -> list[Node]:
        """Those in the test, in the order in which they end."""
        lines = range(self.scenario.line - 1, self.scenario.end_line)
        calls = (node for node in _below(parse(self.source, self.scenario.file)) if node.type == "call_expression")
        named = (call for call in calls if call.start_point.row in lines and _called(call) in names)
        return sorted(named, key=lambda call: call.end_byte)

    def replaced(self, *changes: tuple[Node, str]) -> str:
        source = self.source
        for node, text in sorted(changes, key=lambda change: -change[0].start_byte):
            source = source[: node.start_byte] + text.encode() + source[node.end_byte :]
        return source.decode()


def _below(node: Node) -> Iterator[Node]:
    yield node
    for child in node.named_children:
        yield from _below(child)


def _called(call: Node) -> str:
    function = call.child_by_field_name("function")
    return text_of(function.child_by_field_name("property") or function)


def _arguments(call: Node) -> Node:
    return call.child_by_field_name("arguments")


def _lists(subject: Subject, *names: str) -> list[Node]:
    return [given for call in subject.calls(*names) for given in parts(_arguments(call)) if given.type == "array"]


def _as_list(items: list[str]) -> str:
    return f"[{', '.join(items)}]"


# Edits that change what a test claims


def changed_events(subject: Subject, chance: random.Random) -> Iterator[Edit]:
    for listed in _lists(subject, "given", "when", "then"):
        items = list(map(text_of, parts(listed)))
        for position in range(len(items)):
            before, item, after = items[:position], items[position], items[position + 1 :]
            yield Edit("an event dropped", subject.replaced((listed, _as_list(before + after))))
            yield Edit("an event doubled", subject.replaced((listed, _as_list([*before, item, item, *after]))))
            other = f"{{ ...{item}, type: '{chance.choice(('NoteAdded', 'RequestLogged'))}' }}"
            yield Edit("another event", subject.replaced((listed, _as_list([*before, other, *after]))))


def changed_order(subject: Subject, chance: random.Random) -> Iterator[Edit]:
    events = [item for listed in _lists(subject, "given", "when") for item in parts(listed)]
    names = [step.name for step in subject.scenario.given]
    for position in range(len(events) - 1) if len(events) == len(names) else ():
        if names[position] != names[position + 1]:
            first, second = events[position : position + 2]
            yield Edit("two events swapped", subject.replaced((first, text_of(second)), (second, text_of(first))))


def changed_outcome(subject: Subject, chance: random.Random) -> Iterator[Edit]:
    for call in subject.calls("then", "thenThrows", "thenNothingHappened"):
        start = text_of(call.child_by_field_name("function").child_by_field_name("object"))
        ending = "then([])" if _called(call) == "thenThrows" else "thenThrows()"
        yield Edit("another outcome", subject.replaced((call, f"{start}.{ending}")))


def changed_values(subject: Subject, chance: random.Random) -> Iterator[Edit]:
    rows = [row for step in subject.designed for row in step.rows or [step.data]]
    given = {example_of(value) for row in rows for path, value in leaves_of(row) if not _IDENTIFIER.search(path)}
    has_count = any(step.empty or step.row_count for step in subject.designed)
    for node in (node for call in subject.calls("then") for node in _below(_arguments(call))):
        if node.type not in ("number", "string", "true", "false") or node.parent.type == "subscript_expression":
            continue
        if ".length" in text_of(node.parent) and node.parent.type == "arguments":
            if has_count:
                yield Edit("another number of rows", subject.replaced((node, _other_literal(node, chance))))
        elif text_of(node).strip("'\"") in given:
            yield Edit("another expected value", subject.replaced((node, _other_literal(node, chance))))


def _other_literal(node: Node, chance: random.Random) -> str:
    text = text_of(node).strip("'\"")
    if node.type == "number":
        return f"{float(text) + chance.randint(1, 9):g}"
    if node.type != "string":
        return "true" if text == "false" else "false"
    if re.fullmatch(_DAY, text):
        return f"'{date.fromisoformat(text) + timedelta(days=chance.randint(1, 9))}'"
    return f"'{chance.choice(('Skye', 'pending', 'Harris'))}'"


def changed_errors(subject: Subject, chance: random.Random) -> Iterator[Edit]:
    for call in subject.calls("thenThrows"):
        for node in (node for node in _below(_arguments(call)) if node.type == "string"):
            yield Edit("an unrelated error", subject.replaced((node, json.dumps(chance.choice(_OTHER_ERRORS)))))
            if subject.other_errors:
                other = json.dumps(chance.choice(subject.other_errors))
                yield Edit("the error of another test", subject.replaced((node, other)))


CLAIMS = (changed_events, changed_order, changed_outcome, changed_values, changed_errors)


def changed_specs(design: str, spec_id: str, then: Steps) -> Iterator[Edit]:
    """The same drift from the other side: the board moves, and the test stays."""

    def edited(kind: str, **changes: object) -> Edit:
        document = json.loads(design)
        next(one for one in document["specifications"] if one["id"] == spec_id).update(changes)
        return Edit(f"{kind}, in the design", json.dumps(document))

    spec = next(one for one in json.loads(design)["specifications"] if one["id"] == spec_id)
    for position in range(len(spec["given"])):
        yield edited("an event dropped", given=spec["given"][:position] + spec["given"][position + 1 :])
    if then and then[0].kind is Kind.EVENT:
        yield edited("another outcome", then=[], expectError=True)


# Harmless edits


def reworded_titles(subject: Subject, chance: random.Random) -> Iterator[Edit]:
    title = subject.scenario.title.removeprefix("spec: ").rpartition(" - ")[2]
    for call in subject.calls("it", "test"):
        for form in chance.sample(_REWORDINGS, 2):
            reworded = json.dumps(form.format(title, lower=title.lower()))
            yield Edit("a reworded title", subject.replaced((parts(_arguments(call))[0], reworded)))


def extracted_factories(subject: Subject, chance: random.Random) -> Iterator[Edit]:
    factory = "\nfunction made(type: string, data: object, metadata = {}) {\n  return { type, data, metadata };\n}\n"
    messages = (node for call in subject.calls("given", "when", "then") for node in _below(_arguments(call)))
    for message in (node for node in messages if node.type == "object"):
        pairs = (pair.named_children for pair in parts(message) if pair.type == "pair")
        values = {text_of(pair[0]): text_of(pair[-1]) for pair in pairs}
        if {"type", "data"} <= values.keys():
            call = f"made({values['type']}, {values['data']})"
            yield Edit("a factory extracted", subject.replaced((message, call)) + factory)


HARMLESS = (reworded_titles, extracted_factories)


def restyled_tests(source: str, chance: random.Random) -> Iterator[Edit]:
    number = chance.randint(100, 999)
    yield Edit("other ids", re.sub(r"((?:Id|_id)(?::| =) '[^']+)'", rf"\1-{number}'", source))
    yield Edit("other ids", re.sub(r"((?:Id|_id)(?::| =)) '[^']+'", r"\1 crypto.randomUUID()", source))
    yield Edit("a date spelled otherwise", re.sub(f"'({_DAY})'", r"'\1T00:00:00.000Z'", source))
    yield Edit("a date spelled otherwise", re.sub(f"'({_DAY})'", r"new Date('\1')", source))
    yield Edit("formatting", re.sub(r"'([^'\"\n]*)'", r'"\1"', source).replace("\n", "\r\n"))
    yield Edit("formatting", re.sub(r"\)\s*\.(when|then)", r") // and\n\t.\1", source).replace(";\n", "\n"))


def restyled_designs(design: str) -> Iterator[Edit]:
    yield Edit("a date spelled otherwise", re.sub(f'"{_DAY}"', r'"\3.\2.\1"', design))
    yield Edit("formatting", "\ufeff" + json.dumps(json.loads(design), sort_keys=True))
