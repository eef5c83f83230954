"""Running one test file under node:test, Vitest, Jest or Mocha."""

import re
import tempfile
from pathlib import Path
from typing import Any

from slicedrift.core.errors import BrokenFile
from slicedrift.core.jsonio import parse_json
from slicedrift.core.text import shorten
from slicedrift.toolchain.npm_package import NpmPackage
from slicedrift.toolchain.programs import TIME_LIMIT, CannotRun, node_program, run

_PROGRAMS = {"vitest": "vitest/vitest.mjs", "jest": "jest/bin/jest.js", "mocha": "mocha/bin/mocha.js"}
_JSON_OPTIONS = {"vitest": ["run", "--reporter=json"], "jest": ["--json", "--forceExit", "--runTestsByPath"]}
_NODE_OPTIONS = re.compile(r"--(?:import|require|loader|env-file|conditions)[= ][\w@./-]+|--experimental-[\w-]+-types")
_MOCHA_OPTIONS = re.compile(r"(?<= )(?:--(?:config|timeout|file)|-r)[= ][\w@./-]+")
_GLOB_SIGNS = re.compile(r"[*\[\](){},]")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_LONGEST_GIST = 500


def node_options(npm: NpmPackage) -> list[str]:
    """The options with which the project has Node load its tests."""
    options = _options_in_script(npm, _NODE_OPTIONS)
    if npm.installed("tsx") and "tsx" not in " ".join(options):
        options += ["--import", "tsx"]
    return options


def _options_in_script(npm: NpmPackage, pattern: re.Pattern[str]) -> list[str]:
    return [part for found in pattern.findall(npm.test_script) for part in found.split(" ")]


def run_file(
    npm: NpmPackage, runner: str, path: str, title: str = "", time_limit: float = TIME_LIMIT
) -> dict[str, Any]:
    """The file's results, as Jest's JSON has them. With a title, only the tests that have it are run."""
    root = npm.project.root
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        if runner == "node":
            arguments = _node_test_arguments(npm, title, report)
        elif runner == "mocha":
            arguments = _mocha_arguments(npm, title, report, root / path)
        else:
            arguments = _vitest_or_jest_arguments(npm, runner, title, report)
        output = run([node_program(), *arguments, str(root / path)], root, time_limit).output
        try:
            return _results_in(parse_json(report.read_bytes()), runner)
        except (OSError, BrokenFile, ValueError, LookupError):
            raise CannotRun(gist(output) or f"{runner} reported nothing") from None


def _node_test_arguments(npm: NpmPackage, title: str, report: Path) -> list[str]:
    """Without `--test`, which takes the path for a glob from Node 21 on, and costs a second process."""
    reporter = Path(__file__).with_name("reporter.mjs").as_uri()
    arguments = [*node_options(npm), f"--test-reporter={reporter}", f"--test-reporter-destination={report}"]
    if title:
        arguments.append(f"--test-name-pattern={_title_pattern(title)}")
    return arguments


def _vitest_or_jest_arguments(npm: NpmPackage, runner: str, title: str, report: Path) -> list[str]:
    selection = f"--testNamePattern={_title_pattern(title)}"
    arguments = [_program(npm, runner), *_JSON_OPTIONS[runner], selection, "--coverage=false", f"--outputFile={report}"]
    if "experimental-vm-modules" in npm.test_script:
        return ["--experimental-vm-modules", *arguments]
    return arguments


def _mocha_arguments(npm: NpmPackage, title: str, report: Path, file: Path) -> list[str]:
    # Mocha also runs the files that its settings name, unless a glob leaves them out.
    all_other_files = "!" + _GLOB_SIGNS.sub("?", file.as_posix())
    options = " ".join([*node_options(npm), *_options_in_script(npm, _MOCHA_OPTIONS)])
    return [
        _program(npm, "mocha"),
        *re.sub(r" (?!-)", "=", options).split(),  # it would take the `tsx` of `--import tsx` for a file
        f"--ignore={all_other_files}",
        f"--grep=/{_title_pattern(title)}/",
        "--reporter=json",
        f"--reporter-option=output={report}",
        "--no-bail",
        "--exit",
    ]


def _program(npm: NpmPackage, runner: str) -> str:
    program = npm.installed(_PROGRAMS[runner])
    if not program:
        raise CannotRun(f"{runner} is not installed")
    return program


def _results_in(report: Any, runner: str) -> dict[str, Any]:
    if runner != "mocha":
        return dict(report["testResults"][0])
    results = [_mocha_result(test, report) for test in report["tests"]]
    failed_hooks = (failure for failure in report["failures"] if failure not in report["tests"])
    return {"message": "\n".join(hook["err"].get("message", "") for hook in failed_hooks), "assertionResults": results}


def _mocha_result(test: dict[str, Any], report: Any) -> dict[str, Any]:
    if test in report["failures"]:
        return {"title": test["title"], "status": "failed", "failureMessages": [test["err"].get("message", "")]}
    return {"title": test["title"], "status": "passed" if test in report["passes"] else "skipped"}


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
