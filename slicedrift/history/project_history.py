"""One project's past, from one walk back along the main line."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from slicedrift.core.findings import Finding
from slicedrift.core.paths import is_within, relative
from slicedrift.history.day_counts import Standing, standing_of
from slicedrift.history.fates import Ended, ended
from slicedrift.history.lost_tests import with_lost_tests
from slicedrift.history.origins import Moment, Origin, OriginSearch, moment_at, on_their_branches
from slicedrift.history.recognition import Record, all_records, one_for_each_test
from slicedrift.history.replay import Replay
from slicedrift.project.opening import Overrides
from slicedrift.project.repository import Commit, Repository

_COMMITS_PAST_THE_SPAN = 50
"""So many more are looked at while a finding is out of sight, so that a file broken yesterday makes nothing new."""


class ModelNotCommitted(Exception):
    """A project has designs in the work tree, and none at HEAD."""


class Span(NamedTuple):
    """The part of the main line that a report looks at. A commit's place is its distance from HEAD."""

    commits: list[Commit]
    """The whole main line, from HEAD back."""
    day_ends: Set[int]
    yesterday: int
    """The last commit that is more than 24 hours old. Past the end of `commits` where there is none."""

    @property
    def counted(self) -> set[int]:
        """The places whose counts are shown."""
        return {place for place in (*self.day_ends, self.yesterday) if place < len(self.commits)}


class ProjectHistory(NamedTuple):
    """What the span shows of one project."""

    standings: dict[int, Standing]
    """By place."""
    origins: dict[Record, Origin]
    new: list[Finding]
    """Today's findings, one for each test, that reached the main line after yesterday's commit."""
    ended: Ended
    """Of those that yesterday's commit has."""


def project_history(
    today: Moment, path: str, span: Span, repository: Repository, overrides: Overrides
) -> ProjectHistory:
    """`path` is that of the project's root, from the root of the run. Raises ModelNotCommitted."""
    replay = Replay(repository, today.workspace, overrides)
    findings = one_for_each_test(today.judgement)
    records = all_records(findings)
    search = OriginSearch(today, dict(zip(records, findings, strict=True)))
    standings = {}
    since_yesterday = Ended([], [])
    for place in _places(span, search, _commits_of_the_project(today, repository)):
        moment = moment_at(span.commits[place], replay)
        if place == 0 and today.judgement.model.has_designs and not moment.judgement.model.has_designs:
            raise ModelNotCommitted
        search.go_back_to(moment)
        if place in span.counted:
            standings[place] = standing_of(moment.judgement, path)
        if place == span.yesterday:
            since_yesterday = ended(moment.judgement, today.judgement)
            findings = one_for_each_test(with_lost_tests(today.judgement, moment.judgement))
    origins = search.origins()
    recent = {None, *span.commits[: span.yesterday]}
    new = [finding for finding, record in zip(findings, records, strict=True) if origins[record].commit in recent]
    return ProjectHistory(standings, on_their_branches(origins, repository, replay), new, since_yesterday)


def _places(span: Span, search: OriginSearch, own_commits: Set[str] | None) -> Iterator[int]:
    """Both ends, those whose counts are shown, and each of the project's own commits while the search goes on."""
    oldest = min(max(*span.day_ends, span.yesterday), len(span.commits) - 1)
    always = {0, oldest, *span.counted}
    for place, commit in enumerate(span.commits[: oldest + _COMMITS_PAST_THE_SPAN]):
        if place > oldest and not search.has_findings_out_of_sight:
            return
        may_matter = own_commits is None or commit.id in own_commits
        if place in always or (may_matter and not search.is_done):
            yield place


def _commits_of_the_project(today: Moment, repository: Repository) -> set[str] | None:
    """In a monorepo, most commits are about other packages. None where any commit may change the project's findings."""
    folder = relative(today.judgement.project.root, repository.top)
    if not folder or any(is_within(path, "..") for path in today.workspace.input_paths):
        return None
    return repository.main_line_commits_in(folder)
