"""Following findings back through the commits, to the one that brought each."""

from collections.abc import Mapping
from typing import NamedTuple

from slicedrift.analysis import judge
from slicedrift.core.findings import Finding, Side
from slicedrift.core.grouping import grouped
from slicedrift.drift.judgement import Judgement
from slicedrift.history.fates import Fate, Fates
from slicedrift.history.moved import moved_sides
from slicedrift.history.old_names import disproved_renames
from slicedrift.history.recognition import Record, earlier_records, one_for_each_test, recognise, records_of
from slicedrift.history.replay import Replay
from slicedrift.project.repository import Commit, Repository
from slicedrift.workspace import Workspace


class Moment(NamedTuple):
    """One project, judged at one commit."""

    commit: Commit | None
    """None for the work tree."""
    workspace: Workspace
    judgement: Judgement


def moment_at(commit: Commit, replay: Replay) -> Moment:
    workspace = replay.workspace_at(commit.id)
    return Moment(commit, workspace, judge(workspace, with_source=True))


class Origin(NamedTuple):
    """The commit that brought a finding."""

    commit: Commit | None
    """None for a finding that is not committed yet."""
    finding: Finding
    """As it was at that commit."""
    is_exact: bool = True
    """False where it may be older: the commit before was not looked at, or there its test or slice was not checked."""
    moved: Side | None = None


class _Sighting(NamedTuple):
    """A finding as it was at the earliest moment at which it has been seen so far."""

    finding: Finding
    moment: Moment


class OriginSearch:
    """Takes ever earlier moments of one line of commits. A finding is followed on for as long as it is out of sight."""

    def __init__(self, start: Moment, findings: Mapping[Record, Finding]) -> None:
        """Each finding is about one test at most. Its origin comes back under the same key."""
        self._latest = start
        self._followed = {key: _Sighting(finding, start) for key, finding in findings.items()}
        self._origins: dict[Record, Origin] = {}

    @property
    def is_done(self) -> bool:
        return not self._followed

    @property
    def has_findings_out_of_sight(self) -> bool:
        return any(sighting.moment is not self._latest for sighting in self._followed.values())

    def go_back_to(self, earlier: Moment) -> None:
        """`earlier` is made from the moment before it, and its files can still be read."""
        fates = Fates(earlier.judgement)
        for keys in grouped(self._followed, lambda key: [id(self._followed[key].moment)]).values():
            seen_at = self._followed[keys[0]].moment
            missing = self._follow(keys, seen_at, earlier)
            by_key = {key: fates.of(self._followed[key].finding, seen_at.judgement) for key in missing}
            if seen_at is self._latest:
                self._note_origins(by_key, earlier)
            for key, fate in by_key.items():
                if not fate.is_out_of_sight:
                    del self._followed[key]
        self._latest = earlier

    def _follow(self, keys: list[Record], seen_at: Moment, earlier: Moment) -> list[Record]:
        """Notes those that the earlier moment has too, and returns the others."""
        findings = one_for_each_test(earlier.judgement)
        matches = recognise(seen_at.judgement, earlier_records(earlier.judgement, seen_at.judgement)).matches
        earlier_forms = {record: findings[position] for position, record in matches.items()}
        missing = []
        for key in keys:
            (record,) = records_of(self._followed[key].finding)
            if record in earlier_forms:
                self._followed[key] = _Sighting(earlier_forms[record], earlier)
            else:
                missing.append(key)
        return missing

    def _note_origins(self, fates: dict[Record, Fate], earlier: Moment) -> None:
        """One that is only out of sight gets another origin if it is seen again further back."""
        findings = {key: self._followed[key].finding for key in fates}
        exact = [key for key, fate in fates.items() if fate is not Fate.UNCHECKED]
        sides = _sides([findings[key] for key in exact], self._latest, earlier)
        for key, finding in findings.items():
            self._origins[key] = Origin(self._latest.commit, finding, is_exact=False)
        for key in exact:
            self._origins[key] = Origin(self._latest.commit, findings[key], moved=sides.get(findings[key].fingerprint))

    def origins(self) -> dict[Record, Origin]:
        """What the last moment still has came with it only if that is the repository's first commit."""
        commit = self._latest.commit
        is_first_commit = commit is not None and not commit.parents
        at_the_end = {
            key: Origin(commit, sighting.finding, is_exact=is_first_commit)
            for key, sighting in self._followed.items()
            if sighting.moment is self._latest
        }
        return self._origins | at_the_end


def _sides(new: list[Finding], now: Moment, then: Moment) -> dict[str, Side]:
    """No side made a rename that the earlier moment disproves."""
    sides = moved_sides(now.judgement, new, now.workspace, then.workspace)
    moved = [finding._replace(moved=sides[finding.fingerprint]) for finding in new]
    disproved = disproved_renames(moved, now.judgement, then.judgement)
    return {one.fingerprint: sides[one.fingerprint] for one in new if one.rename not in disproved}


def on_their_branches(origins: Mapping[Record, Origin], repository: Repository, replay: Replay) -> dict[Record, Origin]:
    """For a finding that came with a merge: the commit of the merged branch that brought it, where there is one."""
    found = dict(origins)
    for merge, keys in grouped(origins, lambda key: _merge_behind(origins[key])).items():
        for tip in merge.parents[1:]:
            findings = {key: origins[key].finding for key in keys if found[key].commit == merge}
            found |= _on_branch(findings, merge, tip, repository, replay)
    return found


def _merge_behind(origin: Origin) -> list[Commit]:
    is_merge = origin.commit is not None and len(origin.commit.parents) > 1
    return [origin.commit] if origin.commit and is_merge else []


def _on_branch(
    findings: dict[Record, Finding], merge: Commit, tip: str, repository: Repository, replay: Replay
) -> dict[Record, Origin]:
    """What the branch never had, or had from its start, stays the merge's own doing."""
    branch = repository.line_of(tip, without=merge.parents[0])
    if not branch:
        return {}
    fork = [commit for parent in branch[-1].parents[:1] for commit in repository.line_of(parent, most=1)]
    search = OriginSearch(moment_at(merge, replay), findings)
    for commit in branch + fork:
        if not search.is_done:
            search.go_back_to(moment_at(commit, replay))
    origins = {key: origin for key, origin in search.origins().items() if origin.commit in branch}
    return on_their_branches(origins, repository, replay)
