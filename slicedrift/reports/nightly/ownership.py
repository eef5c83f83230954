"""Whether a file in a report's folder is an earlier report, and so may be replaced."""

from pathlib import Path

from slicedrift.core.errors import UsageError

PAGE = "index.html"
DIGEST = "report.md"
DATA = "report.json"

_SIGNS = {
    PAGE: (b"<title>Drift report: ", b"default-src 'none'"),
    DIGEST: (b"# Drift report: ", b"of specs are tested"),
    DATA: (b'"history_note"', b'"last_day"'),
}
"""What each file holds in every release."""


def refuse_foreign_files(folder: Path) -> None:
    for name, signs in _SIGNS.items():
        file = folder / name
        try:
            content = file.read_bytes() if file.is_file() else b""
        except OSError as error:
            raise UsageError(f"{file} cannot be read: {error.strerror}") from None
        if content and not all(sign in content for sign in signs):
            raise UsageError(
                f"{file} is not a report of slicedrift, so it stays. "
                f"Give the report a folder of its own, as in `--out {folder / 'drift'}`."
            )
