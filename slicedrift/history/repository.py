"""Commits, trees and blobs."""

import os
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from slicedrift.core.files import MEGABYTE, too_large
from slicedrift.project.git import GitError, git, git_command, git_environment

LINK_MODE = "120000"
_NO_FILE_MODES = ("000000", "160000")  # deleted, and a submodule
_MAX_COMMITS = 100_000


class Commit(NamedTuple):
    id: str
    time: datetime
    author: str
    subject: str


class Blob(NamedTuple):
    mode: str
    id: str


class Repository:
    def __init__(self, folder: Path) -> None:
        """Raises GitError outside a repository."""
        self.top = Path(os.fsdecode(git(folder, "rev-parse", "--show-toplevel").rstrip(b"\r\n"))).resolve()
        self._reader: subprocess.Popen[bytes] | None = None

    def close(self) -> None:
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

    def changes(self, old: str, new: str) -> dict[str, Blob | None]:
        """The paths that differ, as they are in `new`."""
        names = self._names("diff-tree", "-r", "-z", "--no-renames", old, new)
        return {path: _blob(*about.split(" ")[1:4:2]) for about, path in zip(names[::2], names[1::2], strict=True)}

    def uncommitted(self) -> set[str]:
        return {entry[3:] for entry in self._names("status", "--porcelain", "-z", "--no-renames", "-uall")}

    def read(self, blob: Blob, limit: int) -> bytes:
        if self._reader is None:
            # A partial clone must not fetch what it lacks: these commands never need a network.
            environment = git_environment() | {"GIT_NO_LAZY_FETCH": "1"}
            pipe, command = subprocess.PIPE, git_command("cat-file", "--batch")
            self._reader = subprocess.Popen(command, cwd=self.top, env=environment, stdin=pipe, stdout=pipe)
        requests, replies = self._reader.stdin, self._reader.stdout
        assert requests and replies
        requests.write(f"{blob.id}\n".encode())
        requests.flush()
        header = replies.readline().split()
        if len(header) != 3:
            raise GitError(f"the object {blob.id} is missing from this clone")
        size = int(header[2])
        if size <= limit:
            return replies.read(size + 1)[:-1]
        for start in range(0, size + 1, MEGABYTE):
            replies.read(min(MEGABYTE, size + 1 - start))
        raise too_large(limit)


def _blob(mode: str, id_: str) -> Blob | None:
    return None if mode in _NO_FILE_MODES else Blob(mode, id_)
