"""Reading a repository's history: its commits, and the files in each."""

import subprocess
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from slicedrift.core.files import MEGABYTE, too_large
from slicedrift.project.git import GitError, git, git_entries, git_line, start_git

_DELETED_MODE = "000000"
_MAX_COMMITS = 100_000


class Commit(NamedTuple):
    """One commit, as the report shows it."""

    id: str
    time: datetime
    author: str
    subject: str
    parents: tuple[str, ...]


class Blob(NamedTuple):
    """Git's record of one file in a commit."""

    mode: str
    id: str
    submodule: str = ""
    """The one that holds it, from the top of the repository."""


class Repository:
    """A git repository that is only read. Close it, as it keeps one git process for reading files."""

    def __init__(self, folder: Path) -> None:
        """Raises GitError outside a repository."""
        self.top = Path(git_line(folder, "rev-parse", "--show-toplevel")).resolve()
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

    @property
    def is_shallow(self) -> bool:
        return git_line(self.top, "rev-parse", "--is-shallow-repository") == "true"

    def commit_named(self, name: str) -> str | None:
        try:
            return git_line(self.top, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
        except GitError:
            return None

    def branch_point(self, commit: str) -> str | None:
        try:
            return git_line(self.top, "merge-base", commit, "HEAD")
        except GitError:
            return None

    def line_of(self, tip: str, without: str | None = None, most: int = _MAX_COMMITS) -> list[Commit]:
        """From a commit back along first parents, for as long as the commit `without` does not hold them."""
        options = "--first-parent", "--no-show-signature", f"--max-count={most}", "--encoding=UTF-8"
        commit_range = f"{without}..{tip}" if without else tip
        log = git(self.top, "log", *options, "--format=%H%x00%ct%x00%aN%x00%s%x00%P", commit_range, "--")
        commits = []
        for line in log.decode(errors="replace").split("\n")[:-1]:
            id_, time, author, subject, parents = line.split("\0")
            commits.append(Commit(id_, datetime.fromtimestamp(int(time), UTC), author, subject, tuple(parents.split())))
        return commits

    def main_line_commits_in(self, folder: str) -> set[str]:
        """The ids of those that change something in the folder."""
        return set(git_line(self.top, "rev-list", "--first-parent", "HEAD", "--", f":(literal){folder}").split())

    def files_at(self, commit: str) -> dict[str, Blob | None]:
        files = {}
        for entry in git_entries(self.top, "ls-tree", "-r", "-z", "--full-tree", commit):
            about, _, path = entry.partition("\t")
            mode, _, id_ = about.split(" ")
            files[path] = _blob(mode, id_)
        return files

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
        entries = git_entries(self.top, "diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", old, new)
        changes = {}
        for about, path in zip(entries[::2], entries[1::2], strict=True):
            _, new_mode, _, new_id, _ = about.split(" ")
            changes[path] = _blob(new_mode, new_id)
        return changes

    def uncommitted(self) -> set[str]:
        paths = {entry[3:] for entry in git_entries(self.top, "status", "--porcelain", "-z", "--no-renames", "-uall")}
        for path in [path for path in paths if (self.top / path / ".git").exists()]:
            paths.update(f"{path.rstrip('/')}/{name}" for name in self._files_on_disk(path))
        return paths

    def _files_on_disk(self, submodule: str) -> list[str]:
        """Of a submodule that has changes, or is at another commit: any of its files may differ."""
        return git_entries(self.top / submodule, "ls-files", "-z", "--cached", "--others", "--exclude-standard")

    def read(self, blob: Blob, limit: int) -> bytes:
        try:
            return self._submodules.get(blob.submodule, self)._read(blob, limit)
        except GitError:
            self.missing_objects.add(blob.id)
            raise

    def _read(self, blob: Blob, limit: int) -> bytes:
        if self._reader is None or self._reader.poll() is not None:
            self._reader = start_git(self.top, "cat-file", "--batch", stderr=subprocess.DEVNULL)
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
