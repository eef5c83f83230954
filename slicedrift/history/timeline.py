"""What the report shows of the past: the trend, the origin of each open finding, and the changes since yesterday."""

from contextlib import closing
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from slicedrift.core.findings import Finding
from slicedrift.drift.counts import Counts
from slicedrift.drift.results import Analysis, in_project
from slicedrift.history.day_counts import Standing, joined, standing_of, with_gaps_filled
from slicedrift.history.origins import Moment, Origin
from slicedrift.history.project_history import ModelNotCommitted, ProjectHistory, Span, project_history
from slicedrift.project.git import GitError, git_root
from slicedrift.project.opening import Overrides
from slicedrift.project.repository import Commit, Repository
from slicedrift.workspace import Workspace

_CLOCK_SKEW = timedelta(days=1)

Key = tuple[str, str]
"""A finding's project and fingerprint."""


class Day(NamedTuple):
    """How things stood at the end of one day."""

    day: date
    commit: Commit | None
    """None for today, which is the work tree."""
    standing: Standing
    filled: Counts
    """Its counts, with each slice that was not judged as on the day on which it last was."""


class LastDay(NamedTuple):
    """The changes since the last commit that is more than 24 hours old."""

    standing: Standing
    """At that commit."""
    new: list[Finding]
    """One for each test."""
    fixed: list[Finding]
    unchecked: list[Finding]


class Head(NamedTuple):
    """The commit that the work tree stands on."""

    commit: Commit
    uncommitted: set[str]
    """The files that differ from it, from the top of the repository."""


class Timeline(NamedTuple):
    """A run's history, over all its projects."""

    days: list[Day]
    origins: dict[Key, Origin]
    head: Head | None = None
    last_day: LastDay | None = None
    note: str | None = None
    """Why there is no history."""


def key_of(finding: Finding) -> Key:
    return finding.project, finding.fingerprint


def timeline(today: Analysis, workspaces: list[Workspace], overrides: Overrides, days: int, now: datetime) -> Timeline:
    """`workspaces` are those that `today` was judged on."""

    def today_alone(note: str, head: Head | None = None) -> Timeline:
        return Timeline(_trend(today, [], now), {}, head, note=note if days else None)

    if git_root(today.root) is None:
        return today_alone("The project is not in a git repository.")
    head = None
    try:
        with closing(Repository(today.root)) as repository:
            if repository.commit_named("HEAD") is None:
                return today_alone("The repository has no commit yet.")
            commits = _with_times_in_order(repository.line_of("HEAD"), now)
            head = Head(commits[0], repository.uncommitted())
            if not days or repository.is_shallow:
                advice = "check out with `fetch-depth: 0`, or run `git fetch --unshallow`."
                return today_alone(f"This clone is shallow: {advice}", head)
            ends = _day_ends(commits, days, now)
            span = Span(commits, set(ends.values()), _last_before(commits, now - timedelta(days=1)))
            histories = {}
            for workspace, judgement in zip(workspaces, today.judgements, strict=True):
                path = today.path_of(judgement)
                histories[path] = project_history(Moment(None, workspace, judgement), path, span, repository, overrides)
            if repository.missing_objects:
                return today_alone("This partial clone lacks older files: clone without `--filter`.", head)
    except ModelNotCommitted:
        return today_alone("The model is not committed to this repository.", head)
    except GitError:  # its message names paths of the machine, and the note goes into the report
        return today_alone("Git cannot read the history: run `git log` to see why.", head)
    past = [(day, commits[place], _standing(histories, place)) for day, place in ends.items() if place in span.counted]
    return Timeline(_trend(today, past, now), _origins(histories), head, _last_day(histories, span))


def _with_times_in_order(commits: list[Commit], now: datetime) -> list[Commit]:
    """A wrong clock can date a commit before its parent, or in the future. It then counts as made with its parent."""
    ordered = [commits[-1]]
    for commit in reversed(commits[:-1]):
        parent = ordered[-1]
        is_plausible = commit.time <= now + _CLOCK_SKEW and (parent.time <= commit.time or parent.time > now)
        ordered.append(commit if is_plausible else commit._replace(time=parent.time))
    return ordered[::-1]


def _last_before(commits: list[Commit], moment: datetime) -> int:
    return next((place for place, commit in enumerate(commits) if commit.time < moment), len(commits))


def _day_ends(commits: list[Commit], days: int, now: datetime) -> dict[date, int]:
    """The place of each day's last commit, oldest first."""
    dates = [now.date() - timedelta(days=back) for back in range(days, 0, -1)]
    return {day: _last_before(commits, datetime.combine(day + timedelta(days=1), time(), now.tzinfo)) for day in dates}


def _standing(histories: dict[str, ProjectHistory], place: int) -> Standing:
    return joined(history.standings[place] for history in histories.values())


def _trend(today: Analysis, past: list[tuple[date, Commit, Standing]], now: datetime) -> list[Day]:
    work_tree = joined(standing_of(judgement, today.path_of(judgement)) for judgement in today.judgements)
    days = [*past, (now.date(), None, work_tree)]
    filled = with_gaps_filled([standing for _, _, standing in days])
    return [Day(*day, counts) for day, counts in zip(days, filled, strict=True)]


def _origins(histories: dict[str, ProjectHistory]) -> dict[Key, Origin]:
    """A finding about several tests is as old as the oldest of them."""
    origins: dict[Key, Origin] = {}
    for path, history in histories.items():
        for record, origin in sorted(history.origins.items(), key=lambda item: _timestamp(item[1])):
            origins.setdefault((path, record.fingerprint), origin)
    return origins


def _timestamp(origin: Origin) -> float:
    return origin.commit.time.timestamp() if origin.commit else float("inf")


def _last_day(histories: dict[str, ProjectHistory], span: Span) -> LastDay | None:
    if span.yesterday not in span.counted:
        return None
    last_day = LastDay(_standing(histories, span.yesterday), [], [], [])
    for path, history in histories.items():
        last_day.new.extend(in_project(path, finding) for finding in history.new)
        last_day.fixed.extend(in_project(path, finding) for finding in history.ended.fixed)
        last_day.unchecked.extend(in_project(path, finding) for finding in history.ended.unchecked)
    return last_day
