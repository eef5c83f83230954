"""What a caller hands over to have many files read, whether in this process or in workers."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from slicedrift.core.errors import BrokenFile

Result_co = TypeVar("Result_co", covariant=True)


class FileTask(Protocol[Result_co]):
    """What to make of each file. The task and its results pass between processes, so both are plain values."""

    def start(self) -> Callable[[str], Result_co]:
        """Is called once in each process. It gives the function that reads the file at a path."""

    def lost(self, path: str, error: BrokenFile) -> Result_co:
        """The result for a file whose process died."""
