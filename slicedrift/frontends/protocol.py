"""What slicedrift asks of a front end."""

from collections.abc import Callable, Sequence, Set
from typing import Protocol

from slicedrift.core.declarations import SourceFile
from slicedrift.core.files import Files
from slicedrift.core.steps import TestFile

Reader = Callable[[str], TestFile]
"""Reads the test file at a path. It may raise BrokenFile."""
SourceReader = Callable[[str, bool], SourceFile]
"""Reads the source file at a path, and is told whether that lies in a slice's folder. It may raise BrokenFile.

Any type in a slice's folder may be a read model. Elsewhere only messages and handlers count, so it may skip the file.
"""


class FrontEnd(Protocol):
    """Reads the tests and source of one stack, such as Emmett in TypeScript. Paths are from the project's root.

    A class that inherits from it gets the default of each method that has one.
    """

    root_markers: tuple[str, ...]
    """The files that show a project's root, such as `package.json`. A `slicedrift.toml` or a model above wins."""
    build_folders: tuple[str, ...]
    """The folders beside a root marker that hold build output, and are left out."""
    has_modules: bool = False
    """A root marker below another is that of a module of the same project, as in Maven and Gradle."""
    suffixes: tuple[str, ...]
    """The endings of all the files that it reads, in lower case. `--watch` runs again when one is saved."""

    def has_test_name(self, path: str) -> bool:
        """Whether the file's own name says that it holds tests."""

    def tested_name(self, path: str) -> str:
        """The name of the slice that a test file's name points to: `RentBike` for `RentBike.test.ts`."""

    def reader(self, files: Files, paths: Sequence[str]) -> Reader:
        """One reader serves many files, none of which changes meanwhile. So it may keep what they share.

        `paths` are those of all the project's files, for a language whose imports do not name a path.
        """

    def is_test_file(self, path: str) -> bool:
        """Whether the file is read. By default that takes a test's name; a runner may also go by the folder."""
        return self.has_test_name(path)

    def is_helper(self, files: Files, path: str) -> bool:
        """For a file that is read only for its folder: whether a quick look finds no test in it."""
        return False

    def is_source_file(self, path: str) -> bool:
        """For a file that is no test: whether it may declare something. By default no source is read."""
        return False

    def source_reader(self, files: Files, paths: Sequence[str]) -> SourceReader:
        """Like `reader`, for the files that `is_source_file` accepts."""
        return lambda path, is_of_a_slice: SourceFile(path)

    def may_move_imports(self, changed: Set[str], added: Set[str]) -> bool:
        """Whether these files can change where an import leads, even for a test that has never read them."""
        return bool(added)
