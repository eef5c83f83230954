"""`slicedrift report`."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from slicedrift.analysis import judge
from slicedrift.cli.console import complain, progress_bar, say, terminal
from slicedrift.cli.exit_codes import exit_code_of
from slicedrift.cli.options import (
    Debug,
    DialectOption,
    Jobs,
    Root,
    Slices,
)
from slicedrift.cli.scope import Scope
from slicedrift.core.errors import UsageError
from slicedrift.core.jsonio import dump_json
from slicedrift.drift.results import Analysis
from slicedrift.frontends.reading import ReadOptions
from slicedrift.history.timeline import timeline
from slicedrift.project.writing import write_file
from slicedrift.reports.nightly.data import Report
from slicedrift.reports.nightly.digest import as_markdown
from slicedrift.reports.nightly.html import as_html
from slicedrift.reports.nightly.ownership import DATA, DIGEST, PAGE, refuse_foreign_files
from slicedrift.reports.wording import closing_line
from slicedrift.workspace import Workspace

_MAX_DAYS = 3660
_DAYS_IN = {"": 1, "d": 1, "w": 7}


def command(
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="Where to write.")] = Path("slicedrift-report"),
    history: Annotated[
        str, typer.Option("--history", metavar="SPAN", help="How far to look back in git, such as 30d or 8w.")
    ] = "1d",
    source_url: Annotated[
        str | None,
        typer.Option(
            "--source-url",
            metavar="URL",
            help="Where the repository's files are shown. It may hold {commit}, {path} and {line}.",
        ),
    ] = None,
    dialect: DialectOption = None,
    root: Root = None,
    slices: Slices = None,
    jobs: Jobs = None,
    debug: Debug = False,
) -> None:
    """Write the whole model's health as a page.

    Writes index.html, report.md and report.json. Drift does not fail it; input that cannot be judged exits 2.

    \b
    Examples:
      slicedrift report --out public --history 30d
      slicedrift report --source-url 'https://example.com/shop/blob/{commit}'
    """
    days = _days(history)
    if source_url and not re.match(r"https?://[^\s]+$", source_url):
        raise UsageError(f"--source-url {source_url}: it must start with https:// or http://, and hold no space")
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out {out}: it is not a folder")
    refuse_foreign_files(out)

    scope = Scope(None, root, slices, dialect, jobs)
    workspaces = [Workspace(project) for project in scope.projects()]
    with progress_bar() as progress:
        result = Analysis([judge(workspace, ReadOptions(jobs, progress)) for workspace in workspaces])
    now = datetime.now(UTC)
    made = Report(result, timeline(result, workspaces, scope.overrides, days, now), now, source_url)

    write_file(out / PAGE, as_html(made))
    write_file(out / DIGEST, as_markdown(made).encode())
    write_file(out / DATA, dump_json(made.as_json()))
    if made.timeline.note:
        complain(f"no history, so the report shows today alone. {made.timeline.note}")
    screen = terminal()
    say(screen.findings(result, result.unjudged))
    say([closing_line(result), screen.paint(f"Wrote {out / PAGE}, with {DIGEST} and {DATA} beside it.")])
    raise typer.Exit(exit_code_of(result))


def _days(history: str) -> int:
    span = re.fullmatch(r"(\d{1,5})([dw]?)", history.strip().lower())
    if span and (days := int(span[1]) * _DAYS_IN[span[2]]) <= _MAX_DAYS:
        return days
    raise UsageError(f"--history {history}: give days or weeks, such as 30d or 8w, up to {_MAX_DAYS}d")
