"""`results.tsv`: one row for each attempt, from which a later run goes on."""

import os
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.reports.wording import printable
from slicedrift.toolchain.machine_paths import without_machine_paths

RESULTS = "results.tsv"
RUN_LOG = "run.log"


class Status(StrEnum):
    KEPT = "kept"
    NO_GAIN = "no_gain"
    TEST_FAILED = "test_failed"
    BROKE_EXISTING = "broke_existing"
    FLAKY = "flaky"
    BUG_FOUND = "bug_found"


class Row(NamedTuple):
    iteration: str
    timestamp: str
    target_file: str
    test_file: str
    code_path_tested: str
    coverage_before: str
    coverage_after: str
    status: str
    reason: str


def cell(text: str) -> str:
    """A spreadsheet takes neither it, nor a part that it may split off, for a formula."""
    safe = printable(text).strip()
    safe = f"'{safe}" if normalize("NFKC", safe[:1]) in tuple('=+-@"') else safe
    for sign in "=+@":
        safe = safe.replace(f",{sign}", f", {sign}").replace(f";{sign}", f"; {sign}")
    return safe


class Journal:
    def __init__(self, root: Path) -> None:
        self._file = root / RESULTS
        self.earlier = self._read()
        self.rows: list[Row] = []
        """Those of this run."""

    def _read(self) -> list[Row]:
        if self._file.is_symlink():
            raise UsageError(f"{RESULTS} is a symbolic link: move it away")
        try:
            lines = to_utf8(self._file.read_bytes()).decode().splitlines() if self._file.exists() else []
        except (OSError, BrokenFile) as error:
            raise UsageError(f"{RESULTS} cannot be read: {getattr(error, 'strerror', None) or error}") from None
        rows = [[_unquoted(one) for one in line.split("\t")] for line in lines if line.strip()]
        if rows and rows[0][: len(Row._fields)] != list(Row._fields):
            raise UsageError(f"{RESULTS} is not a log of `slicedrift cover`, as it has other columns: move it away")
        return [Row(*row[: len(Row._fields)]) for row in rows[1:] if len(row) >= len(Row._fields)]

    def has_tried(self, target: str, code_path: str) -> bool:
        """A kept test shows in the coverage. If it does not, it was taken out again, and may come back."""
        key = cell(target), cell(code_path)
        settled = [*(row for row in self.earlier if row.status != Status.KEPT), *self.rows]
        return any((row.target_file, row.code_path_tested) == key for row in settled)

    def add(
        self, target: str, test: str, code_path: str, before: float, after: float, status: Status, reason: str
    ) -> Row:
        last = max((int(row.iteration) for row in self.earlier + self.rows if row.iteration.isdecimal()), default=0)
        reason = without_machine_paths(reason, self._file.parent)
        now = datetime.now(UTC).isoformat(timespec="seconds")
        row = Row(
            *map(cell, (str(last + 1), now, target, test, code_path, f"{before:.2f}", f"{after:.2f}", status, reason))
        )
        try:
            old = self._file.read_bytes() if self._file.exists() else b""
            encoding = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(old[:2], "utf-8")
            start = (
                "\t".join(Row._fields) + "\n"
                if not old.strip()
                else ""
                if old.endswith("\n".encode(encoding))
                else "\n"
            )
            with self._file.open("ab") as file:
                file.write((start + "\t".join(row) + "\n").encode(encoding))
                os.fsync(file.fileno())
        except OSError as error:
            raise UsageError(f"{RESULTS} cannot be written: {error.strerror}") from None
        self.rows.append(row)
        return row


def _unquoted(text: str) -> str:
    """As a spreadsheet saves it."""
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text
