"""The `code-slice.json` files that a project has now."""

import re
from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_DESIGN_BYTES
from slicedrift.core.jsonio import parse_json
from slicedrift.drift.code_slice.entries import PARTS, Json
from slicedrift.project.opening import Project
from slicedrift.project.parsed_files import ParsedFiles

_GENERATED_ID = re.compile(r"GENERATED-SPEC-[0-9a-f]{12}")


class CodeSlice(NamedTuple):
    """What one `code-slice.json` holds."""

    document: Json | None = None
    """None for a file of another shape, a damaged one, and a link: what that leads to is not ours."""
    damage: BrokenFile | None = None
    """Why it is not JSON, as after a merge."""

    @property
    def is_ours(self) -> bool:
        """Whether slicedrift wrote it. A coding agent or a person may have written a file of the same name."""
        entries = entries_of(self.document)
        return bool(entries) and all(_GENERATED_ID.fullmatch(entry["id"]) for entry in entries)


class ExistingCodeSlices:
    """A project's `code-slice.json` files by path. Each is read when it is first asked for."""

    def __init__(self, project: Project, parsed: ParsedFiles) -> None:
        self._files = project.files
        self._parsed = parsed
        self._paths = frozenset(project.inventory.code_slices)

    def __contains__(self, path: str) -> bool:
        return path in self._paths

    def __getitem__(self, path: str) -> CodeSlice:
        return self._parsed.get(path, "code slice", self._read)

    def _read(self, path: str) -> CodeSlice:
        if self._files.is_link(path):
            return CodeSlice()
        try:
            document = parse_json(self._files.read(path, MAX_DESIGN_BYTES))
        except BrokenFile as error:
            advice = "Run `slicedrift analyze`, which writes it anew."
            return CodeSlice(damage=BrokenFile(error.cause, error.line, advice))
        if isinstance(document, dict) and isinstance(document.get("specifications"), list):
            return CodeSlice(document)
        return CodeSlice()


def entries_of(document: Json | None) -> list[Json]:
    """Those that have an entry's shape."""
    if document is None:
        return []
    return list(filter(_is_entry, document["specifications"]))


def _is_entry(entry: object) -> bool:
    if not isinstance(entry, dict):
        return False
    has_names = isinstance(entry.get("id"), str) and isinstance(entry.get("title"), str)
    return has_names and all(_are_steps(entry.get(part)) for part in PARTS)


def _are_steps(steps: object) -> bool:
    if not isinstance(steps, list):
        return False
    return all(isinstance(step, dict) and isinstance(step.get("title"), str) for step in steps)
