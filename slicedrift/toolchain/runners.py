"""One test file under node:test, Vitest or Jest."""

import json
import re
import tempfile
from pathlib import Path
from typing import Any

from slicedrift.core.text import shorten
from slicedrift.toolchain.codebase import Codebase
from slicedrift.toolchain.programs import TIME_LIMIT, CannotRun, node_program, run

_PROGRAMS = {"vitest": "vitest/vitest.mjs", "jest": "jest/bin/jest.js"}
_NODE_OPTIONS = re.compile(r"--(?:import|require|loader|env-file|conditions)[= ][\w@./-]+|--experimental-[\w-]+-types")


def node_options(code: Codebase) -> list[str]:
    """Those with which the project has Node load its tests."""
    options = [part for found in _NODE_OPTIONS.findall(code.test_script) for part in found.split(" ")]
    return options + (["--import", "tsx"] if code.installed("tsx") and "tsx" not in " ".join(options) else [])


def run_file(code: Codebase, runner: str, path: str, title: str = "", time_limit: float = TIME_LIMIT) -> dict[str, Any]:
    """The file's results, as Jest's JSON has them. With a title, only the tests that have it are run."""
    pattern = re.sub(r"[\\^$.*+?()\[\]{}|/]", r"\\\g<0>", title) + "$"
    with tempfile.TemporaryDirectory() as folder:
        report, file = Path(folder) / "report.json", str(code.project.root / path)
        if runner == "node":
            reporter = Path(__file__).with_name("reporter.mjs").as_uri()
            # `--test` costs a second process, and is needed only to hear why a file does not load.
            chosen = f"--test-name-pattern={pattern}" if title else "--test"
            arguments = [
                *node_options(code),
                chosen,
                f"--test-reporter={reporter}",
                f"--test-reporter-destination={report}",
            ]
        elif program := code.installed(_PROGRAMS[runner]):
            modules = ["--experimental-vm-modules"] * ("experimental-vm-modules" in code.test_script)
            own = ["run", "--reporter=json"] if runner == "vitest" else ["--json", "--forceExit", "--runTestsByPath"]
            chosen = f"--testNamePattern={pattern if title else '^'}"
            arguments = [*modules, program, *own, chosen, "--coverage=false", f"--outputFile={report}"]
        else:
            raise CannotRun(f"{runner} is not installed")
        output = run([node_program(), *arguments, file], code.project.root, time_limit).output
        try:
            return dict(json.loads(report.read_bytes())["testResults"][0])
        except (OSError, ValueError, LookupError):
            raise CannotRun(gist(output) or f"{runner} reported nothing") from None


def comparable(title: str) -> str:
    """Runners tidy the spaces and control characters of a title."""
    return "".join(char for char in title if char.isalnum())


def gist(output: str) -> str:
    lines = (line.strip() for line in re.sub(r"\x1b\[[\d;]*m", "", output).splitlines())
    said = " ".join(line for line in lines if line and not line.startswith("at "))
    start = re.search(r"\b\w*Error\b", said) if len(said) > 500 else None
    return shorten(said[start.start() if start else 0 :], 500)
