"""C# behind the front-end protocol."""

import re
from collections.abc import Sequence, Set

from slicedrift.core.files import Files
from slicedrift.core.names import without_test_marks
from slicedrift.core.paths import base_name
from slicedrift.frontends.protocol import FrontEnd, Reader

_TEST_NAME = re.compile(r"(?:(?:Tests?|Specs?)|(?:^|/)when_[^/]*)\.cs$")
_IN_TESTS = re.compile(r"(?:^|/)(?:[^/]*\.\w*(?:Tests?|Specs?)|tests?|when_[^/]*)/")
_BUILD_OUTPUT = re.compile(r"(?:^|/)(?:bin|obj)/")


def has_test_name(path: str) -> bool:
    return path.endswith(".cs") and bool(_TEST_NAME.search(path))


class DotNet(FrontEnd):
    """Lists the tests in C#, so that they can pair by pin or title."""

    root_markers = ()
    build_folders = ()
    suffixes = (".cs",)

    def has_test_name(self, path: str) -> bool:
        return has_test_name(path)

    def is_test_file(self, path: str) -> bool:
        if not path.endswith(".cs") or _BUILD_OUTPUT.search(path):
            return False
        return has_test_name(path) or bool(_IN_TESTS.search(path))

    def tested_name(self, path: str) -> str:
        return without_test_marks(base_name(path).partition(".")[0])

    def reader(self, files: Files, paths: Sequence[str]) -> Reader:
        from slicedrift.frontends.common.class_reader import ClassReader
        from slicedrift.frontends.dotnet.dotnet_runner import DotNetRunner
        from slicedrift.languages.common.code_files import CodeFiles

        return ClassReader(CodeFiles(files, paths), DotNetRunner()).read

    def may_move_imports(self, changed: Set[str], added: Set[str]) -> bool:
        return False
