"""Which Emmett, and which runner, a test file is run with."""

import os
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from slicedrift.frontends.emmett.testing_tools import EMMETT
from slicedrift.languages.typescript.imports.config_files import read_config
from slicedrift.project.disk_files import DiskFiles

# A range that is open upward says nothing. Below 1.0, a caret keeps the minor version.
_VERSION = re.compile(r"[~^=v]?(\d{1,9})\.(\d{1,9})[\w.+-]*")


class PackageVersions:
    """The `package.json` files above the test files of one project, and those of what is installed there."""

    def __init__(self, root: Path) -> None:
        self._root = str(root)
        self._manifest = cache(_manifest)

    def emmett(self, path: str) -> tuple[int, int] | None:
        """The installed version, or else the one that the nearest package.json asks for."""
        folders = (os.path.join(folder, "node_modules", EMMETT) for folder in self._above(path))
        installed = (self._manifest(folder).get("version") for folder in folders)
        for version in chain(installed, self._wanted(path, EMMETT)):
            if isinstance(version, str) and (found := _VERSION.fullmatch(version)):
                return int(found[1]), int(found[2])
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


def _manifest(folder: str) -> dict[str, Any]:
    return read_config(DiskFiles(Path(folder)), "package.json")
