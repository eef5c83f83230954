"""Which Emmett, and which runner, a test file is run with."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MEGABYTE
from slicedrift.core.jsonio import parse_json
from slicedrift.languages.typescript.symbols import EMMETT
from slicedrift.project.disk_files import DiskFiles


class Packages:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._manifest = cache(_manifest)

    def emmett(self, path: str) -> tuple[int, int] | None:
        """The installed version, or else the one that the nearest package.json asks for."""
        installed = (self._manifest(folder / "node_modules" / EMMETT).get("version") for folder in self._above(path))
        for version in (*installed, *self._wanted(path, EMMETT)):
            # A range that is open upward says nothing. Below 1.0, a caret keeps the minor version.
            if isinstance(version, str) and (found := re.fullmatch(r"[~^=v]?(\d{1,9})\.(\d{1,9})[\w.+-]*", version)):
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

    def _above(self, path: str) -> list[Path]:
        return list((self._root / path).parents)


def _manifest(folder: Path) -> dict[str, Any]:
    try:
        manifest = parse_json(DiskFiles(folder).read("package.json", MEGABYTE))
    except BrokenFile:
        return {}
    return manifest if isinstance(manifest, dict) else {}
