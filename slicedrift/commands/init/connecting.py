"""Putting a wire in place. No file is ever overwritten."""

import os
import re
from enum import Enum, auto
from pathlib import Path

from slicedrift.commands.init.wiring import Wire
from slicedrift.core.encoding import read_as_text
from slicedrift.core.errors import BrokenFile
from slicedrift.project.writing import stays_inside, write_file

_RUNS_IT = re.compile(r"^[^#\n]*slicedrift", re.MULTILINE)
_LINT_STAGED_FILES = ("lint-staged.config.mjs", "lint-staged.config.js", ".lintstagedrc.json")


class Connection(Enum):
    """What came of one wire."""

    CREATED = auto()
    IN_PLACE = auto()
    LEFT_TO_THE_USER = auto()


def connect(wire: Wire, top: Path, dry_run: bool) -> Connection:
    if any(_RUNS_IT.search(_text_of(file)) for file in _other_places(wire, top)):
        return Connection.IN_PLACE
    if os.path.lexists(wire.file):
        text = _text_of(wire.file)
        is_in_place = _RUNS_IT.search(text) if wire.is_a_part else text.split() == wire.text.split()
        return Connection.IN_PLACE if is_in_place else Connection.LEFT_TO_THE_USER
    if not stays_inside(top, str(wire.file)):
        return Connection.LEFT_TO_THE_USER
    if not dry_run:
        write_file(wire.file, wire.text.encode())
    return Connection.CREATED


def _other_places(wire: Wire, top: Path) -> list[Path]:
    """Where the same system may already run slicedrift."""
    if wire.system == "GitHub Actions":
        return sorted(wire.file.parent.glob("*.y*ml"))
    if wire.system == "husky":
        return [top / name for name in _LINT_STAGED_FILES]
    return []


def _text_of(file: Path) -> str:
    try:
        return read_as_text(file.read_bytes())
    except (OSError, BrokenFile):
        return ""
