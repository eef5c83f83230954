"""A project's files. Paths are POSIX strings, relative to the project's root."""

import os
import stat
from pathlib import Path
from typing import Protocol

from slicedrift.core.errors import BrokenFile

MEGABYTE = 1_000_000
MAX_SOURCE_BYTES = 10 * MEGABYTE
MAX_DESIGN_BYTES = 50 * MEGABYTE

# Not blocking, or a named pipe with a test's name would hang the run.
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Files(Protocol):
    def read(self, path: str, limit: int) -> bytes:
        """The file's bytes. Raises BrokenFile if it is unreadable, or larger than `limit`."""

    def is_file(self, path: str) -> bool: ...

    def is_link(self, path: str) -> bool: ...

    def link_target(self, path: str) -> str | None:
        """The folder that a link leads to. None where that is outside the root, or no folder."""

    def list(self, folder: str, follow_links: bool = False) -> tuple[list[str], list[str]]:
        """The names of a folder's subfolders, and of its files. Both are empty where there is no such folder."""

    def identity(self, folder: str) -> str:
        """The same for all paths that lead to one folder."""


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def relative(path: Path, root: Path) -> str:
    text = os.path.relpath(path, root).replace(os.sep, "/")
    return "" if text == "." else text


def too_large(limit: int) -> BrokenFile:
    return BrokenFile(f"it is larger than {limit // MEGABYTE} MB", advice="Split it, then run again.")


class Subfolder:
    """The files below one folder, with paths from there."""

    def __init__(self, files: Files, folder: str) -> None:
        self._files = files
        self._folder = folder

    def read(self, path: str, limit: int) -> bytes:
        return self._files.read(join(self._folder, path), limit)

    def is_file(self, path: str) -> bool:
        return self._files.is_file(join(self._folder, path))

    def is_link(self, path: str) -> bool:
        return self._files.is_link(join(self._folder, path))

    def link_target(self, path: str) -> str | None:
        target = self._files.link_target(join(self._folder, path))
        return target[len(self._folder) :].lstrip("/") if target and is_within(target, self._folder) else None

    def list(self, folder: str, follow_links: bool = False) -> tuple[list[str], list[str]]:
        return self._files.list(join(self._folder, folder).rstrip("/"), follow_links)

    def identity(self, folder: str) -> str:
        return self._files.identity(join(self._folder, folder).rstrip("/"))


class DiskFiles:
    def __init__(self, root: Path) -> None:
        self._prefix = os.path.join(root, "")

    def read(self, path: str, limit: int) -> bytes:
        try:
            descriptor = os.open(self._prefix + path, _READ_FLAGS)
            try:
                status = os.fstat(descriptor)
                if not stat.S_ISREG(status.st_mode):
                    raise BrokenFile("it is not a regular file")
                if status.st_size > limit:
                    raise too_large(limit)
                content = os.read(descriptor, status.st_size + 1)
                while len(content) != status.st_size and (more := os.read(descriptor, MEGABYTE)):
                    content += more  # it changed since, or the system hands it over in pieces
                    if len(content) > limit:
                        raise too_large(limit)
                return content
            finally:
                os.close(descriptor)
        except OSError as error:
            raise BrokenFile(f"it cannot be opened ({error.strerror})") from None

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self._prefix + path)

    def is_link(self, path: str) -> bool:
        return os.path.islink(self._prefix + path)

    def link_target(self, path: str) -> str | None:
        root, target = Path(os.path.realpath(self._prefix)), Path(os.path.realpath(self._prefix + path))
        return relative(target, root) if target.is_relative_to(root) and os.path.isdir(target) else None

    def list(self, folder: str, follow_links: bool = False) -> tuple[list[str], list[str]]:
        folders: list[str] = []
        files: list[str] = []
        try:
            with os.scandir(self._prefix + folder) as entries:
                for entry in entries:
                    is_folder = entry.is_dir(follow_symlinks=False)
                    if follow_links and entry.is_symlink():
                        is_folder = os.path.isdir(entry.path)
                    (folders if is_folder else files).append(entry.name)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            raise BrokenFile(f"it cannot be listed ({error.strerror})") from None
        return folders, files

    def identity(self, folder: str) -> str:
        try:
            status = os.stat(self._prefix + folder)
        except OSError:
            return folder
        return f"{status.st_dev}:{status.st_ino}" if status.st_ino else folder
