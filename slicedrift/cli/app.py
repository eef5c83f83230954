"""The one argument parser. Each command is the module of its name, which is loaded only when it is needed."""

import sys
from importlib import import_module

import click

from slicedrift.cli import options
from slicedrift.cli.console import complain, prepare_streams
from slicedrift.cli.exit_codes import INTERRUPTED, NOT_JUDGED
from slicedrift.core.errors import BUG_ADVICE, UsageError
from slicedrift.core.spelling import suggestion
from slicedrift.core.version import __version__

_SECTIONS = {
    "Every day": ("init", "check", "analyze", "explain", "breaking", "report"),
    "Closing the drift": ("pin", "propose", "extract"),
    "Writing tests": ("generate", "audit", "cover", "story"),
}
COMMANDS = tuple(name for names in _SECTIONS.values() for name in names)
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

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in _SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(name, self.get_command(ctx, name).get_short_help_str(120)) for name in names])


@click.group(cls=_LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="slicedrift %(version)s")
@options.debug
def app() -> None:
    """Keeps an Event Model and its code telling the same story.

    \b
    Examples:
      slicedrift init                     wire it into your hooks, CI and build kit
      slicedrift check                    list the drift, in both directions
      slicedrift analyze                  write it to each slice's code-slice.json
      slicedrift explain src/a.test.ts    see how a test was read and paired
    """


def run_command() -> int:
    """The one error boundary."""
    prepare_streams()
    try:
        return int(app.main(prog_name="slicedrift", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (KeyboardInterrupt, click.Abort):
        return INTERRUPTED
    except UsageError as error:
        complain(str(error))
        return NOT_JUDGED
    except Exception as error:
        if "--debug" in sys.argv:
            sys.excepthook(type(error), error, error.__traceback__)
        complain(f"unexpected {type(error).__name__}: {error}. {BUG_ADVICE}")
        return NOT_JUDGED
