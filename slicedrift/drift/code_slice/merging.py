"""A slice's new entries, merged with the old ones that must stay because their tests may be there unread."""

import re
from collections import ChainMap, Counter
from collections.abc import Sequence
from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.grouping import grouped
from slicedrift.core.names import name_key
from slicedrift.core.steps import Kind, Scenario, Spec
from slicedrift.design.behaviour import read_spec
from slicedrift.drift.blind_spots import BlindSpots
from slicedrift.drift.code_slice.entries import PARTS, Json
from slicedrift.drift.pairing.pair import Pair, Result
from slicedrift.drift.verdict import DRIFT, Verdict

_NUMBER_OF_A_CHAIN = re.compile(r" \(\d+\)$")


class Kept(NamedTuple):
    """The titles of old entries that stay although no test has them now, and why."""

    titles: Sequence[str] = ()
    for_tests: Sequence[Scenario] = ()
    """Tests that yield no scenario now, and have one of these titles."""
    for_out_of_sight: bool = False
    """Their tests may lie in a part of the project that is out of sight."""


def merged_entries(verdict: Verdict, old: list[Json], blind_spots: BlindSpots) -> tuple[list[Json], Kept]:
    if not old:
        return _each_id_once(list(verdict.entries)), Kept()
    linked = _with_links_kept(list(verdict.entries), old, blind_spots)
    new = {id(pair): one for pair, one in zip(verdict.drift, linked, strict=True)}
    entries, left_over = _entries_of_todays_tests(verdict, new, old)
    kept = _kept(verdict, _titles_gone(entries, left_over, old), blind_spots)
    return _in_old_order(entries, [one for title in kept.titles for one in left_over[title]], old), kept


def _entries_of_todays_tests(
    verdict: Verdict, new: dict[int, Json], old: list[Json]
) -> tuple[list[Json], dict[str, list[Json]]]:
    """An unreadable test keeps the old entries with its title. The other old entries come second, by title."""
    new_ids = _ids(list(new.values()))
    old_ids = _ids(old)
    left_over = grouped((one for one in old if one["id"] not in new_ids), lambda one: [one["title"]])
    entries = []
    for pair in verdict.pairs:
        fresh = new.get(id(pair))
        is_unchanged = fresh is not None and fresh["id"] in old_ids
        if _is_unread(pair) and not is_unchanged and pair.scenario.title in left_over:
            entries += _not_designed(left_over.pop(pair.scenario.title), pair.spec)
        elif fresh:
            entries.append(fresh)
    return entries, left_over


def _titles_gone(entries: list[Json], left_over: dict[str, list[Json]], old: list[Json]) -> list[str]:
    """An entry whose test was only edited is not gone: it gives way to the new one with its title."""
    old_ids = _ids(old)
    successors = Counter(one["title"] for one in entries if one["id"] not in old_ids)
    return [title for title, same in left_over.items() if len(same) > successors[title]]


def _kept(verdict: Verdict, titles_gone: list[str], blind_spots: BlindSpots) -> Kept:
    if blind_spots.tests.may_hide_tests_of_any_slice:
        return Kept(titles_gone)
    read_titles = {pair.scenario.title for pair in verdict.pairs if not _is_unread(pair)}
    unread = [pair.scenario for pair in verdict.pairs if _is_unread(pair)]
    titles = [title for title in titles_gone if title not in read_titles]
    if not titles or any(scenario.hides_tests for scenario in unread):
        return Kept(titles)
    if blind_spots.out_of_sight.tests:
        return Kept(titles, for_out_of_sight=True)
    return _kept_for_tests(titles, [*reversed(verdict.plain), *unread], blind_spots)


def _kept_for_tests(titles: list[str], own_unread: list[Scenario], blind_spots: BlindSpots) -> Kept:
    unread = ChainMap({test.title: test for test in own_unread}, dict(blind_spots.tests.unplaced_unread_tests))
    tests = {}
    for title in titles:
        if test := unread.get(title) or unread.get(_NUMBER_OF_A_CHAIN.sub("", title)):
            tests[title] = test
    return Kept(list(tests), for_tests=list(tests.values()))


def _is_unread(pair: Pair) -> bool:
    if pair.scenario.skipped or pair.result is Result.IGNORED:
        return False
    if pair.scenario.problem is not None:
        return True
    return pair.scenario.unread_assertion is not None and pair.result not in DRIFT


def _not_designed(entries: list[Json], spec: Spec | None) -> list[Json]:
    """An entry that has been taken onto the board since would otherwise stay for ever."""
    return [one for one in entries if spec is None or not _is_same_as(one, spec)]


def _is_same_as(old: Json, spec: Spec) -> bool:
    try:
        return spec.id == old["id"] or _names_and_values(read_spec(old)) == _names_and_values(spec)
    except BrokenFile:
        return False


def _names_and_values(spec: Spec) -> list[object]:
    steps = spec.given + spec.when + spec.then
    return [None if step.kind is Kind.ERROR else (name_key(step.name), step.data, step.empty) for step in steps]


def _with_links_kept(new: list[Json], old: list[Json], blind_spots: BlindSpots) -> list[Json]:
    """Gives new steps the `linkedId` that they had, while their element may lie in a design that cannot be read."""
    linked = {_element_key(step): step for step in _steps(old) if step.get("linkedId")}

    def with_link(step: Json) -> Json:
        earlier = linked.get(_element_key(step))
        if earlier and not step.get("linkedId") and blind_spots.broken_designs:
            return step | {"title": earlier["title"], "linkedId": earlier["linkedId"]}
        return step

    return [one | {part: list(map(with_link, one[part])) for part in PARTS} for one in new]


def _element_key(step: Json) -> tuple[str, str]:
    return str(step.get("type")), name_key(step["title"])


def _steps(entries: list[Json]) -> list[Json]:
    return [step for one in entries for part in PARTS for step in one[part]]


def _in_old_order(entries: list[Json], kept: list[Json], old: list[Json]) -> list[Json]:
    """Each kept entry stays behind the one that it followed, so a file that has not changed is not rewritten."""
    present_ids = _ids(entries)
    kept_ids = _ids(kept)
    following: dict[str | None, list[Json]] = {}
    last_present = None
    for one in old:
        if one["id"] in present_ids:
            last_present = one["id"]
        elif one["id"] in kept_ids:
            following.setdefault(last_present, []).append(one)
    merged = list(following.get(None, ()))
    for one in entries:
        merged += [one, *following.get(one["id"], ())]
    return _each_id_once(merged)


def _ids(entries: list[Json]) -> set[str]:
    return {one["id"] for one in entries}


def _each_id_once(entries: list[Json]) -> list[Json]:
    return list({one["id"]: one for one in entries}.values())
