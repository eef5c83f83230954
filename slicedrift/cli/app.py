"""The one argument parser. Each command is the module of its name, which is loaded only when it is needed."""

from importlib import import_module

import click

from slicedrift.cli import options
from slicedrift.core.spelling import suggestion
from slicedrift.core.version import __version__

COMMANDS = ("analyze", "check", "report", "explain", "extract", "generate", "audit", "cover", "story")
"""In the order of the help. Each module has a `command`, whose function returns the exit code."""


class _LazyCommands(click.Group):
    """Imports a command's module when the command is run, or when the help lists it."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            ctx.fail(f"No such command '{cmd_name}'. {suggestion(cmd_name, COMMANDS)}")
        command: click.Command = import_module(f"slicedrift.cli.{cmd_name}").command
        return command


@click.group(cls=_LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="slicedrift %(version)s")
@options.debug
def app() -> None:
    """Keeps an Event Model and its Emmett tests telling the same story.

    \b
    Examples:
      slicedrift check                    list the drift, in both directions
      slicedrift analyze                  write it to each slice's code-slice.json
      slicedrift explain src/a.test.ts    see how a test was read and paired
    """
