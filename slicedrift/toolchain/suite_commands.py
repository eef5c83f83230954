"""Finding out how a project runs its suite, with and without coverage."""

import glob
import re
from typing import Any, NamedTuple

from slicedrift.core.errors import UsageError
from slicedrift.frontends.emmett.test_files import is_test_file
from slicedrift.toolchain.npm_package import NpmPackage
from slicedrift.toolchain.programs import TIME_LIMIT, node_program, run
from slicedrift.toolchain.runners import node_options
from slicedrift.toolchain.scratch import SCRATCH
from slicedrift.toolchain.shell_words import as_one_program, quoted

_REPORTS = f"{SCRATCH}/coverage"
_LCOV_REPORT = f"{_REPORTS}/lcov.info"
_ISTANBUL_REPORT = f"{_REPORTS}/coverage-final.json"
_PLAIN_COMMANDS = {"vitest": "vitest run", "jest": "jest", "mocha": "mocha"}

_NODE_TEST = re.compile(r"(?<=\s)--test(?=[\s\"']|$)")
_SEVERAL_PROGRAMS = re.compile(r"[&|;]|\b(run-[sp]|npm-run-all|concurrently)\b")
_NEEDS_A_SHELL = re.compile(r"[&|;]|^\w+=")
_SCRIPT_CALL = re.compile(r"(?:npm|pnpm|yarn)(?: run)? ([\w:-]+)")
_BETWEEN_WORDS = re.compile(r"[\s\"'\\]+")
_FIRST_NODE_WITH_GLOBS = 21


class SuiteCommands(NamedTuple):
    """How the whole suite is run. The fields are the keys of `[cover]` in the settings."""

    runner: str
    test_command: str
    coverage_command: str
    coverage_report: str
    time_limit: float

    @property
    def settings(self) -> dict[str, str]:
        """Those that are discovered, by their keys."""
        return {
            "runner": self.runner,
            "test-command": self.test_command,
            "coverage-command": self.coverage_command,
            "coverage-report": self.coverage_report,
        }

    @property
    def coverage_runs_the_suite(self) -> bool:
        """Whether the coverage command has all the words of the test command, in their order."""
        remaining = iter(_BETWEEN_WORDS.split(self.coverage_command))
        return all(word in remaining for word in _BETWEEN_WORDS.split(self.test_command))


def discover_commands(npm: NpmPackage, runner_of_tests: str) -> SuiteCommands:
    """The settings win over what is found. `runner_of_tests` counts where no command names a runner."""
    settings = npm.project.settings.cover
    test_command = settings.get("test-command") or _test_script(npm)
    runner = settings.get("runner") or _runner_named_in(_expand_script(npm, test_command)) or runner_of_tests
    if not test_command:
        test_command = _PLAIN_COMMANDS.get(runner) or _node_test_command(npm)
    coverage_command = settings.get("coverage-command")
    usual_report = "coverage/lcov.info"
    if coverage_command is None:
        coverage_command, usual_report = _with_coverage(npm, runner, _expand_script(npm, test_command))
    report = settings.get("coverage-report") or usual_report
    return SuiteCommands(runner, test_command, coverage_command, report, settings.get("time-limit") or TIME_LIMIT)


def _scripts(npm: NpmPackage) -> dict[str, Any]:
    scripts = npm.manifest.get("scripts")
    return scripts if isinstance(scripts, dict) else {}


def _test_script(npm: NpmPackage) -> str:
    """The script's own text where that is all that npm would run, which saves starting npm for each new test."""
    scripts = _scripts(npm)
    text = scripts.get("test")
    if not isinstance(text, str) or "no test specified" in text:
        return ""
    if "npm_" in text or "pretest" in scripts or "posttest" in scripts:
        return "npm run test"
    return text


def _expand_script(npm: NpmPackage, command: str) -> str:
    """The script's text for a command such as `npm run unit`. Any other command stays as it is."""
    if call := _SCRIPT_CALL.fullmatch(command):
        return str(_scripts(npm).get(call[1], command))
    return command


def _runner_named_in(command: str) -> str | None:
    if _NODE_TEST.search(command):
        return "node"
    return next((runner for runner in _PLAIN_COMMANDS if runner in command), None)


def _node_test_command(npm: NpmPackage) -> str:
    files = list(filter(is_test_file, npm.project.inventory.tests))
    patterns = list(map(glob.escape, files))
    if patterns != files and _node_takes_globs(npm):
        files = patterns
    return " ".join(map(quoted, ["node", *node_options(npm), "--test", *files]))


def _node_takes_globs(npm: NpmPackage) -> bool:
    """If it does, it passes over a file such as `[id]/a.test.ts` without a word."""
    version = run([node_program(), "--version"], npm.project.root).output
    major = re.search(r"^v(\d+)\.", version, re.MULTILINE)
    return major is not None and int(major[1]) >= _FIRST_NODE_WITH_GLOBS


def _with_coverage(npm: NpmPackage, runner: str, command: str) -> tuple[str, str]:
    """The command that also measures coverage, and the report that it writes."""
    if runner in ("node", "mocha"):
        if npm.installed("c8"):
            return _under_c8(command), _LCOV_REPORT
        if runner == "mocha":
            raise UsageError("Mocha cannot measure coverage here: run `npm install --save-dev c8`")
        return _with_node_coverage(npm, command), _LCOV_REPORT
    takes_more_options = runner in command and not _SEVERAL_PROGRAMS.search(command) and "--coverage" not in command
    if not takes_more_options:
        command = _PLAIN_COMMANDS[runner]
    if runner == "jest":
        return f"{command} --coverage --coverageDirectory={_REPORTS} --coverageReporters=json", _ISTANBUL_REPORT
    return _with_vitest_coverage(npm, command), _ISTANBUL_REPORT


def _under_c8(command: str) -> str:
    inner = re.sub(r"^(npx )?c8( --?\S+)* ", "", command)
    if _NEEDS_A_SHELL.search(inner):
        inner = as_one_program(inner)
    return f"c8 --reporter=lcovonly --reports-dir={_REPORTS} {inner}"


def _with_node_coverage(npm: NpmPackage, command: str) -> str:
    if not _NODE_TEST.search(command) and not re.search(r"\bc8\b", command):
        command = _node_test_command(npm)
    without_reporters = re.sub(r" --test-reporter(-destination)?[= ]\S+", "", command)
    options = (
        "--test --enable-source-maps --experimental-test-coverage"
        " --test-reporter=spec --test-reporter-destination=stdout"
        f" --test-reporter=lcov --test-reporter-destination={_LCOV_REPORT}"
    )
    return _NODE_TEST.sub(options, without_reporters)


def _with_vitest_coverage(npm: NpmPackage, command: str) -> str:
    provider = next((name for name in ("v8", "istanbul") if npm.installed(f"@vitest/coverage-{name}")), None)
    if provider is None:
        raise UsageError("Vitest cannot measure coverage here: run `npm install --save-dev @vitest/coverage-v8`")
    options = f"--coverage.provider={provider} --coverage.reporter=json --coverage.reportsDirectory={_REPORTS}"
    return f"{command} --coverage.enabled {options}"
