"""`slicedrift audit`."""

from functools import partial
from pathlib import Path

from slicedrift import analysis
from slicedrift.authoring.audit import run
from slicedrift.authoring.audit.formats import render
from slicedrift.authoring.audit.text import closing_line, for_terminal
from slicedrift.cli.console import progress_bar, terminal
from slicedrift.cli.findings import deliver, strictness
from slicedrift.cli.outcome import Scope, exit_code_of
from slicedrift.cli.output import refuse_design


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
        result = run.audit(analysis.judge_all(**scope.arguments, progress=progress), min_score, plan)
    threshold, verbose = strictness(fail_on, verbose)
    document = partial(render, format_, result, verbose, threshold)
    deliver(format_, output, document, for_terminal(result, terminal(), verbose), partial(closing_line, result))
    fails = threshold is not None and result.analysis.fails(threshold)
    return exit_code_of(result.analysis, fails or result.misses_min_score)
