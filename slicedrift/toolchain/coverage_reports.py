"""Reading coverage reports: lcov, and Istanbul's JSON."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from slicedrift.core.encoding import read_as_text
from slicedrift.core.errors import BrokenFile
from slicedrift.core.jsonio import parse_utf8_json
from slicedrift.core.paths import relative
from slicedrift.toolchain.programs import CannotRun


class CoveredCount(NamedTuple):
    """How many lines or branches there are, and how many of them the tests reach."""

    covered: int
    total: int

    @property
    def missed(self) -> int:
        return self.total - self.covered

    def __str__(self) -> str:
        fraction = f"{self.covered}/{self.total}"
        if not self.total:
            return fraction
        return f"{fraction} ({100 * self.covered / self.total:.1f}%)"


class CoverageTotals(NamedTuple):
    """The coverage of some files together."""

    lines: CoveredCount
    branches: CoveredCount

    @property
    def percent(self) -> float:
        """Of lines and branches together. Code that no test loads is in no report, and has 0."""
        total = self.lines.total + self.branches.total
        if not total:
            return 0
        return 100 * (self.lines.covered + self.branches.covered) / total

    def is_above(self, before: "CoverageTotals") -> bool:
        """By count, not by percent: V8 learns of a block's branches only once it is entered, so the percent can dip.

        It also merges neighbours that ran equally often, so a newly taken branch may show only as one fewer missed.
        """
        pairs = zip(self, before, strict=True)
        return any(new.covered > old.covered or new.missed < old.missed for new, old in pairs)

    def change_from(self, before: "CoverageTotals") -> str:
        return f"lines {before.lines} -> {self.lines}, branches {before.branches} -> {self.branches}"


class _HitCount(NamedTuple):
    """How often a report says that one line or one branch ran."""

    file: str
    line: int
    branch: str | None
    """The report's own name for the branch. None for the line itself."""
    hits: float


class FileCoverage:
    """Whether each line and each branch of one file ran."""

    def __init__(self) -> None:
        self.lines: dict[int, bool] = {}
        self.branches: dict[tuple[int, str], bool] = {}
        """By line, and by the report's own name for the branch."""
        self.line_runs = 0.0
        """How often its lines ran, all added up."""

    def add(self, count: _HitCount) -> None:
        """A report may list a file several times. A hit in any of them counts."""
        has_run = count.hits > 0
        if count.branch is None:
            self.lines[count.line] = self.lines.get(count.line, False) or has_run
            self.line_runs += count.hits
        else:
            key = (count.line, count.branch)
            self.branches[key] = self.branches.get(key, False) or has_run


class Coverage(dict[str, FileCoverage]):
    """The coverage of each file that the suite loads, by its path from the root."""

    def totals(self, paths: Iterable[str]) -> CoverageTotals:
        files = [self[path] for path in set(paths) if path in self]
        lines = [has_run for file in files for has_run in file.lines.values()]
        branches = [has_run for file in files for has_run in file.branches.values()]
        return CoverageTotals(CoveredCount(sum(lines), len(lines)), CoveredCount(sum(branches), len(branches)))

    def line_runs(self, paths: Iterable[str]) -> float:
        """It rises with each test that runs these files, even one that reaches nothing new."""
        return sum(self[path].line_runs for path in set(paths) if path in self)

    def missed_lines(self, path: str) -> list[int]:
        lines = self.get(path, FileCoverage()).lines
        return [line for line, has_run in lines.items() if not has_run]

    def lines_with_missed_branches(self, path: str) -> set[int]:
        branches = self.get(path, FileCoverage()).branches
        return {line for (line, _), has_run in branches.items() if not has_run}


def read_coverage(root: Path, report: str) -> Coverage:
    """Raises CannotRun where the report cannot be read, or has another format."""
    try:
        text = read_as_text((root / report).read_bytes())
    except OSError as error:
        raise CannotRun(f"the coverage report {report} cannot be read: {error.strerror}") from None
    except BrokenFile as error:
        raise CannotRun(f"the coverage report {report} cannot be read: {error.cause}") from None
    try:
        return _by_file(root, _counts_in(text))
    except (BrokenFile, ValueError, LookupError, TypeError, AttributeError):
        raise CannotRun(f"{report} is neither lcov nor Istanbul's coverage-final.json") from None


def _by_file(root: Path, counts: Iterable[_HitCount]) -> Coverage:
    coverage = Coverage()
    paths: dict[str, str] = {}
    for count in counts:
        if count.file not in paths:
            paths[count.file] = relative(Path(os.path.realpath(root / count.file)), root)
        coverage.setdefault(paths[count.file], FileCoverage()).add(count)
    return coverage


def _counts_in(text: str) -> Iterator[_HitCount]:
    if text.lstrip().startswith("{"):
        return _istanbul_counts(parse_utf8_json(text.encode()))
    return _lcov_counts(text)


def _lcov_counts(text: str) -> Iterator[_HitCount]:
    file = None
    for record in text.splitlines():
        kind, _, rest = record.partition(":")
        if kind == "SF":
            file = rest
        elif kind == "DA" and file:
            line, hits, *_checksum = rest.split(",")
            yield _HitCount(file, int(line), None, float(hits))
        elif kind == "BRDA" and file:
            yield _lcov_branch(file, rest)
    if file is None and text.strip() not in ("", "TN:"):
        raise ValueError("it names no source file")


def _lcov_branch(file: str, record: str) -> _HitCount:
    line, *branch, hits = record.split(",")
    if not line.isdigit():  # Node gives no line for a branch that its source map lacks
        line = "0"
    if hits == "-":
        hits = "0"
    return _HitCount(file, int(line), ",".join(branch), float(hits))


def _istanbul_counts(report: dict[str, Any]) -> Iterator[_HitCount]:
    for file, entry in report.items():
        for statement, hits in entry["s"].items():
            line = entry["statementMap"][statement]["start"]["line"]
            yield _HitCount(file, line, None, hits)
        for branch, hits_of_ways in entry["b"].items():
            line = entry["branchMap"][branch]["loc"]["start"]["line"]
            for way, hits in enumerate(hits_of_ways):
                yield _HitCount(file, line, f"{branch},{way}", hits)
