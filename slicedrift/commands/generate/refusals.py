"""Specs that end in an error: whether the design says what causes it, and how a test can tell it from a crash."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from slicedrift.codegen.style import CodeStyle
from slicedrift.commands.generate.slice_context import SliceContext, by_name_key
from slicedrift.core.names import is_identifier, name_key, split_words
from slicedrift.core.steps import Spec
from slicedrift.core.values import Value
from slicedrift.core.words import telling_title_words, telling_words
from slicedrift.drift.comparing.value_equality import is_same_plain_value
from slicedrift.languages.typescript.nodes import descendants, string_value
from slicedrift.languages.typescript.syntax import field, text_of

_NOTHING_THERE = re.compile(
    r"unknown|not found|not exist|n't exist|no such|not (yet )?(created|registered|open)", re.IGNORECASE
)
_FEWEST_TELLING_WORDS = 2
_SHORTEST_PART = 8
"""A shorter text of the design is not looked for inside the code's messages."""


def why_cause_is_unknown(context: SliceContext, spec: Spec) -> str | None:
    """A reason where nothing in the spec is known to break the rule. Its test could pass only by accident."""
    successes = [other for other in context.successful_specs if other.when]
    with_same_steps = [other for other in successes if _input_names(other) == _input_names(spec)]
    if not with_same_steps and _history_may_be_the_cause(spec):
        return None
    if name := _blank_field_in_error(context, spec):
        return f"the error is about {name}, and the design gives no value for it"
    if _values_may_be_the_cause(spec, successes, with_same_steps):
        return None
    return "the design gives no value that breaks the rule"


def _input_names(spec: Spec) -> list[str]:
    return [name_key(step.name) for step in spec.given + spec.when]


def _history_may_be_the_cause(spec: Spec) -> bool:
    """It has given events, or its words say that something is not there yet."""
    wording = " ".join((spec.title, *spec.then[0].texts))
    return bool(spec.given or _NOTHING_THERE.search(wording))


def _blank_field_in_error(context: SliceContext, spec: Spec) -> str | None:
    """A field of the command that the error names, and for which the spec has no example."""
    command = spec.when[0]
    examples = by_name_key(command.data)
    error_words = _spaced_words(*(spec.then[0].texts or [spec.title]))
    for key, designed in context.designed_fields(command).items():
        if key not in examples and not is_identifier(designed.name) and _spaced_words(designed.name) in error_words:
            return designed.name
    return None


def _spaced_words(*texts: str) -> str:
    """With a space on both sides of each word, so that `in` finds only whole words."""
    words = [word.lower() for text in texts for word in split_words(text)]
    return f" {' '.join(words)} "


def _values_may_be_the_cause(spec: Spec, successes: list[Spec], with_same_steps: list[Spec]) -> bool:
    if with_same_steps:
        return all(_has_other_value(spec, success) for success in with_same_steps)
    return bool(successes) or any(not is_identifier(name) for name in spec.when[0].data)


def _has_other_value(refused: Spec, accepted: Spec) -> bool:
    for refused_step, accepted_step in zip(refused.given + refused.when, accepted.given + accepted.when, strict=True):
        accepted_values = by_name_key(accepted_step.data)
        for name, value in refused_step.data.items():
            if not _is_same(accepted_values.get(name_key(name)), value):
                return True
    return False


def _is_same(accepted: Value, refused: Value) -> bool:
    if accepted is None:
        return False
    if isinstance(accepted, list | dict) or isinstance(refused, list | dict):
        return accepted == refused
    return is_same_plain_value(accepted, refused)


class ErrorCheck(NamedTuple):
    """How a test tells a spec's error from any other."""

    predicate: str
    own_refusal: str = ""
    """The code's text for the error. Empty where it has none in the design's words."""


def error_check(context: SliceContext, spec: Spec) -> ErrorCheck | None:
    """In the code's own words where those are like the design's. None if the design gives no text."""
    texts = spec.then[0].texts
    if not texts:
        return None
    for is_like in (str.__eq__, _is_part_of):
        if check := _check_of_first_literal(context, texts, is_like):
            return check
    if refusal := _refusal_in_the_specs_words(context, spec):
        known_part = max(refusal.split("…"), key=len).strip(" -:,")
        check = _check_of_first_literal(context, (refusal,), str.__eq__)
        return check or ErrorCheck(_message_includes(context.style, known_part), refusal)
    return ErrorCheck(_message_includes(context.style, texts[-1]))


def _message_includes(style: CodeStyle, text: str) -> str:
    return f"(error) => error.message.includes({style.string(text)})"


def _check_of_first_literal(
    context: SliceContext, texts: tuple[str, ...], is_like: Callable[[str, str], bool]
) -> ErrorCheck | None:
    for node, literal in _string_literals(context):
        is_wanted = any(is_like(name_key(text), name_key(literal)) for text in texts)
        if is_wanted and (predicate := _check_of_literal(context.style, node, literal)):
            return ErrorCheck(predicate, literal)
    return None


def _refusal_in_the_specs_words(context: SliceContext, spec: Spec) -> str | None:
    """A message or a code of `decide` whose telling words are all the spec's. Of several, the one with the most.

    None where the texts of two refusals fit equally well.
    """
    words = telling_title_words(spec.title, context.verdict.slice.keys).union(*map(telling_words, spec.then[0].texts))
    handlers = context.code.handlers(context.files[0]) if context.files else ()
    fitting = [
        (len(telling_words(text)), refusal, text)
        for refusal in dict.fromkeys(refusal for handler in handlers for refusal in handler.refusals)
        for text in refusal.texts
        if len(telling_words(text)) >= _FEWEST_TELLING_WORDS and telling_words(text) <= words and not _is_class(text)
    ]
    most = max((number for number, _, _ in fitting), default=0)
    best = {refusal: text for number, refusal, text in fitting if number == most}
    return next(iter(best.values())) if len(set(best.values())) == 1 else None


def _is_class(text: str) -> bool:
    return bool(re.fullmatch(r"(?:[A-Z][a-z]+)+", text))


def _is_part_of(designed: str, in_code: str) -> bool:
    return len(designed) >= _SHORTEST_PART and designed in in_code


def _string_literals(context: SliceContext) -> Iterator[tuple[Node, str]]:
    for path in context.files:
        for statement in context.code.statements(path):
            for node in descendants(statement):
                if literal := string_value(node):
                    yield node, literal


def _check_of_literal(style: CodeStyle, node: Node, literal: str) -> str | None:
    """None unless the string is an error's message or code, or is itself thrown."""
    holder = node.parent
    if holder is None:
        return None
    expected = style.string(literal)
    if _is_first_argument_of_new(node, holder):
        return f"(error) => error.message === {expected}"
    if holder.type == "throw_statement":
        return f"(error) => String(error) === {expected}"
    if holder.type != "pair":
        return None
    key = text_of(field(holder, "key"))
    if key == "code" and style.is_typed:
        return f"(error: any) => error.code === {expected}"
    if key in ("message", "code"):
        return f"(error) => error.{key} === {expected}"
    return None


def _is_first_argument_of_new(node: Node, holder: Node) -> bool:
    if holder.type != "arguments" or holder.parent is None:
        return False
    return holder.parent.type == "new_expression" and node == holder.named_children[0]
