"""Keeping what has been made of a file, so that it is parsed once."""

from collections.abc import Callable, Set
from typing import Any, TypeVar

T = TypeVar("T")


class ParsedFiles:
    """The results of parsing one set of files, by path and by the kind of result."""

    def __init__(self) -> None:
        self._results: dict[tuple[str, str], Any] = {}

    def get(self, path: str, kind: str, parse: Callable[[str], T]) -> T:
        """The result from earlier, or else what `parse` makes of the path."""
        if (path, kind) not in self._results:
            self._results[path, kind] = parse(path)
        result: T = self._results[path, kind]
        return result

    def without(self, changed: Set[str]) -> "ParsedFiles":
        """A copy, because a model that was loaded before the change may still read through this one."""
        rest = ParsedFiles()
        rest._results = {key: result for key, result in self._results.items() if key[0] not in changed}
        return rest
