"""Where the code's values depart from a test's, each with its type: the text '2' is not the number 2."""

import json
from collections.abc import Iterator
from typing import Any

_MISSING = "nothing"


def described(value: Any, kind: str | None = None) -> str:
    """`kind` is for what JSON has no type of its own for."""
    if kind:
        return f"the {kind} {value}"
    if value is None:
        return _MISSING
    if isinstance(value, str):
        return f"the text '{value}'"
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"the number {value}"
    return as_json(value)


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def difference(subject: str, designed: str, actual: str) -> str:
    return f"{subject} is {designed} in the design, and {actual} in the code"


def between_events(expected: list[Any], actual: list[Any]) -> Iterator[str]:
    """Each expected event is held against the one of its type that is most like it."""
    left = [event for event in actual if isinstance(event, dict)]
    for event in expected:
        namesakes = [other for other in left if other.get("type") == event["type"]]
        if not namesakes:
            yield f"the code does not emit {event['type']}"
            continue
        found = [list(between_values(event["type"], event["data"], other.get("data"))) for other in namesakes]
        fewest = min(found, key=len)
        left.remove(namesakes[found.index(fewest)])
        yield from fewest
    for event in left:
        if any(designed["type"] == event.get("type") for designed in expected):
            yield f"the code emits one more {event['type']} than the design"
        else:
            yield f"the code emits {event.get('type')}, and the design does not"


def between_values(subject: str, expected: Any, actual: Any) -> Iterator[str]:
    """As for Emmett, the actual value may have more fields and items."""
    if isinstance(expected, dict) and "$elemMatch" in expected and isinstance(actual, list) and actual:
        yield from min((list(between_values(subject, expected["$elemMatch"], item)) for item in actual), key=len)
    elif isinstance(expected, dict) and isinstance(actual, dict):
        for name, value in expected.items():
            yield from between_values(f"{subject}.{name}", value, actual.get(name))
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) <= len(actual):
        for position, item in enumerate(expected):
            yield from between_values(f"{subject}[{position}]", item, actual[position])
    elif described(expected) != described(actual):
        yield difference(subject, described(expected), described(actual))
