"""`slicedrift story serve`."""

import gc
import sys
from pathlib import Path

import click

from slicedrift.cli import options
from slicedrift.cli.exit_codes import INTERRUPTED
from slicedrift.cli.scope import Scope
from slicedrift.core.environment import without_keys
from slicedrift.core.errors import UsageError
from slicedrift.reports.wording import printable

_USUAL_GC_THRESHOLDS = (700, 10, 10)


@click.command("serve")
@click.option("--host", metavar="ADDRESS", default="127.0.0.1", show_default=True, help="Where to listen.")
@click.option(
    "--port", metavar="N", type=click.IntRange(0, 65535), default=8377, show_default=True, help="0 takes a free one."
)
@options.root
@options.slices
@options.debug
def command(host: str, port: int, root: Path | None, slices: Path | None) -> int:
    """Offer gherkin and script as an HTTP API.

    Callers send the token that SLICEDRIFT_SERVE_TOKEN holds. GET /openapi.json describes the API. It needs the extra
    `serve`.

    \b
    Example:
      SLICEDRIFT_SERVE_TOKEN=$(cat token.txt) slicedrift story serve --port 8080
    """
    if not host.strip():  # as from a variable that is not set, which must not open the service to every address
        raise UsageError("--host must not be empty")
    try:
        from slicedrift.commands.story.service.listening import serve
    except ImportError:
        raise UsageError(
            "story serve needs the extra `serve`: install it, as in `pipx install '.[serve]'` in a clone"
        ) from None
    gc.set_threshold(*_USUAL_GC_THRESHOLDS)  # the command line's are for a process that soon ends
    scope = Scope((), root, slices)
    serve(lambda: scope.one_project()[0], host, port, _log)
    return INTERRUPTED


def _log(line: str) -> None:
    sys.stderr.write(f"{printable(without_keys(line))}\n")  # one write, as several threads log
