"""`slicedrift audit`."""

from functools import partial
from pathlib import Path

import click

from slicedrift.audit import run
from slicedrift.audit.audit_formats import render
from slicedrift.audit.audit_text import closing_line, for_terminal
from slicedrift.audit.file_plan.input_kinds import INPUT_KINDS
from slicedrift.cli import options
from slicedrift.cli.console import progress_bar, terminal
from slicedrift.cli.delivery import deliver, strictness
from slicedrift.cli.exit_codes import NOT_JUDGED, exit_code_of
from slicedrift.cli.scope import Scope
from slicedrift.core.errors import UsageError
from slicedrift.frontends.reading import ReadOptions
from slicedrift.project.writing import refuse_design


@click.command("audit")
@options.paths
@click.option(
    "--min-score", metavar="N", type=click.IntRange(min=0, max=100), help="Exit 1 if a test file scores less."
)
@click.option("--plan", is_flag=True, help="Also say which kinds of test each slice calls for, and which it has.")
@click.option(
    "--plan-for",
    metavar="FILE",
    type=options.PATH,
    help="Only say which kinds of test this file calls for, and which it has.",
)
@click.option("--as", "kind", type=click.Choice(list(INPUT_KINDS)), help="What the file of --plan-for is.")
@options.format_
@options.fail_on
@options.output
@options.root
@options.slices
@options.jobs
@options.verbose
@options.debug
def command(
    paths: tuple[Path, ...],
    min_score: int | None,
    plan: bool,
    plan_for: Path | None,
    kind: str | None,
    format_: str,
    fail_on: str,
    output: Path | None,
    root: Path | None,
    slices: Path | None,
    jobs: int | None,
    verbose: bool,
) -> int:
    """Find tests that check nothing, and score each test file.

    Runs none of your code. Exits 1 on a finding at or above --fail-on or a score below --min-score, and 2 if some input
    could not be judged.

    A PATH is a test file, a folder, or a slice.json for its slice's tests. Default: the whole project.

    \b
    Examples:
      slicedrift audit
      slicedrift audit --min-score 80 src/slices/PlanVacation
      slicedrift audit --plan
      slicedrift audit --plan-for docs/checkout.md --as feature
      slicedrift audit --format sarif --output audit.sarif
    """
    if plan and format_ not in ("text", "json", "markdown"):
        raise UsageError(f"--plan cannot be used with --format {format_}: choose text, json or markdown")
    if output:
        refuse_design(output)
    if plan_for:
        others = {
            "a PATH": paths,
            "--plan": plan,
            "--min-score": min_score is not None,
            "--fail-on": fail_on != "error",
        }
        options.refuse_with("--plan-for", others)
        return _plan_for(plan_for, kind, Scope((), root, slices), format_, output, verbose)
    if kind:
        raise UsageError("--as says what the file of --plan-for is: pass --plan-for FILE too")
    projects = Scope(paths, root, slices).projects()
    with progress_bar() as progress:
        result = run.audit(projects, ReadOptions(jobs, progress), min_score, plan, paths)
    threshold, verbose = strictness(fail_on, verbose)
    document = partial(render, format_, result, verbose, threshold)
    deliver(format_, output, document, for_terminal(result, terminal(), verbose), partial(closing_line, result))
    if min_score is not None and result.files_of_other_stacks and not result.files:
        return NOT_JUDGED  # a gate that has scored nothing must not pass
    fails = threshold is not None and result.analysis.fails(threshold)
    return exit_code_of(result.analysis, fails or result.misses_min_score)


def _plan_for(file: Path, kind: str | None, scope: Scope, format_: str, output: Path | None, verbose: bool) -> int:
    # Imported here, so that an audit does not wait for their patterns to compile.
    from slicedrift.audit.file_plan.plan_formats import plan_closing_line, plan_document, plan_lines
    from slicedrift.audit.file_plan.planning import plan_for_file

    if format_ not in ("text", "json"):
        raise UsageError(f"--plan-for cannot be used with --format {format_}: choose text or json")
    plan = plan_for_file(file, kind, scope.overrides)
    document = partial(plan_document, format_, plan, verbose)
    deliver(format_, output, document, plan_lines(plan, terminal(verbose)), partial(plan_closing_line, plan))
    return NOT_JUDGED if plan.unread else 0
