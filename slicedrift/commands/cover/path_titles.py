"""Words for what a found path does, for the title of its test."""

import re
from collections.abc import Iterator
from itertools import groupby

from click import unstyle

from slicedrift.commands.cover.found_paths import FoundPath, value_text
from slicedrift.commands.cover.shapes import Json, is_tagged, leaves
from slicedrift.core.names import as_title, is_identifier, split_words
from slicedrift.core.text import count, shorten
from slicedrift.core.values import type_of
from slicedrift.reports.wording import printable

_STATEMENT = re.compile(r"\b(is|are|has|have|was|were|does|do|exceeds|exists|ends|starts|overlaps)\b")
_DEMAND = re.compile(r"\b(must|cannot|can't|can|may|should|needs?|require[sd]?|only)\b", re.IGNORECASE)
_DETERMINER = re.compile(
    r"(a|an|the|this|that|no|not|too|at|all|some|there|it|you|nothing|nobody|\d+)\b", re.IGNORECASE
)
_STARTS_WITH_NO_NAME = re.compile(r"[A-Z][a-z]* (?![A-Z][a-z])|(An?|The) ")
_MOST_FIELDS = 2
_LONGEST_VALUE = 30
_MISSING = object()


def behaviour_names(path: FoundPath, plain: dict[str, Json]) -> list[str]:
    """The shortest first. `plain` has the usual message of each type."""
    circumstances = _circumstances(path, plain)
    if path.outcome["kind"] == "error":
        refusal = _refusal(path.outcome["text"] or path.outcome.get("code", ""), path.outcome["name"])
        return [refusal, f"{refusal}, {circumstances}".strip(", ")]
    result = f"emits {_events_text(path.emitted_types)}" if path.emitted_types else "does nothing"
    return [f"{result} {circumstances}".strip(", ")]


def as_one_line(text: str) -> str:
    """Without colours and control characters, as a title goes into a runner's arguments and a commit's subject."""
    visible = (char if printable(char) == char else " " for char in unstyle(text))
    return " ".join("".join(visible).split())


def _refusal(message: str, error_class: str) -> str:
    text = shorten(as_one_line(message).rstrip(".!: "), 90)
    if " " not in text:  # a code, or only the error's class
        text = _in_words(text or error_class.removesuffix("Error"))
    if not text:
        return "refuses"
    if _STARTS_WITH_NO_NAME.match(text):
        text = text[0].lower() + text[1:]
    if _DEMAND.search(text) or not _STATEMENT.search(text):
        return f"refuses: {text}"
    if _DETERMINER.match(text):
        return f"refuses when {text}"
    return f"refuses when the {text}"


def _in_words(name: str) -> str:
    return " ".join(split_words(name)).lower()


def _events_text(types: list[str]) -> str:
    """Such as "Member Registered and Book Borrowed 3 times"."""
    parts = []
    for name, run in groupby(types):
        times = len(list(run))
        part = as_title(name)
        if times > 1:
            part += f" {times} times"
        parts.append(part)
    return " and ".join(parts)


def _circumstances(path: FoundPath, plain: dict[str, Json]) -> str:
    """Such as "when age is 5 after Member Registered"."""
    unusual = list(_unusual_fields(path.when, plain, is_event=False))
    for event in reversed(path.given):
        unusual += _unusual_fields(event, plain, is_event=True)
    # A field that occurs twice has the state of its first occurrence, and the place of its last.
    states = dict(reversed(unusual))
    fields = [f"{name} {state}" for name, state in reversed(states.items())]
    parts = []
    if fields:
        parts.append(f"when {' and '.join(fields[:_MOST_FIELDS])}")
    runs = [list(run) for _, run in groupby(event["type"] for event in path.given)]
    if runs:
        parts.append(f"after {_events_text(runs[-1])}")
    return " ".join(parts)


def _unusual_fields(message: Json, plain: dict[str, Json], is_event: bool) -> Iterator[tuple[str, str]]:
    """The name and the state of each field that differs from the plain message."""
    usual = dict(leaves(plain.get(message["type"], message)))
    actual = dict(leaves(message))
    for keys in usual | actual:
        name = str(keys[-1])
        value = actual.get(keys, _MISSING)
        if is_event and (keys not in usual or _is_generated(name, value)):
            continue
        if value != {} and _state(value) != _state(usual.get(keys, _MISSING)):
            yield _in_words(name), _state(value)


def _is_generated(name: str, value: Json) -> bool:
    """An id or a time, which a decider puts into an event by itself."""
    return is_identifier(name) or is_tagged(value) or type_of(value) == "UUID"


def _state(value: Json) -> str:
    if value is _MISSING:
        return "is missing"
    if value in ("", []):
        return "is empty"
    if isinstance(value, list):
        return f"has {count(len(value), 'item')}"
    if isinstance(value, str) and len(value) > _LONGEST_VALUE:
        return f"has {len(value)} characters"
    if isinstance(value, str) and value.strip() == value:
        return f"is {value}"
    return f"is {value_text(value)}"
