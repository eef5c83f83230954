"""The command line: the only place that prints or exits."""

import gc
import sys


def main() -> None:
    # Imports and a run build many small objects that live to its end, so collecting them often is wasted time.
    gc.set_threshold(200_000, 50, 100)
    from slicedrift.cli.app import run_command

    exit_code = run_command()
    gc.freeze()  # spares the interpreter a last collection on its way out
    sys.exit(exit_code)
