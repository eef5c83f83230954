"""A project's files as they are on the disk."""

import os
import stat
from pathlib import Path

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MEGABYTE, too_large
from slicedrift.core.paths import relative

# Not blocking, or a named pipe with a test's name would hang the run.
_READ_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class DiskFiles:
    """The `Files` of the work tree."""

    def __init__(self, root: Path) -> None:
        self._prefix = os.path.join(root, "")

    def read(self, path: str, limit: int) -> bytes:
        try:
            descriptor = os.open(self._prefix + path, _READ_FLAGS)
            try:
                return _read_within(descriptor, limit)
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
                    if is_folder:
                        folders.append(entry.name)
                    else:
                        files.append(entry.name)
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


def _read_within(descriptor: int, limit: int) -> bytes:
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
