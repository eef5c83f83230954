"""The lines that `cover` prints."""

from collections import Counter
from collections.abc import Iterator

from slicedrift.commands.cover.cover_run import CoverRun
from slicedrift.commands.cover.cover_settings import SuiteSurvey
from slicedrift.commands.cover.journal import RESULTS, AttemptStatus, JournalRow
from slicedrift.commands.cover.loop import DISCARDS_BEFORE_REST, Loop
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.core.text import count, shorten
from slicedrift.reports.terminal import Terminal

_SUMMARY_EVERY = 10
_LEAST_COVERED = 10
_STATUS_STYLES: dict[str, str] = {AttemptStatus.KEPT: "good", AttemptStatus.BUG_FOUND: "error"}


def survey_lines(screen: Terminal, survey: SuiteSurvey) -> Iterator[str]:
    for key, value in survey.commands.settings.items():
        yield f"{key:<17}{screen.paint(value)}"
    yield ""
    yield screen.paint(f"{'lines':>17} {'branches':>17}  least covered", "bold")
    ranked = sorted(survey.files, key=lambda path: (survey.coverage.totals([path]).percent, path))
    for path in ranked[:_LEAST_COVERED]:
        figures = f"{'not loaded':>17} {'':>17}"
        if path in survey.coverage:
            totals = survey.coverage.totals([path])
            figures = f"{totals.lines!s:>17} {totals.branches!s:>17}"
        remark = " (decider)" if path in survey.decider_files else ""
        yield f"{figures}  {screen.paint(path)}{remark}"
    yield ""


def saved_line(has_changed: bool) -> str:
    start = "Saved" if has_changed else "These are"
    return f"{start} under [cover] in {SETTINGS_FILE}. Next: `slicedrift cover`."


def attempt_lines(screen: Terminal, loop: Loop, row: JournalRow) -> Iterator[str]:
    """The attempt that was just made, and after every tenth a summary."""
    status = screen.paint(f"{row.status:<14}", _STATUS_STYLES.get(row.status, "warning"))
    start = f"{row.iteration:>3} {status} "
    if row.status == AttemptStatus.KEPT:
        yield start + screen.paint(row.reason)
    else:
        yield start + screen.paint(row.code_path_tested)
        yield from screen.paragraph(shorten(row.reason, 600), " " * 19)
    if len(loop.journal.rows) % _SUMMARY_EVERY == 0:
        yield from _summary_lines(screen, loop)


def closing_lines(screen: Terminal, run: CoverRun) -> Iterator[str]:
    loop = run.loop
    yield ""
    for path, reason in loop.skipped.items():
        yield from screen.paragraph(f"Skipped {path}: {reason}.", "", "error")
    for path in loop.resting:
        resting = f"{path} rests after {DISCARDS_BEFORE_REST} discards in a row. A later run goes on with it."
        yield from screen.paragraph(resting, "")
    yield from _summary_lines(screen, loop)
    yield from _default_lines(screen, run)
    if earlier_bugs := sum(row.status == AttemptStatus.BUG_FOUND for row in loop.journal.earlier):
        yield f"{RESULTS} also holds {count(earlier_bugs, 'bug')} from earlier runs."
    yield f"Ended: {loop.ending}. The log is {RESULTS}, and the branch {screen.paint(run.branch, 'bold')}."
    if any(row.status == AttemptStatus.KEPT for row in loop.journal.rows):
        yield "Next: confirm each test marked RECORDED, then run `slicedrift analyze` to carry it to the board."
    if run.drafter:
        yield from map(screen.paint, run.drafter.closing_lines())


def _default_lines(screen: Terminal, run: CoverRun) -> Iterator[str]:
    """Why coverage stays below 100%."""
    coverage = run.loop.coverage
    places = []
    for switch in run.defaults:
        missed = {*coverage.missed_lines(switch.file), *coverage.lines_with_missed_branches(switch.file)}
        if missed.intersection(switch.default_lines):
            places.append(f"{switch.file}:{switch.default_lines[0]}")
    if places:
        yield "A `default:` gets no test if it only ignores other events, or if no well-typed message reaches it:"
        yield from (f"  {screen.paint(place)}" for place in dict.fromkeys(places))


def _summary_lines(screen: Terminal, loop: Loop) -> Iterator[str]:
    statuses = Counter(row.status for row in loop.journal.rows)
    headline = count(statuses.total(), "iteration")
    if statuses:
        headline += ": " + ", ".join(f"{statuses[status]} {status}" for status in AttemptStatus if statuses[status])
    yield screen.paint(f"{headline}.", "bold")
    files = [path for target in loop.targets for path in target.files]
    yield f"Coverage: {loop.coverage.totals(files).change_from(loop.first_coverage.totals(files))}."
