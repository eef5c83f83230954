"""`slicedrift generate`."""

from pathlib import Path

import click

from slicedrift.cli import options
from slicedrift.cli.console import complain, progress_bar, say, terminal
from slicedrift.cli.exit_codes import NOT_JUDGED, exit_code_of
from slicedrift.cli.options import refuse_with
from slicedrift.cli.scope import Scope
from slicedrift.codegen import handoff
from slicedrift.commands.generate.from_specs import generate_from_specs, judge_each
from slicedrift.commands.generate.generation import Extent, Generation, UnjudgedInput
from slicedrift.core.errors import UsageError
from slicedrift.frontends.reading import ReadOptions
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
    type=click.Choice(["node", "vitest", "jest", "mocha", "pytest", "bats"]),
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
    if framework and not criteria:
        raise UsageError("--framework goes with --criteria: the tests of specs follow the project")
    if report:
        refuse_design(report)
    scope = Scope(paths, root, slices)
    extent = _extent(dry_run, run)
    try:
        generation = _from_criteria(scope, criteria, framework, extent) if criteria else _from_specs(scope, extent)
    except UnjudgedInput as refusal:
        say(terminal().findings(refusal.analysis, refusal.analysis.unjudged))
        say(["Nothing is generated while some input cannot be judged."])
        return exit_code_of(refusal.analysis)
    _hand_off(generation, dry_run, report)
    if generation.is_unfinished:
        return NOT_JUDGED
    return exit_code_of(generation.analysis, generation.has_failed)


def _extent(dry_run: bool, run: bool) -> Extent:
    if dry_run:
        return Extent.DIFF
    if run:
        return Extent.WRITE_AND_RUN
    return Extent.WRITE


def _from_specs(scope: Scope, extent: Extent) -> Generation:
    with progress_bar() as progress:
        projects = judge_each(scope.projects(), ReadOptions(scope.jobs, progress))
    return generate_from_specs(projects, scope.overrides, extent)


def _from_criteria(scope: Scope, file: Path, framework: str | None, extent: Extent) -> Generation:
    # These load yaml and the language model's client, which the tests of specs do without.
    from slicedrift.commands.generate.criteria_file import read_criteria
    from slicedrift.commands.generate.from_criteria import CriteriaRequest, generate_from_criteria

    criteria = read_criteria(file)
    project, chosen_paths = scope.one_project()
    return generate_from_criteria(project, CriteriaRequest(criteria, file.stem, framework, chosen_paths), extent)


def _hand_off(generation: Generation, dry_run: bool, report: Path | None) -> None:
    say(generation.diff)
    say(handoff.as_text(terminal(), generation.tests, generation.remarks, dry_run, generation.if_none))
    if report:
        markdown = handoff.as_markdown(generation.tests, generation.remarks, generation.analysis.root)
        write_file(report, markdown.encode())
    if generation.why_no_model:
        complain(generation.why_no_model)
