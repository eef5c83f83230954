"""The git side of a run: a clean tree, a branch, one commit a test, and undoing a test that was never judged.

Run as a module, it does that undoing. That is what happens when a run is killed.
"""

import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from slicedrift.commands.cover.journal import RESULTS, RUN_LOG
from slicedrift.commands.cover.undo_note import UndoNote, remove_temporaries_of
from slicedrift.core.errors import UsageError
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.project.git import GitError, finish_git, git, git_entries, git_line, start_git
from slicedrift.project.writing import replace_file, stays_inside
from slicedrift.toolchain.programs import on_our_death

_LOCK_SECONDS = 3
_GIT_SECONDS = 60
_MOST_NAMED_FILES = 3
_LITERAL_PATHS = {"GIT_LITERAL_PATHSPECS": "1"}
# A hook that stops drift would stop these commits, whose point is to bring it to light.
_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")


class Worktree:
    """The user's git work tree, in which a run changes and commits only its own tests."""

    def __init__(self, root: Path) -> None:
        self.root = root
        try:
            self._prefix = git_line(root, "rev-parse", "--show-prefix")
            git(root, "rev-parse", "--verify", "HEAD")
        except GitError:
            raise UsageError(f"`cover` commits each test, and {root} is in no git repository with a commit") from None
        self._note = UndoNote(self._git_path("slicedrift-cover.json"))
        self._expected_head = self._head()

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps other runs out. Whatever ends this one, no unjudged test stays."""
        with self.locked():
            self.undo()
            # In the npm package, `npm/entry.py` answers to these arguments as Python does.
            with on_our_death([sys.executable, "-P", "-m", __name__, str(self.root)]):
                try:
                    yield
                finally:
                    self.undo()

    @contextmanager
    def locked(self) -> Iterator[None]:
        lock = FileLock(self._git_path("slicedrift-cover.lock"), timeout=_LOCK_SECONDS)
        try:
            acquired = lock.acquire()
        except Timeout:
            raise UsageError("another `slicedrift cover` is running in this repository") from None
        with acquired:
            yield

    def keep_logs_out(self) -> None:
        """Lists the two logs in `.git/info/exclude`."""
        if tracked := self._ask_git("ls-files", "--", RESULTS, RUN_LOG).split():
            raise UsageError(f"{tracked[0]} is committed, and `cover` writes a log of that name: move it away")
        file = self._git_path("info/exclude").resolve()
        lines = file.read_bytes().splitlines() if file.exists() else []
        escaped_folder = re.sub(r"[*?\[\\]", r"\\\g<0>", self._prefix)
        wanted = [os.fsencode(f"/{escaped_folder}{name}") for name in (RESULTS, RUN_LOG)]
        missing = [line for line in wanted if line not in lines]
        if not missing:
            return
        if (self.root / RUN_LOG).exists() and not (self.root / RESULTS).exists():
            raise UsageError(f"{RUN_LOG} is not from `cover`, which would write over it: move it away")
        replace_file(file, b"\n".join([*lines, *missing, b""]))

    def require_clean(self) -> None:
        """The settings may differ, so that a run can follow `--init` at once. They are never committed here."""
        entries = git_entries(self.root, "status", "--porcelain", "-z", "--no-renames")
        changed = [entry[len("XY ") :] for entry in entries]
        if dirty := [path for path in changed if path != self._prefix + SETTINGS_FILE]:
            named = ", ".join(dirty[:_MOST_NAMED_FILES])
            if len(dirty) > _MOST_NAMED_FILES:
                named += f" and {len(dirty) - _MOST_NAMED_FILES} more"
            raise UsageError(f"the work tree is not clean: commit or stash {named}")
        try:
            git(self.root, "var", "GIT_COMMITTER_IDENT")
        except GitError:
            raise UsageError("git does not know who commits: set user.name and user.email") from None

    def require_no_change_but(self, path: str) -> None:
        """Another change is not put back, as it may be somebody's work."""
        self._require_untouched(path)
        changed = git_entries(self.root, "diff", "HEAD", "--name-only", "-z")
        allowed = (self._prefix + path, self._prefix + SETTINGS_FILE)
        if others := [other for other in changed if other not in allowed]:
            raise UsageError(f"{others[0]} changed while a test ran, so the run ends here: see `git diff`")

    def free_branch(self, tag: str) -> str:
        """`autotest/TAG`, with `-2`, `-3` and so on if that is taken."""
        try:
            git(self.root, "check-ref-format", f"refs/heads/autotest/{tag}")
        except GitError:
            raise UsageError(f"--tag {tag} cannot be part of a branch's name") from None
        taken = self._ask_git("for-each-ref", "--format=%(refname)/", "refs/heads", "refs/remotes").casefold()
        name = f"autotest/{tag}"
        numbers = count(2)
        while f"/{name.casefold()}/" in taken:
            name = f"autotest/{tag}-{next(numbers)}"
        return name

    def start_branch(self, name: str) -> None:
        self._require_own_branch()
        self._change_with_git("checkout", "--quiet", "-b", name)
        self._expected_head = self._head()

    def try_out(self, path: str, content: bytes) -> None:
        """Changes a file until `commit` or `undo`. What it held is noted first."""
        file = self.root / path
        if not stays_inside(self.root, path) or file.is_symlink():
            raise UsageError(f"{path} cannot be written: it is reached through a symbolic link")
        self._require_untouched(path)
        try:
            self._note.add(file, content)
            replace_file(file, content)
        except OSError as error:
            raise UsageError(f"{path} cannot be written: {error.strerror}") from None

    def commit(self, path: str, message: str) -> None:
        self._require_untouched(path)
        self._change_with_git("add", "--", path)
        self._change_with_git("commit", "--quiet", "--message", message, "--", path)
        self._expected_head = self._head()
        self._note.clear()

    def undo(self) -> None:
        """A file that somebody has changed since, or that did get committed, is left alone."""
        for file, edit in self._note.read().items():
            self._remove_leftovers(file)
            is_ours = file.exists() and file.read_bytes() in edit.ours
            if not is_ours or not self._is_uncommitted(str(file)):
                continue
            if edit.before is None:
                file.unlink()
            else:
                replace_file(file, edit.before)
            if self._ask_git("diff", "--cached", "--name-only", "--", str(file)):
                self._change_with_git("reset", "--quiet", "--", str(file))
        self._note.clear()

    def _remove_leftovers(self, file: Path) -> None:
        """What a kill leaves of writing the file, and of checking its types."""
        remove_temporaries_of(file)
        for folder in file.parents:
            if folder.is_relative_to(self.root):
                for config in folder.glob("tsconfig.slicedrift-*.json"):
                    config.unlink(missing_ok=True)

    def _require_own_branch(self) -> None:
        if self._head() != self._expected_head:
            raise UsageError("the branch was switched or got a commit while `cover` ran, so the run ends here")

    def _require_untouched(self, path: str) -> None:
        """The branch is as this run left it, and the file as it was committed or as this run last wrote it."""
        self._require_own_branch()
        file = self.root / path
        if edit := self._note.read().get(file):
            is_untouched = file.exists() and file.read_bytes() == edit.ours[-1]
        else:
            is_untouched = not self._is_uncommitted(path)
        if not is_untouched:
            raise UsageError(f"{path} changed while `cover` ran, so the run ends here: see `git diff`")

    def _is_uncommitted(self, path: str) -> bool:
        return bool(self._ask_git("status", "--porcelain", "--ignored", "--untracked-files=all", "--", path))

    def _head(self) -> bytes:
        """The commit and the branch."""
        return git(self.root, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD")

    def _git_path(self, name: str) -> Path:
        return self.root / self._ask_git("rev-parse", "--git-path", name).removesuffix("\n")

    def _ask_git(self, *arguments: str) -> str:
        with _reporting_failure_of(arguments[0]):
            return os.fsdecode(git(self.root, *arguments, environment=_LITERAL_PATHS, seconds=_GIT_SECONDS))

    def _change_with_git(self, *arguments: str) -> None:
        """Git ends with this run. A commit that went on after a kill would race with the undoing of its test."""
        with (
            _reporting_failure_of(arguments[0]),
            start_git(self.root, *_NO_HOOKS, *arguments, environment=_LITERAL_PATHS, own_group=True) as process,
            on_our_death(["sh", "-c", f"kill -s TERM -- -{process.pid}"]),
        ):
            try:
                finish_git(process, arguments[0], _GIT_SECONDS)
            finally:
                if process.returncode is None and hasattr(os, "killpg"):
                    with suppress(OSError):
                        os.killpg(process.pid, signal.SIGTERM)
                process.wait()


@contextmanager
def _reporting_failure_of(subcommand: str) -> Iterator[None]:
    try:
        yield
    except GitError as error:
        raise UsageError(f"git {subcommand} failed: {error}") from None


if __name__ == "__main__":
    worktree = Worktree(Path(sys.argv[1]))
    with worktree.locked():
        worktree.undo()
