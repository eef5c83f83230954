"""The command line: the only place that prints or exits."""

import gc
import sys

from slicedrift.cli.app import build_app
from slicedrift.cli.console import complain, prepare_streams
from slicedrift.core.errors import BUG_ADVICE, UsageError


def main() -> None:
    """The one error boundary."""
    prepare_streams()
    # A run builds many small objects that live to its end, so collecting them often is wasted time.
    gc.freeze()
    gc.set_threshold(50_000, 10, 100)
    try:
        app = build_app(*sys.argv[1:2])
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
