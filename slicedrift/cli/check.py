"""`slicedrift check`."""

from slicedrift import analysis
from slicedrift.cli.console import emit, progress_bar, say, terminal
from slicedrift.cli.outcome import Scope, exit_code_of
from slicedrift.core.jsonio import dump_json
from slicedrift.reports.json_report import as_json


def check(scope: Scope, format_: str = "text", fail_on: str = "error", verbose: bool = False) -> int:
    with progress_bar() as progress:
        result = analysis.check(**scope.arguments, progress=progress)
    if format_ == "json":
        emit(dump_json(as_json(result)))
    else:
        say(terminal(verbose or fail_on == "note").check(result))
    return exit_code_of(result, fail_on != "never" and result.fails(fail_on))
