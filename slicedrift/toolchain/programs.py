"""Running the project's own tools. Each has a time limit, and ends with us, however we end."""

import os
import shutil
import signal
import subprocess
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
    """Why a program gave no result."""


class TimedOut(CannotRun):
    pass


class Finished(NamedTuple):
    code: int
    output: str


def node_program() -> str:
    program = shutil.which("node")
    if program is None:
        raise CannotRun("Node is not installed")
    return program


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
    """Whatever the program starts ends with the block."""
    tools = [str(above / "node_modules" / ".bin") for above in (folder, *folder.parents)]
    search_path = os.pathsep.join([*filter(os.path.isdir, tools), os.environ.get("PATH", "")])
    variables = program_environment() | {"NO_COLOR": "1", "FORCE_COLOR": "0", "PATH": search_path}
    variables.update(environment or {})
    try:
        process = subprocess.Popen(
            command, shell=isinstance(command, str), cwd=folder, env=variables, start_new_session=True, **streams
        )
    except OSError as error:
        raise CannotRun(f"{error.filename or 'it'} cannot be started: {error.strerror}") from None
    with ExitStack() as stack:
        try:
            stack.enter_context(on_our_death(["sh", "-c", f"kill -s KILL -- -{process.pid}"]))
            yield process
        finally:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
            process.wait()


@contextmanager
def temporary_file(file: Path, content: bytes) -> Iterator[None]:
    """For a tool that needs it inside the project. It is gone afterwards, after a kill too."""
    with on_our_death(["rm", "-f", "--", str(file)]):
        try:
            file.unlink(missing_ok=True)  # a link is not written through
            file.write_bytes(content)
            yield
        finally:
            with suppress(OSError):
                file.unlink()


class Running:
    def __init__(self, process: subprocess.Popen[bytes], output: IO[bytes], time_limit: float) -> None:
        self._process, self._output, self._time_limit = process, output, time_limit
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
    # A file and no pipe, which a process that lingers would keep open.
    with (
        tempfile.TemporaryFile() as output,
        started(command, folder, environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output) as process,
    ):
        yield Running(process, output, time_limit)


def run(command: Command, folder: Path, time_limit: float = TIME_LIMIT, **environment: str) -> Finished:
    with running(command, folder, time_limit, **environment) as program:
        return program.finish()
