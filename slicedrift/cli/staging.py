"""Whether what `analyze` wrote is going to be in the commit."""

import os
import shlex
import subprocess

from slicedrift.core.environment import program_environment
from slicedrift.core.errors import UsageError
from slicedrift.core.model import CODE_SLICE
from slicedrift.project.git import git_command


def unstaged_code_slices() -> list[str]:
    """From the working folder. Git runs there with the hook's own variables, which name the index being committed."""
    options = "-z", "--others", "--modified", "--exclude-standard", "--", f":(top,glob)**/{CODE_SLICE}"
    try:
        done = subprocess.run(
            git_command("ls-files", *options), env=program_environment(), capture_output=True, stdin=subprocess.DEVNULL
        )
    except OSError as error:
        raise UsageError(f"--require-staged needs git: {error.strerror}") from None
    if done.returncode:
        raise UsageError(f"--require-staged needs a git repository: {done.stderr.decode(errors='replace').strip()}")
    return sorted(set(filter(None, os.fsdecode(done.stdout).split("\0"))))


def how_to_stage(paths: list[str]) -> list[str]:
    listed = " ".join(shlex.quote(os.path.relpath(path).replace(os.sep, "/")) for path in paths)
    return [f"Review and stage {'it' if len(paths) == 1 else 'them'}, then commit again:", f"  git add -- {listed}"]
