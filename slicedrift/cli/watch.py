"""`slicedrift analyze --watch`."""

import gc
import sys
import time
from collections.abc import Callable
from pathlib import Path

from slicedrift.api import analyze_workspaces
from slicedrift.cli.console import complain, progress_bar
from slicedrift.cli.scope import Scope
from slicedrift.commands.watch.saves import after_save, saves_in
from slicedrift.core.errors import UsageError
from slicedrift.drift.results import Analysis
from slicedrift.frontends.reading import ReadOptions
from slicedrift.workspace import Workspace


def watch(scope: Scope, dry_run: bool, show: Callable[[Analysis], None]) -> None:
    workspaces: list[Workspace] = []
    saved_since_last_run: set[Path] = set()
    for saved in saves_in(scope.projects()):
        saved_since_last_run |= saved
        try:
            workspaces = after_save(workspaces, scope.projects(), saved_since_last_run)
            saved_since_last_run = set()
            with progress_bar() as progress:
                result = analyze_workspaces(workspaces, ReadOptions(scope.jobs, progress), dry_run)
            show(result)
        except UsageError as error:  # such as settings that are half typed
            complain(str(error))
        gc.collect()
        print(f"{time.strftime('%H:%M:%S')} Watching for changes. Ctrl-C stops.", file=sys.stderr, flush=True)
