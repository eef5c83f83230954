"""Which files are not part of the project: those that git ignores, and those that the settings exclude."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MEGABYTE, Files, join
from slicedrift.core.text import to_utf8
from slicedrift.project.git import GitError, git, git_root


def ignored_by_git(root: Path) -> frozenset[str] | None:
    """The ignored paths under the root, folders with a final slash. None where git cannot say."""
    if git_root(root) is None:
        return None
    try:
        listing = git(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    except GitError:
        return None
    ignored = frozenset(os.fsdecode(listing).split("\0"))
    return None if "./" in ignored else ignored  # the repository above has no say over a project that it ignores


class Ignores:
    def __init__(self, files: Files, by_git: frozenset[str] | None, exclude: Iterable[str]) -> None:
        self._files = files
        self._by_git = by_git
        self._unasked: tuple[str, ...] = ("",) if by_git is None else ()
        self._patterns: list[tuple[str, Callable[[str], bool | None]]] = []
        self._add("", list(exclude))
        self._from_settings = len(self._patterns)

    def enter(self, folder: str, folder_names: list[str], file_names: list[str]) -> None:
        """Where git was not asked, as in an unpacked archive or a submodule, `.gitignore` files still count."""
        if folder and (".git" in folder_names or ".git" in file_names):
            self._unasked += (f"{folder}/",)
        if ".gitignore" in file_names and f"{folder}/".startswith(self._unasked):
            with suppress(BrokenFile):
                source = to_utf8(self._files.read(join(folder, ".gitignore"), MEGABYTE))
                self._add(join(folder, ""), source.decode().splitlines())

    def _add(self, prefix: str, lines: list[str]) -> None:
        if not lines:
            return
        from pathspec import GitIgnoreSpec

        valid: list[Any] = []
        for line in lines:
            with suppress(ValueError):  # git passes over a pattern that it cannot read, too
                valid += GitIgnoreSpec.from_lines([line]).patterns
        spec = GitIgnoreSpec(valid)
        self._patterns.append((prefix, lambda path: spec.check_file(path).include))

    def __contains__(self, path: str) -> bool:
        """A folder's path ends with a slash."""
        if self._by_git and path in self._by_git:
            return True
        if not self._patterns:
            return False
        verdicts = [judge(path[len(prefix) :]) for prefix, judge in self._patterns if path.startswith(prefix)]
        if self._from_settings and verdicts[0]:
            return True
        return next((verdict for verdict in reversed(verdicts) if verdict is not None), False)


def is_ignored(files: Files, by_git: frozenset[str] | None, path: str) -> bool:
    """Whether git ignores a file, or a folder around it."""
    ignores, folder = Ignores(files, by_git, ()), ""
    for name in path.split("/"):
        ignores.enter(folder, *files.list(folder))
        folder = join(folder, name)
        if (folder if folder == path else f"{folder}/") in ignores:
            return True
    return False
