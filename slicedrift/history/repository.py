"""Commits, trees and blobs."""

import os
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from slicedrift.core.files import MEGABYTE, too_large
from slicedrift.project.git import GitError, git, git_command, git_environment

_DELETED_MODE = "000000"
_MAX_COMMITS = 100_000


class Commit(NamedTuple):
    id: str
    time: datetime
    author: str
    subject: str


class Blob(NamedTuple):
    mode: str
    id: str
    submodule: str = ""
    """The one that holds it, from the top of the repository."""


class Repository:
    def __init__(self, folder: Path) -> None:
        """Raises GitError outside a repository."""
        self.top = Path(os.fsdecode(git(folder, "rev-parse", "--show-toplevel").rstrip(b"\r\n"))).resolve()
        self._reader: subprocess.Popen[bytes] | None = None
        self._submodules: dict[str, Repository] = {}
        self.missing_objects: set[str] = set()
        """Those that were asked for, and that a partial clone lacks."""

    def close(self) -> None:
        for submodule in self._submodules.values():
            submodule.close()
        if self._reader:
            self._reader.communicate()
            self._reader = None

    def _text(self, *arguments: str) -> str:
        return git(self.top, *arguments).decode(errors="replace").strip()

    def _names(self, *arguments: str) -> list[str]:
        return os.fsdecode(git(self.top, *arguments)).split("\0")[:-1]

    @property
    def is_shallow(self) -> bool:
        return self._text("rev-parse", "--is-shallow-repository") == "true"

    def commit_named(self, name: str) -> str | None:
        try:
            return self._text("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
        except GitError:
            return None

    def branch_point(self, commit: str) -> str | None:
        try:
            return self._text("merge-base", commit, "HEAD")
        except GitError:
            return None

    def main_line(self) -> list[Commit]:
        """From HEAD back along first parents, so a merge stands for its branch."""
        options = "--first-parent", "--no-show-signature", f"--max-count={_MAX_COMMITS}", "--encoding=UTF-8"
        lines = self._text("log", *options, "--format=%H%x00%ct%x00%aN%x00%s%x00", "HEAD", "--").split("\n")
        fields = (line.split("\0") for line in lines)
        return [Commit(id_, datetime.fromtimestamp(int(time), UTC), who, what) for id_, time, who, what, *_ in fields]

    def files_at(self, commit: str) -> dict[str, Blob | None]:
        listed = (entry.partition("\t") for entry in self._names("ls-tree", "-r", "-z", "--full-tree", commit))
        return {path: _blob(about[:6], about.rpartition(" ")[2]) for about, _, path in listed}

    def files_in_submodule(self, path: str, commit: str) -> dict[str, Blob | None] | None:
        """From the top of this repository. None where the submodule is not checked out, or lacks the commit."""
        if not (self.top / path / ".git").exists():
            return None
        try:
            if path not in self._submodules:
                self._submodules[path] = Repository(self.top / path)
            files = self._submodules[path].files_at(commit)
        except GitError:
            return None
        return {f"{path}/{name}": blob and blob._replace(submodule=path) for name, blob in files.items()}

    def changes(self, old: str, new: str) -> dict[str, Blob | None]:
        """The paths that differ, as they are in `new`."""
        names = self._names("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", old, new)
        return {path: _blob(*about.split(" ")[1:4:2]) for about, path in zip(names[::2], names[1::2], strict=True)}

    def uncommitted(self) -> set[str]:
        paths = {entry[3:] for entry in self._names("status", "--porcelain", "-z", "--no-renames", "-uall")}
        for path in [path for path in paths if (self.top / path / ".git").exists()]:
            paths.update(f"{path.rstrip('/')}/{name}" for name in self._files_on_disk(path))
        return paths

    def _files_on_disk(self, submodule: str) -> list[str]:
        """Of a submodule that has changes, or is at another commit: any of its files may differ."""
        listing = git(self.top / submodule, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return os.fsdecode(listing).split("\0")[:-1]

    def read(self, blob: Blob, limit: int) -> bytes:
        try:
            return self._submodules.get(blob.submodule, self)._read(blob, limit)
        except GitError:
            self.missing_objects.add(blob.id)
            raise

    def _read(self, blob: Blob, limit: int) -> bytes:
        if self._reader is None or self._reader.poll() is not None:
            pipe, command = subprocess.PIPE, git_command("cat-file", "--batch")
            self._reader = subprocess.Popen(
                command, cwd=self.top, env=git_environment(), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
        requests, replies = self._reader.stdin, self._reader.stdout
        assert requests and replies
        requests.write(f"{blob.id}\n".encode())
        requests.flush()
        header = replies.readline().split()
        if len(header) != 3:
            self.close()  # some releases of git end here
            raise GitError(f"the object {blob.id} is missing from this clone")
        size = int(header[2])
        if size <= limit:
            return replies.read(size + 1)[:-1]
        for start in range(0, size + 1, MEGABYTE):
            replies.read(min(MEGABYTE, size + 1 - start))
        raise too_large(limit)


def _blob(mode: str, id_: str) -> Blob | None:
    return None if mode == _DELETED_MODE else Blob(mode, id_)
