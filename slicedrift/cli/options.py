"""Arguments and options that several commands share."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from slicedrift.core.errors import UsageError
from slicedrift.core.settings import Dialect


class Format(StrEnum):
    """What `check` and `audit` can print."""

    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"
    GITHUB = "github"
    GITLAB = "gitlab"
    JUNIT = "junit"
    MARKDOWN = "markdown"


class FailOn(StrEnum):
    """The mildest severity that makes a run exit 1."""

    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"
    NEVER = "never"


def refuse_with(option: str, others: Mapping[str, object]) -> None:
    for other, is_given in others.items():
        if is_given:
            raise UsageError(f"{option} cannot be used with {other}")


def paths_argument(text: str) -> Any:
    return typer.Argument(metavar="[PATH]...", readable=False, show_default=False, help=text)


Paths = Annotated[
    list[Path] | None,
    paths_argument("Test files, folders or slice.json files. Each selects slices. Default: the whole project."),
]
Root = Annotated[
    Path | None, typer.Option("--root", metavar="DIR", help="The project's root, in place of the nearest one.")
]
Slices = Annotated[
    Path | None, typer.Option("--slices", metavar="DIR", help="The model's folder, in place of .slices.")
]
DialectOption = Annotated[
    Dialect | None, typer.Option("--dialect", help="The JSON dialect of code-slice.json. Default: board.")
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Processes that read tests. Default: by the project's size."),
]
Staged = Annotated[bool, typer.Option("--staged", help="Judge what is about to be committed, not the work tree.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Show notes and details too.")]
Debug = Annotated[bool, typer.Option("--debug", help="Show the traceback of an unexpected error.")]
FormatOption = Annotated[Format, typer.Option("--format", help="What to print.")]
FailOnOption = Annotated[FailOn, typer.Option("--fail-on", help="The mildest severity that exits 1.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to a file, not to standard output.")
]
Report = Annotated[
    Path | None, typer.Option("--report", metavar="FILE", help="Write the hand-off for a reviewer, in Markdown.")
]
