"""What came of running the new tests. A runner's results for a file are in the form of Jest's JSON."""

import os
import re
from typing import Any

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.draft import Draft, RunOutcome
from slicedrift.commands.generate.failure_causes import note_cause
from slicedrift.commands.generate.given_setup import DATABASE_URL
from slicedrift.commands.generate.planner import PlannedFile, PlannedTests
from slicedrift.commands.generate.probing import run_with_probes, seen_in
from slicedrift.toolchain.programs import CannotRun
from slicedrift.toolchain.runners import comparable, gist, run_file

_FAULT_OF_THE_SET_UP = re.compile(
    r"ECONNREFUSED|ENOTFOUND|authentication failed|container runtime|timed out|Exceeded timeout|Timeout of \d+ms"
    r'|command not found|(relation|database|role|schema) "[^"]+" does not exist|no such table',
    re.IGNORECASE,
)
_MISSING_TABLE = re.compile(r'relation "[^"]+" does not exist|no such table')


def run_tests(plan: PlannedTests) -> None:
    """Sets the outcome of each draft that is no todo."""
    for file in plan.files.values():
        drafts = [draft for draft in file.drafts if not draft.is_todo]
        if not drafts:
            continue
        try:
            _require_what_it_needs(plan.code, file)
            note_outcomes(drafts, run_file(plan.code.npm, file.style.runner, file.text.path))
        except CannotRun as reason:
            note_could_not_run(drafts, reason)
        if any(draft.outcome is RunOutcome.DISAGREES for draft in drafts):
            _note_causes(plan, file, drafts)


def note_outcomes(drafts: list[Draft], results: dict[str, Any]) -> None:
    for draft, result in _result_of_each(drafts, results).items():
        _note_outcome(draft, result, results.get("message") or "")


def _result_of_each(drafts: list[Draft], results: dict[str, Any]) -> dict[Draft, dict[str, Any]]:
    by_title: dict[str, list[dict[str, Any]]] = {}
    for result in results["assertionResults"]:
        by_title.setdefault(comparable(result["title"]), []).append(result)
    # New tests come after older ones of the same title.
    return {draft: (by_title.get(comparable(draft.title)) or [{"status": "missing"}]).pop() for draft in drafts[::-1]}


def note_could_not_run(drafts: list[Draft], reason: CannotRun) -> None:
    for draft in drafts:
        draft.outcome = RunOutcome.COULD_NOT_RUN
        draft.failure = str(reason)


def _note_outcome(draft: Draft, result: dict[str, Any], message_of_file: str) -> None:
    failure = gist("\n".join(result.get("failureMessages") or [message_of_file]))
    if result["status"] == "passed":
        draft.outcome = RunOutcome.PASSED
        draft.failure = ""
    elif result["status"] == "failed" and not _FAULT_OF_THE_SET_UP.search(failure):
        draft.outcome = RunOutcome.DISAGREES
        draft.failure = failure
    else:
        draft.outcome = RunOutcome.COULD_NOT_RUN
        draft.failure = failure or "the runner did not run it"
        if _MISSING_TABLE.search(failure):
            draft.failure += ". Apply the project's migrations to the tests' database."


def _require_what_it_needs(code: Codebase, file: PlannedFile) -> None:
    for draft in file.drafts:
        if draft.unresolved:
            raise CannotRun(f"{draft.unresolved[0]} cannot be imported")
    needs_database = f"process.env.{DATABASE_URL}" in "".join(file.text.new_lines())
    script_may_set_it = "env" in code.npm.test_script
    if needs_database and not os.environ.get(DATABASE_URL) and not script_may_set_it:
        raise CannotRun(f"{DATABASE_URL} is not set")


def _note_causes(plan: PlannedTests, file: PlannedFile, drafts: list[Draft]) -> None:
    """Only a failure in which a probe saw the code's result says something about the code."""
    failed = [draft for draft in drafts if draft.outcome is RunOutcome.DISAGREES]
    try:
        results = _result_of_each(drafts, run_with_probes(plan.code, file, failed))
    except (CannotRun, OSError):
        results = {}
    for draft in failed:
        if seen := seen_in(results.get(draft, {})):
            note_cause(draft, seen, plan.errors[draft])
        else:
            draft.outcome = RunOutcome.COULD_NOT_RUN
