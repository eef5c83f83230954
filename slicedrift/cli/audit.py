"""`slicedrift audit`."""

import sys
from pathlib import Path

from slicedrift import analysis
from slicedrift.authoring.audit import run
from slicedrift.authoring.audit.formats import render
from slicedrift.authoring.audit.text import closing_line, for_terminal
from slicedrift.cli.console import emit, progress_bar, say, terminal
from slicedrift.cli.outcome import Scope, exit_code_of
from slicedrift.cli.output import refuse_design, write_file
from slicedrift.core.findings import Severity


def audit(
    scope: Scope,
    format_: str = "text",
    fail_on: str = "error",
    verbose: bool = False,
    output: Path | None = None,
    min_score: int | None = None,
    plan: bool = False,
) -> int:
    if output:
        refuse_design(output)
    with progress_bar() as progress:
        result = run.audit(analysis.check(**scope.arguments, baseline=False, progress=progress), min_score, plan)
    threshold = None if fail_on == "never" else Severity(fail_on)
    verbose = verbose or threshold is Severity.NOTE
    if output:
        write_file(output, render(format_, result, verbose, threshold))
        print(closing_line(result), file=sys.stderr)
    elif format_ == "text":
        say(for_terminal(result, terminal(), verbose))
    else:
        emit(render(format_, result, verbose, threshold))
    fails = threshold is not None and result.analysis.fails(threshold)
    return exit_code_of(result.analysis, fails or result.misses_min_score)
