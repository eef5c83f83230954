"""The one walk over a project's code. It decides which folders are part of the project."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import Files
from slicedrift.core.paths import is_within, join
from slicedrift.project.conventions import FileConventions
from slicedrift.project.ignores import Ignores

INSTALLED_PACKAGES = "node_modules"
_VIRTUAL_ENVIRONMENT = "pyvenv.cfg"
"""The file that marks one, whatever its folder is called."""

IsRoot = Callable[[str, list[str], list[str]], bool]
"""Whether a folder is another project's root, from its path and the names of its folders and files."""


def is_never_entered(folder_name: str) -> bool:
    return folder_name.startswith(".") or folder_name in (INSTALLED_PACKAGES, "site-packages", "__pycache__")


class Walked(NamedTuple):
    """What a walk came across."""

    files: list[str]
    """Hidden and ignored files are among them, but not the files of a hidden or ignored folder."""
    nested_roots: list[str]
    unlisted: dict[str, BrokenFile]
    """Folders that could not be listed."""
    unfollowed_links: list[str]
    """Links to a folder outside the root, or to one that is not there."""


def walk_code(
    files: Files, ignores: Ignores, conventions: FileConventions, is_root: IsRoot, trees: Iterable[str]
) -> Walked:
    """`trees` are the model's folders. A link into one of them is not followed."""
    return _Walker(files, ignores, conventions, is_root).walk(list(trees))


class _Walker:
    """Walks the real folders first, so that a link counts only where nothing else leads to its folder."""

    def __init__(self, files: Files, ignores: Ignores, conventions: FileConventions, is_root: IsRoot) -> None:
        self._files = files
        self._ignores = ignores
        self._conventions = conventions
        self._is_root = is_root
        self._found = Walked([], [], {}, [])
        self._entered: list[str] = []
        self._waiting_links: list[str] = []

    def walk(self, trees: list[str]) -> Walked:
        self._walk_from("", seen=set())
        while self._waiting_links:
            link = min(self._waiting_links)
            self._waiting_links.remove(link)
            self._follow(link, trees)
        return self._found

    def _follow(self, link: str, trees: list[str]) -> None:
        target = self._files.link_target(link)
        if target is None:
            self._found.unfollowed_links.append(link)
            return
        is_read_elsewhere = any(is_within(target, folder) for folder in trees + self._found.nested_roots)
        if not is_read_elsewhere and INSTALLED_PACKAGES not in target.split("/"):
            self._walk_from(link, seen=set(map(self._files.identity, self._entered)))

    def _walk_from(self, start: str, seen: set[str]) -> None:
        pending = [start]
        for folder in pending:
            if not seen or self._files.identity(folder) not in seen:
                self._entered.append(folder)
                pending += self._enter(folder)

    def _enter(self, folder: str) -> list[str]:
        """Notes the folder's files, and returns its real subfolders that are part of the project."""
        try:
            folder_names, file_names = self._files.list(folder, follow_links=True)
        except BrokenFile as error:
            self._found.unlisted[folder] = error
            return []
        if folder and _VIRTUAL_ENVIRONMENT in file_names:
            return []
        if folder and self._is_root(folder, folder_names, file_names):
            self._found.nested_roots.append(folder)
            return []
        self._ignores.enter(folder, folder_names, file_names)
        # A link to a folder that is not there is listed as a file, so these names are left out of both.
        left_out = [INSTALLED_PACKAGES, *self._conventions.build_folders_beside(file_names)]
        self._found.files.extend(join(folder, name) for name in file_names if name not in left_out)
        names = [name for name in folder_names if not is_never_entered(name) and name not in left_out]
        return self._without_links_and_ignored([join(folder, name) for name in names])

    def _without_links_and_ignored(self, folders: list[str]) -> list[str]:
        real = []
        for folder in folders:
            if f"{folder}/" in self._ignores:
                continue
            if not self._files.is_link(folder):
                real.append(folder)
            elif folder not in self._ignores:  # to git, a link is a file
                self._waiting_links.append(folder)
        return real
