"""`slicedrift check`."""

from functools import partial
from typing import Annotated

import typer

from slicedrift import api
from slicedrift.cli import baseline_update
from slicedrift.cli.console import progress_bar, terminal
from slicedrift.cli.delivery import deliver, strictness
from slicedrift.cli.exit_codes import exit_code_of
from slicedrift.cli.options import (
    Debug,
    DialectOption,
    FailOn,
    FailOnOption,
    Format,
    FormatOption,
    Jobs,
    Output,
    Paths,
    Root,
    Slices,
    Staged,
    Verbose,
    refuse_with,
)
from slicedrift.cli.scope import Scope
from slicedrift.project.writing import refuse_design
from slicedrift.reports.formats import render
from slicedrift.reports.wording import closing_line


def command(
    paths: Paths = None,
    format_: FormatOption = Format.TEXT,
    fail_on: FailOnOption = FailOn.ERROR,
    output: Output = None,
    since: Annotated[
        str | None, typer.Option("--since", metavar="REF", help="Only what changed since HEAD branched from REF.")
    ] = None,
    update_baseline: Annotated[
        bool, typer.Option("--update-baseline", help="Accept today's findings, in slicedrift.baseline.")
    ] = False,
    prune_baseline: Annotated[
        bool,
        typer.Option("--prune-baseline", help="Drop the baseline's lines that match nothing. Accepts nothing new."),
    ] = False,
    no_baseline: Annotated[bool, typer.Option("--no-baseline", help="Show accepted findings too.")] = False,
    staged: Staged = False,
    dialect: DialectOption = None,
    root: Root = None,
    slices: Slices = None,
    jobs: Jobs = None,
    verbose: Verbose = False,
    debug: Debug = False,
) -> None:
    """List where tests and design disagree.

    Exits 1 on a finding at or above --fail-on, and 2 if some input could not be judged.

    \b
    Examples:
      slicedrift check
      slicedrift check --fail-on warning src/slices/PlanVacation
      slicedrift check --since origin/main --format github
      slicedrift check --format sarif --output slicedrift.sarif
      slicedrift check --update-baseline
    """
    scope = Scope(paths, root, slices, dialect, jobs)
    only_for_checking = {
        "--since": since,
        "--output": output,
        "--no-baseline": no_baseline,
        "--format": format_ is not Format.TEXT,
        "--staged": staged,
    }
    if update_baseline:
        refuse_with("--update-baseline", {**only_for_checking, "--prune-baseline": prune_baseline})
        raise typer.Exit(baseline_update.update(scope, with_notes=fail_on is FailOn.NOTE))
    if prune_baseline:
        refuse_with("--prune-baseline", only_for_checking)
        raise typer.Exit(baseline_update.prune(scope))

    if output:
        refuse_design(output)
    with progress_bar() as progress:
        result = api.check(**scope.arguments, baseline=not no_baseline, since=since, staged=staged, progress=progress)
    threshold, verbose = strictness(fail_on, verbose)
    document = partial(render, format_, result, verbose, threshold)
    deliver(format_, output, document, terminal(verbose).check(result), partial(closing_line, result))
    raise typer.Exit(exit_code_of(result, threshold is not None and result.fails(threshold)))
