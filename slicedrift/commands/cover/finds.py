"""What the search found, and words for it."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from slicedrift.commands.cover.shapes import Json, is_tagged, leaves
from slicedrift.core.names import as_title, is_identifier, split_words
from slicedrift.core.text import count, shorten
from slicedrift.core.values import type_of

_STATEMENT = re.compile(r"\b(is|are|has|have|was|were|does|do|exceeds|exists|ends|starts|overlaps)\b")
_DEMAND = re.compile(r"\b(must|cannot|can't|can|may|should|needs?|require[sd]?|only)\b", re.IGNORECASE)
_DETERMINER = re.compile(
    r"(a|an|the|this|that|no|not|too|at|all|some|there|it|you|nothing|nobody|\d+)\b", re.IGNORECASE
)


class Find(NamedTuple):
    given: list[Json]
    when: Json
    outcome: dict[str, Any]
    """Its `kind` is `events`, `error`, `crash` or `hang`."""
    code_path: str
    points: frozenset[str] = frozenset()
    """The blocks that it reaches, and no test before it."""
    is_steady: bool = True
    is_invented: bool = False
    """Its history has an event that the deciders emit, but were not seen to emit there."""
    shares_path: bool = False
    """It is a rule of its own, but takes no branch of its own, as where a helper throws for many."""

    @property
    def is_bug(self) -> bool:
        return self.outcome["kind"] in ("crash", "hang")

    @property
    def story(self) -> str:
        return f"given {', '.join(map(_message, self.given)) or 'nothing'} when {_message(self.when)}"


def shown(value: Json) -> str:
    if is_tagged(value):
        return "?" if "$other" in value else str(next(iter(value.values())))
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {shown(item)}" for name, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(shown, value))}]"
    return (
        repr(value)
        if isinstance(value, str)
        else {True: "true", False: "false"}[value]
        if isinstance(value, bool)
        else "null"
        if value is None
        else str(value)
    )


def _message(message: Json) -> str:
    return " ".join([message["type"], *(shown(message[part]) for part in ("data", "metadata") if message.get(part))])


def result_of(outcome: dict[str, Any]) -> str:
    if outcome["kind"] == "events":
        return ", ".join(map(_message, outcome["events"])) or "nothing"
    return (
        "no answer: it never returns"
        if outcome["kind"] == "hang"
        else f"{outcome['name'] or 'error'}: {outcome['text']}"
    )


def behaviours(find: Find, plain: dict[str, Json]) -> Iterator[str]:
    """Names for what it does, the shortest first."""
    outcome, circumstances = find.outcome, _circumstances(find, plain)
    if outcome["kind"] == "error":
        does = _refusal(outcome["text"], outcome["name"])
        yield does
        does += ","
    else:
        does = (
            f"emits {_in_words([event['type'] for event in outcome['events']])}"
            if outcome["events"]
            else "does nothing"
        )
    yield f"{does} {circumstances}".strip(", ")


def _refusal(text: str, name: str) -> str:
    text = shorten(" ".join(text.split()).rstrip(".!: "), 90)
    if " " not in text:  # a code, or only the error's class
        text = " ".join(split_words(text or name.removesuffix("Error"))).lower()
    text = text[:1].lower() + text[1:] if re.match(r"[A-Z][a-z]* (?![A-Z][a-z])|(An?|The) ", text) else text
    if _STATEMENT.search(text) and not _DEMAND.search(text):
        return f"refuses when {'' if _DETERMINER.match(text) else 'the '}{text}"
    return f"refuses: {text}" if text else "refuses"


def _in_words(types: list[str]) -> str:
    runs = [(as_title(type_), len(list(same))) for type_, same in groupby(types)]
    return " and ".join(name if times == 1 else f"{name} {times} times" for name, times in runs)


def _circumstances(find: Find, plain: dict[str, Json]) -> str:
    unusual = []
    for message in (find.when, *reversed(find.given)):
        usual = dict(leaves(plain.get(message["type"], message)))
        own = dict(leaves(message))
        for path in usual | own:
            name, value = str(path[-1]), own.get(path, ...)
            is_generated = message is not find.when and (
                is_identifier(name) or is_tagged(value) or type_of(value) == "UUID"
            )
            if (
                _state(value) != _state(usual.get(path, ...))
                and not is_generated
                and value != {}
                and (message is find.when or path in usual)
            ):
                unusual.append((" ".join(split_words(name)).lower(), _state(value)))
    said = list(dict(reversed(unusual)).items())[::-1][:2]
    when = f"when {' and '.join(f'{name} {state}' for name, state in said)}" if said else ""
    last = [list(same) for _, same in groupby(event["type"] for event in find.given)][-1:]
    return " ".join(filter(None, [when, f"after {_in_words(last[0])}" if last else ""]))


def _state(value: Json) -> str:
    if value is ...:
        return "is missing"
    if value in ("", []):
        return "is empty"
    if isinstance(value, list):
        return f"has {count(len(value), 'item')}"
    if isinstance(value, str) and len(value) > 30:
        return f"has {len(value)} characters"
    return f"is {value if isinstance(value, str) and value.strip() == value else shown(value)}"
