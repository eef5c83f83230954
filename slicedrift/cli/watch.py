"""`--watch`, of `analyze` and `check`."""

import gc
import sys
import time
from collections.abc import Callable
from pathlib import Path

from slicedrift.cli.console import complain, progress_bar
from slicedrift.cli.scope import Scope
from slicedrift.commands.watch.saves import after_save, saves_in
from slicedrift.core.errors import UsageError
from slicedrift.drift.results import Analysis
from slicedrift.frontends.reading import ReadOptions
from slicedrift.workspace import Workspace, refuse_unknown_slices

Run = Callable[[list[Workspace], ReadOptions], Analysis]


def run_on_each_save(scope: Scope, run: Run, show: Callable[[Analysis], None], writes: bool) -> None:
    """`writes` says that the run writes each `code-slice.json` itself."""
    workspaces: list[Workspace] = []
    saved_since_last_run: set[Path] = set()
    for saved in saves_in(scope.projects(), with_code_slices=not writes):
        if not writes:
            _tell("Checking.")  # an editor clears its list of problems on this line
        saved_since_last_run |= saved
        try:
            workspaces = after_save(workspaces, scope.projects(), saved_since_last_run)
            saved_since_last_run = set()
            refuse_unknown_slices(workspaces)
            with progress_bar() as progress:
                result = run(workspaces, ReadOptions(scope.jobs, progress))
            show(result)
        except UsageError as error:  # such as settings that are half typed
            complain(str(error))
        gc.collect()
        _tell("Watching for changes. Ctrl-C stops.")


def _tell(state: str) -> None:
    print(f"{time.strftime('%H:%M:%S')} {state}", file=sys.stderr, flush=True)
