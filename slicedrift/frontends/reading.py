"""Reading many test files, in worker processes where there are enough to pay for them."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from slicedrift.core.files import Files
from slicedrift.core.steps import TestFile
from slicedrift.frontends.registry import TestReader

_FILES_PER_WORKER = 60
_MAX_WORKERS = 8

Progress = Callable[[int, int], None]
"""Is told how many test files have been read, and of how many."""


class ReadOptions(NamedTuple):
    """How test files are read. Nothing here changes a result."""

    jobs: int | None = 1
    """The number of processes. None chooses by the number of files."""
    progress: Progress | None = None


IN_THIS_PROCESS = ReadOptions()


def read_test_files(files: Files, paths: list[str], options: ReadOptions) -> list[TestFile]:
    read = []
    for file in _read(files, paths, _number_of_workers(len(paths), options.jobs)):
        read.append(file)
        if options.progress:
            options.progress(len(read), len(paths))
    return read


def _read(files: Files, paths: list[str], workers: int) -> Iterator[TestFile]:
    done = 0
    if workers > 1:
        from slicedrift.frontends.workers import read_in_workers  # multiprocessing is slow to import

        with suppress(OSError):  # then this process reads the rest
            for file in read_in_workers(files, paths, workers):
                done += 1
                yield file
    yield from map(TestReader(files).read, paths[done:])


def _number_of_workers(number_of_files: int, jobs: int | None) -> int:
    wanted = jobs or min(_cores(), _MAX_WORKERS, number_of_files // _FILES_PER_WORKER)
    return min(wanted, number_of_files)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
