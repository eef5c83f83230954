"""Files as the plan sees them: a path and a text, in any language."""

from pathlib import PurePosixPath
from typing import Any, NamedTuple

from slicedrift.core.encoding import NotUtf8, read_as_text
from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_SOURCE_BYTES, Files
from slicedrift.core.jsonio import parse_json
from slicedrift.project.other_languages import other_language

JAVASCRIPT = "JavaScript"
SHELL = "shell"
_LANGUAGES = {
    **dict.fromkeys((".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte"), JAVASCRIPT),
    **dict.fromkeys((".sh", ".bash", ".zsh", ".ksh", ".bats"), SHELL),
    **dict.fromkeys((".kt", ".scala"), "Java"),
    ".astro": JAVASCRIPT,
    ".razor": "C#",
}


def language_of(path: str) -> str | None:
    """Languages that test each other's code count as one, as TypeScript and JavaScript do."""
    return _LANGUAGES.get(PurePosixPath(path).suffix.lower()) or other_language(PurePosixPath(path).suffix)


class TextFile(NamedTuple):
    """A file's path from the project's root, and what it holds."""

    path: str
    text: str

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.path).suffix.lower()

    @property
    def language(self) -> str | None:
        return language_of(self.path)

    def json_object(self) -> dict[str, Any]:
        """Empty for a file that holds anything else."""
        if self.suffix != ".json":
            return {}
        try:
            document = parse_json(self.text.encode(errors="replace"))
        except BrokenFile:
            return {}
        return document if isinstance(document, dict) else {}


def read_text_file(files: Files, path: str) -> TextFile:
    raw = files.read(path, MAX_SOURCE_BYTES)
    try:
        return TextFile(path, read_as_text(raw))
    except NotUtf8:
        return TextFile(path, read_as_text(raw.decode("latin-1").encode()))  # the signs that are looked for are ASCII
