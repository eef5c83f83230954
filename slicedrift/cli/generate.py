"""`slicedrift generate`."""

from functools import partial
from pathlib import Path

import click

from slicedrift.cli import criteria as criteria_command
from slicedrift.cli import options
from slicedrift.cli.console import say, terminal
from slicedrift.cli.exit_codes import exit_code_of
from slicedrift.cli.options import refuse_with
from slicedrift.cli.scope import Scope
from slicedrift.codegen import handoff
from slicedrift.codegen.pipeline import Generated, carry_out, plan_for, scored
from slicedrift.core.errors import UsageError
from slicedrift.core.paths import relative
from slicedrift.drift.results import rebased
from slicedrift.project.writing import refuse_design, write_file


@click.command("generate")
@options.paths
@click.option("--dry-run", is_flag=True, help="Print the diff, and write nothing.")
@click.option("--run", is_flag=True, help="Run the new tests, and exit 1 unless they pass.")
@options.report
@click.option(
    "--criteria",
    metavar="FILE",
    type=options.PATH,
    help="Write a test for each acceptance criterion in a YAML file instead.",
)
@click.option(
    "--framework",
    type=click.Choice(["node", "vitest", "jest", "pytest", "bats"]),
    help="With --criteria. Default: the project's runner.",
)
@options.root
@options.slices
@options.debug
def command(
    paths: tuple[Path, ...],
    dry_run: bool,
    run: bool,
    report: Path | None,
    criteria: Path | None,
    framework: str | None,
    root: Path | None,
    slices: Path | None,
) -> int:
    """Write a test for each spec that has none.

    It only adds. Where the design does not say enough, the test is marked CONFIDENCE: low, or written as a todo.

    A PATH is a test file, a folder or a slice.json, and selects slices. Default: the whole project.

    \b
    Examples:
      slicedrift generate --dry-run
      slicedrift generate src/slices/PlanVacation --run --report generated.md
      slicedrift generate --criteria criteria/vacations.yaml
    """
    refuse_with("--dry-run", {"--run": dry_run and run})
    if criteria:
        return criteria_command.generate(Scope(paths, root, slices), criteria, framework, dry_run, run, report)
    if framework:
        raise UsageError("--framework goes with --criteria: the tests of specs follow the project")
    return _generate(Scope(paths, root, slices), dry_run, run, report)


def _generate(scope: Scope, dry_run: bool, run: bool, report: Path | None) -> int:
    if report:
        refuse_design(report)
    result = scope.judge()
    screen = terminal()
    if not result.complete:
        # A test that cannot be read may be the very one that would be written.
        say(screen.findings(result, result.unjudged))
        say(["Nothing is generated while some input cannot be judged."])
        return exit_code_of(result)
    tests: list[Generated] = []
    remarks: list[str] = []
    for plan in [plan_for(judgement) for judgement in result.judgements]:
        from_root = partial(rebased, relative(plan.code.project.root, result.root))
        if dry_run:
            say(
                line
                for path, text in plan.files.items()
                for line in handoff.diff(from_root(path), text.old_lines, text.assembled()[0])
            )
        else:
            carry_out(plan, scope.overrides, write_file, run)
        tests += scored(plan, from_root)
        remarks += dict.fromkeys(plan.remarks)
    say(handoff.as_text(screen, tests, remarks, dry_run, "Every spec has a test or a todo. Nothing to write."))
    if report:
        write_file(report, handoff.as_markdown(tests, remarks, result.root).encode())
    return exit_code_of(result, any(test.draft.outcome in ("disagrees", "could not run") for test in tests))
