"""A commit's files, as if they were checked out."""

import os
import posixpath
from collections.abc import Mapping

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import is_within, join
from slicedrift.history.repository import Blob, Repository
from slicedrift.project.git import LINK_MODE, SUBMODULE_MODE

_MAX_LINKS = 20
_LONGEST_LINK = 4096
_FROM_DISK = Blob("100644", "")

Names = list[str]


class Snapshot:
    """Implements `Files`. It moves from commit to commit by their differences."""

    def __init__(self, repository: Repository, prefix: str) -> None:
        """`prefix` is the project's root, from the top of the repository."""
        self._repository = repository
        self._prefix = prefix
        self._blobs: dict[str, Blob] = {}
        self._links: dict[str, Blob] = {}
        self._folders: dict[str, set[str]] = {"": set()}
        self.stand_ins: dict[str, bytes] = {}
        """Files that are read in place of the commit's."""
        self._commit: str | None = None
        self._ignored: dict[str, bytes] = {}
        self._submodules: set[str] = set()
        self.missing_submodules: set[str] = set()
        """Those whose files cannot be had, from the top of the repository."""

    def move_to(self, commit: str) -> tuple[set[str], set[str]]:
        """Returns the paths that changed, and those of them that came or went, from the top of the repository."""
        repository = self._repository
        changes = repository.files_at(commit) if self._commit is None else repository.changes(self._commit, commit)
        self._commit = commit
        changes = self._with_submodules_opened(changes)
        came_or_went = {path for path, blob in changes.items() if (blob is None) == (path in self._blobs)}
        self._apply(changes)
        return set(changes), came_or_went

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
                self._unlist(path)
        for path, blob in changes.items():
            if blob is not None:
                self._blobs[path] = blob
                self._enlist(path)
                if blob.mode == LINK_MODE:
                    self._links[path] = blob

    def _enlist(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        if folder not in self._folders:
            self._folders[folder] = set()
            self._enlist(folder)
        self._folders[folder].add(name)

    def _unlist(self, path: str) -> None:
        folder, _, name = path.rpartition("/")
        self._folders[folder].discard(name)
        if folder and not self._folders[folder]:
            del self._folders[folder]
            self._unlist(folder)

    @property
    def has_links(self) -> bool:
        return bool(self._links)

    def from_top(self, path: str) -> str:
        return _normal(join(self._prefix, path)) if path else self._prefix

    def identity(self, folder: str) -> str:
        """The path from the top, with links followed."""
        path = self.from_top(folder)
        for _ in range(_MAX_LINKS if self._links else 0):
            parts = path.split("/")
            link = next((head for n in range(len(parts)) if (head := "/".join(parts[: n + 1])) in self._links), None)
            if link is None:
                break
            target = os.fsdecode(self._repository.read(self._links[link], _LONGEST_LINK))
            path = _normal(posixpath.join(posixpath.dirname(link), target) + path[len(link) :])
        return path

    def read(self, path: str, limit: int) -> bytes:
        if path in self.stand_ins:
            return self.stand_ins[path]
        blob = self._blobs.get(self.identity(path))
        if blob is None:
            raise BrokenFile("it is not in the commit")
        return self._ignored[self.identity(path)] if blob is _FROM_DISK else self._repository.read(blob, limit)

    def is_file(self, path: str) -> bool:
        return path in self.stand_ins or self.identity(path) in self._blobs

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
            (folders if path in self._folders else files).append(name)
        return folders, files


def _normal(path: str) -> str:
    if ".." not in path and "./" not in path:
        return path
    normal = posixpath.normpath(path)
    return "" if normal == "." else normal
