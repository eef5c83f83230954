"""Emmett behind the front-end protocol."""

import re
from collections.abc import Sequence, Set

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_SOURCE_BYTES, Files
from slicedrift.core.paths import base_name
from slicedrift.frontends.emmett import test_files
from slicedrift.frontends.protocol import FrontEnd, Reader, SourceReader

_CONFIGURATION = ("tsconfig", "jsconfig", "package.json")
_NEVER_IMPORTED = ("slice.json", "index.json")
_NO_SOURCE = (".json", ".min.js")
_DECLARES_TESTS = re.compile(rb"^(?:describe|suite|it|test)\s*[.(]", re.MULTILINE)


class Emmett(FrontEnd):
    """Reads Emmett's given/when/then chains in TypeScript and JavaScript, under node:test, Vitest, Jest or Mocha."""

    root_markers = ("package.json",)
    build_folders = ("dist", "build")
    suffixes = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json")

    def has_test_name(self, path: str) -> bool:
        return test_files.has_test_name(path)

    def is_test_file(self, path: str) -> bool:
        return test_files.is_test_file(path)

    def tested_name(self, path: str) -> str:
        return test_files.tested_name(path)

    def reader(self, files: Files, paths: Sequence[str]) -> Reader:
        # Imported here, so that a run which reads no such test does not load the grammar and the evaluator.
        from slicedrift.frontends.emmett.reader import EmmettReader
        from slicedrift.languages.typescript.source_files import SourceFiles

        return EmmettReader(SourceFiles(files)).read

    def is_source_file(self, path: str) -> bool:
        return path.endswith(self.suffixes) and not path.endswith(_NO_SOURCE)

    def source_reader(self, files: Files, paths: Sequence[str]) -> SourceReader:
        from slicedrift.frontends.emmett.source.source_reader import EmmettSourceReader
        from slicedrift.languages.typescript.source_files import SourceFiles

        return EmmettSourceReader(SourceFiles(files)).read

    def is_helper(self, files: Files, path: str) -> bool:
        if self.has_test_name(path):
            return False
        try:
            return not _DECLARES_TESTS.search(files.read(path, MAX_SOURCE_BYTES))
        except BrokenFile:
            return True

    def may_move_imports(self, changed: Set[str], added: Set[str]) -> bool:
        if any(base_name(path).startswith(_CONFIGURATION) for path in changed):
            return True
        return any(map(self._may_be_imported, added))

    def _may_be_imported(self, path: str) -> bool:
        return path.endswith(self.suffixes) and not self.has_test_name(path) and not path.endswith(_NEVER_IMPORTED)
