"""Reading `tsconfig.json`, `package.json` and their kin. One that cannot be read maps nothing."""

import json
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_SOURCE_BYTES, Files
from slicedrift.core.paths import join, parent

Config = dict[str, Any]

_JSON_STRING = r'("(?:[^"\\]|\\.)*+")'
_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_TRAILING_COMMA = r",(?=\s*[}\]])"
_MOST_LEVELS_ABOVE_ROOT = 6


class Configs:
    def __init__(self, files: Files) -> None:
        self.files = files
        self._read: dict[str, Config] = {}
        self._above_root: list[str] | None = None

    def read(self, path: str) -> Config:
        if path not in self._read:
            self._read[path] = _parsed(self.text(path))
        return self._read[path]

    def text(self, path: str) -> str:
        try:
            return to_utf8(self.files.read(path, MAX_SOURCE_BYTES)).decode()
        except BrokenFile:
            return ""

    def package(self, folder: str) -> Config:
        return self.read(join(folder, "package.json"))

    def upward(self, folder: str) -> Iterator[str]:
        """The folder and those around it, up to the top of the repository: a monorepo's is above the project's root."""
        while folder and posixpath.basename(folder) != "..":
            yield folder
            folder = parent(folder)
        if self._above_root is None:
            self._above_root = list(self._up_to_the_repository())
        yield from (above for above in self._above_root if len(above) >= len(folder))

    def _up_to_the_repository(self) -> Iterator[str]:
        folder = ""
        for _ in range(_MOST_LEVELS_ABOVE_ROOT):
            yield folder
            if self.files.is_file(join(folder, ".git/HEAD")) or self.files.is_file(join(folder, ".git")):
                return
            folder = join(folder, "..")


def _parsed(text: str) -> Config:
    """JSON with comments and trailing commas."""
    for noise in (_COMMENT, _TRAILING_COMMA):
        text = re.sub(f"{_JSON_STRING}|{noise}", lambda match: match.group(1) or "", text, flags=re.DOTALL)
    try:
        config = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return config if isinstance(config, dict) else {}


def is_relative(specifier: str) -> bool:
    return specifier in (".", "..") or specifier.startswith(("./", "../"))


def resolved(folder: str, path: str) -> str:
    normal = posixpath.normpath(join(folder, path.replace("\\", "/")))
    return "" if normal == "." else normal


def texts_in(value: Any) -> list[str]:
    """Of a setting that is one text or a list of them."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def best_pattern(patterns: Any, specifier: str) -> tuple[Any, str] | None:
    """What the exact key maps to, else the one with the longest text before its `*`; and what `*` stands for."""
    if not isinstance(patterns, dict):
        return None
    if specifier in patterns and "*" not in specifier:
        return patterns[specifier], ""
    for pattern in sorted(patterns, key=lambda pattern: (-pattern.find("*"), -len(pattern))):
        prefix, star, suffix = pattern.partition("*")
        if star and specifier.startswith(prefix) and specifier[len(prefix) :].endswith(suffix):
            return patterns[pattern], specifier[len(prefix) : len(specifier) - len(suffix)]
    return None
