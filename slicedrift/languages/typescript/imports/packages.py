"""Finding a package by its name, and a file in it by its `exports` or `imports`."""

import re
from collections.abc import Iterator
from typing import Any

from slicedrift.core.paths import join
from slicedrift.languages.typescript.imports.config_files import Config, Configs, best_match
from slicedrift.languages.typescript.imports.monorepos import workspace_packages

_NAME_AND_REST = re.compile(r"((?:@[^/]+/)?[^/]*)/?(.*)", re.DOTALL)
_NPM_SPECIFIER = re.compile(r"npm:/?((?:@[^/@]+/)?[^/@]+)(?:@[^/]*)?(/.*|)")
_IMPORT_CONDITIONS = ("types", "node", "import", "default")
_REQUIRE_CONDITIONS = ("require", "node", "default")


def without_registry(specifier: str) -> str:
    """`npm:pkg@1.2/sub`, as Deno writes it, is `pkg/sub`."""
    match = _NPM_SPECIFIER.fullmatch(specifier)
    if match is None:
        return specifier
    return match[1] + match[2]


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
    subpath = f"./{inside}" if inside else "."
    return mapped(exports, subpath, conditions)


def mapped(patterns: Any, specifier: str, conditions: tuple[str, ...]) -> list[str]:
    """The targets in `exports` or `imports`. Those for `require` come last, as most tests are ES modules."""
    target, star = best_match(patterns, specifier)
    for_import = _targets(target, (*conditions, *_IMPORT_CONDITIONS))
    for_require = _targets(target, _REQUIRE_CONDITIONS)
    return [path.replace("*", star) for path in dict.fromkeys([*for_import, *for_require])]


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


class PackageFinder:
    """Finds the folder of a package, in `node_modules` or among those of a workspace."""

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
            in_workspace = self._workspace_at(above)
            if name in in_workspace:
                return in_workspace[name]
        return None

    def _workspace_at(self, folder: str) -> dict[str, str]:
        if folder not in self._workspaces:
            self._workspaces[folder] = workspace_packages(self._configs, folder)
        return self._workspaces[folder]
