"""Running the suite, and the rule by which a new test is kept or discarded."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from slicedrift.commands.cover.commands import Commands
from slicedrift.commands.cover.coverage import Coverage, read_coverage
from slicedrift.commands.cover.journal import RUN_LOG, Status
from slicedrift.toolchain.codebase import Codebase
from slicedrift.toolchain.machine_paths import without_machine_paths
from slicedrift.toolchain.programs import CannotRun, Running, run, running
from slicedrift.toolchain.runners import comparable, gist, run_file
from slicedrift.toolchain.scratch import scratch_folder

PASSES = 5
_ONE_TEST_SECONDS = 60

Write = Callable[[Path, bytes], None]


class SuiteFails(CannotRun):
    pass


class Ruling(NamedTuple):
    status: Status
    reason: str
    coverage: Coverage | None = None


class Suite:
    def __init__(self, code: Codebase, commands: Commands, write: Write) -> None:
        self._code, self._root, self._write = code, code.project.root, write
        self.commands = commands
        self._coverage_may_fail = False
        """It does where the project sets a threshold that is not met yet."""

    def measure(self) -> Coverage:
        with self._measuring() as program:
            return self._coverage_from(program, is_first=True)

    def judge(self, path: str, title: str, files: list[str], before: Coverage) -> Ruling:
        """The new test is in place. It runs by itself while the suite does, which halves the wait."""
        with self._measuring() as program:
            for passes in range(PASSES):
                if failure := self._failure_of(path, title):
                    self._log(failure)
                    if passes:
                        return Ruling(Status.FLAKY, f"run {passes + 1} of {PASSES} failed: {failure}")
                    is_flaky = self._failure_of(path, title) is None
                    return Ruling(Status.FLAKY if is_flaky else Status.TEST_FAILED, failure)
            try:
                after = self._coverage_from(program)
            except CannotRun as reason:
                return Ruling(Status.BROKE_EXISTING, str(reason))
        if after.tally(files).is_above(before.tally(files)):
            return Ruling(Status.KEPT, title, after)
        return Ruling(Status.NO_GAIN, "neither line nor branch coverage rose")

    @contextmanager
    def _measuring(self) -> Iterator[Running]:
        scratch_folder(self._root, "coverage")
        report = self._root / self.commands.coverage_report
        self._stamp = report.stat().st_mtime_ns if report.exists() else None
        # Runners do not wait for changes where CI is set.
        with running(self.commands.coverage_command, self._root, self.commands.time_limit, CI="true") as program:
            yield program

    def _coverage_from(self, program: Running, is_first: bool = False) -> Coverage:
        commands = self.commands
        code, output = program.finish()
        self._log(f"$ {commands.coverage_command}\n{output}")
        if code and not (is_first or self._coverage_may_fail):
            raise SuiteFails(f"`{commands.coverage_command}` exits {code}")
        if code or not commands.coverage_is_the_suite:
            plain = run(commands.test_command, self._root, commands.time_limit, CI="true")
            if plain.code:
                self._log(f"$ {commands.test_command}\n{plain.output}")
                raise SuiteFails(f"`{commands.test_command}` exits {plain.code}")
            self._coverage_may_fail |= bool(code)
        report = self._root / commands.coverage_report
        if not report.exists() or report.stat().st_mtime_ns == self._stamp:
            raise CannotRun(f"`{commands.coverage_command}` did not write {commands.coverage_report}")
        return read_coverage(self._root, commands.coverage_report)

    def _failure_of(self, path: str, title: str) -> str | None:
        try:
            results = run_file(
                self._code, self.commands.runner, path, title, min(self.commands.time_limit, _ONE_TEST_SECONDS)
            )
        except CannotRun as reason:
            return str(reason)
        own = [one for one in results["assertionResults"] if comparable(one["title"]) == comparable(title)]
        if own and all(one["status"] == "passed" for one in own):
            return None
        said = [message for one in own for message in one.get("failureMessages") or ()] or [
            results.get("message") or ""
        ]
        return gist("\n".join(said)) or "the runner did not run it"

    def _log(self, text: str) -> None:
        self._write(self._root / RUN_LOG, without_machine_paths(text, self._root).encode(errors="replace"))
