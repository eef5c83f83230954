"""The list of front ends, and the questions that go to whichever of them reads a file."""

from collections.abc import Sequence, Set

from slicedrift.core.declarations import SourceFile
from slicedrift.core.errors import BrokenFile, blame_on_bug
from slicedrift.core.files import Files
from slicedrift.core.paths import base_name
from slicedrift.core.steps import TestFile
from slicedrift.frontends.axon.axon_front_end import Axon
from slicedrift.frontends.dotnet.dotnet_front_end import DotNet
from slicedrift.frontends.emmett.front_end import Emmett
from slicedrift.frontends.eventsourcing.python_front_end import EventSourcing
from slicedrift.frontends.protocol import FrontEnd, Reader, SourceReader
from slicedrift.project.conventions import FileConventions
from slicedrift.project.other_languages import name_tested_by

FRONT_ENDS: tuple[FrontEnd, ...] = (Emmett(), Axon(), EventSourcing(), DotNet())
"""A file goes to the first one that takes it for a test file."""


def front_end_of(path: str) -> FrontEnd | None:
    for front_end in FRONT_ENDS:
        if front_end.is_test_file(path):
            return front_end
    return None


def is_test_file(path: str) -> bool:
    return front_end_of(path) is not None


def source_front_end_of(path: str) -> FrontEnd | None:
    """Test files declare nothing."""
    for front_end in FRONT_ENDS:
        if front_end.is_source_file(path):
            return None if is_test_file(path) else front_end
    return None


def is_source_file(path: str) -> bool:
    return source_front_end_of(path) is not None


def tested_name(path: str) -> str:
    """The name that a test file's name points to, in a language that is not read too."""
    if front_end := front_end_of(path):
        return front_end.tested_name(path)
    return name_tested_by(base_name(path))


def may_move_imports(changed: Set[str], added: Set[str]) -> bool:
    return any(front_end.may_move_imports(changed, added) for front_end in FRONT_ENDS)


def _has_test_name(path: str) -> bool:
    return any(front_end.has_test_name(path) for front_end in FRONT_ENDS)


def _is_helper(files: Files, path: str) -> bool:
    front_end = front_end_of(path)
    return front_end is not None and front_end.is_helper(files, path)


FILE_CONVENTIONS = FileConventions(
    build_folders={marker: front_end.build_folders for front_end in FRONT_ENDS for marker in front_end.root_markers},
    module_markers=frozenset(marker for one in FRONT_ENDS if one.has_modules for marker in one.root_markers),
    is_test_file=is_test_file,
    has_test_name=_has_test_name,
    is_helper=_is_helper,
)


class TestReader:
    """Reads each test file with its front end. A fault, or a bug in slicedrift, costs only that file."""

    def __init__(self, files: Files, all_paths: Sequence[str] = ()) -> None:
        self._files = files
        self._all_paths = all_paths
        self._readers: dict[FrontEnd, Reader] = {}

    def read(self, path: str) -> TestFile:
        front_end = front_end_of(path)
        assert front_end is not None, "only test files are read"
        try:
            if front_end not in self._readers:
                self._readers[front_end] = front_end.reader(self._files, self._all_paths)
            return self._readers[front_end](path)
        except BrokenFile as error:
            return TestFile(path, (), error)
        except Exception as error:
            return TestFile(path, (), blame_on_bug(error))


class DeclarationReader:
    """Reads each source file with its front end. A fault, or a bug in slicedrift, costs only that file."""

    def __init__(self, files: Files, of_slices: Set[str], all_paths: Sequence[str] = ()) -> None:
        """`of_slices` are the paths that lie in a slice's folder."""
        self._files = files
        self._all_paths = all_paths
        self._of_slices = of_slices
        self._readers: dict[FrontEnd, SourceReader] = {}

    def read(self, path: str) -> SourceFile:
        front_end = source_front_end_of(path)
        assert front_end is not None, "only source files are read"
        try:
            if front_end not in self._readers:
                self._readers[front_end] = front_end.source_reader(self._files, self._all_paths)
            return self._readers[front_end](path, path in self._of_slices)
        except BrokenFile as error:
            return SourceFile(path, broken=error)
        except Exception as error:
            return SourceFile(path, broken=blame_on_bug(error))
