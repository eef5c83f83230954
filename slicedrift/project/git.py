"""Asking git. Nothing here changes a repository."""

import os
from pathlib import Path

from slicedrift.core.environment import program_environment

# Git sets these for hooks. They are relative to the hook's folder, and would mislead git in any other.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")


class GitError(Exception):
    """Git is missing, or it refused."""


def git_command(*arguments: str) -> list[str]:
    # A file-system monitor is a program that the repository names.
    return ["git", "-c", "core.fsmonitor=false", *arguments]


def git_environment() -> dict[str, str]:
    kept = {name: value for name, value in program_environment().items() if name not in _HOOK_VARIABLES}
    return kept | {"GIT_OPTIONAL_LOCKS": "0"}


def git(folder: Path, *arguments: str) -> bytes:
    import subprocess

    try:
        done = subprocess.run(
            git_command(*arguments), cwd=folder, env=git_environment(), stdin=subprocess.DEVNULL, capture_output=True
        )
    except OSError as error:
        raise GitError(f"git cannot be run ({error.strerror})") from None
    if done.returncode:
        raise GitError(done.stderr.decode(errors="replace").strip() or f"git {arguments[0]} failed")
    return done.stdout


def git_root(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if os.path.exists(above / ".git")), None)
