"""Running one test file under node:test, Vitest or Jest."""

import re
import tempfile
from pathlib import Path
from typing import Any

from slicedrift.core.errors import BrokenFile
from slicedrift.core.jsonio import parse_json
from slicedrift.core.text import shorten
from slicedrift.toolchain.npm_package import NpmPackage
from slicedrift.toolchain.programs import TIME_LIMIT, CannotRun, node_program, run

_PROGRAMS = {"vitest": "vitest/vitest.mjs", "jest": "jest/bin/jest.js"}
_JSON_OPTIONS = {"vitest": ["run", "--reporter=json"], "jest": ["--json", "--forceExit", "--runTestsByPath"]}
_NODE_OPTIONS = re.compile(r"--(?:import|require|loader|env-file|conditions)[= ][\w@./-]+|--experimental-[\w-]+-types")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_LONGEST_GIST = 500


def node_options(npm: NpmPackage) -> list[str]:
    """The options with which the project has Node load its tests."""
    options = [part for found in _NODE_OPTIONS.findall(npm.test_script) for part in found.split(" ")]
    if npm.installed("tsx") and "tsx" not in " ".join(options):
        options += ["--import", "tsx"]
    return options


def run_file(
    npm: NpmPackage, runner: str, path: str, title: str = "", time_limit: float = TIME_LIMIT
) -> dict[str, Any]:
    """The file's results, as Jest's JSON has them. With a title, only the tests that have it are run."""
    root = npm.project.root
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        if runner == "node":
            arguments = _node_test_arguments(npm, title, report)
        else:
            arguments = _vitest_or_jest_arguments(npm, runner, title, report)
        output = run([node_program(), *arguments, str(root / path)], root, time_limit).output
        try:
            return dict(parse_json(report.read_bytes())["testResults"][0])
        except (OSError, BrokenFile, ValueError, LookupError):
            raise CannotRun(gist(output) or f"{runner} reported nothing") from None


def _node_test_arguments(npm: NpmPackage, title: str, report: Path) -> list[str]:
    reporter = Path(__file__).with_name("reporter.mjs").as_uri()
    # `--test` costs a second process, and is needed only to hear why a file does not load.
    selection = f"--test-name-pattern={_title_pattern(title)}" if title else "--test"
    return [*node_options(npm), selection, f"--test-reporter={reporter}", f"--test-reporter-destination={report}"]


def _vitest_or_jest_arguments(npm: NpmPackage, runner: str, title: str, report: Path) -> list[str]:
    program = npm.installed(_PROGRAMS[runner])
    if not program:
        raise CannotRun(f"{runner} is not installed")
    selection = f"--testNamePattern={_title_pattern(title)}"
    arguments = [program, *_JSON_OPTIONS[runner], selection, "--coverage=false", f"--outputFile={report}"]
    if "experimental-vm-modules" in npm.test_script:
        return ["--experimental-vm-modules", *arguments]
    return arguments


def _title_pattern(title: str) -> str:
    """A JavaScript pattern for the tests whose name ends with the title. With no title, for all tests."""
    if not title:
        return "^"
    return re.sub(r"[\\^$.*+?()\[\]{}|/]", r"\\\g<0>", title) + "$"


def comparable(title: str) -> str:
    """A title's letters and digits. Runners tidy its spaces and control characters."""
    return "".join(char for char in title if char.isalnum())


def gist(output: str) -> str:
    """A program's output on one short line, without colours and stack frames. A long one starts at its error."""
    lines = (line.strip() for line in _COLOUR.sub("", output).splitlines())
    text = " ".join(line for line in lines if line and not line.startswith("at "))
    error = re.search(r"\b\w*Error\b", text)
    if error and len(text) > _LONGEST_GIST:
        text = text[error.start() :]
    return shorten(text, _LONGEST_GIST)
