"""What the commands that analyse a project take, and how they end."""

import sys
from pathlib import Path
from typing import Any, NamedTuple

from slicedrift.drift.results import Analysis

FAILED = 1
NOT_JUDGED = 2


class Scope(NamedTuple):
    paths: list[Path] | None = None
    root: Path | None = None
    slices: Path | None = None
    dialect: str | None = None
    jobs: int | None = None

    @property
    def arguments(self) -> dict[str, Any]:
        """For `slicedrift.analyze` and `slicedrift.check`."""
        return self._asdict() | {"paths": self.paths or ()}


def exit_code_of(analysis: Analysis, failed: bool = False) -> int:
    # The process is about to end, and a cycle spares it the work of freeing each object first.
    kept: list[object] = [analysis]
    kept.append(kept)
    if "--debug" in sys.argv:
        sys.stderr.writelines(finding.traceback for finding in analysis.findings)
    return NOT_JUDGED if not analysis.complete else FAILED if failed else 0
