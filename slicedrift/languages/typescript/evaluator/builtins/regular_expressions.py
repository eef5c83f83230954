"""Running a regular expression of JavaScript with Python's engine, where that is quick and gives the same answer."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.builtins.pure import NotEvaluated
from slicedrift.languages.typescript.evaluator.coercion import is_narrow
from slicedrift.languages.typescript.evaluator.js_values import Regex

if TYPE_CHECKING:
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_LONGEST_PATTERN = 60
_LONGEST_SUBJECT = 200
_MOST_REPEATS = 2
_MATCH_STEPS = 100
_FLAGS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL}
# An escape, a class of characters, the opening of a group, and a small fixed count.
_NO_REPEAT = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|\(\?[:=!]|\{\d{1,2}\}")
# A repeated group may backtrack for ever. The rest means something else to Python, or makes it warn.
_UNSAFE = re.compile(r"\)[*+{]|\\[1-9pPkcaAZUN]|\[[\[\]]|\[\^\]|--|&&|~~|\|\||\{,")


def compiled_for(run: Interpreter, regex: Regex, subject: str) -> re.Pattern[str]:
    """Only patterns that cannot backtrack for long are run: two repeats at most, and no repeated group."""
    if len(regex.pattern) > _LONGEST_PATTERN or len(subject) > _LONGEST_SUBJECT:
        raise NotEvaluated
    outline = _NO_REPEAT.sub("x", regex.pattern)
    repeats = sum(map(outline.count, "*+{?")) + outline.count("|") // 2
    if repeats > _MOST_REPEATS or _UNSAFE.search(regex.pattern) or _engines_differ(regex, outline, subject):
        raise NotEvaluated
    run.spend(_MATCH_STEPS + len(subject) ** (repeats + 1) // 500)
    try:
        return re.compile(regex.pattern, _python_flags(regex))
    except re.error:
        raise NotEvaluated from None


def _engines_differ(regex: Regex, outline: str, subject: str) -> bool:
    if "y" in regex.flags:
        return True
    if "$" in outline and subject.endswith("\n"):  # Python's `$` also matches before that line end
        return True
    if subject.isascii():
        return False
    return "i" in regex.flags or "\\s" in regex.pattern.lower() or not is_narrow(subject)


def _python_flags(regex: Regex) -> re.RegexFlag:
    flags = re.ASCII
    for letter, flag in _FLAGS.items():
        if letter in regex.flags:
            flags |= flag
    return flags
