"""What `cover` prints."""

from collections import Counter
from collections.abc import Iterator

from slicedrift.commands.cover.commands import Commands
from slicedrift.commands.cover.coverage import Coverage
from slicedrift.commands.cover.journal import RESULTS, Row, Status
from slicedrift.commands.cover.loop import DISCARDS_BEFORE_REST, Loop
from slicedrift.core.text import count, shorten
from slicedrift.reports.terminal import Terminal

SUMMARY_EVERY = 10
_LEAST_COVERED = 10


def found(
    screen: Terminal, commands: Commands, coverage: Coverage, files: list[str], deciders: set[str]
) -> Iterator[str]:
    for key, value in commands.settings.items():
        yield f"{key:<17}{screen.paint(value)}"
    yield ""
    yield screen.paint(f"{'lines':>17} {'branches':>17}  least covered", "bold")
    for path in sorted(files, key=lambda path: (coverage.tally([path]).percent, path))[:_LEAST_COVERED]:
        lines, branches = map(str, coverage.tally([path])) if path in coverage else ("not loaded", "")
        yield f"{lines:>17} {branches:>17}  {screen.paint(path)}{' (decider)' * (path in deciders)}"
    yield ""


def attempt(screen: Terminal, row: Row) -> Iterator[str]:
    style = {Status.KEPT: "good", Status.BUG_FOUND: "error"}.get(Status(row.status), "warning")
    start = f"{row.iteration:>3} {screen.paint(f'{row.status:<14}', style)} "
    yield start + screen.paint(row.reason if row.status == Status.KEPT else row.code_path_tested)
    if row.status != Status.KEPT:
        yield from screen.paragraph(shorten(row.reason, 600), " " * 19)


def summary(screen: Terminal, loop: Loop) -> Iterator[str]:
    files, statuses = (
        [path for target in loop.targets for path in target.files],
        Counter(row.status for row in loop.journal.rows),
    )
    tally = ", ".join(f"{statuses[status]} {status}" for status in Status if statuses[status])
    yield screen.paint(f"{count(statuses.total(), 'iteration')}{tally and f': {tally}'}.", "bold")
    yield f"Coverage: {loop.coverage.tally(files).change_from(loop.start.tally(files))}."


def closing(screen: Terminal, loop: Loop, branch: str) -> Iterator[str]:
    yield ""
    for path, reason in loop.skipped.items():
        yield from screen.paragraph(f"Skipped {path}: {reason}.", "", "error")
    for path in loop.resting:
        yield from screen.paragraph(
            f"{path} rests after {DISCARDS_BEFORE_REST} discards in a row. A later run goes on with it.", ""
        )
    yield from summary(screen, loop)
    if earlier := sum(row.status == Status.BUG_FOUND for row in loop.journal.earlier):
        yield f"{RESULTS} also holds {count(earlier, 'bug')} from earlier runs."
    yield f"Ended: {loop.ending}. The log is {RESULTS}, and the branch {screen.paint(branch, 'bold')}."
    if any(row.status == Status.KEPT for row in loop.journal.rows):
        yield "Next: confirm each test marked RECORDED, then run `slicedrift analyze` to carry it to the board."
