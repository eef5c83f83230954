"""What the team tells the model: its conventions, and the lessons that it keeps."""

import json
import os
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from slicedrift.codegen.outputs import stays_inside
from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile, UsageError
from slicedrift.core.files import MEGABYTE
from slicedrift.core.jsonio import digest
from slicedrift.core.paths import relative
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.core.text import shorten
from slicedrift.project.ignores import ignored_by_git, is_ignored
from slicedrift.project.opening import Project

LESSONS_FILE = "slicedrift-lessons.md"
_CONVENTIONS_FILES = ("CONVENTIONS.md", "AGENTS.md", "CLAUDE.md")
_LONGEST = 12_000
_RECURRING = 2
_LESSONS = {
    "syntax": "Reply with one complete file in one code block, and nothing else.",
    "compile": "Follow the given signatures and types exactly.",
    "import": "Import only the modules and names that are shown. Never guess a path.",
    "missing": "Write exactly one test for each item, and copy its id or name into the title.",
    "weak": "Every test calls the real code, and asserts the exact expected value or error.",
    "step": "Copy each step as a comment, and put its code right below.",
    "selector": "Use only selectors and texts that are in the given HTML.",
}


def is_shareable(project: Project, path: str, named: Container[str] = ()) -> bool:
    """Whether a file may go into a prompt, wherever a link or a setting leads. `named` are those on the command line.

    What git ignores or keeps in `.git` is where secrets lie.
    """
    if not project.files.is_file(path) or not stays_inside(project.root, path):
        return False
    real = relative(Path(os.path.realpath(project.root / path)), project.root)
    if real in named:
        return True
    by_git = ignored_by_git(project.root)
    spellings = {real, relative(project.root / path, project.root)}
    return not any(".git" in one.lower().split("/") or is_ignored(project.files, by_git, one) for one in spellings)


def shareable(project: Project, path: str, named: Container[str] = ()) -> str:
    if not is_shareable(project, path, named):
        return ""
    try:
        return shorten(to_utf8(project.files.read(path, MEGABYTE)).decode(), _LONGEST)
    except BrokenFile as error:
        raise UsageError(f"{path} cannot be read: {error.cause}") from None


class Guidance:
    def __init__(self, project: Project, folder: Path) -> None:
        settings = project.settings.llm
        if "conventions" in settings and not shareable(project, settings["conventions"]):
            raise UsageError(
                f"{SETTINGS_FILE}: the conventions {settings['conventions']} are empty, ignored by git, "
                "or not in the project"
            )
        names = [settings["conventions"]] if "conventions" in settings else _CONVENTIONS_FILES
        self.conventions = next(filter(None, (shareable(project, name) for name in names)), "")
        self._lessons_file = settings.get("lessons", LESSONS_FILE)
        self.lessons = shareable(project, self._lessons_file)
        self._file, self._seen = folder / "faults.json", dict[str, list[str]]()
        self._now: set[str] = set()
        with suppress(OSError, ValueError, TypeError, AttributeError):  # only a count is lost
            self._seen = {kind: list(replies) for kind, replies in json.loads(self._file.read_bytes()).items()}

    def note(self, question: str, kinds: set[str]) -> None:
        """By the question, so that a reply from the cache does not count twice."""
        for kind in kinds & _LESSONS.keys():
            self._seen[kind] = list(dict.fromkeys([*self._seen.get(kind, ()), digest(question, length=12)]))[-100:]
            self._now.add(kind)
        self._file.write_text(json.dumps(self._seen))

    def offers(self) -> list[str]:
        recurring = [kind for kind in sorted(self._now) if len(self._seen[kind]) >= _RECURRING]
        return [
            f"A fault came up in {len(self._seen[kind])} replies. A lesson for {self._lessons_file}: {_LESSONS[kind]}"
            for kind in recurring
            if _LESSONS[kind] not in self.lessons
        ]
