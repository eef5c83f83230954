"""`slicedrift check`."""

from functools import partial
from pathlib import Path

from slicedrift import analysis
from slicedrift.baseline import BASELINE_FILE, baseline_text
from slicedrift.cli.console import complain, progress_bar, say, terminal
from slicedrift.cli.findings import deliver, strictness
from slicedrift.cli.outcome import Scope, exit_code_of
from slicedrift.cli.output import refuse_design, write_file
from slicedrift.core.errors import UsageError
from slicedrift.core.files import relative
from slicedrift.core.rules import UNJUDGED
from slicedrift.core.text import count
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
) -> int:
    if output:
        refuse_design(output)
    with progress_bar() as progress:
        result = analysis.check(**scope.arguments, baseline=baseline, since=since, progress=progress)
    threshold, verbose = strictness(fail_on, verbose)
    document = partial(render, format_, result, verbose, threshold)
    deliver(format_, output, document, terminal(verbose).check(result), partial(closing_line, result))
    return exit_code_of(result, threshold is not None and result.fails(threshold))


def update_baseline(scope: Scope) -> int:
    with progress_bar() as progress:
        result = analysis.check(**scope.arguments, baseline=False, progress=progress)
    if any(judgement.project.selected != ("",) for judgement in result.judgements):
        raise UsageError("--update-baseline records a whole project: give it no PATH, or a project's root")
    screen = terminal()
    if not result.complete:
        say(screen.findings(result, [finding for finding in result.findings if finding.rule in UNJUDGED]))
        complain("the baseline is left as it is, because some input could not be judged")
        return exit_code_of(result)
    for judgement in result.judgements:
        file = judgement.project.root / BASELINE_FILE
        if judgement.findings or file.exists():
            write_file(file, baseline_text(judgement))
            recorded = f"Recorded {count(len(judgement.findings), 'finding')} in {relative(file, result.root)}."
            say([screen.paint(f"{recorded} Commit it: `check` now fails only on new ones.")])
    if not result.findings:
        say(["There are no findings, so no baseline is needed."])
    return exit_code_of(result)
