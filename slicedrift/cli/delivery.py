"""The options that `check` and `audit` share: what fails a run, and where its findings go."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from slicedrift.cli.console import emit, say
from slicedrift.core.findings import Severity
from slicedrift.project.writing import write_file


def strictness(fail_on: str, verbose: bool) -> tuple[Severity | None, bool]:
    """The mildest severity that fails, and whether notes are shown. They are if they can fail the run."""
    threshold = None if fail_on == "never" else Severity(fail_on)
    return threshold, verbose or threshold is Severity.NOTE


def deliver(
    format_: str,
    output: Path | None,
    document: Callable[[], bytes],
    screen_lines: Iterable[str],
    closing_line: Callable[[], str],
) -> None:
    if output:
        write_file(output, document())
        print(closing_line(), file=sys.stderr)
    elif format_ == "text":
        say(screen_lines)
    else:
        emit(document())
