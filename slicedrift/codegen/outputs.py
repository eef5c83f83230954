"""The files that are made from stories and criteria: their names, and when one may be written over."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from slicedrift.core.errors import UsageError
from slicedrift.core.jsonio import digest
from slicedrift.core.names import split_words
from slicedrift.core.paths import is_within, relative
from slicedrift.reports.wording import printable

BY_A_MODEL = "Written by a language model, through slicedrift. Review it."
_SEAL = re.compile(r"^(?:#|//) slicedrift checksum: (\w+)\n?\Z", re.MULTILINE)
_SOURCE = re.compile(r"^(?:#|//) (slicedrift source: (.*))\n\Z", re.MULTILINE)


def slug(title: str) -> str:
    words = (word for part in re.findall(r"[^\W_]+", title) for word in split_words(part))
    return "-".join(words).lower().encode()[:80].decode(errors="ignore").strip("-") or "untitled"


def stays_inside(root: Path, path: str) -> bool:
    return Path(os.path.realpath(root / path)).is_relative_to(root)


def inside(root: Path, path: str) -> Path:
    if not stays_inside(root, path):
        raise UsageError(f"{path} cannot be written: a symbolic link leads it out of the project")
    return root / path


class Source(NamedTuple):
    """What a file is written from."""

    name: str
    names_its_output: bool = True
    """False for a story that is no Jira issue: its output is named by its title, which another story may have too."""

    @staticmethod
    def of_file(file: Path, root: Path) -> "Source":
        path = relative(file.resolve(), root)
        return Source(f"{file.name} ({digest(path)})" if is_within(path, "..") else path)

    @property
    def line(self) -> str:
        return f"slicedrift source: {printable(self.name)}"


def sealed(text: str, sign: str, source: Source) -> bytes:
    """With last lines by which a later run sees what it was written from, and that nobody has edited it."""
    text += f"{sign} {source.line}\n"
    return f"{text}{sign} slicedrift checksum: {digest(text, length=12)}\n".encode(errors="replace")


def refuse_to_replace(file: Path, source: Source) -> None:
    """Unless it is as slicedrift wrote it, from this source."""
    try:
        text = file.read_text(encoding="utf-8-sig", errors="replace") if file.exists() else None
    except OSError as error:
        raise UsageError(f"{file} cannot be written: {error.strerror}") from None
    if text is not None and (reason := _why_it_stays(text, source)):
        raise UsageError(f"{file} {reason}, so it stays: move it away, or pass --output or --force")


def _why_it_stays(text: str, source: Source) -> str | None:
    seal = _SEAL.search(text)
    if seal is None or seal[1] != digest(text[: seal.start()], length=12):
        return "was written or edited by hand"
    stated = _SOURCE.search(text[: seal.start()])
    if stated is None:
        return None if source.names_its_output else "does not say which story it was written from"
    return None if stated[1] == source.line else f"was written from {stated[2]}"
