"""`slicedrift analyze`."""

from slicedrift import analysis
from slicedrift.cli.console import emit, progress_bar, say, terminal
from slicedrift.cli.outcome import Scope, exit_code_of
from slicedrift.core.jsonio import dump_json
from slicedrift.reports.json_report import as_json


def analyze(
    scope: Scope, dry_run: bool = False, exit_code: bool = False, format_: str = "text", verbose: bool = False
) -> int:
    with progress_bar() as progress:
        result = analysis.analyze(**scope.arguments, dry_run=dry_run, progress=progress)
    if format_ == "json":
        emit(dump_json(as_json(result)))
    else:
        say(terminal(verbose).analyze(result, dry_run))
    return exit_code_of(result, exit_code and result.changed)
