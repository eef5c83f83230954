"""The methods of strings, and `test` of a regular expression."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from operator import index
from typing import TYPE_CHECKING

from slicedrift.languages.typescript.evaluator.builtins.numbers import compare
from slicedrift.languages.typescript.evaluator.builtins.pure import NotEvaluated, methods_of, pure, pure_table
from slicedrift.languages.typescript.evaluator.builtins.regular_expressions import compiled_for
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

_LONGEST_WIDE_TEXT = 2000
_ALIKE_IN_ALL_LOCALES = re.compile(r"[A-Za-z0-9 .-]*|[0-9TZ:.-]*")
_GROUP_REFERENCE = re.compile(r"\$([$&1-9])")


def _narrow(text: str) -> str:
    """The text, if Python and JavaScript count its characters alike."""
    if not (text.isascii() or (len(text) < _LONGEST_WIDE_TEXT and is_narrow(text))):
        raise NotEvaluated
    return text


def _within(text: str, position: int) -> int:
    """A position in a text. Only its two ends are known where it has characters that count twice."""
    inside = min(max(index(position), 0), len(text))
    if position not in (0, MAX_TEXT):
        _narrow(text)
    return inside


def _limited(size: int) -> int:
    if size > MAX_TEXT:
        raise Runaway(f"a string grows past {MAX_TEXT:,} characters")
    return size


def _searching(name: str, function: Callable[..., Js], result_type: str | None) -> Native:
    """For a method of two arguments at most, which needs the interpreter to pay for its search."""

    def implementation(run: Interpreter, this: Js, arguments: list[Js]) -> Js:
        method = pure(name, partial(function, run), result_type)
        return run.call(method, arguments[:2], this)

    return Native(name, implementation)


def _replace(run: Interpreter, text: str, old: Js, new: Js, everywhere: bool = False) -> str:
    if type(old) is Regex:
        pattern = compiled_for(run, old, text)
        everywhere = "g" in old.flags
    else:
        run.spend(len(old) * 2)
        pattern = re.compile(re.escape(old))
    count = 0 if everywhere else 1
    return pattern.sub(lambda match: run.sized(_replacement(run, match, new)), text, count=count)


def _replacement(run: Interpreter, match: re.Match[str], new: Js) -> str:
    run.spend(1)
    if isinstance(new, Function):
        return _known_text(run.call(new, [*_groups(match), match.start(), match.string]))
    template = _known_text(new)
    if "$`" in template or "$'" in template:
        raise NotEvaluated
    references = template.count("$")
    run.spend(references)
    growth = references * len(match.group()) // max(len(template), 1)
    _limited(len(template) * (1 + growth))
    return _GROUP_REFERENCE.sub(lambda reference: _referred_to(match, reference.group(1)), template)


def _referred_to(match: re.Match[str], code: str) -> str:
    """What `$$`, `$&` or `$1` stands for in a replacement."""
    if code == "$":
        return "$"
    if code == "&":
        return match.group()
    return match.group(int(code)) or ""


def _known_text(value: Js) -> str:
    text = to_text(value)
    if isinstance(text, Unknown):
        raise NotEvaluated
    return text


def _groups(match: re.Match[str]) -> list[Js]:
    """The whole match, and then each group."""
    return [match.group(), *match.groups(UNDEFINED)]


def _split(run: Interpreter, text: str, separator: Js = None, limit: int | None = None) -> list[str]:
    if limit is not None and not 0 <= limit <= MAX_TEXT:
        raise NotEvaluated
    if separator is None:
        return [text]
    if type(separator) is Regex:
        pattern = compiled_for(run, separator, text)
        if pattern.groups or pattern.match("") or any(not match.group() for match in pattern.finditer(text)):
            raise NotEvaluated
        return pattern.split(text)[:limit]
    run.reserve(text.count(separator))
    if separator:
        return text.split(separator)[:limit]
    return list(_narrow(text))[:limit]


def _padding(text: str, width: int, filler: str) -> str:
    missing = max(_limited(width) - len(_narrow(text)), 0)
    if not filler:
        return ""
    times = missing // len(filler) + 1
    return (_narrow(filler) * times)[:missing]


def _substring(text: str, start: int = 0, end: int | None = None) -> str:
    if end is None:
        end = len(text)
    first, last = sorted((max(start, 0), max(end, 0)))
    return _narrow(text)[first:last]


def _char_at(text: str, position: int = 0) -> str:
    if index(position) < 0:
        return ""
    return _narrow(text)[position : position + 1]


def _char_code_at(text: str, position: int = 0) -> float:
    if index(position) < 0:
        return NAN
    return ord(_narrow(text)[position])


def _repeat(text: str, times: int) -> str:
    _limited(len(text) * index(times))
    return text * times


def _last_index_of(text: str, part: str, start: int = MAX_TEXT) -> int:
    return _narrow(text).rfind(part, 0, max(start, 0) + len(part))


def _locale_compare(left: str, right: str, *options: Js) -> int:
    """Locales agree only on plain letters, digits and a little punctuation."""
    if options or not _ALIKE_IN_ALL_LOCALES.fullmatch(left + right):
        raise NotEvaluated
    # Case counts only between texts that are otherwise equal, and then lower case goes first.
    return compare((left.lower(), left.swapcase()), (right.lower(), right.swapcase()))


def _match(run: Interpreter, text: str, regex: Regex) -> Js:
    pattern = compiled_for(run, regex, text)
    if "g" in regex.flags:
        return [match.group() for match in pattern.finditer(text)] or None
    match = pattern.search(text)
    if match is None:
        return None
    return _groups(match)


def _test(run: Interpreter, regex: Js, arguments: list[Js]) -> Js:
    subject = argument(arguments, 0)
    if isinstance(subject, Unknown):
        return Condition(subject, (Fact(subject, "has", regex),))
    if "g" in regex.flags:
        return Unknown("a global pattern goes on where it last matched", "Boolean")
    search = pure("test", lambda regex, text: compiled_for(run, regex, text).search(text) is not None, "Boolean")
    return run.call(search, arguments, regex)


_METHODS = {
    **pure_table(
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
        charAt=_char_at,
        at=lambda text, position=0: _narrow(text)[position],
    ),
    **pure_table(
        "Boolean",
        includes=lambda text, part, start=0: part in text[_within(text, start) :],
        startsWith=lambda text, part, start=0: text.startswith(part, _within(text, start)),
        endsWith=lambda text, part, end=MAX_TEXT: text[: _within(text, end)].endswith(part),
    ),
    **pure_table(
        "Integer",
        indexOf=lambda text, part, start=0: _narrow(text).find(part, _within(text, start)),
        lastIndexOf=_last_index_of,
        charCodeAt=_char_code_at,
        localeCompare=_locale_compare,
    ),
    "split": _searching("split", _split, "List"),
    "match": _searching("match", _match, None),
    "replace": _searching("replace", _replace, "String"),
    "replaceAll": _searching("replaceAll", partial(_replace, everywhere=True), "String"),
}

STRING_METHODS = methods_of((str,), _METHODS)
REGEX_METHODS = methods_of((Regex,), {"test": Native("test", _test)})
