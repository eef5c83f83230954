"""The interface through which all input is read, and the limits of its size."""

from typing import Protocol

from slicedrift.core.errors import BrokenFile

MEGABYTE = 1_000_000
MAX_SOURCE_BYTES = 10 * MEGABYTE
MAX_DESIGN_BYTES = 50 * MEGABYTE


class Files(Protocol):
    """The files of one project: on the disk, in git's index or in a commit."""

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


def too_large(limit: int) -> BrokenFile:
    return BrokenFile(f"it is larger than {limit // MEGABYTE} MB", advice="Split it, then run again.")
