"""Standard output and standard error, whatever they are connected to."""

import codecs
import io
import os
import re
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from slicedrift.core.errors import UsageError
from slicedrift.frontends.reading import Progress
from slicedrift.reports.terminal import Terminal
from slicedrift.reports.wording import printable

_QUIET_SECONDS = 0.7
_WIDEST = 120
# GitHub's runner obeys these wherever they are printed, and a title may hold one.
_CI_COMMAND = re.compile(r"(^[ ]*:(?=:)|##(?=\[))(.)", re.MULTILINE)


def _spell_out(error: UnicodeError) -> tuple[str | bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].replace("…", "...")
    return text.encode("ascii", "backslashreplace").decode(), error.end


def prepare_streams() -> None:
    """A console that is not UTF-8 gets escapes for what it lacks, not a crash."""
    codecs.register_error("slicedrift", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="slicedrift")


def terminal(verbose: bool = False) -> Terminal:
    is_screen = sys.stdout.isatty()
    wanted = (is_screen and os.environ.get("TERM") != "dumb") or os.environ.get("FORCE_COLOR", "0") not in ("", "0")
    width = min(os.get_terminal_size(sys.stdout.fileno()).columns or _WIDEST, _WIDEST) if is_screen else _WIDEST
    return Terminal(wanted and not os.environ.get("NO_COLOR"), width, verbose)


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the last flush would fail again
        if not isinstance(error, BrokenPipeError):  # a reader that has seen enough, as `head` does, is no fault
            raise UsageError(f"the output cannot be written: {error.strerror}") from None


def say(lines: Iterable[str]) -> None:
    text = "".join(f"{line}\n" for line in lines)
    text = _CI_COMMAND.sub(r"\1\\\2", text)
    with _writing():
        sys.stdout.write(text)


def emit(document: bytes) -> None:
    """Output for programs is UTF-8 on every console."""
    with _writing():
        sys.stdout.buffer.write(document)


def complain(message: str) -> None:
    print(f"slicedrift: {printable(message)}", file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """Appears only on a terminal, and only once a run turns out to be long."""
    if not sys.stderr.isatty():
        yield None
        return
    started = time.monotonic()
    with ExitStack() as stack:
        bars: list[tuple[Any, Any]] = []

        def update(done: int, total: int) -> None:
            if not bars and time.monotonic() - started > _QUIET_SECONDS:
                from rich.console import Console
                from rich.progress import Progress as Bar

                bar = stack.enter_context(Bar(console=Console(stderr=True), transient=True))
                bars.append((bar, bar.add_task("Reading tests")))
            for bar, task in bars:
                bar.update(task, completed=done, total=total)

        yield update
