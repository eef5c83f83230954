"""Which Emmett, and which runner, a test file is run with."""

import os
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from slicedrift.frontends.emmett.testing_tools import EMMETT
from slicedrift.languages.typescript.imports.config_files import read_config
from slicedrift.project.disk_files import DiskFiles

# A range that is open upward says nothing. Below 1.0, a caret keeps the minor version.
_VERSION = re.compile(
    r"(?P<range>[~^])?[=v]?(?P<version>(?P<major>\d{1,9})\.(?P<minor>\d{1,9})(\.0-(?P<preview>[\w.]+))?[\w.+-]*)"
)
_BETA = re.compile(r"beta\.(\d{1,9})")
_FIRST_TO_CALL_BACK = (0, 43)
_FIRST_BETA_TO_CALL_BACK = 23


class EmmettVersion(NamedTuple):
    """A version of Emmett, and what it does that others do not."""

    name: str
    calls_callbacks: bool
    """Whether it calls a callback which is given to a decider's `then`."""


class PackageVersions:
    """The `package.json` files above the test files of one project, and those of what is installed there."""

    def __init__(self, root: Path) -> None:
        self._root = str(root)
        self._manifest = cache(_manifest)

    def emmett(self, path: str) -> EmmettVersion | None:
        """The installed version, or else the one that the nearest package.json asks for."""
        folders = (os.path.join(folder, "node_modules", EMMETT) for folder in self._above(path))
        installed = (self._manifest(folder).get("version") for folder in folders)
        for version in chain(installed, self._wanted(path, EMMETT)):
            if isinstance(version, str) and (found := _VERSION.fullmatch(version)):
                return _emmett_version(found)
        return None

    def uses(self, path: str, package: str) -> bool:
        return any(self._wanted(path, package))

    def _wanted(self, path: str, package: str) -> Iterator[object]:
        for manifest in map(self._manifest, self._above(path)):
            if manifest.get("name") == package:
                yield manifest.get("version")
            for section in ("dependencies", "devDependencies", "peerDependencies"):
                if isinstance(manifest.get(section), dict):
                    yield manifest[section].get(package)

    def _above(self, path: str) -> Iterator[str]:
        """Nearest first, and on past the project's root."""
        inner = os.path.join(self._root, path)
        while (folder := os.path.dirname(inner)) != inner:
            yield folder
            inner = folder


def _emmett_version(found: re.Match[str]) -> EmmettVersion | None:
    """None for a range such as `^0.43.0-beta.12`, which has versions of both sorts."""
    release = int(found["major"]), int(found["minor"])
    if release != _FIRST_TO_CALL_BACK or not found["preview"]:
        return EmmettVersion(found["version"], release >= _FIRST_TO_CALL_BACK)
    if not _is_early(found["preview"]):
        return EmmettVersion(found["version"], calls_callbacks=True)
    if found["range"]:
        return None
    return EmmettVersion(found["version"], calls_callbacks=False)


def _is_early(preview: str) -> bool:
    """The alphas come before the betas, and a release candidate after them."""
    if beta := _BETA.match(preview):
        return int(beta[1]) < _FIRST_BETA_TO_CALL_BACK
    return preview < "beta"


def _manifest(folder: str) -> dict[str, Any]:
    return read_config(DiskFiles(Path(folder)), "package.json")
