"""Which files are not part of the project: those that git ignores, and those that the settings exclude."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from slicedrift.core.encoding import read_as_text
from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MEGABYTE, Files
from slicedrift.core.paths import join
from slicedrift.project.git import GitError, git_entries, git_root

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def ignored_by_git(root: Path) -> frozenset[str] | None:
    """The ignored paths under the root, folders with a final slash. None where git cannot say."""
    if git_root(root) is None:
        return None
    try:
        ignored = git_entries(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    except GitError:
        return None
    if "./" in ignored:
        return None  # the repository above has no say over a project that it ignores
    return frozenset(ignored)


class Ignores:
    """The paths that a walk leaves out. A folder's path ends with a slash."""

    def __init__(self, files: Files, by_git: frozenset[str] | None, exclude: Iterable[str]) -> None:
        self._files = files
        self._by_git = by_git or frozenset()
        self._exclude = _patterns(list(exclude))
        self._unknown_to_git: tuple[str, ...] = ("",) if by_git is None else ()
        """The folders for which git was not asked, as in an unpacked archive or a submodule."""
        self._gitignores: list[tuple[str, GitIgnoreSpec]] = []
        """The patterns that were read from those, each after its folder. Outer folders come first."""

    def enter(self, folder: str, folder_names: list[str], file_names: list[str]) -> None:
        """Reads the folder's `.gitignore`, where git has not applied it already."""
        if folder and ".git" in folder_names + file_names:
            self._unknown_to_git += (f"{folder}/",)
        if ".gitignore" in file_names and f"{folder}/".startswith(self._unknown_to_git):
            with suppress(BrokenFile):
                text = read_as_text(self._files.read(join(folder, ".gitignore"), MEGABYTE))
                if patterns := _patterns(text.splitlines()):
                    self._gitignores.append((join(folder, ""), patterns))

    def is_excluded(self, path: str) -> bool:
        return self._exclude is not None and self._exclude.match_file(path)

    def __contains__(self, path: str) -> bool:
        if path in self._by_git or self.is_excluded(path):
            return True
        for folder, patterns in reversed(self._gitignores):
            if path.startswith(folder):
                is_ignored = patterns.check_file(path.removeprefix(folder)).include
                if is_ignored is not None:
                    return is_ignored
        return False


def _patterns(lines: list[str]) -> "GitIgnoreSpec | None":
    if not lines:
        return None
    from pathspec import GitIgnoreSpec  # slow to import, and most runs need none

    valid: list[Any] = []
    for line in lines:
        with suppress(ValueError):  # git passes over a pattern that it cannot read, too
            valid += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(valid)


def is_ignored(files: Files, by_git: frozenset[str] | None, path: str) -> bool:
    """Whether git ignores a file, or a folder around it."""
    ignores = Ignores(files, by_git, exclude=())
    folder = ""
    for name in path.split("/")[:-1]:
        ignores.enter(folder, *files.list(folder))
        folder = join(folder, name)
        if f"{folder}/" in ignores:
            return True
    ignores.enter(folder, *files.list(folder))
    return path in ignores
