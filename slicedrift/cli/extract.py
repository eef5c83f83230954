"""`slicedrift extract`."""

from slicedrift import analysis
from slicedrift.cli.console import complain, emit, progress_bar
from slicedrift.cli.outcome import Scope, exit_code_of
from slicedrift.core.jsonio import dump_json
from slicedrift.core.rules import UNJUDGED
from slicedrift.drift.extraction import extract as implied_model
from slicedrift.reports.wording import place


def extract(scope: Scope) -> int:
    with progress_bar() as progress:
        result = analysis.judge_all(**scope.arguments, progress=progress)
    emit(dump_json(implied_model([slice_.verdict for slice_ in result.slices])))
    for finding in result.findings:
        if finding.rule in UNJUDGED or finding.rule == "unreadable-test":
            complain(f"{place(finding)}: {finding.message}")
    return exit_code_of(result)
