"""Reading many test files, in worker processes where there are enough to pay for them."""

import gc
import os
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import Files
from slicedrift.core.steps import TestFile
from slicedrift.frontends.emmett.reader import read_test_file
from slicedrift.languages.typescript.source_files import SourceFiles

FILES_PER_WORKER = 60
_BATCH = 10
_MAX_WORKERS = 8
_WORKER_DIED = BrokenFile(
    "the process that read it died, perhaps for lack of memory", advice="Run again, or pass --jobs 1 to see more."
)


@contextmanager
def reading(files: Files, paths: list[str], jobs: int | None) -> Iterator[Iterator[TestFile]]:
    """The files, in no fixed order. Workers start at once, so the caller can do other things before it asks."""
    count = min(jobs or min(_cores(), _MAX_WORKERS, len(paths) // FILES_PER_WORKER), len(paths))
    if count < 2:
        yield map(partial(read_test_file, SourceFiles(files)), paths)
        return
    size = min(_BATCH, len(paths) // count)
    batches = [paths[start : start + size] for start in range(0, len(paths), size)]
    with ExitStack() as stack:
        try:
            workers = _start(stack, files, [batches[number::count] for number in range(count)])
        except OSError:  # the system has no processes to spare
            stack.close()
            yield map(partial(read_test_file, SourceFiles(files)), paths)
        else:
            yield _results(stack, files, workers, batches)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    """Has a pipe of its own, so that its death, even in mid-message, holds nobody else up."""

    def __init__(self, files: Files, batches: list[list[str]]) -> None:
        from multiprocessing import Pipe, Process
        from queue import SimpleQueue
        from threading import Thread

        self._messages: SimpleQueue[bytes] = SimpleQueue()
        self._pipe, far_end = Pipe(duplex=False)
        self._process = Process(target=_work, args=(files, batches, far_end), daemon=True)
        self.listener = Thread(target=self._listen, daemon=True)
        with far_end:
            self._process.start()

    def _listen(self) -> None:
        """Keeps the pipe empty, or the worker would wait while the parent is busy."""
        with suppress(EOFError, OSError, MemoryError):
            while True:
                self._messages.put(self._pipe.recv_bytes())
        self._messages.put(b"")

    def next_batch(self) -> list[TestFile]:
        """Empty once the worker is dead."""
        import pickle

        if message := self._messages.get():
            return list(pickle.loads(message))
        self._messages.put(b"")
        return []

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        if self.listener.is_alive():
            self.listener.join()
        self._pipe.close()


def _start(stack: ExitStack, files: Files, shares: list[list[list[str]]]) -> list[_Worker]:
    workers = []
    with _interrupts_held():
        for share in shares:
            workers.append(_Worker(files, share))
            stack.callback(workers[-1].stop)
        for worker in workers:  # only now, as threads and forking do not mix
            worker.listener.start()
    return workers


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit this, so Ctrl-C cannot reach one that is still starting."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _results(stack: ExitStack, files: Files, workers: list[_Worker], batches: list[list[str]]) -> Iterator[TestFile]:
    lost: list[str] = []
    for number, batch in enumerate(batches):
        read = workers[number % len(workers)].next_batch()
        lost += batch[len(read) :]
        yield from read
    # One file at a time shows which file, if any, is to blame.
    lost.reverse()
    while lost:
        stack.close()
        (worker,) = _start(stack, files, [[[path] for path in reversed(lost)]])
        while lost and (read := worker.next_batch()):
            lost.pop()
            yield from read
        if lost:
            yield TestFile(lost.pop(), (), _WORKER_DIED)


def _work(files: Files, batches: list[list[str]], pipe: Any) -> None:
    from threading import Thread

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C, and ends its workers
    Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()
    gc.set_threshold(2000, 10, 10)  # a file's syntax nodes are garbage once it is read
    sources = SourceFiles(files)
    try:
        for batch in batches:
            pipe.send([read_test_file(sources, path) for path in batch])
    finally:
        os._exit(0)  # without a traceback: the parent sees what is missing, and names the file


def _end_with_parent() -> None:
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
