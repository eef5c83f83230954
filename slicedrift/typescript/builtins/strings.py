"""String methods, and the simplest regular expressions."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from slicedrift.typescript.builtins.pure import NotEvaluated, pure, table
from slicedrift.typescript.coercion import MAX_TEXT, joined, to_text
from slicedrift.typescript.values import (
    UNDEFINED,
    Condition,
    Fact,
    Function,
    Js,
    Native,
    Regex,
    Runaway,
    Unknown,
    argument,
)

if TYPE_CHECKING:
    from slicedrift.typescript.interpreter import Interpreter

_LONGEST_PATTERN = 60
_LONGEST_SUBJECT = 200
_MATCH_STEPS = 200


def is_narrow(text: str) -> bool:
    """Whether Python and JavaScript count its characters alike."""
    return text.isascii() or max(text) <= "\uffff"


def _narrow(text: str) -> str:
    if not is_narrow(text):
        raise NotEvaluated
    return text


def _limited(size: int) -> int:
    if size > MAX_TEXT:
        raise Runaway(f"a string grows past {MAX_TEXT:,} characters")
    return size


def _compiled(regex: Regex, subject: str) -> re.Pattern[str]:
    """Only patterns that cannot backtrack for long are run: two repeats at most, and no repeated group."""
    shape = re.sub(r"\\.|\[(?:\\.|[^\]\\])*\]|\(\?[:=!]|\{\d{1,2}\}", "x", regex.pattern)
    risky = sum(map(shape.count, "*+{?")) + shape.count("|") // 2 > 2 or re.search(
        r"\)[*+{]|\\[1-9pPkc]", regex.pattern
    )
    if risky or len(regex.pattern) > _LONGEST_PATTERN or len(subject) > _LONGEST_SUBJECT or "[[" in regex.pattern:
        raise NotEvaluated
    flags = re.ASCII | (re.IGNORECASE if "i" in regex.flags else 0) | (re.MULTILINE if "m" in regex.flags else 0)
    try:
        return re.compile(regex.pattern, flags | (re.DOTALL if "s" in regex.flags else 0))
    except re.error:
        raise NotEvaluated from None


def _replacing(name: str, everywhere: bool) -> Native:
    def implementation(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        def replace(text: str, old: Js, new: Js) -> str:
            pattern = _compiled(old, text) if type(old) is Regex else re.compile(re.escape(old))
            repeats = everywhere or (type(old) is Regex and "g" in old.flags)
            run.spend(_MATCH_STEPS if type(old) is Regex else 1)
            return pattern.sub(lambda match: run.sized(_replacement(run, match, new)), text, count=0 if repeats else 1)

        return pure(name, replace, "String").implementation(run, this, arguments)

    return Native(name, implementation)


def _replacement(run: Interpreter, match: re.Match[str], new: Js) -> str:
    run.spend(1)
    groups = [UNDEFINED if group is None else group for group in (match.group(), *match.groups())]
    text = to_text(run.call(new, groups) if isinstance(new, Function) else new)
    if not isinstance(text, str):
        raise NotEvaluated
    if isinstance(new, Function):
        return text

    def expand(reference: re.Match[str]) -> str:
        code = reference.group(1)
        return "$" if code == "$" else match.group(0 if code == "&" else int(code)) or ""

    _limited(len(text) * (1 + text.count("$") * len(match.group()) // max(len(text), 1)))
    return re.sub(r"\$([$&1-9])", expand, text)


def _split(text: str, separator: Js = None, limit: int | None = None) -> list[str]:
    if separator is None:
        return [text]
    if type(separator) is Regex:
        pattern = _compiled(separator, text)
        if pattern.groups or pattern.match(""):
            raise NotEvaluated
        return pattern.split(text)[:limit]
    return (text.split(separator) if separator else list(_narrow(text)))[:limit]


def _padding(text: str, width: int, filler: str) -> str:
    missing = max(_limited(width) - len(_narrow(text)), 0)
    return (filler * (missing // len(filler) + 1))[:missing] if filler else ""


def _substring(text: str, start: int = 0, end: int | None = None) -> str:
    first, last = sorted((max(start, 0), len(text) if end is None else max(end, 0)))
    return _narrow(text)[first:last]


def _repeat(text: str, times: int) -> str:
    _limited(len(text) * times)
    return text * times


def _match(text: str, regex: Regex) -> Js:
    pattern = _compiled(regex, text)
    if "g" in regex.flags:
        return [match.group() for match in pattern.finditer(text)] or None
    match = pattern.search(text)
    return match and [UNDEFINED if group is None else group for group in (match.group(), *match.groups())]


def _test(run: Interpreter, regex: Js, arguments: list[Js]) -> Js:
    subject = argument(arguments, 0)
    if isinstance(subject, Unknown):
        return Condition(subject, (Fact(subject, "has", regex),))
    run.spend(_MATCH_STEPS)
    search = pure("test", lambda regex, text: _compiled(regex, text).search(text) is not None, "Boolean")
    return search.implementation(run, regex, arguments)


STRING_METHODS = {
    **table(
        "String",
        toUpperCase=lambda text: text.upper(),
        toLowerCase=lambda text: text.lower(),
        trim=lambda text: text.strip(),
        trimStart=lambda text: text.lstrip(),
        trimEnd=lambda text: text.rstrip(),
        toString=lambda text: text,
        valueOf=lambda text: text,
        concat=lambda *texts: joined(list(texts), ""),
        repeat=_repeat,
        padStart=lambda text, width, filler=" ": _padding(text, width, filler) + text,
        padEnd=lambda text, width, filler=" ": text + _padding(text, width, filler),
        slice=lambda text, start=0, end=None: _narrow(text)[start:end],
        substring=_substring,
        substr=lambda text, start=0, length=None: _narrow(text)[start:][:length],
        charAt=lambda text, position=0: _narrow(text)[position : position + 1] if position >= 0 else "",
        at=lambda text, position=0: _narrow(text)[position],
    ),
    **table(
        "Boolean",
        includes=lambda text, part, start=0: part in text[start:],
        startsWith=lambda text, part, start=0: text.startswith(part, start),
        endsWith=lambda text, part, end=None: text[:end].endswith(part),
    ),
    **table(
        "Integer",
        indexOf=lambda text, part, start=0: _narrow(text).find(part, start),
        lastIndexOf=lambda text, part: _narrow(text).rfind(part),
        charCodeAt=lambda text, position=0: ord(_narrow(text)[position]),
        localeCompare=lambda a, b: ((a.lower(), b) > (b.lower(), a)) - ((a.lower(), b) < (b.lower(), a)),
    ),
    **table("List", split=_split),
    **table(None, match=_match),
    "replace": _replacing("replace", everywhere=False),
    "replaceAll": _replacing("replaceAll", everywhere=True),
}

REGEX_METHODS = {"test": Native("test", _test)}
