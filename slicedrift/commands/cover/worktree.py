"""The git side of a run: a clean tree, a branch, one commit a test, and undoing a test that was never judged.

Run as a module, it does that undoing. That is what happens when a run is killed.
"""

import base64
import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from slicedrift.codegen.outputs import stays_inside
from slicedrift.commands.cover.journal import RESULTS, RUN_LOG
from slicedrift.core.errors import UsageError
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.project.git import GitError, git, git_command
from slicedrift.toolchain.programs import CannotRun, on_our_death, run

_LOCK_SECONDS = 3
_GIT_SECONDS = 60


class Worktree:
    def __init__(self, root: Path) -> None:
        self.root = root
        try:
            self._prefix = git(root, "rev-parse", "--show-prefix").decode().removesuffix("\n")
            git(root, "rev-parse", "--verify", "HEAD")
        except GitError:
            raise UsageError(f"`cover` commits each test, and {root} is in no git repository with a commit") from None
        self._note = self._git_path("slicedrift-cover.json")
        self._expected_head = self._head()

    def _head(self) -> list[str]:
        """The commit, and the branch."""
        return git(self.root, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD").decode(errors="replace").split()

    def _require_own_branch(self) -> None:
        if self._head() != self._expected_head:
            raise UsageError("the branch was switched or got a commit while `cover` ran, so the run ends here")

    def _require_untouched(self, path: str) -> None:
        """The branch is as this run left it, and the file as it was committed or as this run last wrote it."""
        self._require_own_branch()
        file = self.root / path
        if entry := self._read_note().get(str(file)):
            is_ours = file.exists() and _text(file.read_bytes()) == entry["ours"][-1]
        else:
            is_ours = not self._git("status", "--porcelain", "--ignored", "--untracked-files=all", "--", path)
        if not is_ours:
            raise UsageError(f"{path} changed while `cover` ran, so the run ends here: see `git diff`")

    def _git_path(self, name: str) -> Path:
        return self.root / self._git("rev-parse", "--git-path", name).removesuffix("\n")

    def _git(self, *arguments: str) -> str:
        # A hook that stops drift would stop these commits, whose point is to bring it to light.
        command = git_command("-c", f"core.hooksPath={os.devnull}", "--literal-pathspecs", *arguments)
        try:
            code, output = run(command, self.root, _GIT_SECONDS)
        except CannotRun as reason:
            code, output = 1, str(reason)
        if code:
            raise UsageError(f"git {arguments[0]} failed: {output.strip()}")
        return output

    @contextmanager
    def held(self) -> Iterator[None]:
        """By this run alone. Whatever ends it, no unjudged test stays."""
        with self._locked():
            self.undo()
            with on_our_death([sys.executable, "-P", "-m", __name__, str(self.root)]):
                try:
                    yield
                finally:
                    self.undo()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with self._git_path("slicedrift-cover.lock").open("a") as file:
            if sys.platform != "win32":
                import fcntl

                deadline = time.monotonic() + _LOCK_SECONDS
                while True:
                    with suppress(BlockingIOError):
                        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        break
                    if time.monotonic() > deadline:
                        raise UsageError("another `slicedrift cover` is running in this repository")
                    time.sleep(0.05)
            yield

    def keep_logs_out(self) -> None:
        if tracked := self._git("ls-files", "--", RESULTS, RUN_LOG).split():
            raise UsageError(f"{tracked[0]} is committed, and `cover` writes a log of that name: move it away")
        file = self._git_path("info/exclude")
        old = file.read_bytes() if file.exists() else b""
        folder = "".join(f"\\{char}" if char in "*?[\\" else char for char in self._prefix)
        wanted = [f"/{folder}{name}".encode() for name in (RESULTS, RUN_LOG)]
        if missing := [line for line in wanted if line not in old.splitlines()]:
            if (self.root / RUN_LOG).exists() and not (self.root / RESULTS).exists():
                raise UsageError(f"{RUN_LOG} is not from `cover`, which would write over it: move it away")
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(b"\n".join([*old.splitlines(), *missing, b""]))

    def require_clean(self) -> None:
        """The settings may differ, so that a run can follow `--init` at once. They are never committed here."""
        entries = git(self.root, "status", "--porcelain", "-z", "--no-renames").decode(errors="replace").split("\0")
        if dirty := [entry[3:] for entry in entries if entry and entry[3:] != self._prefix + SETTINGS_FILE]:
            more = f" and {len(dirty) - 3} more" if len(dirty) > 3 else ""
            raise UsageError(f"the work tree is not clean: commit or stash {', '.join(dirty[:3])}{more}")
        try:
            git(self.root, "var", "GIT_COMMITTER_IDENT")
        except GitError:
            raise UsageError("git does not know who commits: set user.name and user.email") from None

    def require_only(self, path: str) -> None:
        """Nothing is put back, as the change may be somebody's work."""
        self._require_untouched(path)
        changed = git(self.root, "diff", "HEAD", "--name-only", "-z").decode(errors="replace").split("\0")
        if others := [one for one in changed if one not in ("", self._prefix + path, self._prefix + SETTINGS_FILE)]:
            raise UsageError(f"{others[0]} changed while a test ran, so the run ends here: see `git diff`")

    def free_branch(self, tag: str) -> str:
        try:
            git(self.root, "check-ref-format", f"refs/heads/autotest/{tag}")
        except GitError:
            raise UsageError(f"--tag {tag} cannot be part of a branch's name") from None
        refs = self._git("for-each-ref", "--format=%(refname)/", "refs/heads", "refs/remotes").casefold()
        names = (f"autotest/{tag}{f'-{number}' if number > 1 else ''}" for number in count(1))
        return next(name for name in names if f"/{name.casefold()}/" not in refs)

    def start_branch(self, name: str) -> None:
        self._require_own_branch()
        self._git("checkout", "--quiet", "-b", name)
        self._expected_head = self._head()

    def try_out(self, path: str, content: bytes) -> None:
        """Changes a file until `commit` or `undo`. What it held is noted first."""
        file, note = self.root / path, self._read_note()
        if not stays_inside(self.root, path) or file.is_symlink():
            raise UsageError(f"{path} cannot be written: it is reached through a symbolic link")
        self._require_untouched(path)
        entry = note.setdefault(str(file), {"before": _text(file.read_bytes()) if file.exists() else None, "ours": []})
        entry["ours"] = [*entry["ours"][-1:], _text(content)]
        try:
            _replace(self._note, json.dumps(note).encode())
            file.parent.mkdir(parents=True, exist_ok=True)
            _replace(file, content)
        except OSError as error:
            raise UsageError(f"{path} cannot be written: {error.strerror}") from None

    def commit(self, path: str, message: str) -> None:
        self._require_untouched(path)
        self._git("add", "--", path)
        self._git("commit", "--quiet", "--message", message, "--", path)
        self._expected_head = self._head()
        self._note.unlink()

    def undo(self) -> None:
        """A file that somebody has changed since, or that did get committed, is left alone."""
        for name, entry in self._read_note().items():
            file = Path(name)
            for leftover in (_temporary(file), *(one for up in file.parents for one in self._configs_in(up))):
                leftover.unlink(missing_ok=True)
            is_ours = file.exists() and _text(file.read_bytes()) in entry["ours"]
            if is_ours and self._git("status", "--porcelain", "--ignored", "--untracked-files=all", "--", name):
                file.unlink() if entry["before"] is None else _replace(file, base64.b64decode(entry["before"]))
                if self._git("diff", "--cached", "--name-only", "--", name):
                    self._git("reset", "--quiet", "--", name)
        self._note.unlink(missing_ok=True)

    def _configs_in(self, folder: Path) -> list[Path]:
        """Those that a type check leaves when it is killed."""
        return list(folder.glob("tsconfig.slicedrift-*.json")) if folder.is_relative_to(self.root) else []

    def _read_note(self) -> dict[str, dict[str, Any]]:
        return dict(json.loads(self._note.read_bytes())) if self._note.exists() else {}


def _text(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _temporary(file: Path) -> Path:
    return file.with_name(f".{file.name}.slicedrift.tmp")


def _replace(file: Path, content: bytes) -> None:
    _temporary(file).write_bytes(content)
    if file.exists():
        _temporary(file).chmod(file.stat().st_mode)
    os.replace(_temporary(file), file)


if __name__ == "__main__":
    worktree = Worktree(Path(sys.argv[1]))
    with worktree._locked():
        worktree.undo()
