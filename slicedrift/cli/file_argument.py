"""An argument that names one file, as `FILE` or `FILE:LINE`."""

import os
import re
from pathlib import Path

from slicedrift.core.paths import relative
from slicedrift.project.opening import Project


def name_and_line(argument: str) -> tuple[str, int | None]:
    """A column may follow the line, as editors write it."""
    with_line = re.fullmatch(r"(.+?):(\d{1,9})(:\d+)?", argument)
    if with_line and not os.path.exists(argument):
        return with_line[1], int(with_line[2])
    return argument, None


def path_in_project(file: Path, project: Project) -> str:
    """A file that is a link counts where it is listed."""
    return relative(file.absolute().parent.resolve() / file.name, project.root)
