"""The values of a criterion, which a faithful test has to spell."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from slicedrift.codegen.review.spelled_values import spells
from slicedrift.commands.generate.criteria_file import Criterion

# These tell how a call ends, which code says in other words.
_ENDINGS = re.compile(
    r"error|exception|(throw|raise|fail|reject|refus|accept|succe|pass)\w*|ok|none|nothing|empty|yes|no", re.IGNORECASE
)


def absent_values(criterion: Criterion, code: str) -> Iterator[str]:
    """Its numbers and ids; a message; a word in a field that the code names; and true or false, if reversed."""
    expected = criterion.fields.get("expected")
    for _, value in (*_leaves(criterion.fields.get("inputs")), *_leaves(expected)):
        is_exact = type(value) in (int, float) or (isinstance(value, str) and re.fullmatch(r"\S*\d\S*", value))
        if is_exact and not spells(code, value):
            yield str(value)
    for key, value in (outcomes := _leaves(expected)):
        if isinstance(value, bool):
            if len(outcomes) == 1 and _is_reversed(code, value):
                yield str(value).lower()
        elif key in ("error", "message") and re.fullmatch(r"[A-Z]\w* .+", str(value)):
            # A test may match only a part of a message.
            if not any(spells(code, " ".join(pair)) for pair in pairwise(str(value).split())):
                yield f"'{value}'"
        elif isinstance(value, str) and value.isalpha() and not _ENDINGS.fullmatch(value):
            yield from [value] * bool(key and spells(code, key) and not spells(code, value))


def _is_reversed(code: str, value: bool) -> bool:
    compared = re.findall(r"(?:\.to(?:Be|\w*Equal)\(|\bis |== ?|[eE]qual\(.*, *)([tT]rue|[fF]alse)\b", code)
    return {one.lower() for one in compared} == {str(not value).lower()} and not re.search(r"\bnot", code)


def _leaves(value: Any) -> list[tuple[str, Any]]:
    pending, leaves = [("", value)], []
    for name, one in pending:
        if isinstance(one, dict | list):
            pending += one.items() if isinstance(one, dict) else [(name, item) for item in one]
        else:
            leaves.append((name, one))
    return leaves
