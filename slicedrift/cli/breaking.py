"""`slicedrift breaking`."""

from functools import partial
from pathlib import Path

import click

from slicedrift.cli import options
from slicedrift.cli.console import terminal
from slicedrift.cli.delivery import deliver, strictness
from slicedrift.cli.exit_codes import exit_code_of
from slicedrift.cli.scope import Scope
from slicedrift.frontends.reading import ReadOptions
from slicedrift.history.breaking.breaking_run import breaking_changes
from slicedrift.project.writing import refuse_design
from slicedrift.reports.formats import render
from slicedrift.reports.wording import closing_line
from slicedrift.workspace import open_projects


@click.command("breaking")
@options.paths
@click.option("--since", metavar="REF", required=True, help="Compare with the commit where HEAD branched from REF.")
@options.format_
@options.fail_on
@options.output
@options.staged
@options.root
@options.slices
@options.jobs
@options.verbose
@options.debug
def command(
    paths: tuple[Path, ...],
    since: str,
    format_: str,
    fail_on: str,
    output: Path | None,
    staged: bool,
    root: Path | None,
    slices: Path | None,
    jobs: int | None,
    verbose: bool,
) -> int:
    """List the changes that stored events would not survive.

    It compares the event types that the source declares, then and now, and needs no model. Exits 1 on a finding at
    or above --fail-on.

    A PATH is a folder, and selects the events that were declared in it. Default: the whole project.

    \b
    Examples:
      slicedrift breaking --since origin/main
      slicedrift breaking --since v1.4.0 --format github
    """
    if output:
        refuse_design(output)
    overrides = Scope(paths, root, slices).overrides._replace(staged=staged)
    result = breaking_changes(open_projects(paths, overrides), since, overrides, ReadOptions(jobs))
    threshold, verbose = strictness(fail_on, verbose)
    document = partial(render, format_, result, verbose, threshold)
    deliver(format_, output, document, terminal(verbose).check(result), partial(closing_line, result))
    return exit_code_of(result, threshold is not None and result.fails(threshold))
