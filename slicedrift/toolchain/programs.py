"""Running a project's own programs. Each has a time limit, and ends when slicedrift does, even if that is killed."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from slicedrift.core.environment import program_environment

TIME_LIMIT = 600
"""In seconds, for each program."""

Command = str | list[str]
"""Text goes through the shell, as an npm script does."""


class CannotRun(Exception):
    """A program gave no result. The message says why."""


class TimedOut(CannotRun):
    """A program did not finish within its time limit."""


class Finished(NamedTuple):
    """A program's exit code, and all that it printed."""

    code: int
    output: str


def node_program() -> str:
    program = shutil.which("node")
    if program is None:
        raise CannotRun("Node is not installed")
    return program


def python_program(root: Path) -> str:
    """The Python of the project's virtual environment, where it has one."""
    for folder in (".venv", "venv"):
        for program in ("bin/python", "Scripts/python.exe"):
            if (root / folder / program).exists():
                return str(root / folder / program)
    if getattr(sys, "frozen", False):  # in the npm package, `sys.executable` is slicedrift and no Python
        return shutil.which("python3") or shutil.which("python") or "python3"
    return shutil.which("python3") or sys.executable


def _environment_in(folder: Path) -> dict[str, str]:
    """Without keys and colours, and with the programs of npm packages on the path, as in an npm script."""
    npm_folders = [str(above / "node_modules" / ".bin") for above in (folder, *folder.parents)]
    search_path = os.pathsep.join([*filter(os.path.isdir, npm_folders), os.environ.get("PATH", "")])
    return program_environment() | {"NO_COLOR": "1", "FORCE_COLOR": "0", "PATH": search_path}


@contextmanager
def on_our_death(command: list[str]) -> Iterator[None]:
    """Has a command run if this process is killed inside the block. A shell waits for our pipe to close."""
    if os.name != "posix":
        yield
        return
    waiting = ["sh", "-c", 'read _; exec "$@"', "sh", *command]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        waiting, env=program_environment(), stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
    ) as guard:
        try:
            yield
        finally:
            guard.kill()


@contextmanager
def started(
    command: Command, folder: Path, environment: Mapping[str, str] | None = None, **streams: Any
) -> Iterator[subprocess.Popen[bytes]]:
    """Starts a program. It ends with the block, and so do the processes that it has started."""
    variables = _environment_in(folder)
    variables.update(environment or {})
    try:
        process = subprocess.Popen(
            command, shell=isinstance(command, str), cwd=folder, env=variables, start_new_session=True, **streams
        )
    except OSError as error:
        raise CannotRun(f"{error.filename or 'it'} cannot be started: {error.strerror}") from None
    except ValueError as error:  # an argument holds a null character
        raise CannotRun(f"it cannot be started: {error}") from None
    with ExitStack() as stack:
        try:
            stack.enter_context(on_our_death(["sh", "-c", f"kill -s KILL -- -{process.pid}"]))
            yield process
        finally:
            _kill_with_children(process)


def _kill_with_children(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        else:  # `process.kill` would end only `cmd`, and not the program that it has started
            kill_tree = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
            subprocess.run(kill_tree, env=program_environment(), capture_output=True, check=False)
    process.wait()


@contextmanager
def temporary_file(file: Path, content: bytes) -> Iterator[None]:
    """A file that a program needs inside the project. It is removed after the block, and after a kill too."""
    with on_our_death(["rm", "-f", "--", str(file)]):
        try:
            file.unlink(missing_ok=True)  # a link is not written through
            file.write_bytes(content)
            yield
        finally:
            with suppress(OSError):
                file.unlink()


class Running:
    """A program that has been started, and whose time is counting."""

    def __init__(self, process: subprocess.Popen[bytes], output: IO[bytes], time_limit: float) -> None:
        self._process = process
        self._output = output
        self._time_limit = time_limit
        self._deadline = time.monotonic() + time_limit

    def finish(self) -> Finished:
        try:
            code = self._process.wait(max(self._deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            raise TimedOut(f"it did not finish in {self._time_limit:.0f} seconds") from None
        self._output.seek(0)
        return Finished(code, self._output.read().decode(errors="replace"))


@contextmanager
def running(command: Command, folder: Path, time_limit: float = TIME_LIMIT, **environment: str) -> Iterator[Running]:
    # The output goes to a file, because a process that lingers would keep a pipe open.
    with (
        tempfile.TemporaryFile() as output,
        started(command, folder, environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output) as process,
    ):
        yield Running(process, output, time_limit)


def run(command: Command, folder: Path, time_limit: float = TIME_LIMIT, **environment: str) -> Finished:
    with running(command, folder, time_limit, **environment) as program:
        return program.finish()
