"""`slicedrift check`."""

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


class FailOn(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"
    NEVER = "never"


def check(
    paths: Paths = None,
    format_: Annotated[Format, typer.Option("--format", help="What to print.")] = Format.TEXT,
    fail_on: Annotated[FailOn, typer.Option("--fail-on", help="The mildest severity that exits 1.")] = FailOn.ERROR,
    dialect: DialectOption = None,
    root: Root = None,
    slices: Slices = None,
    jobs: Jobs = None,
    verbose: Verbose = False,
    debug: Debug = False,
) -> None:
    """List where tests and design disagree. Writes nothing.

    Exits 1 on a finding at or above --fail-on, and 2 if some input could not be judged.

    \b
    Examples:
      slicedrift check
      slicedrift check --fail-on warning src/slices/PlanVacation
      slicedrift check --format json
    """
    with progress_bar() as progress:
        result = analysis.check(paths or (), root=root, slices=slices, dialect=dialect, jobs=jobs, progress=progress)
    if format_ is Format.JSON:
        emit(dump_json(as_json(result)))
    else:
        say(terminal(verbose or fail_on is FailOn.NOTE).check(result))
    finish(result, fail_on is not FailOn.NEVER and result.fails(fail_on))
