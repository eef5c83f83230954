"""What came of running the new tests. A runner's results for a file are in the form of Jest's JSON."""

import os
import re
from dataclasses import replace
from typing import Any

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.draft import Draft, RunOutcome
from slicedrift.commands.generate.given_setup import DATABASE_URL
from slicedrift.commands.generate.planner import PlannedFile, PlannedTests
from slicedrift.core.paths import base_name, join, parent
from slicedrift.toolchain.programs import CannotRun, temporary_file
from slicedrift.toolchain.runners import comparable, gist, run_file

_FAULT_OF_THE_MACHINE = re.compile(
    r"ECONNREFUSED|ENOTFOUND|authentication failed|container runtime|timed out|Exceeded timeout|command not found",
    re.IGNORECASE,
)
_UNEXPECTED_EVENTS = re.compile(r"Array is not empty (\[.*?)(: Expected|$)")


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
        if wrong_decisions := list(filter(_is_wrong_decision, drafts)):
            _note_what_was_decided(plan.code, file, wrong_decisions)


def note_outcomes(drafts: list[Draft], results: dict[str, Any]) -> None:
    by_title: dict[str, list[dict[str, Any]]] = {}
    for result in results["assertionResults"]:
        by_title.setdefault(comparable(result["title"]), []).append(result)
    for draft in reversed(drafts):  # new tests come after older ones of the same title
        same_title = by_title.get(comparable(draft.title)) or [{"status": "missing"}]
        _note_outcome(draft, same_title.pop(), results.get("message") or "")


def note_could_not_run(drafts: list[Draft], reason: CannotRun) -> None:
    for draft in drafts:
        draft.outcome = RunOutcome.COULD_NOT_RUN
        draft.failure = str(reason)


def _note_outcome(draft: Draft, result: dict[str, Any], message_of_file: str) -> None:
    failure = gist("\n".join(result.get("failureMessages") or [message_of_file]))
    if result["status"] == "passed":
        draft.outcome = RunOutcome.PASSED
        draft.failure = ""
    elif result["status"] == "failed" and not _FAULT_OF_THE_MACHINE.search(failure):
        draft.outcome = RunOutcome.DISAGREES
        draft.failure = failure
    else:
        draft.outcome = RunOutcome.COULD_NOT_RUN
        draft.failure = failure or "the runner did not run it"


def _require_what_it_needs(code: Codebase, file: PlannedFile) -> None:
    for draft in file.drafts:
        if draft.unresolved:
            raise CannotRun(f"{draft.unresolved[0]} cannot be imported")
    needs_database = f"process.env.{DATABASE_URL}" in "".join(file.text.new_lines())
    script_may_set_it = "env" in code.npm.test_script
    if needs_database and not os.environ.get(DATABASE_URL) and not script_may_set_it:
        raise CannotRun(f"{DATABASE_URL} is not set")


def _is_wrong_decision(draft: Draft) -> bool:
    return draft.outcome is RunOutcome.DISAGREES and bool(draft.spec.when)


def _note_what_was_decided(code: Codebase, file: PlannedFile, drafts: list[Draft]) -> None:
    """Emmett does not say what a decider did instead, unless nothing was expected. So a throwaway copy expects that."""
    path = file.text.path
    copy = join(parent(path), f"slicedrift-{os.getpid()}.{base_name(path)}")
    probes = [replace(draft) for draft in drafts]
    try:
        with temporary_file(code.project.root / copy, _expecting_nothing(file, drafts).encode()):
            note_outcomes(probes, run_file(code.npm, file.style.runner, copy))
    except (CannotRun, OSError):
        return  # the first failure's own words stand
    for draft, probe in zip(drafts, probes, strict=True):
        if probe.has_run:
            draft.failure = _decision_in(probe.failure)


def _expecting_nothing(file: PlannedFile, drafts: list[Draft]) -> str:
    """The file's text, in which these tests end in `thenNothingHappened`. Every line keeps its number."""
    lines = file.text.new_lines()
    for draft in drafts:
        ending = next(number for number in draft.lines if lines[number - 1].lstrip().startswith(".then"))
        for number in range(ending, draft.lines[-1]):
            lines[number - 1] = "\n"
        lines[ending - 1] = ".thenNothingHappened();\n"
    return "".join(lines)


def _decision_in(failure: str) -> str:
    if events := _UNEXPECTED_EVENTS.search(failure):
        return events[1]
    if failure:
        return f"throws: {failure}"
    return "nothing happens"
