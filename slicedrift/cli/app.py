"""The one argument parser. Each command is the module of its name, which is loaded only when it is needed."""

from importlib import import_module
from typing import Annotated

import typer

from slicedrift.cli.console import say
from slicedrift.cli.options import Debug
from slicedrift.core.version import __version__

COMMANDS = ("analyze", "check", "report", "explain", "extract", "generate", "audit", "cover", "story")
"""In the order of the help. A module's `command` is a function, or a `typer.Typer` with commands of its own."""


def build_app(first_argument: str = "") -> typer.Typer:
    """With only the command that the first argument names. Else with all, for the help or for a suggestion."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(context_settings={"help_option_names": ["-h", "--help"]})(_top_level)
    names = [first_argument] if first_argument in COMMANDS else COMMANDS
    for name in names:
        command = import_module(f"slicedrift.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        say([f"slicedrift {__version__}"])
        raise typer.Exit


def _top_level(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
    debug: Debug = False,
) -> None:
    """Keeps an Event Model and its Emmett tests telling the same story.

    \b
    Examples:
      slicedrift check                    list the drift, in both directions
      slicedrift analyze                  write it to each slice's code-slice.json
      slicedrift explain src/a.test.ts    see how a test was read and paired
    """
