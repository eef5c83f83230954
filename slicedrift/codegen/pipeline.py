"""Plan, write, and then check what was written."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from slicedrift.analysis import judge
from slicedrift.codegen.compiling import compile_tests
from slicedrift.codegen.confidence import Score, score
from slicedrift.codegen.draft import Draft
from slicedrift.codegen.outputs import inside
from slicedrift.codegen.planning import Order, Plan
from slicedrift.codegen.running import run_tests
from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.names import name_key
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.pairing.pair import Result
from slicedrift.frontends.reading import ReadOptions
from slicedrift.languages.typescript.syntax import parse
from slicedrift.project.disk_files import DiskFiles
from slicedrift.project.opening import Overrides, open_project
from slicedrift.workspace import Workspace


class Generated(NamedTuple):
    draft: Draft
    score: Score
    path: str
    """From the root of the run."""


def plan_for(judgement: Judgement, order: Order | None = None) -> Plan:
    project = judgement.project
    needs_siblings = not project.is_wholly_selected and any(verdict.untested for verdict in judgement.verdicts)
    plan = Plan(
        judgement,
        judge(Workspace(project._replace(selected=("",))), ReadOptions(jobs=None)) if needs_siblings else judgement,
        order,
    )
    for path, text in plan.files.items():
        inside(project.root, path)
        try:
            parse(to_utf8(text.after), path)
        except BrokenFile as error:
            raise UsageError(
                f"{path} is left as it is: with the new tests, {error.cause} (line {error.line})"
            ) from None
    return plan


def carry_out(plan: Plan, overrides: Overrides | None, write: Callable[[Path, bytes], None], run: bool) -> None:
    """With no `overrides`, the tests have no specs in the design to be paired with."""
    root = plan.code.project.root
    for path, text in plan.files.items():
        write(Path(os.path.realpath(root / path)), text.after)
    if plan.files:
        if overrides:
            _read_back(plan, overrides)
        compile_tests(plan)
        if run:
            run_tests(plan)


def _read_back(plan: Plan, overrides: Overrides) -> None:
    """A generated test that `check` does not pair with its spec is not to be passed off as done."""
    root = plan.code.project.root
    project = open_project(root, DiskFiles(root), overrides, plan.code.project.conventions, None)
    chosen = tuple(path for path in plan.files if path in project.inventory.tests)
    verdicts = judge(Workspace(project._replace(selected=chosen)), ReadOptions(jobs=None)).verdicts
    covered = {(v.slice.title, p.spec.id) for v in verdicts for p in v.pairs if p.spec and p.result is Result.IN_SYNC}
    for draft in plan.drafts:
        if not draft.is_todo and (draft.slice, draft.spec.id) not in covered:
            advice = f"See `slicedrift explain {draft.file}:{draft.lines[-1]}`."
            plan.remarks.append(f"`check` does not pair '{draft.title}' with its spec. {advice}")


def scored(plan: Plan, prefix: Callable[[str], str]) -> list[Generated]:
    return [Generated(draft, score(draft, (name_key(draft.slice),)), prefix(draft.file)) for draft in plan.drafts]
