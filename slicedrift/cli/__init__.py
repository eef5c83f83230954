"""The command line: the only place that prints or exits."""

import gc
import sys

import click

from slicedrift.cli.app import app
from slicedrift.cli.console import complain, prepare_streams
from slicedrift.cli.exit_codes import INTERRUPTED, NOT_JUDGED
from slicedrift.core.errors import BUG_ADVICE, UsageError


def main() -> None:
    prepare_streams()
    # A run builds many small objects that live to its end, so collecting them often is wasted time.
    gc.freeze()
    gc.set_threshold(200_000, 50, 100)
    exit_code = _run_command()
    gc.freeze()  # spares the interpreter a last collection on its way out
    sys.exit(exit_code)


def _run_command() -> int:
    """The one error boundary."""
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
