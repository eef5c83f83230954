"""Asking git. Nothing here changes a repository."""

import os
from pathlib import Path

from slicedrift.core.environment import program_environment

# Git sets these for hooks. They are relative to the hook's folder, and would mislead git in any other.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
LINK_MODE = "120000"
SUBMODULE_MODE = "160000"


class GitError(Exception):
    """Git is missing, or it refused."""


def git_command(*arguments: str) -> list[str]:
    # A file-system monitor is a program that the repository names.
    return ["git", "-c", "core.fsmonitor=false", *arguments]


def git_environment() -> dict[str, str]:
    kept = {name: value for name, value in program_environment().items() if name not in _HOOK_VARIABLES}
    # A partial clone must not fetch what it lacks: judging never needs a network.
    return kept | {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}


def git_on_index(top: Path, *arguments: str) -> bytes:
    """On the index that is being committed: `git commit --all` and `git commit FILE` hand their hooks another."""
    named = os.environ.get("GIT_INDEX_FILE")
    if not named or not _is_index_of(top, top / named):
        return git(top, *arguments)
    return git(top, *arguments, environment={"GIT_INDEX_FILE": str(top / named)})


def _is_index_of(top: Path, index: Path) -> bool:
    """A hook may judge a project in another repository than its own, such as a submodule."""
    if not (index.parent / "HEAD").exists():
        return index.exists()
    return index.parent.samefile(os.fsdecode(git(top, "rev-parse", "--absolute-git-dir").rstrip(b"\r\n")))


def git(folder: Path, *arguments: str, environment: dict[str, str] | None = None) -> bytes:
    import subprocess

    variables = git_environment() | (environment or {})
    try:
        done = subprocess.run(
            git_command(*arguments), cwd=folder, env=variables, stdin=subprocess.DEVNULL, capture_output=True
        )
    except OSError as error:
        raise GitError(f"git cannot be run ({error.strerror})") from None
    if done.returncode:
        raise GitError(done.stderr.decode(errors="replace").strip() or f"git {arguments[0]} failed")
    return done.stdout


def git_root(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if os.path.exists(above / ".git")), None)
