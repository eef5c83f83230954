"""The trend over days, and the commit that brought each open finding."""

from contextlib import closing
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from slicedrift.core.findings import Finding
from slicedrift.drift.counts import Counts, total
from slicedrift.drift.results import Analysis, in_project
from slicedrift.history.replay import Replay
from slicedrift.project.git import GitError, git_root
from slicedrift.project.opening import Overrides
from slicedrift.project.repository import Commit, Repository
from slicedrift.workspace import Workspace

Key = tuple[str, str]
"""A finding's project and fingerprint."""


class Day(NamedTuple):
    """The counts at the end of one day."""

    day: date
    commit: Commit | None
    """None for today, which is the work tree."""
    counts: Counts


class Origin(NamedTuple):
    """The commit that brought a finding."""

    commit: Commit | None
    """None for a finding that is not committed yet."""
    is_exact: bool = True
    """False where the finding was there already in the oldest commit that was looked at."""


class Standing(NamedTuple):
    """The counts and findings of a run at one commit."""

    counts: Counts
    findings: dict[Key, Finding]
    lacks_model: bool = False
    """A project that has designs today has none there."""


class Timeline(NamedTuple):
    """What the report shows of the past."""

    days: list[Day]
    origins: dict[Key, Origin]
    head: Commit | None = None
    yesterday: Standing | None = None
    """How things stood 24 hours ago."""
    note: str | None = None
    """Why there is no history."""


def key_of(finding: Finding) -> Key:
    return finding.project, finding.fingerprint


def timeline(today: Analysis, workspaces: list[Workspace], overrides: Overrides, days: int, now: datetime) -> Timeline:
    """`workspaces` are those that `today` was judged on."""

    def today_alone(note: str, head: Commit | None = None) -> Timeline:
        return Timeline([Day(now.date(), None, today.counts)], {}, head, note=note if days else None)

    if git_root(today.root) is None:
        return today_alone("The project is not in a git repository.")
    try:
        with closing(Repository(today.root)) as repository:
            if repository.commit_named("HEAD") is None:
                return today_alone("The repository has no commit yet.")
            commits = repository.main_line()
            if not days or repository.is_shallow:
                advice = "check out with `fetch-depth: 0`, or run `git fetch --unshallow`."
                return today_alone(f"This clone is shallow: {advice}", commits[0])
            main_line = _MainLine(commits, today, [Replay(repository, one, overrides) for one in workspaces])
            if main_line.at(0).lacks_model:
                return today_alone("The model is not committed to this repository.", commits[0])
            walked = _walk(today, main_line, days, now)
            if repository.missing_objects:
                return today_alone("This partial clone lacks older files: clone without `--filter`.")
            return walked
    except GitError:  # its message names paths of the machine, and the note goes into the report
        return today_alone("Git cannot read the history: run `git log` to see why.")


class _MainLine:
    """The commits from HEAD back, each judged once. A commit's place is its distance from HEAD."""

    def __init__(self, commits: list[Commit], today: Analysis, replays: list[Replay]) -> None:
        self.commits = commits
        self._today = today
        self._replays = replays
        self.before_the_first = len(commits)
        self._standings = {self.before_the_first: Standing(Counts(), {})}

    def last_before(self, moment: datetime) -> int:
        earlier = (place for place, commit in enumerate(self.commits) if commit.time < moment)
        return next(earlier, self.before_the_first)

    def at(self, place: int) -> Standing:
        if place not in self._standings:
            self._standings[place] = self._judge(self.commits[place])
        return self._standings[place]

    def _judge(self, commit: Commit) -> Standing:
        counts = []
        findings = []
        lacks_model = False
        for today, replay in zip(self._today.judgements, self._replays, strict=True):
            then = replay.at(commit.id)
            project = self._today.path_of(today)
            counts += [verdict.counts for verdict in then.verdicts]
            findings += [in_project(project, finding) for finding in then.findings]
            lacks_model |= today.model.has_designs and not then.model.has_designs
        return Standing(total(counts), {key_of(finding): finding for finding in findings}, lacks_model)


def _walk(today: Analysis, main_line: _MainLine, days: int, now: datetime) -> Timeline:
    dates = [now.date() - timedelta(days=back) for back in range(days, 0, -1)]
    ends = {day: main_line.last_before(datetime.combine(day + timedelta(days=1), time(), now.tzinfo)) for day in dates}
    yesterday = main_line.last_before(now - timedelta(days=1))
    origins = _origins(set(map(key_of, today.findings)), main_line, sorted({*ends.values(), yesterday}))
    trend = [
        Day(day, main_line.commits[place], main_line.at(place).counts)
        for day, place in ends.items()
        if place != main_line.before_the_first
    ]
    trend.append(Day(now.date(), None, today.counts))
    if yesterday == main_line.before_the_first:
        return Timeline(trend, origins, main_line.commits[0])
    return Timeline(trend, origins, main_line.commits[0], main_line.at(yesterday))


def _origins(keys: set[Key], main_line: _MainLine, places: list[int]) -> dict[Key, Origin]:
    """Goes back from one of `places` to the next, and searches between two of them for what came there."""
    origins = dict.fromkeys(keys - main_line.at(0).findings.keys(), Origin(None))
    newer = 0
    for older in places:
        came = keys - origins.keys() - main_line.at(older).findings.keys()
        origins |= _bisect(main_line, newer, older, came)
        newer = older
    if older_still := keys - origins.keys():
        is_first_commit = newer == len(main_line.commits) - 1
        origins |= dict.fromkeys(older_still, Origin(main_line.commits[newer], is_exact=is_first_commit))
    return origins


def _bisect(main_line: _MainLine, newer: int, older: int, keys: set[Key]) -> dict[Key, Origin]:
    """For findings that are there at `newer` and not at `older`."""
    if not keys:
        return {}
    if older - newer <= 1:
        return dict.fromkeys(keys, Origin(main_line.commits[newer]))
    middle = (newer + older) // 2
    earlier = keys & main_line.at(middle).findings.keys()
    return _bisect(main_line, newer, middle, keys - earlier) | _bisect(main_line, middle, older, earlier)
