"""`slicedrift report`."""

import re
from datetime import UTC, datetime
from pathlib import Path

from slicedrift.analysis import judge, overrides_from
from slicedrift.cli.console import complain, progress_bar, say, terminal
from slicedrift.cli.outcome import Scope, exit_code_of
from slicedrift.cli.output import write_file
from slicedrift.core.errors import UsageError
from slicedrift.core.jsonio import dump_json
from slicedrift.core.rules import UNJUDGED
from slicedrift.drift.results import Analysis
from slicedrift.history.memory import Memory
from slicedrift.history.timeline import timeline
from slicedrift.project.roots import find_projects
from slicedrift.reports.nightly.data import Report
from slicedrift.reports.nightly.digest import as_markdown
from slicedrift.reports.nightly.html import as_html
from slicedrift.reports.nightly.ownership import DATA, DIGEST, PAGE, refuse_foreign_files
from slicedrift.reports.wording import closing_line

_MAX_DAYS = 3660


def report(scope: Scope, out: Path, history: str, source_url: str | None) -> int:
    days = _days(history)
    if source_url and not re.match(r"https?://[^\s]+$", source_url):
        raise UsageError(f"--source-url {source_url}: it must start with https:// or http://, and hold no space")
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out {out}: it is not a folder")
    refuse_foreign_files(out)
    overrides = overrides_from(scope.root, scope.slices, scope.dialect)
    projects = find_projects((), overrides)
    memories = [Memory() for _ in projects]
    with progress_bar() as progress:
        judgements = [
            judge(project, scope.jobs, progress, remember=memory.remember)
            for project, memory in zip(projects, memories, strict=True)
        ]
    result, now = Analysis(judgements), datetime.now(UTC)
    made = Report(result, timeline(result, overrides, memories, days, now), now, source_url)
    write_file(out / PAGE, as_html(made))
    write_file(out / DIGEST, as_markdown(made).encode())
    write_file(out / DATA, dump_json(made.as_json()))
    if made.timeline.note:
        complain(f"no history, so the report shows today alone. {made.timeline.note}")
    screen = terminal()
    say(screen.findings(result, [finding for finding in result.findings if finding.rule in UNJUDGED]))
    say([closing_line(result), screen.paint(f"Wrote {out / PAGE}, with {DIGEST} and {DATA} beside it.")])
    return exit_code_of(result)


def _days(history: str) -> int:
    span = re.fullmatch(r"(\d{1,5})([dw]?)", history.strip().lower())
    days = int(span[1]) * (7 if span[2] == "w" else 1) if span else -1
    if not 0 <= days <= _MAX_DAYS:
        raise UsageError(f"--history {history}: give days or weeks, such as 30d or 8w, up to {_MAX_DAYS}d")
    return days
