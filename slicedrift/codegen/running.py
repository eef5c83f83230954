"""Running the new tests with the project's runner."""

import os
import re
from dataclasses import replace
from typing import Any

from slicedrift.codegen.draft import Draft
from slicedrift.codegen.planning import Plan
from slicedrift.codegen.suite_setup import DATABASE_URL
from slicedrift.core.paths import base_name, join, parent
from slicedrift.toolchain.programs import CannotRun, temporary_file
from slicedrift.toolchain.runners import comparable, gist, run_file

_SURROUNDINGS = re.compile(
    r"ECONNREFUSED|ENOTFOUND|authentication failed|container runtime|timed out|Exceeded timeout|command not found",
    re.IGNORECASE,
)


def run_tests(plan: Plan) -> None:
    """Sets the outcome of each draft that is no todo."""
    for path in plan.files:
        drafts = [draft for draft in plan.drafts if draft.file == path and not draft.is_todo]
        try:
            if unresolved := next((draft.unresolved for draft in drafts if draft.unresolved), None):
                raise CannotRun(f"{unresolved[0]} cannot be imported")
            if drafts:
                note_outcomes(drafts, _results(plan, path, path))
                _ask_the_code(
                    plan, path, [draft for draft in drafts if draft.outcome == "disagrees" and draft.spec.when]
                )
        except CannotRun as reason:
            for draft in drafts:
                draft.outcome, draft.failure = "could not run", str(reason)


def _ask_the_code(plan: Plan, path: str, drafts: list[Draft]) -> None:
    """Emmett does not say what a decider did instead, unless nothing was expected. So a throwaway copy expects that."""
    lines = plan.files[path].assembled()[0]
    for draft in drafts:
        ending = next(n for n in draft.lines if lines[n - 1].lstrip().startswith(".then"))
        for number in range(ending, draft.lines[-1]):
            lines[number - 1] = ".thenNothingHappened();\n" if number == ending else "\n"
    copy = join(parent(path), f"slicedrift-{os.getpid()}.{base_name(path)}")
    answers = [replace(draft) for draft in drafts]
    try:
        if drafts:
            with temporary_file(plan.code.project.root / copy, "".join(lines).encode()):
                note_outcomes(answers, _results(plan, path, copy))
    except (CannotRun, OSError):
        return  # the first failure's own words stand
    for draft, answer in zip(drafts, answers, strict=True):
        events = re.search(r"Array is not empty (\[.*?)(: Expected|$)", answer.failure)
        if answer.outcome != "could not run":
            thrown = f"throws: {answer.failure}" if answer.failure else "nothing happens"
            draft.failure = events[1] if events else thrown


def _results(plan: Plan, path: str, to_run: str) -> dict[str, Any]:
    needs_database = f"process.env.{DATABASE_URL}" in "".join(plan.files[path].assembled()[0])
    if needs_database and not os.environ.get(DATABASE_URL) and "env" not in plan.code.test_script:
        raise CannotRun(f"{DATABASE_URL} is not set")
    return run_file(plan.code, plan.styles[path].runner, to_run)


def note_outcomes(drafts: list[Draft], results: dict[str, Any]) -> None:
    by_title: dict[str, list[dict[str, Any]]] = {}
    for result in results["assertionResults"]:
        by_title.setdefault(comparable(result["title"]), []).append(result)
    for draft in reversed(drafts):  # new tests come after older ones of the same title
        same = by_title.get(comparable(draft.title))
        result = same.pop() if same else {"status": "missing"}
        draft.failure = gist("\n".join(result.get("failureMessages") or [results.get("message") or ""]))
        if result["status"] == "passed":
            draft.outcome, draft.failure = "passed", ""
        elif result["status"] == "failed" and not _SURROUNDINGS.search(draft.failure):
            draft.outcome = "disagrees"
        else:
            draft.outcome, draft.failure = "could not run", draft.failure or "the runner did not run it"
