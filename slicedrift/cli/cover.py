"""`slicedrift cover`."""

import re
import sys
import time
from contextlib import closing
from datetime import date
from typing import NamedTuple

from slicedrift import analysis
from slicedrift.authoring.cover import progress
from slicedrift.authoring.cover.briefing import Workshop
from slicedrift.authoring.cover.by_model import ModelledFile, model_targets
from slicedrift.authoring.cover.by_search import SearchedDecider
from slicedrift.authoring.cover.commands import discover, with_settings
from slicedrift.authoring.cover.coverage import Coverage
from slicedrift.authoring.cover.deciders import find_deciders, is_chosen
from slicedrift.authoring.cover.journal import RUN_LOG, Journal, Status
from slicedrift.authoring.cover.loop import Limits, Loop
from slicedrift.authoring.cover.searcher import Searcher
from slicedrift.authoring.cover.suite import Suite, SuiteFails
from slicedrift.authoring.cover.targets import Target
from slicedrift.authoring.cover.vocabulary import Vocabulary
from slicedrift.authoring.cover.worktree import Worktree
from slicedrift.authoring.criteria.frameworks import JavaScript
from slicedrift.authoring.generate.codebase import Codebase
from slicedrift.authoring.llm.drafting import Drafter
from slicedrift.authoring.programs import CannotRun
from slicedrift.cli.console import say, terminal
from slicedrift.cli.outcome import FAILED, NOT_JUDGED, Scope
from slicedrift.cli.output import write_file
from slicedrift.cli.project import one_project
from slicedrift.core.errors import UsageError
from slicedrift.core.files import is_within
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.drift.judgement import Judgement
from slicedrift.project.roots import Project

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600}


class Wishes(NamedTuple):
    tag: str | None = None
    max_iterations: int | None = None
    time: str | None = None
    seed: int = 0
    uses_model: bool = False


def init(scope: Scope) -> int:
    project = one_project(scope)[0]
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


def cover(scope: Scope, wishes: Wishes) -> int:
    limits = Limits(wishes.max_iterations, time.monotonic() + _seconds(wishes.time))
    project, chosen = one_project(scope)
    worktree, code, screen = Worktree(project.root), Codebase(project), terminal()
    drafter = Drafter(project, "--propose model") if wishes.uses_model else None
    with worktree.held():
        journal = Journal(project.root)
        worktree.keep_logs_out()
        worktree.require_clean()
        branch = worktree.free_branch(wishes.tag or date.today().isoformat())
        judgement = _judged(one_project(scope)[0])  # a killed run's test may have been there before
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
    return analysis.judge(project, None, None)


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
