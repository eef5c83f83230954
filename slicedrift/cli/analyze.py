"""`slicedrift analyze`."""

import shlex
from functools import partial
from pathlib import Path

import click

from slicedrift import api
from slicedrift.cli import options
from slicedrift.cli.console import emit, progress_bar, say, terminal
from slicedrift.cli.exit_codes import exit_code_of
from slicedrift.cli.options import refuse_with
from slicedrift.cli.scope import Scope
from slicedrift.core.jsonio import dump_json
from slicedrift.core.paths import relative
from slicedrift.drift.code_slice.plan import Action
from slicedrift.drift.results import Analysis
from slicedrift.project.staged import unstaged_code_slices
from slicedrift.reports.analyze_text import analyze_text
from slicedrift.reports.json_report import as_json
from slicedrift.reports.wording import printable


@click.command("analyze")
@options.paths
@options.slice_names
@click.option("--dry-run", is_flag=True, help="Say what would be done, and write nothing.")
@click.option("--exit-code", is_flag=True, help="Exit 1 if a file was created, changed or removed.")
@click.option("--require-staged", is_flag=True, help="As --staged, and exit 1 while a code-slice.json is not staged.")
@options.staged
@options.watch
@click.option(
    "--format", "format_", type=click.Choice(["text", "json"]), default="text", show_default=True, help="What to print."
)
@options.dialect
@options.root
@options.slices
@options.jobs
@options.verbose
@options.debug
def command(
    paths: tuple[Path, ...],
    slice_names: tuple[str, ...],
    dry_run: bool,
    exit_code: bool,
    require_staged: bool,
    staged: bool,
    watch: bool,
    format_: str,
    dialect: str | None,
    root: Path | None,
    slices: Path | None,
    jobs: int | None,
    verbose: bool,
) -> int:
    """Bring each slice's code-slice.json up to date.

    The file holds the tests that the design lacks, and is removed when there are none. Designs are never written.

    A PATH is a test file, a folder or a slice.json, and selects slices. Default: the whole project.

    \b
    Examples:
      slicedrift analyze
      slicedrift analyze src/slices/ActivateShift/ActivateShift.test.ts
      slicedrift analyze --dry-run src/slices
    """
    scope = Scope(paths, root, slices, dialect, jobs, slice_names)
    show = partial(_show, format_=format_, dry_run=dry_run, verbose=verbose)
    if watch:
        from slicedrift.cli.watch import run_on_each_save

        refuse_with("--watch", {"--exit-code": exit_code, "--require-staged": require_staged, "--staged": staged})
        run_on_each_save(scope, partial(api.analyze_workspaces, dry_run=dry_run), show, writes=True)
        return 0

    with progress_bar() as progress:
        result = api.analyze(**scope.arguments, dry_run=dry_run, staged=staged or require_staged, progress=progress)
    show(result)
    failed = exit_code and result.changed
    to_stage = []
    if require_staged:
        to_stage = unstaged_code_slices(result.root)
    elif failed and not dry_run:
        to_stage = _written(result)
    if to_stage and format_ == "text":
        say(map(printable, _how_to_stage(to_stage)))
    return exit_code_of(result, failed or bool(to_stage))


def _show(result: Analysis, format_: str, dry_run: bool, verbose: bool) -> None:
    if format_ == "json":
        emit(dump_json(as_json(result)))
    else:
        say(analyze_text(terminal(verbose), result, dry_run))


def _written(result: Analysis) -> list[Path]:
    return [result.root / change.path for change in result.changes if change.action is not Action.KEEP]


def _how_to_stage(paths: list[Path]) -> list[str]:
    listed = " ".join(shlex.quote(relative(path, Path.cwd())) for path in paths)
    them = "it" if len(paths) == 1 else "them"
    return [f"Review and stage {them}, then commit again:", f"  git add -- {listed}"]
