"""The Hamcrest matchers that Axon 4 takes in place of events and texts."""

from slicedrift.languages.common.evaluation.known_values import Constructed, Evaluated, Opaque, class_name

_WRAPPERS = ("payloadsMatching", "messageWithPayload", "equalTo", "deepEquals", "is", "allOf")
_TEXT_MATCHERS = ("containsString", "startsWith", "endsWith", "equalTo", "is", "equalToIgnoringCase")
_ENDS = ("andNoMore", "nothing")
_OF_A_CLASS = ("instanceOf", "isA", "exactClassOf")
MATCHERS = frozenset((*_WRAPPERS, *_TEXT_MATCHERS, *_ENDS, *_OF_A_CLASS, "exactSequenceOf", "noEvents"))


def matched_text(matcher: Evaluated) -> Evaluated:
    if isinstance(matcher, Opaque) and matcher.arguments and matcher.name in _TEXT_MATCHERS:
        return matched_text(matcher.arguments.at(0))
    return matcher


def matched_class(matcher: Evaluated) -> Evaluated:
    if isinstance(matcher, Opaque) and matcher.arguments and matcher.name in _OF_A_CLASS:
        return matcher.arguments.at(0)
    return matcher


def matched_messages(matcher: Evaluated) -> list[Evaluated] | None:
    """None unless it names every event. Without `andNoMore()`, `exactSequenceOf` lets more events follow."""
    matcher = _unwrapped(matcher)
    if not isinstance(matcher, Opaque) or not matcher.arguments:
        return None
    if matcher.name == "noEvents":
        return []
    *parts, last = matcher.arguments.values or [None]
    if matcher.name != "exactSequenceOf" or getattr(last, "name", "") not in _ENDS:
        return None
    return [_message(_unwrapped(part)) for part in parts]


def _unwrapped(matcher: Evaluated) -> Evaluated:
    while isinstance(matcher, Opaque) and matcher.name in _WRAPPERS and matcher.arguments:
        if len(matcher.arguments.values) != 1:
            break
        matcher = matcher.arguments.at(0)
    return matcher


def _message(matcher: Evaluated) -> Evaluated:
    is_by_class = isinstance(matcher, Opaque) and matcher.name in _OF_A_CLASS and matcher.arguments
    if is_by_class and (name := class_name(matcher.arguments.at(0))):
        return Constructed(name, is_partial=True)
    return matcher
