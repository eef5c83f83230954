"""`slicedrift audit`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from slicedrift.authoring.audit import run
from slicedrift.authoring.audit.formats import render
from slicedrift.authoring.audit.text import closing_line, for_terminal
from slicedrift.cli.console import terminal
from slicedrift.cli.delivery import deliver, strictness
from slicedrift.cli.exit_codes import exit_code_of
from slicedrift.cli.options import (
    Debug,
    FailOn,
    FailOnOption,
    Format,
    FormatOption,
    Jobs,
    Output,
    Root,
    Slices,
    Verbose,
    paths_argument,
)
from slicedrift.cli.scope import Scope
from slicedrift.core.errors import UsageError
from slicedrift.project.writing import refuse_design


def command(
    paths: Annotated[
        list[Path] | None,
        paths_argument("Test files, folders, or slice.json files for their slices' tests. Default: the whole project."),
    ] = None,
    min_score: Annotated[
        int | None,
        typer.Option("--min-score", min=0, max=100, metavar="N", help="Exit 1 if a test file scores less."),
    ] = None,
    plan: Annotated[
        bool, typer.Option("--plan", help="Also say which kinds of test each slice calls for, and which it has.")
    ] = False,
    format_: FormatOption = Format.TEXT,
    fail_on: FailOnOption = FailOn.ERROR,
    output: Output = None,
    root: Root = None,
    slices: Slices = None,
    jobs: Jobs = None,
    verbose: Verbose = False,
    debug: Debug = False,
) -> None:
    """Find tests that check nothing, and score each test file.

    Runs none of your code. Exits 1 on a finding at or above --fail-on or a score below --min-score, and 2 if some input
    could not be judged.

    \b
    Examples:
      slicedrift audit
      slicedrift audit --min-score 80 src/slices/PlanVacation
      slicedrift audit --plan
      slicedrift audit --format sarif --output audit.sarif
    """
    if plan and format_ not in (Format.TEXT, Format.JSON, Format.MARKDOWN):
        raise UsageError(f"--plan cannot be used with --format {format_}: choose text, json or markdown")
    if output:
        refuse_design(output)
    result = run.audit(Scope(paths, root, slices, jobs=jobs).judge(), min_score, plan)
    threshold, verbose = strictness(fail_on, verbose)
    document = partial(render, format_, result, verbose, threshold)
    deliver(format_, output, document, for_terminal(result, terminal(), verbose), partial(closing_line, result))
    fails = threshold is not None and result.analysis.fails(threshold)
    raise typer.Exit(exit_code_of(result.analysis, fails or result.misses_min_score))
