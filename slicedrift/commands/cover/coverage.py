"""Coverage reports: lcov, and Istanbul's JSON."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from slicedrift.core.paths import relative
from slicedrift.toolchain.programs import CannotRun


class Share(NamedTuple):
    covered: int
    total: int

    @property
    def missed(self) -> int:
        return self.total - self.covered

    def __str__(self) -> str:
        return f"{self.covered}/{self.total}" + (f" ({100 * self.covered / self.total:.1f}%)" if self.total else "")


class Tally(NamedTuple):
    lines: Share
    branches: Share

    @property
    def percent(self) -> float:
        """Of lines and branches together. Code that no test loads is in no report, and has none."""
        total = self.lines.total + self.branches.total
        return 100 * (self.lines.covered + self.branches.covered) / total if total else 0

    def is_above(self, before: "Tally") -> bool:
        """By count, not by share: V8 learns of a block's branches only once it is entered, so a share can dip.

        It also merges neighbours that ran equally often, so a newly taken branch may show only as one fewer missed.
        """
        pairs = zip(self, before, strict=True)
        return any(now.covered > then.covered or now.missed < then.missed for now, then in pairs)

    def change_from(self, before: "Tally") -> str:
        return f"lines {before.lines} -> {self.lines}, branches {before.branches} -> {self.branches}"


class FileCoverage:
    def __init__(self) -> None:
        self.lines: dict[int, bool] = {}
        self.branches: dict[tuple[int, str], bool] = {}
        """By line, and by the report's own name for the branch."""

    def note(self, line: int, branch: str | None, hits: float) -> None:
        if branch is None:
            self.lines[line] = self.lines.get(line, False) or hits > 0
        else:
            self.branches[line, branch] = self.branches.get((line, branch), False) or hits > 0


class Coverage(dict[str, FileCoverage]):
    """By path from the root."""

    def tally(self, paths: Iterable[str]) -> Tally:
        files = [self[path] for path in set(paths) if path in self]
        lines = [hit for file in files for hit in file.lines.values()]
        branches = [hit for file in files for hit in file.branches.values()]
        return Tally(Share(sum(lines), len(lines)), Share(sum(branches), len(branches)))

    def missed_lines(self, path: str) -> list[int]:
        return [line for line, hit in self.get(path, FileCoverage()).lines.items() if not hit]

    def missed_branches(self, path: str) -> list[int]:
        return sorted({line for (line, _), hit in self.get(path, FileCoverage()).branches.items() if not hit})


Count = tuple[str, int, str | None, float]


def read_coverage(root: Path, report: str) -> Coverage:
    coverage, paths = Coverage(), dict[str, str]()
    try:
        text = (root / report).read_text(encoding="utf-8-sig", errors="replace")
        for file, line, branch, hits in _istanbul(json.loads(text)) if text.lstrip()[:1] == "{" else _lcov(text):
            if file not in paths:
                paths[file] = relative(Path(os.path.realpath(root / file)), root)
            coverage.setdefault(paths[file], FileCoverage()).note(line, branch, hits)
    except OSError as error:
        raise CannotRun(f"the coverage report {report} cannot be read: {error.strerror}") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise CannotRun(f"{report} is neither lcov nor Istanbul's coverage-final.json") from None
    return coverage


def _lcov(text: str) -> Iterator[Count]:
    file = None
    for line in text.splitlines():
        kind, _, rest = line.partition(":")
        values = rest.split(",")
        if kind == "SF":
            file = rest
        elif kind == "DA" and file:
            yield file, int(values[0]), None, float(values[1])
        elif kind == "BRDA" and file:  # Node gives no line for a branch that its source map lacks
            number = int(values[0]) if values[0].isdigit() else 0
            yield file, number, ",".join(values[1:-1]), 0 if values[-1] == "-" else float(values[-1])
    if file is None and text.strip() not in ("", "TN:"):
        raise ValueError


def _istanbul(report: dict[str, Any]) -> Iterator[Count]:
    for file, entry in report.items():
        for key, hits in entry["s"].items():
            yield file, entry["statementMap"][key]["start"]["line"], None, hits
        for key, sides in entry["b"].items():
            line = entry["branchMap"][key]["loc"]["start"]["line"]
            yield from ((file, line, f"{key},{side}", hits) for side, hits in enumerate(sides))
