"""`slicedrift analyze`."""

from slicedrift import analysis
from slicedrift.cli.console import emit, progress_bar, say, terminal
from slicedrift.cli.outcome import Scope, exit_code_of
from slicedrift.core.jsonio import dump_json
from slicedrift.drift.plan import Action
from slicedrift.drift.results import Analysis
from slicedrift.reports.json_report import as_json
from slicedrift.reports.wording import printable


def analyze(
    scope: Scope,
    dry_run: bool = False,
    exit_code: bool = False,
    require_staged: bool = False,
    format_: str = "text",
    verbose: bool = False,
) -> int:
    result = analyze_and_show(scope, dry_run, format_, verbose)
    failed = exit_code and result.changed
    if require_staged or (failed and not dry_run):
        from slicedrift.cli.staging import how_to_stage, unstaged_code_slices

        written = [str(result.root / change.path) for change in result.changes if change.action is not Action.KEEP]
        to_stage = unstaged_code_slices() if require_staged else written
        failed = failed or bool(to_stage)
        if to_stage and format_ == "text":
            say(map(printable, how_to_stage(to_stage)))
    return exit_code_of(result, failed)


def analyze_and_show(scope: Scope, dry_run: bool, format_: str, verbose: bool) -> Analysis:
    with progress_bar() as progress:
        result = analysis.analyze(**scope.arguments, dry_run=dry_run, progress=progress)
    if format_ == "json":
        emit(dump_json(as_json(result)))
    else:
        say(terminal(verbose).analyze(result, dry_run))
    return result
