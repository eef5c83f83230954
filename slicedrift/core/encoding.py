"""Bytes to text, and back. Every file that slicedrift reads as text is decoded here."""

import codecs
import re
from json import detect_encoding

from slicedrift.core.errors import BrokenFile

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class NotUtf8(BrokenFile):
    """The file shows no sign of another encoding, and is not valid UTF-8."""


def decode(raw: bytes) -> str:
    """The text of a file in UTF-8, UTF-16 or UTF-32, with or without a BOM. Line ends stay as they are."""
    try:
        return raw.decode(detect_encoding(raw))
    except UnicodeDecodeError as error:
        raise _undecodable(error) from None


def read_as_text(raw: bytes) -> str:
    """The text, with LF line ends."""
    text = decode(raw)
    if "\r" in text:  # looking is much faster than replacing nothing
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text


def lines_with_ends(raw: bytes) -> list[str]:
    """For editing a file: each line keeps the end that it has."""
    return _LINE.findall(decode(raw))


def to_utf8(raw: bytes) -> bytes:
    """The same, for the parsers that take bytes."""
    return read_as_text(raw).encode()


def encode_like(original: bytes, text: str) -> bytes:
    """New text for a file, in the encoding and with the BOM that the file has."""
    encoding = detect_encoding(original)
    # After a BOM, Python's codecs write the machine's byte order, whatever the file had.
    if original.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        return f"\ufeff{text}".encode(f"{encoding}-be")
    return text.encode(encoding)


def _undecodable(error: UnicodeDecodeError) -> BrokenFile:
    line = error.object.count(b"\n", 0, error.start) + 1
    advice = "Save it as UTF-8, then run again."
    if error.encoding == "utf-8":
        return NotUtf8("it is not valid UTF-8", line, advice)
    return BrokenFile(f"it is not valid {error.encoding.upper()}", line, advice)
