"""`slicedrift extract`."""

from slicedrift import analysis
from slicedrift.cli.console import complain, emit, progress_bar
from slicedrift.cli.options import Debug, Jobs, Paths, Root, Slices
from slicedrift.cli.outcome import finish
from slicedrift.core.jsonio import dump_json
from slicedrift.core.rules import UNJUDGED
from slicedrift.reports.wording import place


def extract(
    paths: Paths = None, root: Root = None, slices: Slices = None, jobs: Jobs = None, debug: Debug = False
) -> None:
    """Print the model that the tests imply, as Event Modeling JSON.

    For a team that has tests and no board yet. Saving each slice as its slice.json leaves no drift.

    \b
    Examples:
      slicedrift extract > model.json
      slicedrift extract src/slices/PlanVacation
    """
    from slicedrift.drift.extraction import extract as implied_model

    with progress_bar() as progress:
        result = analysis.check(paths or (), root=root, slices=slices, jobs=jobs, progress=progress)
    emit(dump_json(implied_model([slice_.verdict for slice_ in result.slices])))
    for finding in result.findings:
        if finding.rule in UNJUDGED or finding.rule == "unreadable-test":
            complain(f"{place(finding)}: {finding.message}")
    finish(result)
