"""Reading `tsconfig.json`, `package.json` and their kin, and the paths and patterns that they hold."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from slicedrift.core.encoding import read_as_text
from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_SOURCE_BYTES, Files
from slicedrift.core.jsonio import parse_json
from slicedrift.core.paths import base_name, join, parent

Config = dict[str, Any]

_MOST_LEVELS_ABOVE_ROOT = 6


def read_config(files: Files, path: str) -> Config:
    """Empty for a file that is missing or broken. Comments and trailing commas are allowed, as `tsc` allows them."""
    try:
        config = _parse(files.read(path, MAX_SOURCE_BYTES))
    except BrokenFile:
        return {}
    return config if isinstance(config, dict) else {}


def _parse(raw: bytes) -> Any:
    try:
        return parse_json(raw)
    except BrokenFile:
        return _parse_with_comments(read_as_text(raw))


def _parse_with_comments(text: str) -> Any:
    import rapidjson  # most configs are strict JSON, so most runs need not load it

    try:
        return rapidjson.loads(text, parse_mode=rapidjson.PM_COMMENTS | rapidjson.PM_TRAILING_COMMAS)
    except (rapidjson.JSONDecodeError, ValueError, RecursionError) as error:
        raise BrokenFile(f"it is not valid JSON ({error})") from None


class Configs:
    """The config files in and above a project, each read once."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self._by_path: dict[str, Config] = {}

    def read(self, path: str) -> Config:
        if path not in self._by_path:
            self._by_path[path] = read_config(self.files, path)
        return self._by_path[path]

    def package(self, folder: str) -> Config:
        return self.read(join(folder, "package.json"))

    def upward(self, folder: str) -> Iterator[str]:
        """The folder and those around it, up to the top of the repository: a monorepo's is above the project's root."""
        while folder and base_name(folder) != "..":
            yield folder
            folder = parent(folder)
        # What is left of the path is the root, or a row of `..`. The longer such a row is, the higher it leads.
        yield from (above for above in self._root_and_above if len(above) >= len(folder))

    @cached_property
    def _root_and_above(self) -> list[str]:
        folders = [""]
        while len(folders) < _MOST_LEVELS_ABOVE_ROOT and not self._is_top_of_repository(folders[-1]):
            folders.append(join(folders[-1], ".."))
        return folders

    def _is_top_of_repository(self, folder: str) -> bool:
        return self.files.is_file(join(folder, ".git/HEAD")) or self.files.is_file(join(folder, ".git"))


def is_relative(specifier: str) -> bool:
    return specifier in (".", "..") or specifier.startswith(("./", "../"))


def resolved(folder: str, path: str) -> str:
    """Where a path leads that starts in the folder."""
    normal = posixpath.normpath(join(folder, path.replace("\\", "/")))
    return "" if normal == "." else normal


def texts_in(setting: Any) -> list[str]:
    """The texts of a setting that is one text or a list of them."""
    if isinstance(setting, str):
        return [setting]
    if isinstance(setting, list):
        return [item for item in setting if isinstance(item, str)]
    return []


class PatternMatch(NamedTuple):
    """The entry of `paths`, `exports` or `imports` that a specifier matches."""

    target: Any
    star: str = ""
    """The part of the specifier that `*` stands for."""


_NO_MATCH = PatternMatch(None)


def best_match(patterns: Any, specifier: str) -> PatternMatch:
    """The exact key wins, and then the one with the longest text before its `*`."""
    if not isinstance(patterns, dict):
        return _NO_MATCH
    if specifier in patterns and "*" not in specifier:
        return PatternMatch(patterns[specifier])
    for pattern in sorted(patterns, key=lambda pattern: (-pattern.find("*"), -len(pattern))):
        prefix, star, suffix = pattern.partition("*")
        rest = specifier.removeprefix(prefix)
        if star and specifier.startswith(prefix) and rest.endswith(suffix):
            return PatternMatch(patterns[pattern], rest.removesuffix(suffix))
    return _NO_MATCH
