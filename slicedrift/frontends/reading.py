"""Reading many files, in worker processes where there are enough to pay for them."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple, TypeVar

from slicedrift.core.declarations import SourceFile
from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import Files
from slicedrift.core.steps import TestFile
from slicedrift.frontends.file_task import FileTask
from slicedrift.frontends.registry import DeclarationReader, TestReader
from slicedrift.project.opening import Project

Result = TypeVar("Result")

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


class _ReadTests(NamedTuple):
    """The task of reading each test file with its front end."""

    files: Files
    all_paths: list[str]

    def start(self) -> Callable[[str], TestFile]:
        return TestReader(self.files, self.all_paths).read

    def lost(self, path: str, error: BrokenFile) -> TestFile:
        return TestFile(path, (), error)


class _ReadSources(NamedTuple):
    """The task of reading each source file with its front end."""

    files: Files
    all_paths: list[str]
    of_slices: frozenset[str]

    def start(self) -> Callable[[str], SourceFile]:
        return DeclarationReader(self.files, self.of_slices, self.all_paths).read

    def lost(self, path: str, error: BrokenFile) -> SourceFile:
        return SourceFile(path, broken=error)


def read_source_files(
    project: Project, paths: list[str], of_slices: frozenset[str], options: ReadOptions
) -> list[SourceFile]:
    """`of_slices` are those of the paths that lie in a slice's folder. Progress counts only test files."""
    task = _ReadSources(project.files, project.inventory.walked_files, of_slices)
    return read_each(task, paths, options._replace(progress=None))


def read_test_files(project: Project, paths: list[str], options: ReadOptions) -> list[TestFile]:
    return read_each(_ReadTests(project.files, project.inventory.walked_files), paths, options)


def read_each(task: FileTask[Result], paths: list[str], options: ReadOptions) -> list[Result]:
    """The task's result for each file, in the order of `paths`."""
    results = []
    for result in _results(task, paths, _number_of_workers(len(paths), options.jobs)):
        results.append(result)
        if options.progress:
            options.progress(len(results), len(paths))
    return results


def _results(task: FileTask[Result], paths: list[str], workers: int) -> Iterator[Result]:
    done = 0
    if workers > 1:
        from slicedrift.frontends.workers import read_in_workers  # multiprocessing is slow to import

        with suppress(OSError):  # then this process reads the rest
            for result in read_in_workers(task, paths, workers):
                done += 1
                yield result
    yield from map(task.start(), paths[done:])


def _number_of_workers(number_of_files: int, jobs: int | None) -> int:
    wanted = jobs or min(_cores(), _MAX_WORKERS, number_of_files // _FILES_PER_WORKER)
    return min(wanted, number_of_files)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
