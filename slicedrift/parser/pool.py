"""Reading many test files, in worker processes where there are enough to pay for them."""

import gc
import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import Files
from slicedrift.core.steps import TestFile
from slicedrift.parser.reader import read_test_file
from slicedrift.typescript.sources import Sources

FILES_PER_WORKER = 60
_BATCH = 20
_MAX_WORKERS = 8
_WORKER_DIED = BrokenFile(
    "the process that read it died, perhaps for lack of memory", advice="Run again, or pass --jobs 1 to see more."
)

_sources: Sources | None = None


@contextmanager
def reading(files: Files, paths: list[str], jobs: int | None) -> Iterator[Iterator[TestFile]]:
    """The files, in no fixed order. Workers start at once, so the caller can do other things before it asks."""
    workers = min(jobs or min(_cores(), _MAX_WORKERS, len(paths) // FILES_PER_WORKER), len(paths))
    if workers < 2:
        yield map(partial(read_test_file, Sources(files)), paths)
        return
    with _workers(files, workers) as submit:
        size = min(_BATCH, -(-len(paths) // workers))
        batches = [paths[start : start + size] for start in range(0, len(paths), size)]
        yield _results(files, [(batch, submit(batch)) for batch in batches])


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _workers(files: Files, count: int) -> Iterator[Callable[[list[str]], Any]]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    def submit(batch: list[str]) -> Any:
        try:
            return pool.submit(_read_batch, batch)
        except BrokenExecutor:
            return None

    pool = ProcessPoolExecutor(count, initializer=_start_worker, initargs=(files,))
    try:
        yield submit
    except BaseException:
        for process in list((getattr(pool, "_processes", None) or {}).values()):
            process.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _results(files: Files, futures: list[tuple[list[str], Any]]) -> Iterator[TestFile]:
    lost: list[str] = []
    for batch, future in futures:
        if future is None or future.exception():
            lost += batch
        else:
            yield from future.result()
    # A dead worker takes the whole pool down. One file at a time shows which file, if any, is to blame.
    while lost:
        with _workers(files, 1) as submit:
            for path, future in [(path, submit([path])) for path in lost]:
                lost.remove(path)
                if future is None or future.exception():
                    yield TestFile(path, (), _WORKER_DIED)
                    break
                yield from future.result()


def _start_worker(files: Files) -> None:
    global _sources
    _sources = Sources(files)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C, and ends its workers
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(2000, 10, 10)  # a file's syntax nodes are garbage once it is read


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _read_batch(paths: list[str]) -> list[TestFile]:
    assert _sources is not None
    return [read_test_file(_sources, path) for path in paths]
