"""`slicedrift cover`."""

import re
import sys
from pathlib import Path

import click

from slicedrift.cli import options
from slicedrift.cli.console import say, terminal
from slicedrift.cli.exit_codes import FAILED, NOT_JUDGED
from slicedrift.cli.options import refuse_with
from slicedrift.cli.scope import Scope
from slicedrift.commands.cover import progress
from slicedrift.commands.cover.cover_run import CoverOptions, started_run
from slicedrift.commands.cover.cover_settings import save_commands, survey_suite
from slicedrift.core.errors import UsageError

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600}


@click.command("cover")
@options.paths
@click.option("--init", is_flag=True, help="Show and save how the suite and its coverage are run.")
@click.option("--tag", metavar="TAG", help="For the branch autotest/TAG. Default: today's date.")
@click.option("--max-iterations", metavar="N", type=click.IntRange(min=1), help="Stop after so many attempts.")
@click.option("--time", metavar="SPAN", help="Start no attempt after so long, such as 90s or 10m.")
@click.option(
    "--seed",
    metavar="N",
    type=click.IntRange(min=0, max=2**32 - 1),
    default=0,
    show_default=True,
    help="Another seed gives another search.",
)
@click.option(
    "--propose",
    type=click.Choice(["search", "model"]),
    default="search",
    show_default=True,
    help="With model, a language model also proposes tests for other files.",
)
@click.option("--run", is_flag=True, help="Allow the model's tests to be run. --propose model needs it.")
@options.root
@options.slices
@options.debug
def command(
    paths: tuple[Path, ...],
    init: bool,
    tag: str | None,
    max_iterations: int | None,
    time: str | None,
    seed: int,
    propose: str,
    run: bool,
    root: Path | None,
    slices: Path | None,
) -> int:
    """Find the rules that only the code knows, and commit a test for each.

    Runs your deciders and your suite. Needs a clean work tree and a passing suite, and works on a new branch. Exits 1
    if it finds a bug, and 2 if a decider had to be skipped.

    A PATH is a source file, a test, a folder or a slice.json. Default: every decider.

    \b
    Examples:
      slicedrift cover --init
      slicedrift cover --time 10m
      slicedrift cover src/slices/PlanVacation --tag vacations
    """
    scope = Scope(paths, root, slices)
    if init:
        refuse_with("--init", {"--tag": tag, "--max-iterations": max_iterations, "--time": time})
        return _init(scope)
    if propose == "model" and not run:
        raise UsageError(
            "--propose model runs code that a language model wrote, with your rights: allow that with --run"
        )
    return _cover(scope, CoverOptions(tag, max_iterations, _seconds(time), seed, uses_model=propose == "model"))


def _init(scope: Scope) -> int:
    project, _ = scope.one_project()
    survey = survey_suite(project, _tell)
    say(progress.survey_lines(terminal(), survey))
    has_changed = save_commands(project.root, survey.commands)
    say([progress.saved_line(has_changed)])
    return 0


def _cover(scope: Scope, wanted: CoverOptions) -> int:
    screen = terminal()
    with started_run(scope.one_project, wanted, _tell) as run:
        try:
            for row in run.loop.attempts():
                say(progress.attempt_lines(screen, run.loop, row))
        finally:
            say(progress.closing_lines(screen, run))
    if run.loop.skipped:
        return NOT_JUDGED
    return FAILED if run.found_a_bug else 0


def _tell(text: str) -> None:
    print(text, file=sys.stderr)


def _seconds(span: str | None) -> float:
    if span is None:
        return float("inf")
    if match := re.fullmatch(r"(\d+(?:\.\d+)?) ?([smh]?)", span.strip().lower()):
        return float(match[1]) * _SECONDS[match[2]]
    raise UsageError(f"--time {span} is no span of time: write 90s, 10m or 2h")
