"""A note in `.git` of the files that a run has changed and not committed, so that they can be put back after a kill."""

from base64 import b64decode, b64encode
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from slicedrift.core.jsonio import dump_json, parse_json
from slicedrift.project.writing import is_temporary_of, replace_file


class UncommittedEdit(NamedTuple):
    """What a file held before the run changed it, and what the run wrote there."""

    before: bytes | None
    """None for a new file."""
    ours: list[bytes]
    """The last two versions. The note is written first, so after a kill the file may hold either."""


class UndoNote:
    """The file in which the uncommitted edits of a run are noted."""

    def __init__(self, file: Path) -> None:
        self._file = file

    def read(self) -> dict[Path, UncommittedEdit]:
        if not self._file.exists():
            return {}
        entries = parse_json(self._file.read_bytes())
        return {Path(name): _from_json(entry) for name, entry in entries.items()}

    def add(self, file: Path, content: bytes) -> None:
        """Notes that `content` is about to be written to the file. Raises OSError."""
        edits = self.read()
        if earlier := edits.get(file):
            edits[file] = UncommittedEdit(earlier.before, [earlier.ours[-1], content])
        elif file.exists():
            edits[file] = UncommittedEdit(file.read_bytes(), [content])
        else:
            edits[file] = UncommittedEdit(None, [content])
        replace_file(self._file, dump_json({str(path): _to_json(edit) for path, edit in edits.items()}))

    def clear(self) -> None:
        remove_temporaries_of(self._file)
        self._file.unlink(missing_ok=True)


def remove_temporaries_of(file: Path) -> None:
    """Those that a killed run left while it replaced the file."""
    with suppress(FileNotFoundError):  # it was killed before it made the folder
        for neighbour in file.parent.iterdir():
            if is_temporary_of(file.name, neighbour.name):
                neighbour.unlink()


def _to_json(edit: UncommittedEdit) -> dict[str, Any]:
    before = None if edit.before is None else b64encode(edit.before).decode()
    return {"before": before, "ours": [b64encode(content).decode() for content in edit.ours]}


def _from_json(entry: dict[str, Any]) -> UncommittedEdit:
    before = None if entry["before"] is None else b64decode(entry["before"])
    return UncommittedEdit(before, [b64decode(text) for text in entry["ours"]])
