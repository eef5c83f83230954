"""`slicedrift analyze`."""

import shlex
from pathlib import Path

from slicedrift import analysis
from slicedrift.cli.console import emit, progress_bar, say, terminal
from slicedrift.cli.outcome import Scope, exit_code_of
from slicedrift.core.files import relative
from slicedrift.core.jsonio import dump_json
from slicedrift.drift.plan import Action
from slicedrift.drift.results import Analysis
from slicedrift.project.staged import unstaged_code_slices
from slicedrift.reports.json_report import as_json
from slicedrift.reports.wording import printable


def analyze(
    scope: Scope,
    dry_run: bool = False,
    exit_code: bool = False,
    require_staged: bool = False,
    format_: str = "text",
    verbose: bool = False,
    staged: bool = False,
) -> int:
    result = analyze_and_show(scope, dry_run, format_, verbose, staged or require_staged)
    failed = exit_code and result.changed
    to_stage = []
    if require_staged:
        to_stage = unstaged_code_slices(result.root)
    elif failed and not dry_run:
        to_stage = [result.root / change.path for change in result.changes if change.action is not Action.KEEP]
    if to_stage and format_ == "text":
        say(map(printable, _how_to_stage(to_stage)))
    return exit_code_of(result, failed or bool(to_stage))


def _how_to_stage(paths: list[Path]) -> list[str]:
    listed = " ".join(shlex.quote(relative(path, Path.cwd())) for path in paths)
    return [f"Review and stage {'it' if len(paths) == 1 else 'them'}, then commit again:", f"  git add -- {listed}"]


def analyze_and_show(scope: Scope, dry_run: bool, format_: str, verbose: bool, staged: bool = False) -> Analysis:
    with progress_bar() as progress:
        result = analysis.analyze(**scope.arguments, dry_run=dry_run, staged=staged, progress=progress)
    if format_ == "json":
        emit(dump_json(as_json(result)))
    else:
        say(terminal(verbose).analyze(result, dry_run))
    return result
