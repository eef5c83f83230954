"""`slicedrift propose`."""

from pathlib import Path

import click

from slicedrift.cli import options
from slicedrift.cli.console import complain, emit
from slicedrift.cli.exit_codes import exit_code_of
from slicedrift.cli.scope import Scope
from slicedrift.commands.propose.proposals import proposals
from slicedrift.core.jsonio import dump_json
from slicedrift.reports.wording import place


@click.command("propose")
@options.paths
@options.slice_names
@options.root
@options.slices
@options.jobs
@options.debug
def command(
    paths: tuple[Path, ...], slice_names: tuple[str, ...], root: Path | None, slices: Path | None, jobs: int | None
) -> int:
    """Print undesigned tests as scenarios for the board.

    Each has the shape that the board's add_scenario takes. Drift that needs an edit on the board is listed as blocked,
    with the reason. Nothing is sent or written.

    A PATH is a test file, a folder or a slice.json, and selects slices. Default: the whole project.

    \b
    Examples:
      slicedrift propose
      slicedrift propose --slice "Activate Shift"
    """
    result = Scope(paths, root, slices, jobs=jobs, slice_names=slice_names).judge()
    emit(dump_json(proposals(slice_.verdict for slice_ in result.slices)))
    for finding in result.unjudged:
        complain(f"{place(finding)}: {finding.message}")
    return exit_code_of(result)
