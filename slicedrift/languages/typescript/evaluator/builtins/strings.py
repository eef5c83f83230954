"""String methods, and the simplest regular expressions."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from operator import index
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.builtins.pure import NotEvaluated, methods_of, pure, table
from slicedrift.languages.typescript.evaluator.coercion import MAX_TEXT, NAN, WHITE_SPACE, is_narrow, joined, to_text
from slicedrift.languages.typescript.evaluator.js_values import (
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
    from slicedrift.languages.typescript.evaluator.interpreter import Interpreter

_LONGEST_PATTERN = 60
_LONGEST_SUBJECT = 200
_LONGEST_WIDE_TEXT = 2000
_MATCH_STEPS = 100
_PLAIN = re.compile(r"[A-Za-z0-9 .-]*|[0-9TZ:.-]*")
# A repeated group may backtrack for ever. The rest means something else to Python, or makes it warn.
_UNSAFE = re.compile(r"\)[*+{]|\\[1-9pPkcaAZUN]|\[[\[\]]|\[\^\]|--|&&|~~|\|\||\{,")


def _narrow(text: str) -> str:
    if not (text.isascii() or (len(text) < _LONGEST_WIDE_TEXT and is_narrow(text))):
        raise NotEvaluated
    return text


def _within(text: str, position: int) -> int:
    """A position in a text. Only its two ends are known where it has characters that count twice."""
    inside = min(max(index(position), 0), len(text))
    return inside if position in (0, MAX_TEXT) else min(inside, len(_narrow(text)))


def _limited(size: int) -> int:
    if size > MAX_TEXT:
        raise Runaway(f"a string grows past {MAX_TEXT:,} characters")
    return size


def _compiled(run: Interpreter, regex: Regex, subject: str) -> re.Pattern[str]:
    """Only patterns that cannot backtrack for long are run: two repeats at most, and no repeated group."""
    if len(regex.pattern) > _LONGEST_PATTERN or len(subject) > _LONGEST_SUBJECT or "y" in regex.flags:
        raise NotEvaluated
    shape = re.sub(r"\\.|\[(?:\\.|[^\]\\])*\]|\(\?[:=!]|\{\d{1,2}\}", "x", regex.pattern)
    repeats = sum(map(shape.count, "*+{?")) + shape.count("|") // 2
    if repeats > 2 or _UNSAFE.search(regex.pattern) or ("$" in shape and subject.endswith("\n")):
        raise NotEvaluated
    if not subject.isascii() and ("i" in regex.flags or "\\s" in regex.pattern.lower() or not is_narrow(subject)):
        raise NotEvaluated
    run.spend(_MATCH_STEPS + len(subject) ** (repeats + 1) // 500)
    flags = re.ASCII | (re.IGNORECASE if "i" in regex.flags else 0) | (re.MULTILINE if "m" in regex.flags else 0)
    try:
        return re.compile(regex.pattern, flags | (re.DOTALL if "s" in regex.flags else 0))
    except re.error:
        raise NotEvaluated from None


def _searching(name: str, function: Callable[..., Js], result: str | None) -> Native:
    """For a method of two arguments at most, which needs the interpreter to pay for its search."""

    def implementation(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        return pure(name, partial(function, run), result).implementation(run, this, arguments[:2])

    return Native(name, implementation)


def _replace(run: Interpreter, text: str, old: Js, new: Js, everywhere: bool = False) -> str:
    if type(old) is Regex:
        pattern, everywhere = _compiled(run, old, text), "g" in old.flags
    else:
        run.spend(len(old) * 2)
        pattern = re.compile(re.escape(old))
    return pattern.sub(lambda match: run.sized(_replacement(run, match, new)), text, count=0 if everywhere else 1)


def _replacement(run: Interpreter, match: re.Match[str], new: Js) -> str:
    run.spend(1)
    groups = [UNDEFINED if group is None else group for group in (match.group(), *match.groups())]
    text = to_text(run.call(new, [*groups, match.start(), match.string]) if isinstance(new, Function) else new)
    if not isinstance(text, str):
        raise NotEvaluated
    if isinstance(new, Function):
        return text
    if "$`" in text or "$'" in text:
        raise NotEvaluated
    run.spend(text.count("$"))

    def expand(reference: re.Match[str]) -> str:
        code = reference.group(1)
        return "$" if code == "$" else match.group(0 if code == "&" else int(code)) or ""

    _limited(len(text) * (1 + text.count("$") * len(match.group()) // max(len(text), 1)))
    return re.sub(r"\$([$&1-9])", expand, text)


def _split(run: Interpreter, text: str, separator: Js = None, limit: int | None = None) -> list[str]:
    if limit is not None and not 0 <= limit <= MAX_TEXT:
        raise NotEvaluated
    if separator is None:
        return [text]
    if type(separator) is Regex:
        pattern = _compiled(run, separator, text)
        if pattern.groups or pattern.match("") or any(not match.group() for match in pattern.finditer(text)):
            raise NotEvaluated
        return pattern.split(text)[:limit]
    run.reserve(text.count(separator))
    return (text.split(separator) if separator else list(_narrow(text)))[:limit]


def _padding(text: str, width: int, filler: str) -> str:
    missing = max(_limited(width) - len(_narrow(text)), 0)
    return (_narrow(filler) * (missing // len(filler) + 1))[:missing] if filler else ""


def _substring(text: str, start: int = 0, end: int | None = None) -> str:
    first, last = sorted((max(start, 0), len(text) if end is None else max(end, 0)))
    return _narrow(text)[first:last]


def _repeat(text: str, times: int) -> str:
    _limited(len(text) * index(times))
    return text * times


def _last_index_of(text: str, part: str, start: int = MAX_TEXT) -> int:
    return _narrow(text).rfind(part, 0, max(start, 0) + len(part))


def _locale_compare(left: str, right: str, *options: Js) -> int:
    """Locales agree only on plain letters, digits and a little punctuation."""
    if options or not _PLAIN.fullmatch(left + right):
        raise NotEvaluated
    first, second = ((text.lower(), text.swapcase()) for text in (left, right))
    return (first > second) - (first < second)


def _match(run: Interpreter, text: str, regex: Regex) -> Js:
    pattern = _compiled(run, regex, text)
    if "g" in regex.flags:
        return [match.group() for match in pattern.finditer(text)] or None
    match = pattern.search(text)
    return match and [UNDEFINED if group is None else group for group in (match.group(), *match.groups())]


def _test(run: Interpreter, regex: Js, arguments: list[Js]) -> Js:
    subject = argument(arguments, 0)
    if isinstance(subject, Unknown):
        return Condition(subject, (Fact(subject, "has", regex),))
    if "g" in regex.flags:
        return Unknown("a global pattern goes on where it last matched", "Boolean")
    search = pure("test", lambda regex, text: _compiled(run, regex, text).search(text) is not None, "Boolean")
    return search.implementation(run, regex, arguments)


_METHODS = {
    **table(
        "String",
        toUpperCase=lambda text: text.upper(),
        toLowerCase=lambda text: text.lower(),
        trim=lambda text: text.strip(WHITE_SPACE),
        trimStart=lambda text: text.lstrip(WHITE_SPACE),
        trimEnd=lambda text: text.rstrip(WHITE_SPACE),
        toString=lambda text: text,
        valueOf=lambda text: text,
        concat=lambda *texts: joined(list(map(to_text, texts)), ""),
        repeat=_repeat,
        padStart=lambda text, width, filler=" ": _padding(text, width, filler) + text,
        padEnd=lambda text, width, filler=" ": text + _padding(text, width, filler),
        slice=lambda text, start=0, end=None: _narrow(text)[start:end],
        substring=_substring,
        substr=lambda text, start=0, length=MAX_TEXT: _narrow(text)[start:][: max(length, 0)],
        charAt=lambda text, position=0: "" if index(position) < 0 else _narrow(text)[position : position + 1],
        at=lambda text, position=0: _narrow(text)[position],
    ),
    **table(
        "Boolean",
        includes=lambda text, part, start=0: part in text[_within(text, start) :],
        startsWith=lambda text, part, start=0: text.startswith(part, _within(text, start)),
        endsWith=lambda text, part, end=MAX_TEXT: text[: _within(text, end)].endswith(part),
    ),
    **table(
        "Integer",
        indexOf=lambda text, part, start=0: _narrow(text).find(part, _within(text, start)),
        lastIndexOf=_last_index_of,
        charCodeAt=lambda text, position=0: ord(_narrow(text)[position]) if index(position) >= 0 else NAN,
        localeCompare=_locale_compare,
    ),
    "split": _searching("split", _split, "List"),
    "match": _searching("match", _match, None),
    "replace": _searching("replace", _replace, "String"),
    "replaceAll": _searching("replaceAll", partial(_replace, everywhere=True), "String"),
}

STRING_METHODS = methods_of((str,), _METHODS)
REGEX_METHODS = methods_of((Regex,), {"test": Native("test", _test)})
