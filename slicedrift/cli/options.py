"""Arguments and options that several commands share. Each is a decorator for a command's function."""

from collections.abc import Mapping
from pathlib import Path

import click

from slicedrift.core.errors import UsageError
from slicedrift.core.findings import Severity
from slicedrift.core.settings import Dialect
from slicedrift.reports.formats import FORMATS

PATH = click.Path(readable=False, path_type=Path)
"""Checked by the command, whose messages say what to do."""

paths = click.argument("paths", metavar="[PATH]...", nargs=-1, type=PATH)
slice_names = click.option(
    "--slice", "slice_names", metavar="NAME", multiple=True, help="Select a slice by its title or id. Repeatable."
)
watch = click.option("--watch", is_flag=True, help="Run again on each save. Needs the extra `watch`.")
root = click.option("--root", metavar="DIR", type=PATH, help="The project's root, in place of the nearest one.")
slices = click.option("--slices", metavar="DIR", type=PATH, help="The model's folder, in place of .slices.")
dialect = click.option(
    "--dialect",
    type=click.Choice([one.value for one in Dialect]),
    help="The JSON dialect of code-slice.json. Default: board.",
)
jobs = click.option(
    "--jobs",
    "-j",
    metavar="N",
    type=click.IntRange(min=1),
    help="Processes that read tests. Default: by the project's size.",
)
staged = click.option("--staged", is_flag=True, help="Judge what is about to be committed, not the work tree.")
verbose = click.option("--verbose", "-v", is_flag=True, help="Show notes and details too.")
debug = click.option("--debug", is_flag=True, expose_value=False, help="Show the traceback of an unexpected error.")
format_ = click.option(
    "--format", "format_", type=click.Choice(FORMATS), default="text", show_default=True, help="What to print."
)
fail_on = click.option(
    "--fail-on",
    type=click.Choice([*(one.value for one in Severity), "never"]),
    default="error",
    show_default=True,
    help="The mildest severity that exits 1.",
)
output = click.option("--output", "-o", metavar="FILE", type=PATH, help="Write to a file, not to standard output.")
report = click.option("--report", metavar="FILE", type=PATH, help="Write the hand-off for a reviewer, in Markdown.")


def refuse_with(option: str, others: Mapping[str, object]) -> None:
    for other, is_given in others.items():
        if is_given:
            raise UsageError(f"{option} cannot be used with {other}")
