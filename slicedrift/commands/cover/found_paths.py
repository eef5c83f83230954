"""A path through a decider that the search found, and how it is shown in the log."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from slicedrift.codegen.codebase import Codebase
from slicedrift.commands.cover.shapes import Json, is_tagged
from slicedrift.core.paths import relative
from slicedrift.core.text import shorten


class FoundPath(NamedTuple):
    """The smallest input that takes a path through a decider, and what the decider makes of it."""

    given: list[Json]
    when: Json
    outcome: dict[str, Any]
    """Its `kind` is `events`, `error`, `crash` or `hang`."""
    code_path: str
    """Its name in the log: a place in the source, and that line. For a rule with no branch of its own, its text."""
    points: frozenset[str] = frozenset()
    """The blocks of code and the refusals that it reaches, and no test before it."""
    is_steady: bool = True
    """False if the outcome turns on the clock or on chance."""
    is_invented: bool = False
    """Its history has an event that the deciders emit, but were not seen to emit there."""
    shares_path: bool = False
    """It is a rule of its own, but takes no branch of its own, as where one helper throws for many rules."""
    is_new_refusal: bool = False
    """No test and no path before it has its command refused in these words."""

    @property
    def is_bug(self) -> bool:
        return self.outcome["kind"] in ("crash", "hang")

    @property
    def emitted_types(self) -> list[str]:
        return [event["type"] for event in self.outcome.get("events", ())]

    @property
    def input_text(self) -> str:
        return f"given {_messages_text(self.given)} when {_message_text(self.when)}"

    @property
    def report(self) -> str:
        """The outcome and the input, for the log."""
        return f"{_outcome_text(self.outcome)}; {self.input_text}"


def read_found_path(code: Codebase, decider_file: str, found: dict[str, Any]) -> FoundPath:
    """From the search's answer."""
    if found.get("sharesPath"):
        code_path = f"{decider_file} {found['when']['type']}: {shorten(_outcome_text(found['outcome']), 200)}"
    elif place := found.get("place"):
        code_path = _place_text(code, place)
    else:
        code_path = f"{decider_file} {found['when']['type']}: {found['outcome']['kind']}"
    return FoundPath(
        found["given"],
        found["when"],
        found["outcome"],
        code_path,
        points=frozenset(found.get("points", ())),
        is_steady=found.get("isSteady", True),
        is_invented=found.get("isInvented", False),
        shares_path=found.get("sharesPath", False),
        is_new_refusal=found.get("isNewRefusal", False),
    )


def _place_text(code: Codebase, place: dict[str, Any]) -> str:
    path = relative(Path(place["file"]), code.project.root)
    number = place["line"]
    text = f"{path}:{number}"
    if "column" in place:
        text += f":{place['column']}"
    if place.get("isPassedBy"):
        text += " passing by"
    lines = dict(enumerate(code.text(path).split("\n"), 1))
    return f"{text} {shorten(lines.get(number, '').strip(), 100)}"


def value_text(value: Json) -> str:
    if is_tagged(value):
        return str(value.get("$date", value.get("$bigint", "?")))
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {value_text(item)}" for name, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(value_text, value))}]"
    if isinstance(value, bool) or value is None:
        return json.dumps(value)
    return repr(value)


def _message_text(message: Json) -> str:
    parts = [value_text(message[part]) for part in ("data", "metadata") if message.get(part)]
    return " ".join([message["type"], *parts])


def _messages_text(messages: list[Json]) -> str:
    return ", ".join(map(_message_text, messages)) or "nothing"


def _outcome_text(outcome: dict[str, Any]) -> str:
    if outcome["kind"] == "events":
        return _messages_text(outcome["events"])
    if outcome["kind"] == "hang":
        return "no answer: it never returns"
    kind = " ".join(filter(None, [outcome["name"], outcome.get("code")]))
    return f"{kind or 'error'}: {outcome['text']}"
