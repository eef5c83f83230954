"""`slicedrift check`."""

from functools import partial
from pathlib import Path

import click

from slicedrift import api
from slicedrift.cli import baseline_update, options
from slicedrift.cli.console import progress_bar, terminal
from slicedrift.cli.delivery import deliver, strictness
from slicedrift.cli.exit_codes import exit_code_of
from slicedrift.cli.options import refuse_with
from slicedrift.cli.scope import Scope
from slicedrift.project.writing import refuse_design
from slicedrift.reports.formats import render
from slicedrift.reports.wording import closing_line


@click.command("check")
@options.paths
@options.slice_names
@options.format_
@options.fail_on
@options.output
@click.option("--since", metavar="REF", help="Only what changed since HEAD branched from REF.")
@click.option("--update-baseline", is_flag=True, help="Accept today's findings, in slicedrift.baseline.")
@click.option(
    "--prune-baseline", is_flag=True, help="Drop the baseline's lines that match nothing. Accepts nothing new."
)
@click.option("--no-baseline", is_flag=True, help="Show accepted findings too.")
@options.staged
@options.watch
@options.dialect
@options.root
@options.slices
@options.jobs
@options.verbose
@options.debug
def command(
    paths: tuple[Path, ...],
    slice_names: tuple[str, ...],
    format_: str,
    fail_on: str,
    output: Path | None,
    since: str | None,
    update_baseline: bool,
    prune_baseline: bool,
    no_baseline: bool,
    staged: bool,
    watch: bool,
    dialect: str | None,
    root: Path | None,
    slices: Path | None,
    jobs: int | None,
    verbose: bool,
) -> int:
    """List where the design and the tests or the source disagree.

    Exits 1 on a finding at or above --fail-on, and 2 if some input could not be judged.

    A PATH is a test file, a folder or a slice.json, and selects slices. Default: the whole project.

    \b
    Examples:
      slicedrift check
      slicedrift check --slice "Plan Vacation" --fail-on warning
      slicedrift check --since origin/main --format github
      slicedrift check --format sarif --output slicedrift.sarif
      slicedrift check --update-baseline
    """
    scope = Scope(paths, root, slices, dialect, jobs, slice_names)
    only_for_checking = {
        "--since": since,
        "--output": output,
        "--no-baseline": no_baseline,
        "--format": format_ != "text",
        "--staged": staged,
        "--slice": slice_names,
        "--watch": watch,
    }
    if update_baseline:
        refuse_with("--update-baseline", {**only_for_checking, "--prune-baseline": prune_baseline})
        return baseline_update.update(scope, with_notes=fail_on == "note")
    if prune_baseline:
        refuse_with("--prune-baseline", only_for_checking)
        return baseline_update.prune(scope)

    if output:
        refuse_design(output)
    threshold, verbose = strictness(fail_on, verbose)

    def show(result: api.Analysis) -> None:
        document = partial(render, format_, result, verbose, threshold)
        deliver(format_, output, document, terminal(verbose).check(result), partial(closing_line, result))

    if watch:
        from slicedrift.cli.watch import run_on_each_save

        # What --output writes would be a save, and start the next run.
        refuse_with("--watch", {"--staged": staged, "--output": output})
        check = partial(api.check_workspaces, overrides=scope.overrides, baseline=not no_baseline, since=since)
        run_on_each_save(scope, check, show, writes=False)
        return 0

    with progress_bar() as progress:
        result = api.check(**scope.arguments, baseline=not no_baseline, since=since, staged=staged, progress=progress)
    show(result)
    return exit_code_of(result, threshold is not None and result.fails(threshold))
