"""How a command ends."""

import sys

from slicedrift.drift.results import Analysis

FAILED = 1
NOT_JUDGED = 2
INTERRUPTED = 130


def exit_code_of(analysis: Analysis, failed: bool = False) -> int:
    _leave_to_the_system(analysis)
    if "--debug" in sys.argv:
        sys.stderr.writelines(finding.traceback for finding in analysis.findings)
    if not analysis.complete:
        return NOT_JUDGED
    return FAILED if failed else 0


def _leave_to_the_system(result: object) -> None:
    """The process is about to end. Inside a reference cycle, a large result is not first freed object by object."""
    cycle = [result]
    cycle.append(cycle)
