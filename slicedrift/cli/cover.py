"""`slicedrift cover`."""

import re
import sys
import time
from contextlib import closing
from datetime import date
from pathlib import Path
from typing import NamedTuple

import click

from slicedrift.analysis import judge
from slicedrift.cli import options
from slicedrift.cli.console import say, terminal
from slicedrift.cli.exit_codes import FAILED, NOT_JUDGED
from slicedrift.cli.options import refuse_with
from slicedrift.cli.scope import Scope
from slicedrift.codegen.frameworks import JavaScript
from slicedrift.commands.cover import progress
from slicedrift.commands.cover.briefing import Workshop
from slicedrift.commands.cover.by_model import ModelledFile, model_targets
from slicedrift.commands.cover.by_search import SearchedDecider
from slicedrift.commands.cover.commands import discover, with_settings
from slicedrift.commands.cover.coverage import Coverage
from slicedrift.commands.cover.deciders import find_deciders, is_chosen
from slicedrift.commands.cover.journal import RUN_LOG, Journal, Status
from slicedrift.commands.cover.loop import Limits, Loop
from slicedrift.commands.cover.searcher import Searcher
from slicedrift.commands.cover.suite import Suite, SuiteFails
from slicedrift.commands.cover.targets import Target
from slicedrift.commands.cover.vocabulary import Vocabulary
from slicedrift.commands.cover.worktree import Worktree
from slicedrift.core.errors import UsageError
from slicedrift.core.paths import is_within
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.drift.judgement import Judgement
from slicedrift.frontends.reading import ReadOptions
from slicedrift.llm.drafting import Drafter
from slicedrift.project.opening import Project
from slicedrift.project.writing import write_file
from slicedrift.toolchain.codebase import Codebase
from slicedrift.toolchain.programs import CannotRun
from slicedrift.workspace import Workspace

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600}


class Wishes(NamedTuple):
    tag: str | None = None
    max_iterations: int | None = None
    time: str | None = None
    seed: int = 0
    uses_model: bool = False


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
    return _cover(scope, Wishes(tag, max_iterations, time, seed, propose == "model"))


def _init(scope: Scope) -> int:
    project = scope.one_project()[0]
    worktree, code = Worktree(project.root), Codebase(project)
    with worktree.held():
        worktree.keep_logs_out()
        suite = Suite(code, discover(code), write_file)
        coverage = _measure(suite)
    deciders = {decider.file for decider in find_deciders(code, _judged(project))[0]}
    files = [path for path in code.paths if path in coverage or path in deciders]
    say(progress.found(terminal(), suite.commands, coverage, files, deciders))
    old = code.text(SETTINGS_FILE)
    if (new := with_settings(old, suite.commands)) != old:
        write_file(project.root / SETTINGS_FILE, new.encode())
    say([f"{'Saved' if new != old else 'These are'} under [cover] in {SETTINGS_FILE}. Next: `slicedrift cover`."])
    return 0


def _cover(scope: Scope, wishes: Wishes) -> int:
    limits = Limits(wishes.max_iterations, time.monotonic() + _seconds(wishes.time))
    project, chosen = scope.one_project()
    worktree, code, screen = Worktree(project.root), Codebase(project), terminal()
    drafter = Drafter(project, "--propose model") if wishes.uses_model else None
    with worktree.held():
        journal = Journal(project.root)
        worktree.keep_logs_out()
        worktree.require_clean()
        branch = worktree.free_branch(wishes.tag or date.today().isoformat())
        judgement = _judged(scope.one_project()[0])  # a killed run's test may have been there before
        deciders, unusable = find_deciders(code, judgement)
        words = Vocabulary(code, judgement.model, deciders)
        unusable = {path: why for path, why in unusable.items() if any(is_within(path, one) for one in chosen)}
        with closing(Searcher(code, deciders)) as searcher:
            shop = Workshop(code, judgement, words, searcher, worktree, wishes.seed, set())
            targets: list[Target] = [
                SearchedDecider(shop, one) for one in deciders if is_chosen(one, judgement, chosen)
            ]
            if not targets and not unusable and not drafter:
                raise UsageError("no decider was found: it needs an exported decide, evolve and initialState")
            suite = Suite(code, discover(code), write_file)
            start = _measure(suite)
            if drafter:
                framework = JavaScript(code, suite.commands.runner)
                others = model_targets(framework, start, chosen, {decider.file for decider in deciders})
                targets += [ModelledFile(drafter, framework, path, chosen) for path in others]
            loop = Loop(targets, suite, worktree, journal, start)
            loop.skipped |= unusable
            worktree.start_branch(branch)
            try:
                for number, row in enumerate(loop.run(limits), 1):
                    say(progress.attempt(screen, row))
                    say(progress.summary(screen, loop) if number % progress.SUMMARY_EVERY == 0 else ())
            finally:
                say(progress.closing(screen, loop, branch))
                say(map(screen.paint, drafter.closing_lines() if drafter else ()))
    return NOT_JUDGED if loop.skipped else FAILED if any(row.status == Status.BUG_FOUND for row in journal.rows) else 0


def _judged(project: Project) -> Judgement:
    return judge(Workspace(project), ReadOptions(jobs=None))


def _measure(suite: Suite) -> Coverage:
    print("Running the suite with coverage…", file=sys.stderr)
    try:
        return suite.measure()
    except SuiteFails as reason:
        advice = f"Mend it, or set test-command under [cover] in {SETTINGS_FILE}"
        raise UsageError(f"the suite does not pass: {reason}. Its output is in {RUN_LOG}. {advice}") from None
    except CannotRun as reason:
        advice = f"See {RUN_LOG}, and coverage-command under [cover] in {SETTINGS_FILE}"
        raise UsageError(f"coverage cannot be measured: {reason}. {advice}") from None


def _seconds(span: str | None) -> float:
    if span is None:
        return float("inf")
    if match := re.fullmatch(r"(\d+(?:\.\d+)?) ?([smh]?)", span.strip().lower()):
        return float(match[1]) * _SECONDS[match[2]]
    raise UsageError(f"--time {span} is no span of time: write 90s, 10m or 2h")
