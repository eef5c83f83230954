"""Working through many files in a pool of processes. A process that dies costs at most the file that it was at."""

import gc
import multiprocessing
import os
import pickle
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import TypeVar

from slicedrift.core.errors import BrokenFile
from slicedrift.frontends.file_task import FileTask

Result = TypeVar("Result")

_FILES_PER_BATCH = 20
_WORKER_DIED = BrokenFile(
    "the process that read it died, perhaps for lack of memory", advice="Run again, or pass --jobs 1 to see more."
)

_read: Callable[[str], object]
"""Only in a worker. It serves all the batches of that process."""


def read_in_workers(task: FileTask[Result], paths: list[str], workers: int) -> Iterator[Result]:
    """In the order of `paths`. Raises OSError where the system has no processes or no temporary folder to give."""
    done = 0
    batch_size = min(_FILES_PER_BATCH, len(paths) // workers)
    with suppress(BrokenProcessPool):
        for result in _read_in_pool(task, paths, workers, batch_size):
            done += 1
            yield result
    # A worker died. One file at a time shows which file, if any, is to blame.
    while done < len(paths):
        try:
            for result in _read_in_pool(task, paths[done:], workers=1, batch_size=1):
                done += 1
                yield result
        except BrokenProcessPool:
            yield task.lost(paths[done], _WORKER_DIED)
            done += 1


def _read_in_pool(task: FileTask[Result], paths: list[str], workers: int, batch_size: int) -> Iterator[Result]:
    # Results come back in files, because the pool waits for ever if a worker dies halfway through a long message.
    with TemporaryDirectory(prefix="slicedrift-") as folder, _pool(task, workers) as pool:
        starts = range(0, len(paths), batch_size)
        batches = [paths[start : start + batch_size] for start in starts]
        result_files = [Path(folder, str(start)) for start in starts]
        for result_file in pool.map(_read_batch, batches, result_files):
            yield from pickle.loads(result_file.read_bytes())
            result_file.unlink()


@contextmanager
def _pool(task: FileTask[Result], workers: int) -> Iterator[ProcessPoolExecutor]:
    other_children = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(task,))
    try:
        yield pool
    finally:
        # The pool would wait for a busy worker, and never ends those that it started before a start failed.
        for worker in set(multiprocessing.active_children()) - other_children:
            worker.kill()
        pool.shutdown(cancel_futures=True)


def _start_worker(task: FileTask[object]) -> None:
    global _read
    _read = task.start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C, and ends its workers
    Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)  # rarely enough that most files are done with, and so are garbage


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _read_batch(paths: list[str], result_file: Path) -> Path:
    result_file.write_bytes(pickle.dumps([_read(path) for path in paths]))
    return result_file
