"""`slicedrift analyze`."""

import shlex
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from slicedrift import api
from slicedrift.cli.console import emit, progress_bar, say, terminal
from slicedrift.cli.exit_codes import exit_code_of
from slicedrift.cli.options import (
    Debug,
    DialectOption,
    Jobs,
    Paths,
    Root,
    Slices,
    Staged,
    Verbose,
    refuse_with,
)
from slicedrift.cli.scope import Scope
from slicedrift.core.jsonio import dump_json
from slicedrift.core.paths import relative
from slicedrift.drift.code_slice.plan import Action
from slicedrift.drift.results import Analysis
from slicedrift.project.staged import unstaged_code_slices
from slicedrift.reports.json_report import as_json
from slicedrift.reports.wording import printable


class AnalyzeFormat(StrEnum):
    """What `analyze` can print."""

    TEXT = "text"
    JSON = "json"


def command(
    paths: Paths = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be done, and write nothing.")] = False,
    exit_code: Annotated[
        bool, typer.Option("--exit-code", help="Exit 1 if a file was created, changed or removed.")
    ] = False,
    require_staged: Annotated[
        bool, typer.Option("--require-staged", help="As --staged, and exit 1 while a code-slice.json is not staged.")
    ] = False,
    staged: Staged = False,
    watch: Annotated[bool, typer.Option("--watch", help="Run again on each save. Needs the extra `watch`.")] = False,
    format_: Annotated[AnalyzeFormat, typer.Option("--format", help="What to print.")] = AnalyzeFormat.TEXT,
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
    scope = Scope(paths, root, slices, dialect, jobs)
    show = partial(_show, format_=format_, dry_run=dry_run, verbose=verbose)
    if watch:
        from slicedrift.cli.watch import watch as analyze_on_each_save

        refuse_with("--watch", {"--exit-code": exit_code, "--require-staged": require_staged, "--staged": staged})
        analyze_on_each_save(scope, dry_run, show)
        return

    with progress_bar() as progress:
        result = api.analyze(**scope.arguments, dry_run=dry_run, staged=staged or require_staged, progress=progress)
    show(result)
    failed = exit_code and result.changed
    to_stage = []
    if require_staged:
        to_stage = unstaged_code_slices(result.root)
    elif failed and not dry_run:
        to_stage = _written(result)
    if to_stage and format_ is AnalyzeFormat.TEXT:
        say(map(printable, _how_to_stage(to_stage)))
    raise typer.Exit(exit_code_of(result, failed or bool(to_stage)))


def _show(result: Analysis, format_: AnalyzeFormat, dry_run: bool, verbose: bool) -> None:
    if format_ is AnalyzeFormat.JSON:
        emit(dump_json(as_json(result)))
    else:
        say(terminal(verbose).analyze(result, dry_run))


def _written(result: Analysis) -> list[Path]:
    return [result.root / change.path for change in result.changes if change.action is not Action.KEEP]


def _how_to_stage(paths: list[Path]) -> list[str]:
    listed = " ".join(shlex.quote(relative(path, Path.cwd())) for path in paths)
    them = "it" if len(paths) == 1 else "them"
    return [f"Review and stage {them}, then commit again:", f"  git add -- {listed}"]
