"""Faults that any input file can have, whatever its language: a merge conflict, and nesting past the limit."""

import re
from itertools import accumulate

from slicedrift.core.errors import BrokenFile

MAX_NESTING = 500

_CONFLICT = rb"^<{7}(?: |$)"
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{}])"))
_DEPTH_CHANGE = dict.fromkeys(b"([{", 1) | dict.fromkeys(b"}])", -1)
_COMMENTS_AND_STRINGS = rb"""//[^\n]*+|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""


def refuse_deep_nesting(source: bytes) -> None:
    """Brackets in comments and strings do not count. Removing those is slow, so it is done only where it matters."""
    if not _too_deep(source):
        return
    code = re.sub(_COMMENTS_AND_STRINGS, b"", source, flags=re.DOTALL)
    if _too_deep(code):
        raise BrokenFile(f"it is nested more than {MAX_NESTING} levels deep", advice="Flatten it, then run again.")


def _too_deep(source: bytes) -> bool:
    brackets = source.translate(None, _NOT_BRACKETS)
    if len(brackets) <= MAX_NESTING:
        return False
    depths = accumulate(map(_DEPTH_CHANGE.__getitem__, brackets))
    return MAX_NESTING + 1 in depths  # the depth changes by one at a time


def merge_conflict(source: bytes) -> BrokenFile | None:
    """The likeliest reason why a file does not parse."""
    marker = re.search(_CONFLICT, source, re.MULTILINE)
    if marker is None:
        return None
    line = source.count(b"\n", 0, marker.start()) + 1
    return BrokenFile("it holds a merge conflict", line, "Resolve the conflict, then run again.")
