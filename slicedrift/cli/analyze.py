"""`slicedrift analyze`."""

from enum import StrEnum
from typing import Annotated

import typer

from slicedrift import analysis
from slicedrift.cli.console import emit, progress_bar, say, terminal
from slicedrift.cli.options import Debug, DialectOption, Jobs, Paths, Root, Slices, Verbose
from slicedrift.cli.outcome import finish
from slicedrift.core.jsonio import dump_json
from slicedrift.reports.json_report import as_json


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def analyze(
    paths: Paths = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be done, and write nothing.")] = False,
    exit_code: Annotated[
        bool, typer.Option("--exit-code", help="Exit 1 if a file was created, changed or removed.")
    ] = False,
    format_: Annotated[Format, typer.Option("--format", help="What to print.")] = Format.TEXT,
    dialect: DialectOption = None,
    root: Root = None,
    slices: Slices = None,
    jobs: Jobs = None,
    verbose: Verbose = False,
    debug: Debug = False,
) -> None:
    """Bring each slice's code-slice.json up to date.

    The file holds the tests that the design lacks, and is removed when there are none. Designs are never written.

    \b
    Examples:
      slicedrift analyze
      slicedrift analyze src/slices/ActivateShift/ActivateShift.test.ts
      slicedrift analyze --dry-run src/slices
    """
    with progress_bar() as progress:
        result = analysis.analyze(
            paths or (), root=root, slices=slices, dialect=dialect, dry_run=dry_run, jobs=jobs, progress=progress
        )
    if format_ is Format.JSON:
        emit(dump_json(as_json(result)))
    else:
        say(terminal(verbose).analyze(result, dry_run))
    finish(result, exit_code and result.changed)
