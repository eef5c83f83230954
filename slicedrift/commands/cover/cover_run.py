"""One run of `cover`: checking the repository, choosing the targets, measuring the suite and starting a branch."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import date
from typing import NamedTuple

from slicedrift.analysis import judge
from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.frameworks import JavaScript
from slicedrift.codegen.project_language import language_in_place_of_typescript
from slicedrift.commands.cover.by_model import ModelTarget, files_for_model
from slicedrift.commands.cover.by_search import SearchTarget
from slicedrift.commands.cover.deciders import find_deciders, is_chosen
from slicedrift.commands.cover.default_cases import TypeSwitch
from slicedrift.commands.cover.journal import AttemptStatus, Journal
from slicedrift.commands.cover.loop import AttemptLimits, Loop
from slicedrift.commands.cover.message_types import MessageTypes
from slicedrift.commands.cover.search_process import SearchProcess
from slicedrift.commands.cover.search_request import SearchContext
from slicedrift.commands.cover.suite_runner import SuiteRunner
from slicedrift.commands.cover.targets import Target
from slicedrift.commands.cover.worktree import Worktree
from slicedrift.core.errors import UsageError
from slicedrift.core.paths import is_within
from slicedrift.frontends.reading import ReadOptions
from slicedrift.llm.drafting import Drafter
from slicedrift.project.opening import Project
from slicedrift.workspace import Workspace

OpenProject = Callable[[], tuple[Project, list[str]]]
"""Reads the project anew. It also gives the paths that the user chose."""


class CoverOptions(NamedTuple):
    """What the command line asks of a run."""

    tag: str | None
    max_iterations: int | None
    seconds: float
    seed: int
    uses_model: bool


class CoverRun(NamedTuple):
    """A run that is on its own branch, and ready for its first attempt."""

    loop: Loop
    branch: str
    drafter: Drafter | None
    defaults: list[TypeSwitch]
    """The switches of the chosen deciders whose `default:` is to get no test."""

    @property
    def found_a_bug(self) -> bool:
        return any(row.status == AttemptStatus.BUG_FOUND for row in self.loop.journal.rows)


@contextmanager
def started_run(open_project: OpenProject, options: CoverOptions, tell: Callable[[str], None]) -> Iterator[CoverRun]:
    """The repository is locked inside the block. No unjudged test and no Node process outlasts it."""
    limits = AttemptLimits(options.max_iterations, time.monotonic() + options.seconds)
    project, chosen = open_project()
    if language := language_in_place_of_typescript(project):
        raise UsageError(f"the project is in {language}, and `cover` searches and writes only TypeScript")
    worktree = Worktree(project.root)
    drafter = Drafter(project, "--propose model") if options.uses_model else None
    with worktree.held():
        journal = Journal(project.root)
        worktree.keep_logs_out()
        worktree.require_clean()
        branch = worktree.free_branch(options.tag or date.today().isoformat())

        project, _ = open_project()  # `held` may have taken out a test that a killed run left
        code = Codebase(project)
        judgement = judge(Workspace(project), ReadOptions(jobs=None))
        deciders, unusable = find_deciders(code, judgement)
        skipped = _only_chosen(unusable, chosen)
        types = MessageTypes(code, judgement.model, deciders)
        with closing(SearchProcess(code, deciders)) as process:
            context = SearchContext(code, judgement, types, process, worktree, options.seed, reached=set())
            searched = [decider for decider in deciders if is_chosen(decider, judgement, chosen)]
            targets: list[Target] = [SearchTarget(context, decider) for decider in searched]
            if not (targets or skipped or drafter):
                raise UsageError("no decider was found: it needs an exported decide, evolve and initialState")

            suite = SuiteRunner(code)
            coverage = suite.first_coverage(tell)
            if drafter:
                framework = JavaScript(code, suite.commands.runner)
                files = files_for_model(framework, coverage, chosen, deciders)
                targets += [ModelTarget(drafter, framework, path, chosen) for path in files]

            loop = Loop(targets, suite, worktree, journal, coverage, limits)
            loop.skipped |= skipped
            worktree.start_branch(branch)
            defaults = [switch for decider in searched for switch in types.defaults_without_a_rule(decider)]
            yield CoverRun(loop, branch, drafter, defaults)


def _only_chosen(reasons: dict[str, str], chosen: list[str]) -> dict[str, str]:
    return {file: reason for file, reason in reasons.items() if any(is_within(file, path) for path in chosen)}
