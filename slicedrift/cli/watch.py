"""`slicedrift analyze --watch`."""

import gc
import os
import sys
import time

from slicedrift.analysis import overrides_from
from slicedrift.cli.analyze import analyze_and_show
from slicedrift.cli.console import complain
from slicedrift.cli.outcome import Scope
from slicedrift.core.errors import UsageError
from slicedrift.core.model import CODE_SLICE
from slicedrift.project.roots import find_projects

_READ = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".json", ".toml", ".gitignore")
_NEVER_READ = {"node_modules", ".git"}
_FIRST_RUN_AFTER_MS = 50


def _matters(change: object, path: str) -> bool:
    name = os.path.basename(path)
    if CODE_SLICE in name or not _NEVER_READ.isdisjoint(path.split(os.sep)):
        return False
    return name.lower().endswith(_READ) or "." not in name[1:]  # a folder that is moved tells nothing of its files


def watch(scope: Scope, dry_run: bool, format_: str, verbose: bool) -> int:
    try:
        import watchfiles
    except ImportError:
        raise UsageError(
            "--watch needs the extra `watch`: install with `pip install '<path or git URL>[watch]'`"
        ) from None
    folders = set()
    for project in find_projects(scope.paths or (), overrides_from(scope.root, scope.slices, scope.dialect)):
        folders |= {project.root, *((project.root / tree).resolve() for tree in project.inventory.trees)}
    # The first run comes once the watch is set, so that no save falls between the two.
    saves = watchfiles.watch(
        *folders,
        watch_filter=_matters,
        yield_on_timeout=True,
        rust_timeout=_FIRST_RUN_AFTER_MS,
        ignore_permission_denied=True,
    )
    for number, changes in enumerate(saves):
        if changes or not number:
            try:
                analyze_and_show(scope, dry_run, format_, verbose)
            except UsageError as error:  # such as settings that are half typed
                complain(str(error))
            gc.collect()
            print(f"{time.strftime('%H:%M:%S')} Watching for changes. Ctrl-C stops.", file=sys.stderr, flush=True)
    return 0
