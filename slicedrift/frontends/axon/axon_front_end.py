"""Axon behind the front-end protocol."""

from collections.abc import Sequence, Set

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_SOURCE_BYTES, Files
from slicedrift.core.names import without_test_marks
from slicedrift.core.paths import base_name
from slicedrift.frontends.axon import jvm_files
from slicedrift.frontends.protocol import FrontEnd, Reader, SourceReader


class Axon(FrontEnd):
    """Reads the chains on Axon's test fixtures, and the records and classes of commands and events."""

    root_markers = ("pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")
    has_modules = True
    build_folders = ("target", "build")
    suffixes = jvm_files.SUFFIXES

    def has_test_name(self, path: str) -> bool:
        return jvm_files.has_test_name(path)

    def is_test_file(self, path: str) -> bool:
        return jvm_files.is_test_file(path)

    def tested_name(self, path: str) -> str:
        return without_test_marks(base_name(path).partition(".")[0])

    def is_helper(self, files: Files, path: str) -> bool:
        try:
            return not self.has_test_name(path) and b"@Test" not in files.read(path, MAX_SOURCE_BYTES)
        except BrokenFile:
            return True

    def reader(self, files: Files, paths: Sequence[str]) -> Reader:
        # Imported here, so that a run which reads no such test does not load the evaluator.
        from slicedrift.frontends.axon.axon_watcher import STOOD_IN_FOR
        from slicedrift.frontends.axon.junit_runner import JUnitRunner
        from slicedrift.frontends.common.class_reader import ClassReader
        from slicedrift.languages.common.code_files import CodeFiles

        return ClassReader(CodeFiles(files, paths, STOOD_IN_FOR), JUnitRunner()).read

    def is_source_file(self, path: str) -> bool:
        return path.endswith(self.suffixes)

    def source_reader(self, files: Files, paths: Sequence[str]) -> SourceReader:
        from slicedrift.frontends.common.message_classes import MessageClassReader
        from slicedrift.languages.common.code_files import CodeFiles

        return MessageClassReader(CodeFiles(files, paths)).read

    def may_move_imports(self, changed: Set[str], added: Set[str]) -> bool:
        """Any Kotlin file can come to declare any name."""
        if any(path.endswith(".kt") and not self.has_test_name(path) for path in changed):
            return True
        return any(path.endswith(self.suffixes) and not self.has_test_name(path) for path in added)
