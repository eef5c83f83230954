"""What the team tells the model: its conventions, and the lessons that it keeps."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from slicedrift.core.errors import UsageError
from slicedrift.core.jsonio import digest
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.llm.sharing import ShareableFiles
from slicedrift.project.opening import Project
from slicedrift.project.writing import replace_file

_LESSONS_FILE = "slicedrift-lessons.md"
_CONVENTIONS_FILES = ("CONVENTIONS.md", "AGENTS.md", "CLAUDE.md")
_RECURRING = 2
_QUESTIONS_KEPT = 100
_LESSONS = {
    "syntax": "Reply with one complete file in one code block, and nothing else.",
    "compile": "Follow the given signatures and types exactly.",
    "import": "Import only the modules and names that are shown. Never guess a path.",
    "missing": "Write exactly one test for each item, and copy its id or name into the title.",
    "weak": "Every test calls the real code, and asserts the exact expected value or error.",
    "step": "Copy each step as a comment, and put its code right below.",
    "selector": "Use only selectors and texts that are in the given HTML.",
}


class Guidance:
    """The texts that go into every prompt, and a count of the faults that may deserve a new lesson."""

    def __init__(self, project: Project, folder: Path) -> None:
        settings = project.settings.llm
        files = ShareableFiles(project)
        self.conventions = _conventions(files, settings)
        self._lessons_file = settings.get("lessons", _LESSONS_FILE)
        self.lessons = files.text(self._lessons_file)
        self._faults_file = folder / "faults.json"
        self._questions_by_kind = _read_faults(self._faults_file)
        self._kinds_in_this_run: set[str] = set()

    def note(self, question: str, kinds: set[str]) -> None:
        """Faults are counted by their question, so that a reply from the cache does not count twice."""
        question_id = digest(question, length=12)
        for kind in kinds & _LESSONS.keys():
            questions = self._questions_by_kind.setdefault(kind, [])
            if question_id not in questions:
                questions.append(question_id)
            del questions[:-_QUESTIONS_KEPT]
            self._kinds_in_this_run.add(kind)
        replace_file(self._faults_file, json.dumps(self._questions_by_kind).encode())

    def offers(self) -> list[str]:
        """A lesson for each fault of this run that recurs, unless the team has it already."""
        offers = []
        for kind in sorted(self._kinds_in_this_run):
            times = len(self._questions_by_kind[kind])
            lesson = _LESSONS[kind]
            if times >= _RECURRING and lesson not in self.lessons:
                offers.append(f"A fault came up in {times} replies. A lesson for {self._lessons_file}: {lesson}")
        return offers


def _conventions(files: ShareableFiles, settings: Mapping[str, Any]) -> str:
    if "conventions" not in settings:
        return next(filter(None, map(files.text, _CONVENTIONS_FILES)), "")
    path = settings["conventions"]
    if text := files.text(path):
        return text
    raise UsageError(f"{SETTINGS_FILE}: the conventions {path} are empty, ignored by git, or not in the project")


def _read_faults(file: Path) -> dict[str, list[str]]:
    try:
        return {kind: list(questions) for kind, questions in json.loads(file.read_bytes()).items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}  # only a count is lost
