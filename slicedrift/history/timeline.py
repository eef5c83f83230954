"""The trend over days, and when each open finding came."""

from collections.abc import Callable, Iterable
from contextlib import closing
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import NamedTuple

from slicedrift.core.files import relative
from slicedrift.core.findings import Finding
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.results import Analysis, Counts, in_project, total
from slicedrift.history.memory import Memory
from slicedrift.history.replay import Replay
from slicedrift.history.repository import Commit, Repository
from slicedrift.project.git import GitError, git_root
from slicedrift.project.roots import Overrides

Key = tuple[str, str]
"""A finding's project and fingerprint."""


class Day(NamedTuple):
    day: date
    commit: Commit | None
    """None for today, which is the work tree."""
    counts: Counts


class Origin(NamedTuple):
    commit: Commit | None
    """None for a finding that is not committed yet."""
    is_exact: bool = True
    """False where the finding was there already in the oldest commit that was looked at."""


class Timeline(NamedTuple):
    days: list[Day]
    origins: dict[Key, Origin]
    head: Commit | None = None
    yesterday: tuple[Counts, dict[Key, Finding]] | None = None
    """How things stood 24 hours ago."""
    note: str | None = None
    """Why there is no history."""


def key_of(finding: Finding) -> Key:
    return finding.project, finding.fingerprint


def timeline(analysis: Analysis, overrides: Overrides, memories: list[Memory], days: int, now: datetime) -> Timeline:
    def today_alone(note: str | None) -> Timeline:
        return Timeline([Day(now.date(), None, analysis.counts)], {}, note=note)

    if git_root(analysis.root) is None:
        return today_alone("The project is not in a git repository." if days else None)
    try:
        with closing(Repository(analysis.root)) as repository:
            if repository.commit_named("HEAD") is None:
                return today_alone("The repository has no commit yet." if days else None)
            commits = repository.main_line()
            if not days or repository.is_shallow:
                shallow = "This clone is shallow: check out with `fetch-depth: 0`, or run `git fetch --unshallow`."
                return today_alone(shallow if days else None)._replace(head=commits[0])
            past = _Past(repository, commits, analysis.root, zip(analysis.judgements, memories, strict=True), overrides)
            if not past.has_model():
                return today_alone("The model is not committed to this repository.")._replace(head=commits[0])
            walked = _walk(analysis, past, commits, days, now)
            if repository.missing_objects:
                return today_alone("This partial clone lacks older files: clone without `--filter`.")
            return walked
    except GitError:  # its message names paths of the machine, and the note goes into the report
        return today_alone("Git cannot read the history: run `git log` to see why.")


class _Past:
    """Standings by their place in the main line, where 0 is HEAD."""

    def __init__(
        self,
        repository: Repository,
        commits: list[Commit],
        root: Path,
        projects: Iterable[tuple[Judgement, Memory]],
        overrides: Overrides,
    ) -> None:
        self._commits = commits
        self._replays = [
            (relative(today.project.root, root), today, Replay(repository, today, overrides, memory))
            for today, memory in projects
        ]
        self._standings: dict[int, tuple[Counts, dict[Key, Finding]]] = {len(commits): (Counts(), {})}

    def has_model(self) -> bool:
        self.at(0)
        return all(replay.has_designs or not today.model.has_designs for _, today, replay in self._replays)

    def at(self, place: int) -> tuple[Counts, dict[Key, Finding]]:
        if place not in self._standings:
            standings = [(project, replay.at(self._commits[place].id)) for project, _, replay in self._replays]
            findings = {
                (project, fingerprint): in_project(project, finding)
                for project, standing in standings
                for fingerprint, finding in standing.findings.items()
            }
            self._standings[place] = total(standing.counts for _, standing in standings), findings
        return self._standings[place]


def _walk(analysis: Analysis, past: _Past, commits: list[Commit], days: int, now: datetime) -> Timeline:
    def last_before(moment: datetime) -> int:
        return next((place for place, commit in enumerate(commits) if commit.time < moment), len(commits))

    dates = [now.date() - timedelta(days=back) for back in range(days, 0, -1)]
    ends = {day: last_before(datetime.combine(day + timedelta(days=1), time(), now.tzinfo)) for day in dates}
    yesterday = last_before(now - timedelta(days=1))
    open_ = {key_of(finding) for finding in analysis.findings}
    origins = dict.fromkeys(open_ - past.at(0)[1].keys(), Origin(None))
    open_ -= origins.keys()
    newer = 0
    for older in sorted({*ends.values(), yesterday}):
        came = open_ - past.at(older)[1].keys()
        for place, keys in _bisect(lambda place: past.at(place)[1], newer, older, came):
            origins |= dict.fromkeys(keys, Origin(commits[place]))
        open_, newer = open_ - came, older
    if open_:
        origins |= dict.fromkeys(open_, Origin(commits[newer], is_exact=newer == len(commits) - 1))
    trend = [Day(day, commits[place], past.at(place)[0]) for day, place in ends.items() if place < len(commits)]
    before = past.at(yesterday) if yesterday < len(commits) else None
    return Timeline([*trend, Day(now.date(), None, analysis.counts)], origins, commits[0], before)


def _bisect(
    findings_at: Callable[[int], dict[Key, Finding]], newer: int, older: int, keys: set[Key]
) -> list[tuple[int, set[Key]]]:
    """Where each finding came, of those that are there at `newer` and not at `older`."""
    if not keys or older - newer <= 1:
        return [(newer, keys)] if keys else []
    middle = (newer + older) // 2
    earlier = keys & findings_at(middle).keys()
    return _bisect(findings_at, newer, middle, keys - earlier) + _bisect(findings_at, middle, older, earlier)
