"""`results.tsv`: one row for each attempt, from which a later run goes on."""

import os
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from slicedrift.core.encoding import decode, encode_like
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.reports.wording import printable
from slicedrift.toolchain.machine_paths import without_machine_paths

RESULTS = "results.tsv"
RUN_LOG = "run.log"
_FORMULA_STARTS = ("=", "+", "-", "@", '"')


class AttemptStatus(StrEnum):
    """How an attempt ended. `docs/cover.md` explains each."""

    KEPT = "kept"
    NO_GAIN = "no_gain"
    TEST_FAILED = "test_failed"
    BROKE_EXISTING = "broke_existing"
    FLAKY = "flaky"
    BUG_FOUND = "bug_found"


class JournalRow(NamedTuple):
    """One attempt, as the cells of its row. The fields are the columns."""

    iteration: str
    timestamp: str
    target_file: str
    test_file: str
    code_path_tested: str
    coverage_before: str
    coverage_after: str
    status: str
    reason: str


_COLUMNS = list(JournalRow._fields)


def cell(text: str) -> str:
    """The text, so that a spreadsheet takes neither it, nor a part that it may split off, for a formula."""
    safe = printable(text).strip()
    if normalize("NFKC", safe[:1]) in _FORMULA_STARTS:
        safe = f"'{safe}"
    for sign in "=+@":
        safe = safe.replace(f",{sign}", f", {sign}").replace(f";{sign}", f"; {sign}")
    return safe


class Journal:
    """The log of the attempts of this run and of earlier ones."""

    def __init__(self, root: Path) -> None:
        self._file = root / RESULTS
        self.earlier = self._read_rows()
        self.rows: list[JournalRow] = []
        """Those of this run."""

    def has_tried(self, target: str, code_path: str) -> bool:
        """A test that an earlier run kept does not count: if its path is missed again, the test was taken out."""
        key = (cell(target), cell(code_path))
        discarded_earlier = [row for row in self.earlier if row.status != AttemptStatus.KEPT]
        return any((row.target_file, row.code_path_tested) == key for row in discarded_earlier + self.rows)

    def add(
        self, target: str, test: str, code_path: str, before: float, after: float, status: AttemptStatus, reason: str
    ) -> JournalRow:
        numbers = [int(row.iteration) for row in self.earlier + self.rows if row.iteration.isdecimal()]
        iteration = max(numbers, default=0) + 1
        timestamp = datetime.now(UTC).isoformat(timespec="seconds")
        reason = without_machine_paths(reason, self._file.parent)
        texts = [str(iteration), timestamp, target, test, code_path, f"{before:.2f}", f"{after:.2f}", status, reason]
        row = JournalRow(*map(cell, texts))
        try:
            self._append(row)
        except (OSError, BrokenFile) as error:
            raise UsageError(f"{RESULTS} cannot be written: {_cause_of(error)}") from None
        self.rows.append(row)
        return row

    def _content(self) -> bytes:
        return self._file.read_bytes() if self._file.exists() else b""

    def _read_rows(self) -> list[JournalRow]:
        if self._file.is_symlink():
            raise UsageError(f"{RESULTS} is a symbolic link: move it away")
        try:
            lines = decode(self._content()).splitlines()
        except (OSError, BrokenFile) as error:
            raise UsageError(f"{RESULTS} cannot be read: {_cause_of(error)}") from None
        rows = [_cells_of(line) for line in lines if line.strip()]
        if rows and rows[0] != _COLUMNS:
            raise UsageError(f"{RESULTS} is not a log of `slicedrift cover`, as it has other columns: move it away")
        return [JournalRow(*cells) for cells in rows[1:] if len(cells) == len(_COLUMNS)]

    def _append(self, row: JournalRow) -> None:
        """In the encoding that a spreadsheet may have saved the file in."""
        old = self._content()
        text = decode(old)
        if not text.strip():
            text += "\t".join(_COLUMNS) + "\n"
        elif not text.endswith("\n"):
            text += "\n"
        new = encode_like(old, text + "\t".join(row) + "\n")
        # Replacing the file could leave a temporary one after a kill, and the next run needs a clean work tree.
        with self._file.open("ab") as file:
            file.write(new[len(old) :])
            file.flush()
            os.fsync(file.fileno())


def _cause_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)


def _cells_of(line: str) -> list[str]:
    """Without the columns that somebody has added."""
    return [_unquoted(text) for text in line.split("\t")[: len(_COLUMNS)]]


def _unquoted(text: str) -> str:
    """A spreadsheet saves some cells in quotes."""
    if len(text) > 1 and text[0] == text[-1] == '"':
        return text[1:-1].replace('""', '"')
    return text
