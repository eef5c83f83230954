"""The files that are made from stories and criteria: their names, and when one may be written over."""

import os
import re
from pathlib import Path

from slicedrift.core.errors import UsageError
from slicedrift.core.jsonio import digest
from slicedrift.core.names import split_words

BY_A_MODEL = "Written by a language model, through slicedrift. Review it."
_SEAL = re.compile(r"^(?:#|//) slicedrift checksum: (\w+)\n?\Z", re.MULTILINE)


def slug(title: str) -> str:
    words = (word for part in re.findall(r"[^\W_]+", title) for word in split_words(part))
    return "-".join(words).lower().encode()[:80].decode(errors="ignore").strip("-") or "untitled"


def stays_inside(root: Path, path: str) -> bool:
    return Path(os.path.realpath(root / path)).is_relative_to(root)


def inside(root: Path, path: str) -> Path:
    if not stays_inside(root, path):
        raise UsageError(f"{path} cannot be written: a symbolic link leads it out of the project")
    return root / path


def sealed(text: str, sign: str) -> bytes:
    """With a last line by which a later run sees that nobody has edited it."""
    return f"{text}{sign} slicedrift checksum: {digest(text, length=12)}\n".encode(errors="replace")


def refuse_edited(file: Path) -> None:
    try:
        text = file.read_text(encoding="utf-8-sig", errors="replace") if file.exists() else None
    except OSError as error:
        raise UsageError(f"{file} cannot be written: {error.strerror}") from None
    seal = _SEAL.search(text or "")
    if text is not None and not (seal and seal[1] == digest(text[: seal.start()], length=12)):
        raise UsageError(f"{file} was written or edited by hand, so it stays: move it away, or pass --force")
