"""Finding a package by its name, and a file in it by its `exports` or `imports`."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any

from slicedrift.core.errors import BrokenFile
from slicedrift.core.paths import join
from slicedrift.languages.typescript.imports.config_files import Config, Configs, best_pattern, resolved, texts_in

_NAME_AND_REST = re.compile(r"((?:@[^/]+/)?[^/]*)/?(.*)", re.DOTALL)
_NPM_SPECIFIER = re.compile(r"npm:/?((?:@[^/@]+/)?[^/@]+)(?:@[^/]*)?(/.*)?")
_CONDITIONS = ("types", "node", "import", "default")
_DEEPEST_WORKSPACE = 5


def without_registry(specifier: str) -> str:
    """`npm:pkg@1.2/sub`, as Deno writes it, is `pkg/sub`."""
    match = _NPM_SPECIFIER.fullmatch(specifier)
    return match[1] + (match[2] or "") if match else specifier


def split_specifier(specifier: str) -> tuple[str, str]:
    """The package's name, and the path inside it."""
    match = _NAME_AND_REST.fullmatch(specifier)
    assert match is not None
    return match[1], match[2]


def exported(package: Config, inside: str, conditions: tuple[str, ...]) -> list[str]:
    """What a package's `exports` offer for a path inside it, best first."""
    exports = package.get("exports")
    if not isinstance(exports, dict) or not any(key.startswith(".") for key in exports):
        exports = {".": exports}
    return mapped(exports, f"./{inside}" if inside else ".", conditions)


def mapped(patterns: Any, specifier: str, conditions: tuple[str, ...]) -> list[str]:
    """The targets in `exports` or `imports`. Those for `require` come last, as most tests are ES modules."""
    target, star = best_pattern(patterns, specifier) or (None, "")
    found = [*_targets(target, (*conditions, *_CONDITIONS)), *_targets(target, ("require", "node", "default"))]
    return [path.replace("*", star) for path in dict.fromkeys(found)]


def _targets(target: Any, conditions: tuple[str, ...]) -> Iterator[str]:
    if isinstance(target, str):
        yield target
    elif isinstance(target, list):
        for item in target:
            yield from _targets(item, conditions)
    elif isinstance(target, dict):
        for condition, item in target.items():
            if condition in conditions:
                yield from _targets(item, conditions)


class Packages:
    def __init__(self, configs: Configs) -> None:
        self._configs = configs
        self._files = configs.files
        self._workspaces: dict[str, dict[str, str]] = {}

    def around(self, folder: str) -> str | None:
        """The folder of the nearest `package.json`."""
        return next((above for above in self._configs.upward(folder) if self._configs.package(above)), None)

    def folder_of(self, name: str, start: str) -> str | None:
        """Where the package lies, as seen from `start`. A workspace's is found even before `npm install` links it."""
        for above in self._configs.upward(start):
            installed = join(above, f"node_modules/{name}")
            if self._files.is_file(f"{installed}/package.json"):
                if not self._files.is_link(installed):
                    return installed
                if target := self._files.link_target(installed):
                    return target
            if name in (members := self._members(above)):
                return members[name]
        return None

    def _members(self, folder: str) -> dict[str, str]:
        """The packages of the workspace whose top is this folder, by name."""
        if folder not in self._workspaces:
            patterns = self._workspace_patterns(folder)
            left_out = {path for pattern in patterns if pattern[:1] == "!" for path in self._glob(folder, pattern[1:])}
            found = (path for pattern in patterns for path in self._glob(folder, pattern) if path not in left_out)
            names = ((self._configs.package(path).get("name"), path) for path in sorted(found, reverse=True))
            self._workspaces[folder] = {name: path for name, path in names if isinstance(name, str)}
        return self._workspaces[folder]

    def _workspace_patterns(self, folder: str) -> list[str]:
        listed = self._configs.package(folder).get("workspaces")
        if text := self._configs.text(join(folder, "pnpm-workspace.yaml")):
            import yaml

            with suppress(yaml.YAMLError):
                listed = yaml.safe_load(text)
        return texts_in(listed.get("packages") if isinstance(listed, dict) else listed)

    def _glob(self, top: str, pattern: str) -> list[str]:
        folders = [top]
        for part in posixpath.normpath(pattern).split("/"):
            if part == "**":
                folders = self._with_all_below(folders)
            elif "*" in part:
                folders = [path for folder in folders for path in self._subfolders(folder, part)]
            else:
                folders = [resolved(folder, part) for folder in folders]
        return folders

    def _with_all_below(self, folders: list[str]) -> list[str]:
        found, level = list(folders), folders
        for _ in range(_DEEPEST_WORKSPACE):
            level = [path for folder in level for path in self._subfolders(folder, "*")]
            found += level
        return found

    def _subfolders(self, folder: str, pattern: str) -> list[str]:
        try:
            names = self._files.list(folder)[0]
        except BrokenFile:
            return []
        wanted = (name for name in names if name[0] != "." and name != "node_modules")
        return [join(folder, name) for name in wanted if fnmatchcase(name, pattern)]
