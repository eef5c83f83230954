"""What has been read of a project's files, kept for as long as they stay the same."""

from collections.abc import Callable
from typing import Any

from slicedrift.core.files import Files, base_name
from slicedrift.core.steps import TestFile
from slicedrift.core.test_paths import has_test_name
from slicedrift.frontends.emmett.reader import read_test_file
from slicedrift.languages.typescript.source_files import SourceFiles

_SOURCES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json")
_DESIGN_FILES = ("slice.json", "index.json")


class Memory:
    def __init__(self) -> None:
        self.tests: dict[str, TestFile] = {}
        self._designs: dict[str, dict[str, Any]] = {}
        """By path, then by the name of the reader."""
        self._sources: SourceFiles | None = None

    def remember(self, path: str, reader: Callable[[str], Any]) -> Any:
        known = self._designs.setdefault(path, {})
        if reader.__name__ not in known:
            known[reader.__name__] = reader(path)
        return known[reader.__name__]

    def test_file(self, files: Files, path: str) -> TestFile:
        if path not in self.tests:
            self._sources = self._sources or SourceFiles(files)
            self.tests[path] = read_test_file(self._sources, path)
        return self.tests[path]

    def forget(self, changed: set[str], added: set[str]) -> set[str]:
        """Returns the tests that have to be read again."""
        self._sources = None
        for path in changed:
            self._designs.pop(path, None)
        # These change where an import leads, even for a test that has never seen them.
        moves_imports = any(_is_config(path) for path in changed) or any(map(_may_be_imported, added))
        stale = {
            path
            for path, file in self.tests.items()
            if path in changed or (file.imports and (moves_imports or not file.imports.isdisjoint(changed)))
        }
        for path in stale:
            del self.tests[path]
        return stale


def _is_config(path: str) -> bool:
    return base_name(path).startswith(("tsconfig", "jsconfig", "package.json"))


def _may_be_imported(path: str) -> bool:
    return path.endswith(_SOURCES) and not has_test_name(path) and not path.endswith(_DESIGN_FILES)
