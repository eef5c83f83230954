"""How a command that analysed a project ends."""

import sys

import typer

from slicedrift.drift.results import Analysis

FAILED = 1
NOT_JUDGED = 2


def finish(analysis: Analysis, failed: bool = False) -> None:
    if "--debug" in sys.argv:
        sys.stderr.writelines(finding.traceback for finding in analysis.findings)
    raise typer.Exit(NOT_JUDGED if not analysis.complete else FAILED if failed else 0)
