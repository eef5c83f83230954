"""The files that are made from stories and criteria: their names, and when one may be written over."""

import re
from pathlib import Path
from typing import NamedTuple

from slicedrift.core.encoding import read_as_text
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.jsonio import digest
from slicedrift.core.names import split_words
from slicedrift.core.paths import is_within, relative
from slicedrift.project.writing import stays_inside
from slicedrift.reports.wording import printable

BY_A_MODEL = "Written by a language model, through slicedrift. Review it."
_BY_HAND = "was written or edited by hand"
_CHECKSUM_LINE = re.compile(r"^(?:#|//) slicedrift checksum: (?P<checksum>\w+)\n?\Z", re.MULTILINE)
_SOURCE_LINE = re.compile(r"^(?:#|//) (?P<line>slicedrift source: (?P<name>.*))\n\Z", re.MULTILINE)
_LONGEST_SLUG = 80
"""In bytes, as the limits of file systems are."""


class WrittenFrom(NamedTuple):
    """What a file is written from: a story, a slice or a feature file."""

    name: str
    names_its_output: bool = True
    """False for a story that is no Jira issue: its output is named by its title, which another story may have too."""

    @staticmethod
    def of_file(file: Path, root: Path) -> "WrittenFrom":
        path = relative(file.resolve(), root)
        if is_within(path, ".."):
            return WrittenFrom(f"{file.name} ({digest(path)})")
        return WrittenFrom(path)

    @property
    def line(self) -> str:
        return f"slicedrift source: {printable(self.name)}"


def slug(title: str) -> str:
    """A title as the name of a file."""
    words = (word for part in re.findall(r"[^\W_]+", title) for word in split_words(part))
    name = "-".join(words).lower()
    shortened = name.encode()[:_LONGEST_SLUG].decode(errors="ignore")
    return shortened.strip("-") or "untitled"


def inside(root: Path, path: str) -> Path:
    """Where to write a file of the project. Raises UsageError if that is outside it."""
    if not stays_inside(root, path):
        raise UsageError(f"{path} cannot be written: a symbolic link leads it out of the project")
    return root / path


def sealed(text: str, sign: str, source: WrittenFrom) -> bytes:
    """The text with two closing comments, which start with `sign`.

    They tell a later run what the file was written from, and whether somebody has edited it.
    """
    text += f"{sign} {source.line}\n"
    return f"{text}{sign} slicedrift checksum: {_checksum(text)}\n".encode(errors="replace")


def refuse_to_replace(file: Path, source: WrittenFrom) -> None:
    """Raises UsageError if the file exists, unless it is as slicedrift wrote it, and from this source."""
    try:
        if not file.exists():
            return
        reason = _why_it_stays(read_as_text(file.read_bytes()), source)
    except OSError as error:
        raise UsageError(f"{file} cannot be written: {error.strerror}") from None
    except BrokenFile:
        reason = _BY_HAND
    if reason:
        raise UsageError(f"{file} {reason}, so it stays: move it away, or pass --output or --force")


def _checksum(text: str) -> str:
    return digest(text, length=12)


def _why_it_stays(text: str, source: WrittenFrom) -> str | None:
    seal = _CHECKSUM_LINE.search(text)
    if seal is None:
        return _BY_HAND
    written = text[: seal.start()]
    if seal["checksum"] != _checksum(written):
        return _BY_HAND
    stated = _SOURCE_LINE.search(written)
    if stated is None and not source.names_its_output:
        return "does not say which story it was written from"
    if stated and stated["line"] != source.line:
        return f"was written from {stated['name']}"
    return None
