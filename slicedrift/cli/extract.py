"""`slicedrift extract`."""

from pathlib import Path

import click

from slicedrift.cli import options
from slicedrift.cli.console import complain, emit
from slicedrift.cli.exit_codes import exit_code_of
from slicedrift.cli.scope import Scope
from slicedrift.commands.extract.implied_model import extract as implied_model
from slicedrift.core.jsonio import dump_json
from slicedrift.core.rules import UNJUDGED
from slicedrift.reports.wording import place


@click.command("extract")
@options.paths
@options.root
@options.slices
@options.jobs
@options.debug
def command(paths: tuple[Path, ...], root: Path | None, slices: Path | None, jobs: int | None) -> int:
    """Print the model that the tests imply.

    For a team that has tests and no board yet. The output is Event Modeling JSON, and saving each slice of it as its
    slice.json leaves no drift.

    A PATH is a test file, a folder or a slice.json, and selects slices. Default: the whole project.

    \b
    Examples:
      slicedrift extract > model.json
      slicedrift extract src/slices/PlanVacation
    """
    result = Scope(paths, root, slices, jobs=jobs).judge()
    emit(dump_json(implied_model([slice_.verdict for slice_ in result.slices])))
    for finding in result.findings:
        if finding.rule in UNJUDGED or finding.rule == "unreadable-test":
            complain(f"{place(finding)}: {finding.message}")
    return exit_code_of(result)
