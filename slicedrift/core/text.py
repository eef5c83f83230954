"""Bytes to text, however the file was saved, and the limits that all input shares."""

import codecs
import re
from collections.abc import Iterable
from itertools import accumulate, groupby

from slicedrift.core.errors import BrokenFile

MAX_NESTING = 500

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONFLICT = re.compile(rb"^<{7}(?: |$)", re.MULTILINE)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"([{}])"))
_DEPTH_CHANGE = [(byte in b"([{") - (byte in b"}])") for byte in range(256)]
_QUOTED = re.compile(rb"""//[^\n]*+|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?""", re.DOTALL)


class NotUtf8(BrokenFile):
    """The file has no sign of another encoding, and holds bytes that UTF-8 has not."""


def to_utf8(raw: bytes) -> bytes:
    """The file as UTF-8 with no BOM and LF line ends."""
    encoding = None if raw[:4].isascii() and 0 not in raw[:4] else _wide_encoding(raw)
    if encoding or not raw.isascii():
        try:
            raw = raw.decode(encoding or "utf-8").lstrip("\ufeff").encode()
        except UnicodeError as error:
            line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
            cause = f"it is not valid {(encoding or 'utf-8').upper()}"
            kind = BrokenFile if encoding else NotUtf8
            raise kind(cause, line, "Save it as UTF-8, then run again.") from None
    return raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in raw else raw


def _wide_encoding(raw: bytes) -> str | None:
    for mark, encoding in _BOMS:
        if raw.startswith(mark):
            return encoding
    # With no BOM, UTF-16 still shows: source files start with ASCII, so every other byte is zero.
    if raw[1:4:2] == b"\0\0" and raw[0]:
        return "utf-16-le"
    if raw[0:3:2] == b"\0\0" and raw[1]:
        return "utf-16-be"
    return None


def refuse_deep_nesting(source: bytes) -> None:
    if _too_deep(source) and _too_deep(_QUOTED.sub(b"", source)):
        raise BrokenFile(f"it is nested more than {MAX_NESTING} levels deep", advice="Flatten it, then run again.")


def _too_deep(source: bytes) -> bool:
    brackets = source.translate(None, _NOT_BRACKETS)
    if len(brackets) <= MAX_NESTING:
        return False
    return any(map(MAX_NESTING.__lt__, accumulate(map(_DEPTH_CHANGE.__getitem__, brackets))))


def merge_conflict(source: bytes) -> BrokenFile | None:
    """The likeliest reason why a file does not parse."""
    marker = _CONFLICT.search(source)
    if marker is None:
        return None
    line = source.count(b"\n", 0, marker.start()) + 1
    return BrokenFile("it holds a merge conflict", line, "Resolve the conflict, then run again.")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def with_repeats_counted(names: Iterable[str]) -> str:
    """As in `Opened, Added x2, Closed`."""
    runs = [(name, len(list(same))) for name, same in groupby(names)]
    return ", ".join(name if times == 1 else f"{name} x{times}" for name, times in runs)


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"
