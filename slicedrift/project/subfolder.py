"""A part of a project's files, seen as a project of its own."""

from slicedrift.core.files import Files
from slicedrift.core.paths import is_within, join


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
