"""Running the suite, and the rule by which a new test is kept or discarded."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.style import detect_style
from slicedrift.commands.cover.journal import RUN_LOG, AttemptStatus
from slicedrift.commands.cover.targets import NewTest
from slicedrift.core.errors import UsageError
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.frontends.emmett.test_files import is_test_file
from slicedrift.project.writing import write_file
from slicedrift.toolchain.coverage_reports import Coverage, read_coverage
from slicedrift.toolchain.machine_paths import without_machine_paths
from slicedrift.toolchain.programs import CannotRun, Running, run, running
from slicedrift.toolchain.runners import comparable, gist, run_file
from slicedrift.toolchain.scratch import scratch_folder
from slicedrift.toolchain.suite_commands import discover_commands
from slicedrift.toolchain.suite_output import found_no_test, ran_no_test

PASSES = 5
_ONE_TEST_SECONDS = 60
_FILES_FOR_NODE_20 = "Node 20 needs the files named, as by src/slices/*/*.test.ts without quotes"


class SuiteFails(CannotRun):
    """The suite ran, and did not pass."""


class AttemptResult(NamedTuple):
    """Whether a test is kept, and why."""

    status: AttemptStatus
    reason: str
    coverage: Coverage | None = None
    """The new coverage, if the test is kept."""


class SuiteRunner:
    """Runs the project's suite, and single new tests. The last output goes to `run.log`."""

    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._root = code.project.root
        self.commands = discover_commands(code.npm, _runner_of_tests(code))
        self._old_report_time: int | None = None
        self._output = ""
        self._coverage_may_fail = True
        """Stays True if it fails at first though the suite passes: the project sets a threshold that is not met yet."""

    def first_coverage(self, tell: Callable[[str], None]) -> Coverage:
        """The coverage before any new test. Raises UsageError unless the suite passes, and finds the tests."""
        tell("Running the suite with coverage…")
        try:
            with self._measuring() as program:
                self._coverage_may_fail = self._finish(program) != 0
                coverage = self._read_report()
        except CannotRun as reason:
            raise UsageError(self._why_it_cannot_start(reason)) from None
        if found_no_test(self._output) and _tests_of_deciders(self._code):  # it would not find the new ones either
            raise UsageError(self._no_test_advice())
        if ran_no_test(self._output):
            tell(f"The suite ran no test. Its output is in {RUN_LOG}.")
        elif not coverage.line_runs(coverage):
            tell(f"The suite ran none of the project's source. Its output is in {RUN_LOG}.")
        return coverage

    def _why_it_cannot_start(self, reason: CannotRun) -> str:
        if found_no_test(self._output):
            return self._no_test_advice()
        if isinstance(reason, SuiteFails):
            return f"the suite does not pass: {reason}. Its output is in {RUN_LOG}. Mend it, or {self._setting_advice}"
        advice = f"See {RUN_LOG}, and coverage-command under [cover] in {SETTINGS_FILE}"
        return f"coverage cannot be measured: {reason}. {advice}"

    def _no_test_advice(self) -> str:
        sentences = [
            f"the suite ran no test: `{self.commands.test_command}` finds none",
            f"Its output is in {RUN_LOG}",
            f"Mend it, or {self._setting_advice}",
        ]
        if self.commands.runner == "node":
            sentences.append(_FILES_FOR_NODE_20)
        return ". ".join(sentences)

    @property
    def _setting_advice(self) -> str:
        advice = f"set test-command under [cover] in {SETTINGS_FILE}"
        if "coverage-command" in self._code.project.settings.cover:
            advice += ", and change or delete coverage-command there"
        return advice

    def judge(self, test: NewTest, files: list[str], before: Coverage) -> AttemptResult:
        """The new test is in place. It runs by itself while the suite does, which halves the wait."""
        with self._measuring() as program:
            if discarded := self._run_repeatedly(test):
                return discarded
            try:
                self._finish(program)
                coverage = self._read_report()
            except CannotRun as reason:
                return AttemptResult(AttemptStatus.BROKE_EXISTING, str(reason))
        is_run = coverage.line_runs(files) > before.line_runs(files)
        if coverage.totals(files).is_above(before.totals(files)) or (is_run and test.is_of_new_refusal):
            return AttemptResult(AttemptStatus.KEPT, test.title, coverage)
        if not is_run:
            return AttemptResult(AttemptStatus.NO_GAIN, f"coverage did not change: does the suite run {test.path}?")
        return AttemptResult(AttemptStatus.NO_GAIN, "neither line nor branch coverage rose")

    @contextmanager
    def _measuring(self) -> Iterator[Running]:
        scratch_folder(self._root, "coverage")
        self._old_report_time = self._report_time()
        # Runners do not wait for changes where CI is set.
        with running(self.commands.coverage_command, self._root, self.commands.time_limit, CI="true") as program:
            yield program

    def _finish(self, program: Running) -> int:
        """The exit code of the coverage command. Raises SuiteFails."""
        commands = self.commands
        measured = program.finish()
        self._output = measured.output
        self._log(f"$ {commands.coverage_command}\n{measured.output}")
        if measured.code and not self._coverage_may_fail:
            raise SuiteFails(f"`{commands.coverage_command}` exits {measured.code}")
        if measured.code or not commands.coverage_runs_the_suite:
            plain = run(commands.test_command, self._root, commands.time_limit, CI="true")
            if plain.code:
                self._log(f"$ {commands.test_command}\n{plain.output}")
                raise SuiteFails(f"`{commands.test_command}` exits {plain.code}")
        return measured.code

    def _report_time(self) -> int | None:
        report = self._root / self.commands.coverage_report
        return report.stat().st_mtime_ns if report.exists() else None

    def _read_report(self) -> Coverage:
        commands = self.commands
        if self._report_time() in (None, self._old_report_time):
            raise CannotRun(f"`{commands.coverage_command}` did not write {commands.coverage_report}")
        return read_coverage(self._root, commands.coverage_report)

    def _run_repeatedly(self, test: NewTest) -> AttemptResult | None:
        """None if the test passes each time."""
        for number in range(1, PASSES + 1):
            failure = self._failure_of(test)
            if not failure:
                continue
            self._log(failure)
            if number > 1:
                return AttemptResult(AttemptStatus.FLAKY, f"run {number} of {PASSES} failed: {failure}")
            if self._failure_of(test) is None:
                return AttemptResult(AttemptStatus.FLAKY, failure)
            return AttemptResult(AttemptStatus.TEST_FAILED, failure)
        return None

    def _failure_of(self, test: NewTest) -> str | None:
        """Runs the test by itself. None if it passes."""
        time_limit = min(self.commands.time_limit, _ONE_TEST_SECONDS)
        try:
            results = run_file(self._code.npm, self.commands.runner, test.path, test.title, time_limit)
        except CannotRun as reason:
            return str(reason)
        return _failure_in(results, test.title)

    def _log(self, text: str) -> None:
        write_file(self._root / RUN_LOG, without_machine_paths(text, self._root).encode(errors="replace"))


def _failure_in(results: dict[str, Any], title: str) -> str | None:
    own = [result for result in results["assertionResults"] if comparable(result["title"]) == comparable(title)]
    if {result["status"] for result in own} == {"passed"}:
        return None
    messages: list[str] = []
    for result in own:
        messages += result.get("failureMessages") or []
    if not messages:
        messages.append(results.get("message") or "")
    return gist("\n".join(messages)) or "the runner did not run it"


def _test_files(code: Codebase) -> list[str]:
    return list(filter(is_test_file, code.project.inventory.tests))


def _tests_of_deciders(code: Codebase) -> list[str]:
    return [path for path in _test_files(code) if "DeciderSpecification" in code.text(path)]


def _runner_of_tests(code: Codebase) -> str:
    """The one that the deciders' tests are written for, else that of the other tests."""
    return detect_style(code, _tests_of_deciders(code) or _test_files(code), []).runner
