"""A commit's files, as if they were checked out."""

import os
import posixpath
from collections.abc import Mapping
from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.paths import folders_above, is_within, join
from slicedrift.project.git import LINK_MODE, SUBMODULE_MODE
from slicedrift.project.repository import Blob, Repository

_MAX_LINKS = 20
_LONGEST_LINK = 4096
_FROM_DISK = Blob("100644", "")

Names = list[str]


class Moved(NamedTuple):
    """The paths that differ between two commits, from the top of the repository."""

    changed: set[str]
    added_or_removed: set[str]
    """Those of them that only one of the commits has."""


class CommitFiles:
    """The `Files` of a commit. It moves from one commit to another by their differences."""

    def __init__(self, repository: Repository, prefix: str) -> None:
        """`prefix` is the project's root, from the top of the repository."""
        self._repository = repository
        self._prefix = prefix
        self._blobs: dict[str, Blob] = {}
        self._links: dict[str, Blob] = {}
        self._folders: dict[str, set[str]] = {"": set()}
        self._commit: str | None = None
        self._ignored: dict[str, bytes] = {}
        self._submodules: set[str] = set()
        self.missing_submodules: set[str] = set()
        """Those whose files cannot be had, from the top of the repository."""

    def move_to(self, commit: str) -> Moved:
        if self._commit is None:
            changes = self._repository.files_at(commit)
        else:
            changes = self._repository.changes(self._commit, commit)
        self._commit = commit
        changes = self._with_submodules_opened(changes)
        added_or_removed = {path for path, blob in changes.items() if (blob is None) == (path in self._blobs)}
        self._apply(changes)
        return Moved(set(changes), added_or_removed)

    def add_ignored(self, contents: Mapping[str, bytes]) -> None:
        """Files that git ignores are in no commit, so today's stand for them in every one."""
        self._ignored = {self.from_top(path): content for path, content in contents.items()}
        self._apply(dict.fromkeys(self._ignored.keys() - self._blobs.keys(), _FROM_DISK))

    def _with_submodules_opened(self, changes: Mapping[str, Blob | None]) -> dict[str, Blob | None]:
        """Git lists a submodule as one entry. This lists its old files as gone, and its new ones in their place."""
        opened: dict[str, Blob | None] = {}
        for path in self._submodules & changes.keys():
            opened |= {file: None for file in self._blobs if is_within(file, path)}
            self._submodules.discard(path)
            self.missing_submodules = {other for other in self.missing_submodules if not is_within(other, path)}
        pending = list(changes.items())
        for path, blob in pending:
            if blob is None or blob.mode != SUBMODULE_MODE:
                opened[path] = blob
                continue
            self._submodules.add(path)
            files = self._repository.files_in_submodule(path, blob.id)
            if files is None:
                self.missing_submodules.add(path)
            else:
                pending += files.items()
        return opened

    def _apply(self, changes: Mapping[str, Blob | None]) -> None:
        for path, blob in changes.items():
            self._links.pop(path, None)
            if blob is None and path in self._blobs:
                del self._blobs[path]
                self._remove_from_folder(path)
        for path, blob in changes.items():
            if blob is not None:
                self._blobs[path] = blob
                self._add_to_folder(path)
                if blob.mode == LINK_MODE:
                    self._links[path] = blob

    def _add_to_folder(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        if folder not in self._folders:
            self._folders[folder] = set()
            self._add_to_folder(folder)
        self._folders[folder].add(name)

    def _remove_from_folder(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        self._folders[folder].discard(name)
        if folder and not self._folders[folder]:
            del self._folders[folder]
            self._remove_from_folder(folder)

    def from_top(self, path: str) -> str:
        return _normal(join(self._prefix, path)) if path else self._prefix

    def identity(self, folder: str) -> str:
        """The path from the top, with links followed."""
        path = self.from_top(folder)
        if not self._links:
            return path
        for _ in range(_MAX_LINKS):
            links = [part for part in (path, *folders_above(path)) if part in self._links]
            if not links:
                break
            outermost = links[-1]
            target = os.fsdecode(self._repository.read(self._links[outermost], _LONGEST_LINK))
            path = _normal(posixpath.join(posixpath.dirname(outermost), target) + path.removeprefix(outermost))
        return path

    def read(self, path: str, limit: int) -> bytes:
        blob = self._blobs.get(self.identity(path))
        if blob is None:
            raise BrokenFile("it is not in the commit")
        if blob is _FROM_DISK:
            return self._ignored[self.identity(path)]
        return self._repository.read(blob, limit)

    def is_file(self, path: str) -> bool:
        return self.identity(path) in self._blobs

    def is_link(self, path: str) -> bool:
        return self.from_top(path) in self._links

    def link_target(self, path: str) -> str | None:
        target = self.identity(path)
        if target not in self._folders or not is_within(target, self._prefix):
            return None
        return target[len(self._prefix) :].lstrip("/")

    def list(self, folder: str, follow_links: bool = False) -> tuple[Names, Names]:
        real = self.identity(folder)
        folders: Names = []
        files: Names = []
        for name in self._folders.get(real, ()):
            path = join(real, name)
            if follow_links and path in self._links:
                path = self.identity(join(folder, name))
            if path in self._folders:
                folders.append(name)
            else:
                files.append(name)
        return folders, files


def _normal(path: str) -> str:
    if ".." not in path and "./" not in path:
        return path
    normal = posixpath.normpath(path)
    return "" if normal == "." else normal
