"""`slicedrift extract`."""

from pathlib import Path

import click

from slicedrift.analysis import judge_workspaces
from slicedrift.cli import options
from slicedrift.cli.console import complain, emit, progress_bar
from slicedrift.cli.exit_codes import exit_code_of
from slicedrift.cli.scope import Scope
from slicedrift.commands.extract.implied_model import extract as implied_model
from slicedrift.core.jsonio import dump_json
from slicedrift.core.rules import UNJUDGED
from slicedrift.frontends.reading import ReadOptions
from slicedrift.reports.wording import place
from slicedrift.workspace import Workspace


@click.command("extract")
@options.paths
@options.root
@options.slices
@options.jobs
@options.debug
def command(paths: tuple[Path, ...], root: Path | None, slices: Path | None, jobs: int | None) -> int:
    """Print the model that the tests and the source imply.

    For a team that has code and no board yet. The output is Event Modeling JSON, and saving each slice of it as its
    slice.json leaves no drift.

    A PATH is a test file, a folder or a slice.json, and selects slices. Default: the whole project.

    \b
    Examples:
      slicedrift extract > model.json
      slicedrift extract src/slices/PlanVacation
    """
    workspaces = [Workspace(project) for project in Scope(paths, root, slices).projects()]
    with progress_bar() as progress:
        reading = ReadOptions(jobs, progress)
        result = judge_workspaces(workspaces, reading)
    with_source = [workspace for workspace in workspaces if workspace.project.settings.source]
    sources = [(workspace.project, workspace.source_against_board(reading).source) for workspace in with_source]
    emit(dump_json(implied_model([slice_.verdict for slice_ in result.slices], sources)))
    for _, source in sources:
        for file in source.code.broken_files:
            complain(
                f"{file.path} cannot be read, so what it declares is left out: {file.broken and file.broken.cause}."
            )
    for finding in result.findings:
        if finding.rule in UNJUDGED or finding.rule == "unreadable-test":
            complain(f"{place(finding)}: {finding.message}")
    return exit_code_of(result)
