"""`slicedrift check`."""

from functools import partial
from pathlib import Path

from slicedrift import analysis
from slicedrift.cli.console import progress_bar, terminal
from slicedrift.cli.findings import deliver, strictness
from slicedrift.cli.outcome import Scope, exit_code_of
from slicedrift.cli.output import refuse_design
from slicedrift.reports.formats import render
from slicedrift.reports.wording import closing_line


def check(
    scope: Scope,
    format_: str = "text",
    fail_on: str = "error",
    verbose: bool = False,
    output: Path | None = None,
    baseline: bool = True,
    since: str | None = None,
    staged: bool = False,
) -> int:
    if output:
        refuse_design(output)
    with progress_bar() as progress:
        result = analysis.check(**scope.arguments, baseline=baseline, since=since, staged=staged, progress=progress)
    threshold, verbose = strictness(fail_on, verbose)
    document = partial(render, format_, result, verbose, threshold)
    deliver(format_, output, document, terminal(verbose).check(result), partial(closing_line, result))
    return exit_code_of(result, threshold is not None and result.fails(threshold))
