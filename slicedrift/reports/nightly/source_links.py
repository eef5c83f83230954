"""Links from the page to the files of the repository."""

from typing import NamedTuple
from urllib.parse import quote

from slicedrift.drift.results import Analysis
from slicedrift.history.timeline import Head
from slicedrift.reports.ci.repository_paths import from_top


class ShownPlace(NamedTuple):
    """A file and a line, as the page shows them."""

    text: str
    link: str | None
    may_be_off: bool
    """The file has changes that the linked commit lacks."""


class SourceLinks:
    """Fills in `--source-url`."""

    def __init__(self, source_url: str | None, analysis: Analysis, head: Head | None) -> None:
        self._source_url = source_url
        self._from_top = from_top(analysis)
        self._commit = head.commit.id if head else "HEAD"
        self._uncommitted = head.uncommitted if head else set()

    def place(self, file: str | None, line: int | None) -> ShownPlace | None:
        """For a path from the root of the run."""
        if not file:
            return None
        text = f"{file}:{line}" if line else file
        if not self._source_url or (path := self._from_top(file)).startswith("../"):
            return ShownPlace(text, None, may_be_off=False)
        return ShownPlace(text, self._link(self._source_url, path, line), may_be_off=path in self._uncommitted)

    def _link(self, template: str, path: str, line: int | None) -> str:
        if "{path}" not in template:
            template = template.rstrip("/") + ("/{path}#L{line}" if line else "/{path}")
        filled = template.replace("{commit}", self._commit).replace("{line}", str(line or 1))
        return filled.replace("{path}", quote(path, errors="surrogateescape"))
