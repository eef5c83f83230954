"""Specs that end in an error: whether the design says what causes it, and how a test can tell it from a crash."""

import re

from slicedrift.codegen.spec_messages import Context
from slicedrift.core.names import is_identifier, name_key, split_words
from slicedrift.core.steps import Kind, Spec
from slicedrift.drift.comparing.value_equality import is_same_plain_value
from slicedrift.languages.typescript.nodes import descendants
from slicedrift.languages.typescript.syntax import field, text_of
from slicedrift.toolchain.codebase import string_value

_NOTHING_THERE = re.compile(
    r"unknown|not found|not exist|n't exist|no such|not (yet )?(created|registered|open)", re.IGNORECASE
)
_SHORTEST_PART = 8


def why_only_by_accident(context: Context, spec: Spec) -> str | None:
    """Set where nothing in the spec is known to break the rule."""
    words, command = context.verdict.vocabulary, spec.when[0]
    said = " ".join((spec.title, *spec.then[0].texts))
    successes = [
        other for other in context.verdict.specs if other.when and not any(s.kind is Kind.ERROR for s in other.then)
    ]
    alike = [other for other in successes if _history(other) == _history(spec)]
    if not alike and (spec.given or _NOTHING_THERE.search(said)):
        return None
    element, given = words.design_element(command), set(map(name_key, command.data))
    error_words = (
        f" {' '.join(word.lower() for text in spec.then[0].texts or [spec.title] for word in split_words(text))} "
    )
    for key, blank in element.fields.items() if element else ():
        if (
            key not in given
            and not is_identifier(blank.name)
            and f" {' '.join(split_words(blank.name)).lower()} " in error_words
        ):
            return f"the error is about {blank.name}, and the design gives no value for it"
    if alike:
        is_explained = all(_has_other_value(spec, other) for other in alike)
    else:
        is_explained = bool(successes) or any(not is_identifier(name) for name in command.data)
    return None if is_explained else "the design gives no value that breaks the rule"


def _history(spec: Spec) -> list[str]:
    return [name_key(step.name) for step in spec.given + spec.when]


def _has_other_value(refused: Spec, accepted: Spec) -> bool:
    for ours, theirs in zip(refused.given + refused.when, accepted.given + accepted.when, strict=True):
        known = {name_key(name): value for name, value in theirs.data.items()}
        for name, value in ours.data.items():
            other = known.get(name_key(name))
            is_plain = not isinstance(value, list | dict) and not isinstance(other, list | dict)
            if other is None or not (is_same_plain_value(other, value) if is_plain else other == value):
                return True
    return False


def error_check(context: Context, spec: Spec) -> str | None:
    """A predicate on the error, in the code's own words where it has the design's. None if the design has none."""
    texts, style = spec.then[0].texts, context.style
    for matches in (str.__eq__, lambda ours, theirs: len(ours) >= _SHORTEST_PART and ours in theirs):
        for node in (
            node for path in context.files for line in context.code.statements(path) for node in descendants(line)
        ):
            literal, holder = string_value(node), node.parent
            if literal and holder and any(matches(name_key(text), name_key(literal)) for text in texts):
                if holder.type == "arguments" and holder.parent and holder.parent.type == "new_expression":
                    if node == holder.named_children[0]:
                        return f"(error) => error.message === {style.string(literal)}"
                elif holder.type == "pair" and (key := text_of(field(holder, "key"))) in ("message", "code"):
                    typed = "(error: any)" if style.is_typed and key == "code" else "(error)"
                    return f"{typed} => error.{key} === {style.string(literal)}"
                elif holder.type == "throw_statement":
                    return f"(error) => String(error) === {style.string(literal)}"
    return f"(error) => error.message.includes({style.string(texts[-1])})" if texts else None
