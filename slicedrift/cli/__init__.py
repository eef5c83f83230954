"""The command line: the only place that prints or exits."""

import gc
import sys
from typing import Annotated

import typer

from slicedrift.cli import analyze, check, explain, extract
from slicedrift.cli.console import complain, prepare_streams, say
from slicedrift.cli.options import Debug
from slicedrift.core.errors import BUG_ADVICE, UsageError
from slicedrift.core.version import __version__

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (analyze.analyze, check.check, explain.explain, extract.extract):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        say([f"slicedrift {__version__}"])
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def slicedrift(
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


def main() -> None:
    """The one error boundary."""
    prepare_streams()
    # A run builds many small objects that live to its end, and collecting them often costs a tenth of its time.
    gc.freeze()
    gc.set_threshold(50_000, 10, 100)
    try:
        app(prog_name="slicedrift")
    except KeyboardInterrupt:
        sys.exit(130)
    except UsageError as error:
        complain(str(error))
        sys.exit(2)
    except Exception as error:
        if "--debug" in sys.argv:
            sys.excepthook(type(error), error, error.__traceback__)
        complain(f"unexpected {type(error).__name__}: {error}. {BUG_ADVICE}")
        sys.exit(2)
    finally:
        gc.freeze()  # spares the interpreter a last collection on its way out
