"""`slicedrift audit`."""

from functools import partial
from pathlib import Path

import click

from slicedrift.audit import run
from slicedrift.audit.audit_formats import render
from slicedrift.audit.audit_text import closing_line, for_terminal
from slicedrift.cli import options
from slicedrift.cli.console import progress_bar, terminal
from slicedrift.cli.delivery import deliver, strictness
from slicedrift.cli.exit_codes import exit_code_of
from slicedrift.cli.scope import Scope
from slicedrift.core.errors import UsageError
from slicedrift.frontends.reading import ReadOptions
from slicedrift.project.writing import refuse_design


@click.command("audit")
@options.paths
@click.option(
    "--min-score", metavar="N", type=click.IntRange(min=0, max=100), help="Exit 1 if a test file scores less."
)
@click.option("--plan", is_flag=True, help="Also say which kinds of test each slice calls for, and which it has.")
@options.format_
@options.fail_on
@options.output
@options.root
@options.slices
@options.jobs
@options.verbose
@options.debug
def command(
    paths: tuple[Path, ...],
    min_score: int | None,
    plan: bool,
    format_: str,
    fail_on: str,
    output: Path | None,
    root: Path | None,
    slices: Path | None,
    jobs: int | None,
    verbose: bool,
) -> int:
    """Find tests that check nothing, and score each test file.

    Runs none of your code. Exits 1 on a finding at or above --fail-on or a score below --min-score, and 2 if some input
    could not be judged.

    A PATH is a test file, a folder, or a slice.json for its slice's tests. Default: the whole project.

    \b
    Examples:
      slicedrift audit
      slicedrift audit --min-score 80 src/slices/PlanVacation
      slicedrift audit --plan
      slicedrift audit --format sarif --output audit.sarif
    """
    if plan and format_ not in ("text", "json", "markdown"):
        raise UsageError(f"--plan cannot be used with --format {format_}: choose text, json or markdown")
    if output:
        refuse_design(output)
    projects = Scope(paths, root, slices).projects()
    with progress_bar() as progress:
        result = run.audit(projects, ReadOptions(jobs, progress), min_score, plan, paths)
    threshold, verbose = strictness(fail_on, verbose)
    document = partial(render, format_, result, verbose, threshold)
    deliver(format_, output, document, for_terminal(result, terminal(), verbose), partial(closing_line, result))
    fails = threshold is not None and result.analysis.fails(threshold)
    return exit_code_of(result.analysis, fails or result.misses_min_score)
