"""`slicedrift report`."""

import re
from datetime import UTC, datetime
from pathlib import Path

import click

from slicedrift.analysis import judge
from slicedrift.cli import options
from slicedrift.cli.console import complain, progress_bar, say, terminal
from slicedrift.cli.exit_codes import exit_code_of
from slicedrift.cli.scope import Scope
from slicedrift.core.errors import UsageError
from slicedrift.core.jsonio import dump_json
from slicedrift.drift.results import Analysis
from slicedrift.frontends.reading import ReadOptions
from slicedrift.project.writing import write_file
from slicedrift.reports.nightly.digest import as_markdown
from slicedrift.reports.nightly.html import as_html
from slicedrift.reports.nightly.nightly_report import nightly_report
from slicedrift.reports.nightly.ownership import DATA, DIGEST, PAGE, refuse_foreign_files
from slicedrift.reports.nightly.report_json import report_as_json
from slicedrift.reports.wording import closing_line
from slicedrift.workspace import Workspace

_MAX_DAYS = 3660
_DAYS_IN = {"": 1, "d": 1, "w": 7}


@click.command("report")
@click.option(
    "--out", metavar="DIR", type=options.PATH, default="slicedrift-report", show_default=True, help="Where to write."
)
@click.option(
    "--history", metavar="SPAN", default="1d", show_default=True, help="How far to look back in git, such as 30d or 8w."
)
@click.option(
    "--source-url",
    metavar="URL",
    help="Where the repository's files are shown. It may hold {commit}, {path} and {line}.",
)
@options.dialect
@options.root
@options.slices
@options.jobs
@options.debug
def command(
    out: Path,
    history: str,
    source_url: str | None,
    dialect: str | None,
    root: Path | None,
    slices: Path | None,
    jobs: int | None,
) -> int:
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

    scope = Scope((), root, slices, dialect, jobs)
    workspaces = [Workspace(project) for project in scope.projects()]
    with progress_bar() as progress:
        reading = ReadOptions(jobs, progress)
        today = Analysis([judge(workspace, reading, with_source=True) for workspace in workspaces])
    made = nightly_report(today, workspaces, scope.overrides, days, datetime.now(UTC))
    result = made.analysis

    write_file(out / PAGE, as_html(made, source_url))
    write_file(out / DIGEST, as_markdown(made).encode())
    write_file(out / DATA, dump_json(report_as_json(made)))
    if made.timeline.note:
        complain(f"no history, so the report shows today alone. {made.timeline.note}")
    screen = terminal()
    say(screen.findings(result, result.unjudged))
    say([closing_line(result), screen.paint(f"Wrote {out / PAGE}, with {DIGEST} and {DATA} beside it.")])
    return exit_code_of(result)


def _days(history: str) -> int:
    span = re.fullmatch(r"(\d{1,5})([dw]?)", history.strip().lower())
    if span and (days := int(span[1]) * _DAYS_IN[span[2]]) <= _MAX_DAYS:
        return days
    raise UsageError(f"--history {history}: give days or weeks, such as 30d or 8w, up to {_MAX_DAYS}d")
