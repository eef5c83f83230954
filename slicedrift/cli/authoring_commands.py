"""The options and help of the commands that write and judge tests."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from slicedrift.cli.options import (
    Debug,
    FailOn,
    FailOnOption,
    Format,
    FormatOption,
    Jobs,
    Output,
    Paths,
    Report,
    Root,
    Slices,
    Verbose,
    paths_argument,
    refuse_with,
)
from slicedrift.cli.outcome import Scope
from slicedrift.core.errors import UsageError


class Framework(StrEnum):
    NODE = "node"
    VITEST = "vitest"
    JEST = "jest"
    PYTEST = "pytest"
    BATS = "bats"


class Proposer(StrEnum):
    SEARCH = "search"
    MODEL = "model"


def generate(
    paths: Paths = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the diff, and write nothing.")] = False,
    run: Annotated[bool, typer.Option("--run", help="Run the new tests, and exit 1 unless they pass.")] = False,
    report: Report = None,
    criteria: Annotated[
        Path | None,
        typer.Option(
            "--criteria",
            metavar="FILE",
            readable=False,
            help="Write a test for each acceptance criterion in a YAML file instead.",
        ),
    ] = None,
    framework: Annotated[
        Framework | None, typer.Option("--framework", help="With --criteria. Default: the project's runner.")
    ] = None,
    root: Root = None,
    slices: Slices = None,
    debug: Debug = False,
) -> None:
    """Write a test for each spec that has none.

    It only adds. Where the design does not say enough, the test is marked CONFIDENCE: low, or written as a todo.

    \b
    Examples:
      slicedrift generate --dry-run
      slicedrift generate src/slices/PlanVacation --run --report generated.md
      slicedrift generate --criteria criteria/vacations.yaml
    """
    refuse_with("--dry-run", {"--run": dry_run and run})
    if criteria:
        from slicedrift.cli import criteria as command

        raise typer.Exit(command.generate(Scope(paths, root, slices), criteria, framework, dry_run, run, report))
    if framework:
        raise UsageError("--framework goes with --criteria: the tests of specs follow the project")
    from slicedrift.cli.generate import generate

    raise typer.Exit(generate(Scope(paths, root, slices), dry_run, run, report))


def audit(
    paths: Annotated[
        list[Path] | None,
        paths_argument("Test files, folders, or slice.json files for their slices' tests. Default: the whole project."),
    ] = None,
    min_score: Annotated[
        int | None,
        typer.Option("--min-score", min=0, max=100, metavar="N", help="Exit 1 if a test file scores less."),
    ] = None,
    plan: Annotated[
        bool, typer.Option("--plan", help="Also say which kinds of test each slice calls for, and which it has.")
    ] = False,
    format_: FormatOption = Format.TEXT,
    fail_on: FailOnOption = FailOn.ERROR,
    output: Output = None,
    root: Root = None,
    slices: Slices = None,
    jobs: Jobs = None,
    verbose: Verbose = False,
    debug: Debug = False,
) -> None:
    """Find tests that check nothing, and score each test file.

    Runs none of your code. Exits 1 on a finding at or above --fail-on or a score below --min-score, and 2 if some input
    could not be judged.

    \b
    Examples:
      slicedrift audit
      slicedrift audit --min-score 80 src/slices/PlanVacation
      slicedrift audit --plan
      slicedrift audit --format sarif --output audit.sarif
    """
    from slicedrift.cli.audit import audit as run

    if plan and format_ not in ("text", "json", "markdown"):
        raise UsageError(f"--plan cannot be used with --format {format_}: choose text, json or markdown")
    scope = Scope(paths, root, slices, jobs=jobs)
    raise typer.Exit(run(scope, format_, fail_on, verbose, output, min_score, plan))


def cover(
    paths: Annotated[
        list[Path] | None,
        paths_argument("Source files, tests, folders or slice.json files. Default: every decider."),
    ] = None,
    init: Annotated[bool, typer.Option("--init", help="Show and save how the suite and its coverage are run.")] = False,
    tag: Annotated[
        str | None, typer.Option("--tag", metavar="TAG", help="For the branch autotest/TAG. Default: today's date.")
    ] = None,
    max_iterations: Annotated[
        int | None, typer.Option("--max-iterations", min=1, metavar="N", help="Stop after so many attempts.")
    ] = None,
    time: Annotated[
        str | None, typer.Option("--time", metavar="SPAN", help="Start no attempt after so long, such as 90s or 10m.")
    ] = None,
    seed: Annotated[
        int, typer.Option("--seed", min=0, max=2**32 - 1, metavar="N", help="Another seed gives another search.")
    ] = 0,
    propose: Annotated[
        Proposer, typer.Option("--propose", help="With model, a language model also proposes tests for other files.")
    ] = Proposer.SEARCH,
    run: Annotated[
        bool, typer.Option("--run", help="Allow the model's tests to be run. --propose model needs it.")
    ] = False,
    root: Root = None,
    slices: Slices = None,
    debug: Debug = False,
) -> None:
    """Find the rules that only the code knows, and commit a test for each.

    Runs your deciders and your suite. Needs a clean work tree and a passing suite, and works on a new branch. Exits 1
    if it finds a bug, and 2 if a decider had to be skipped.

    \b
    Examples:
      slicedrift cover --init
      slicedrift cover --time 10m
      slicedrift cover src/slices/PlanVacation --tag vacations
    """
    from slicedrift.cli import cover as command

    scope = Scope(paths, root, slices)
    if init:
        refuse_with("--init", {"--tag": tag, "--max-iterations": max_iterations, "--time": time})
        raise typer.Exit(command.init(scope))
    if propose is Proposer.MODEL and not run:
        raise UsageError(
            "--propose model runs code that a language model wrote, with your rights: allow that with --run"
        )
    raise typer.Exit(command.cover(scope, command.Wishes(tag, max_iterations, time, seed, propose is Proposer.MODEL)))
