"""Running the project's own tools, with a time limit."""

import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

TIME_LIMIT = 600
"""In seconds, for each program."""


class CannotRun(Exception):
    """Why a program gave no result."""


def node(folder: Path, arguments: list[str], **environment: str) -> str:
    """All that it printed. Whatever it started ends with it."""
    program = shutil.which("node")
    if program is None:
        raise CannotRun("Node is not installed")
    variables = os.environ | {"NO_COLOR": "1", "FORCE_COLOR": "0"} | environment
    with subprocess.Popen(
        [program, *arguments],
        cwd=folder,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        try:
            return process.communicate(timeout=TIME_LIMIT)[0].decode(errors="replace")
        except subprocess.TimeoutExpired:
            raise CannotRun(f"it did not finish in {TIME_LIMIT} seconds") from None
        finally:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
