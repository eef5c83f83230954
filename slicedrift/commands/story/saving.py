"""Where `story` writes its files, and how a step of it can end."""

from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from slicedrift.codegen.outputs import WrittenFrom, inside, refuse_to_replace
from slicedrift.core.paths import relative
from slicedrift.project.writing import refuse_design

FEATURES_FOLDER = "features"


class StoryEnding(Enum):
    """How the writing of a feature or a browser test ended."""

    DONE = auto()
    REJECTED = auto()
    """The model's reply was of no use, and nothing is written."""
    STOPPED = auto()
    """The model could not be asked. What was done by then may be written."""


class SaveOptions(NamedTuple):
    """The options `--output`, `--force` and `--report`."""

    output: Path | None = None
    force: bool = False
    report: Path | None = None

    def choose_file(self, root: Path, usual_path: str, source: WrittenFrom) -> Path:
        """Raises UsageError where it may not be written. Call it before a model is paid for the content."""
        file = self.output or inside(root, usual_path)
        self.check(file, source)
        return file

    def check(self, file: Path, source: WrittenFrom) -> None:
        refuse_design(file)
        if self.report:
            refuse_design(self.report)
        if not self.force:
            refuse_to_replace(file, source)


def shown_path(file: Path) -> str:
    """As seen from the working folder."""
    return relative(file.resolve(), Path.cwd().resolve())
