"""The values of a criterion, which a faithful test has to spell."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from slicedrift.codegen.review.spelled_values import spells
from slicedrift.commands.generate.criteria_file import AcceptanceCriterion

# These tell how a call ends, which code says in other words.
_ENDINGS = re.compile(
    r"error|exception|(throw|raise|fail|reject|refus|accept|succe|pass)\w*|ok|none|nothing|empty|yes|no", re.IGNORECASE
)
_COMPARED_BOOLEAN = re.compile(r"(?:\.to(?:Be|\w*Equal)\(|\bis |== ?|[eE]qual\(.*, *)([tT]rue|[fF]alse)\b")


def absent_values(criterion: AcceptanceCriterion, code: str) -> Iterator[str]:
    """The criterion's values that the code of its test should have, and lacks."""
    inputs = _leaves(criterion.fields.get("inputs"))
    expected = _leaves(criterion.fields.get("expected"))
    for _, value in inputs + expected:
        if _is_number_or_id(value) and not spells(code, value):
            yield str(value)
    for key, value in expected:
        if isinstance(value, bool):
            if len(expected) == 1 and _expects_the_opposite(code, value):
                yield str(value).lower()
        elif absent := _absent_text(code, key, value):
            yield absent


def _is_number_or_id(value: Any) -> bool:
    if isinstance(value, str):
        return bool(re.fullmatch(r"\S*\d\S*", value))
    return type(value) in (int, float)


def _absent_text(code: str, key: str, value: Any) -> str | None:
    """An error's message, or one word in a field that the code names."""
    if not isinstance(value, str):
        return None
    if key in ("error", "message") and re.fullmatch(r"[A-Z]\w* .+", value):
        return None if _spells_a_part(code, value) else f"'{value}'"
    is_one_word = value.isalpha() and not _ENDINGS.fullmatch(value)
    if is_one_word and key and spells(code, key) and not spells(code, value):
        return value
    return None


def _spells_a_part(code: str, message: str) -> bool:
    """A test may match only a part of a message. Two words in a row are enough."""
    return any(spells(code, " ".join(words)) for words in pairwise(message.split()))


def _expects_the_opposite(code: str, value: bool) -> bool:
    compared = {literal.lower() for literal in _COMPARED_BOOLEAN.findall(code)}
    return compared == {str(not value).lower()} and not re.search(r"\bnot", code)


def _leaves(tree: Any) -> list[tuple[str, Any]]:
    """Every plain value, with the key that it lies under."""
    pending = [("", tree)]
    leaves = []
    for key, value in pending:  # the list grows on the way
        if isinstance(value, dict):
            pending += value.items()
        elif isinstance(value, list):
            pending += [(key, item) for item in value]
        else:
            leaves.append((key, value))
    return leaves
