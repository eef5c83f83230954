"""Running the new tests with the project's runner."""

import json
import os
import re
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from slicedrift.authoring.generate.draft import Draft
from slicedrift.authoring.generate.planning import Plan
from slicedrift.authoring.generate.programs import CannotRun, node
from slicedrift.authoring.generate.suite_setup import DATABASE_URL
from slicedrift.core.files import base_name, join, parent
from slicedrift.core.text import shorten

_PROGRAMS = {"vitest": "vitest/vitest.mjs", "jest": "jest/bin/jest.js"}
_NODE_OPTIONS = re.compile(r"--(?:import|require|loader|env-file|conditions)[= ][\w@./-]+|--experimental-[\w-]+-types")
_SURROUNDINGS = re.compile(
    r"ECONNREFUSED|ENOTFOUND|authentication failed|container runtime|timed out|Exceeded timeout", re.IGNORECASE
)


def run_tests(plan: Plan) -> None:
    """Sets the outcome of each draft that is no todo."""
    for path in plan.files:
        drafts = [draft for draft in plan.drafts if draft.file == path and not draft.is_todo]
        try:
            if unresolved := next((draft.unresolved for draft in drafts if draft.unresolved), None):
                raise CannotRun(f"{unresolved[0]} cannot be imported")
            if drafts:
                _note_outcomes(drafts, _results(plan, path, path))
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
            (plan.code.project.root / copy).write_bytes("".join(lines).encode())
            _note_outcomes(answers, _results(plan, path, copy))
    except (CannotRun, OSError):
        return  # the first failure's own words stand
    finally:
        with suppress(OSError):
            (plan.code.project.root / copy).unlink()
    for draft, answer in zip(drafts, answers, strict=True):
        events = re.search(r"Array is not empty (\[.*?)(: Expected|$)", answer.failure)
        if answer.outcome != "could not run":
            thrown = f"throws: {answer.failure}" if answer.failure else "nothing happens"
            draft.failure = events[1] if events else thrown


def _results(plan: Plan, path: str, to_run: str) -> dict[str, Any]:
    code, runner = plan.code, plan.styles[path].runner
    needs_database = f"process.env.{DATABASE_URL}" in "".join(plan.files[path].assembled()[0])
    if needs_database and not os.environ.get(DATABASE_URL) and "env" not in code.test_script:
        raise CannotRun(f"{DATABASE_URL} is not set")
    with tempfile.TemporaryDirectory() as folder:
        report, file = Path(folder) / "report.json", str(code.project.root / to_run)
        if runner == "node":
            options = [part for found in _NODE_OPTIONS.findall(code.test_script) for part in found.split(" ")]
            options += ["--import", "tsx"] if code.installed("tsx") and "tsx" not in " ".join(options) else []
            reporter = Path(__file__).with_name("reporter.mjs").as_uri()
            arguments = [
                *options,
                "--test",
                f"--test-reporter={reporter}",
                f"--test-reporter-destination={report}",
                file,
            ]
        elif program := code.installed(_PROGRAMS[runner]):
            modules = ["--experimental-vm-modules"] * ("experimental-vm-modules" in code.test_script)
            own = ["run", "--reporter=json"] if runner == "vitest" else ["--json", "--forceExit", "--runTestsByPath"]
            arguments = [*modules, program, *own, f"--outputFile={report}", file]
        else:
            raise CannotRun(f"{runner} is not installed")
        output = node(code.project.root, arguments)
        try:
            return dict(json.loads(report.read_bytes())["testResults"][0])
        except (OSError, ValueError, LookupError):
            raise CannotRun(_gist(output) or f"{runner} reported nothing") from None


def _note_outcomes(drafts: list[Draft], results: dict[str, Any]) -> None:
    by_title: dict[str, list[dict[str, Any]]] = {}
    for result in results["assertionResults"]:
        by_title.setdefault(_comparable(result["title"]), []).append(result)
    for draft in reversed(drafts):  # new tests come after older ones of the same title
        same = by_title.get(_comparable(draft.title))
        result = same.pop() if same else {"status": "missing"}
        draft.failure = _gist("\n".join(result.get("failureMessages") or [results.get("message") or ""]))
        if result["status"] == "passed":
            draft.outcome, draft.failure = "passed", ""
        elif result["status"] == "failed" and not _SURROUNDINGS.search(draft.failure):
            draft.outcome = "disagrees"
        else:
            draft.outcome, draft.failure = "could not run", draft.failure or "the runner did not run it"


def _comparable(title: str) -> str:
    """Runners tidy the spaces and control characters of a title."""
    return "".join(char for char in title if char.isalnum())


def _gist(output: str) -> str:
    lines = (line.strip() for line in re.sub(r"\x1b\[[\d;]*m", "", output).splitlines())
    said = " ".join(line for line in lines if line and not line.startswith("at "))
    start = re.search(r"\b\w*Error\b", said) if len(said) > 500 else None
    return shorten(said[start.start() if start else 0 :], 500)
