"""Which of a project's files may go into a prompt."""

import os
from collections.abc import Container
from functools import cached_property
from pathlib import Path

from slicedrift.core.encoding import read_as_text
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.files import MEGABYTE
from slicedrift.core.paths import relative
from slicedrift.core.text import shorten
from slicedrift.project.ignores import ignored_by_git, is_ignored
from slicedrift.project.opening import Project
from slicedrift.project.writing import stays_inside

_LONGEST = 12_000


class ShareableFiles:
    """The files that may go into a prompt, wherever a link or a setting leads.

    Secrets lie in what git ignores or keeps in `.git`. Such a file is shared only if the command line has `named` it.
    """

    def __init__(self, project: Project, named: Container[str] = ()) -> None:
        self._project = project
        self._named = named

    def __contains__(self, path: str) -> bool:
        root = self._project.root
        if not self._project.files.is_file(path) or not stays_inside(root, path):
            return False
        real_path = relative(Path(os.path.realpath(root / path)), root)
        if real_path in self._named:
            return True
        return not any(map(self._may_hold_secrets, {real_path, relative(root / path, root)}))

    def text(self, path: str) -> str:
        """The start of the file. Empty where it may not be shared."""
        if path not in self:
            return ""
        try:
            return shorten(read_as_text(self._project.files.read(path, MEGABYTE)), _LONGEST)
        except BrokenFile as error:
            raise UsageError(f"{path} cannot be read: {error.cause}") from None

    @cached_property
    def _ignored_by_git(self) -> frozenset[str] | None:
        return ignored_by_git(self._project.root)

    def _may_hold_secrets(self, path: str) -> bool:
        return ".git" in path.lower().split("/") or is_ignored(self._project.files, self._ignored_by_git, path)


def shareable(project: Project, path: str, named: Container[str] = ()) -> str:
    """The text of a single file for a prompt. For several, `ShareableFiles` asks git only once."""
    return ShareableFiles(project, named).text(path)
