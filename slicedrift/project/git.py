"""Running git. Every call to it goes through this module."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from slicedrift.core.environment import program_environment

# Git sets these for hooks. They are relative to the hook's folder, and would mislead git in any other.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
LINK_MODE = "120000"
SUBMODULE_MODE = "160000"


class GitError(Exception):
    """Git is missing, or it refused."""


def git_root(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if os.path.exists(above / ".git")), None)


def start_git(
    folder: Path,
    *arguments: str,
    environment: Mapping[str, str] | None = None,
    stderr: int = subprocess.PIPE,
    own_group: bool = False,
) -> "subprocess.Popen[bytes]":
    """With pipes for its input and output. In its `own_group`, it can be ended together with all that it starts."""
    # A file-system monitor is a program that the repository names.
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    variables = {name: value for name, value in program_environment().items() if name not in _HOOK_VARIABLES}
    # A partial clone must not fetch what it lacks: judging never needs a network.
    variables |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
    variables |= environment or {}
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            command, cwd=folder, env=variables, stdin=pipe, stdout=pipe, stderr=stderr, start_new_session=own_group
        )
    except OSError as error:
        raise GitError(f"git cannot be run ({error.strerror})") from None


def finish_git(process: "subprocess.Popen[bytes]", subcommand: str, seconds: float | None = None) -> bytes:
    """What git prints. Raises GitError with its complaint, or once it has run for `seconds`."""
    try:
        output, complaint = process.communicate(timeout=seconds)
    except subprocess.TimeoutExpired:
        process.terminate()  # it then removes its lock files
        raise GitError(f"it did not finish in {seconds:.0f} seconds") from None
    if process.returncode:
        raise GitError(complaint.decode(errors="replace").strip() or f"git {subcommand} failed")
    return output


def git(
    folder: Path, *arguments: str, environment: Mapping[str, str] | None = None, seconds: float | None = None
) -> bytes:
    """What git prints. Raises GitError."""
    with start_git(folder, *arguments, environment=environment) as process:
        return finish_git(process, arguments[0], seconds)


def git_line(folder: Path, *arguments: str) -> str:
    """The one line, such as a path or a commit's id, that git prints."""
    return os.fsdecode(git(folder, *arguments)).rstrip("\r\n")


def git_entries(folder: Path, *arguments: str, environment: Mapping[str, str] | None = None) -> list[str]:
    """What a command with `-z` lists."""
    return os.fsdecode(git(folder, *arguments, environment=environment)).split("\0")[:-1]
