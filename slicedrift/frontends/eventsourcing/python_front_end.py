"""Python's `eventsourcing` behind the front-end protocol."""

import re
from collections.abc import Sequence, Set

from slicedrift.core.files import Files
from slicedrift.core.names import without_test_marks
from slicedrift.core.paths import base_name
from slicedrift.frontends.protocol import FrontEnd, Reader, SourceReader

_TEST_NAME = re.compile(r"(?:^|/)(?:test_[^/]*|[^/]*_test|tests)\.py$")
_AMONG_TESTS = re.compile(r"(?:^|/)(?:tests?/|conftest\.py$)")
_LIBRARIES = frozenset({"eventsourcing", "pytest"})


def is_test_code(path: str) -> bool:
    return bool(_TEST_NAME.search(path) or _AMONG_TESTS.search(path))


class EventSourcing(FrontEnd):
    """Reads the chains of `eventsourcing.dcb.gwt`, and the classes of events and slices."""

    root_markers = ("pyproject.toml",)
    build_folders = ("build", "dist")
    suffixes = (".py",)

    def has_test_name(self, path: str) -> bool:
        return path.endswith(".py") and bool(_TEST_NAME.search(path))

    def tested_name(self, path: str) -> str:
        return without_test_marks(base_name(path).removesuffix(".py"))

    def reader(self, files: Files, paths: Sequence[str]) -> Reader:
        # Imported here, so that a run which reads no such test does not load the evaluator.
        from slicedrift.frontends.common.class_reader import ClassReader
        from slicedrift.frontends.eventsourcing.pytest_runner import PytestRunner
        from slicedrift.languages.common.code_files import CodeFiles

        return ClassReader(CodeFiles(files, paths, _LIBRARIES), PytestRunner()).read

    def is_source_file(self, path: str) -> bool:
        return path.endswith(".py") and not is_test_code(path)

    def source_reader(self, files: Files, paths: Sequence[str]) -> SourceReader:
        from slicedrift.frontends.common.message_classes import MessageClassReader
        from slicedrift.languages.common.code_files import CodeFiles

        return MessageClassReader(CodeFiles(files, paths, _LIBRARIES)).read

    def may_move_imports(self, changed: Set[str], added: Set[str]) -> bool:
        return any(path.endswith(".py") and not self.has_test_name(path) for path in added)
