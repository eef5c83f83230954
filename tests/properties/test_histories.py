"""Random histories: what the report says of the past agrees with a plain `check` of every commit."""

import random
from dataclasses import dataclass
from typing import NamedTuple

import pytest

from slicedrift.reports.json_report import finding_as_json
from slicedrift.reports.wording import shown
from tests.history.reporting import reported
from tests.support.cinema import BOOK, BOOK_TEST, UNKNOWN, book, book_design, booking, deciders, it, refusal, refuses
from tests.tools.repo import Repo

DRIFT = ("undesigned-test", "changed-spec")


@dataclass
class Rule:
    """One test and its spec. Its number of seats never changes, and tells it from the others."""

    seats: int
    title: str
    test: str = "none"
    spec: str = "none"

    def as_test(self):
        if self.test == "none":
            return ""
        given = UNKNOWN if self.test == "unreadable" else ""
        return it(self.title, given, book(self.seats), call="it.skip" if self.test == "skipped" else "it")

    def as_specs(self):
        shapes = {"none": [], "same": [refusal], "other steps": [booking]}[self.spec]
        return [shape(f"s{self.seats}", self.title, seats=self.seats) for shape in shapes]


class Checked(NamedTuple):
    """What a plain `check` of one commit says, with each rule known by its seats."""

    commit: str
    days_ago: int
    counts: dict
    is_judged: bool
    states: dict
    """`drift`, `clear` or `hidden`."""
    moved: dict
    """By `--since` the commit before."""


def change(rules, chance, step):
    """Returns the file that it damages, if any. Only the first rule can be unreadable, and it keeps its title."""
    rule = chance.choice(rules)
    action = chance.choice(["test", "test", "test", "spec", "spec", "retitle", "damage"])
    if action == "test":
        rule.test = chance.choice(["runs", "runs", "skipped", "unreadable" if rule is rules[0] else "none"])
    elif action == "spec":
        rule.spec = chance.choice(["none", "same", "other steps"])
    elif action == "retitle" and rule is not rules[0]:
        rule.title = f"rule{rule.seats}x{step}"
    elif action == "damage":
        return chance.choice(
            [
                (BOOK_TEST, "it('"),
                (f"{BOOK}/slice.json", "{"),
                (f"{BOOK}/slice.json", {"id": "book", "title": "Book Seats"}),
            ]
        )
    return None


def checked(project, rules, commit, days_ago, parent):
    result = project.check()
    is_judged = all(one.status != "not-judged" for one in result.slices)
    drifting = {finding.test for finding in result.findings if finding.rule in DRIFT}
    since = project.check(since=parent).findings if parent else []
    sides = {finding.test: finding.moved for finding in since if finding.rule in DRIFT}
    states = {rule.seats: "clear" for rule in rules}
    states |= {rule.seats: "hidden" for rule in rules if not is_judged or rule.test in ("skipped", "unreadable")}
    states |= {rule.seats: "drift" for rule in rules if rule.title in drifting}
    moved = {rule.seats: sides.get(rule.title) for rule in rules}
    return Checked(commit, days_ago, result.counts._asdict(), is_judged, states, moved)


def random_history(project, chance):
    repo = Repo(project.root)
    rules = [Rule(seats, f"rule{seats}", test="runs" if seats < 3 else "none") for seats in range(1, 6)]
    history = []
    days = [9, *sorted(chance.choices(range(9), k=20), reverse=True), 0]
    for step, days_ago in enumerate(days):
        damages = [change(rules, chance, step) for _ in range(chance.choice([1, 2]))] if step else []
        specs = [spec for rule in rules for spec in rule.as_specs()]
        project.model(book_design(refusal("anchor", "anchor", seats=99), *specs))
        project.write(BOOK_TEST, deciders(refuses("anchor", seats=99), *(rule.as_test() for rule in rules)))
        for damage in filter(None, damages):
            project.write(*damage)
        history.append(
            checked(project, rules, repo.commit(days_ago=days_ago), days_ago, history and history[-1].commit)
        )
    return rules, history


def first_sighting(history, seats):
    """The place of the oldest commit that has the drift, after the last one that is clear of it."""
    states = [one.states[seats] for one in history]
    last_clear = max((place for place, state in enumerate(states) if state == "clear"), default=-1)
    return states.index("drift", last_clear + 1)


@pytest.mark.parametrize("seed", range(8))
def test_the_replay_agrees_with_a_check_of_every_commit(project, seed):
    rules, history = random_history(project, random.Random(seed))
    data = reported(project)
    today = history[-1]
    yesterday = max(place for place, one in enumerate(history) if one.days_ago)

    by_commit = {one.commit: one for one in history}
    for day in data["trend"]:
        then = by_commit.get(day["commit"], today)
        assert (day["counts"], day["fully_judged"]) == (then.counts, then.is_judged)

    open_drift = {finding["test"]: finding for finding in data["findings"] if finding["rule"] in DRIFT}
    new = {finding["test"] for finding in data["last_day"]["new"] if finding["rule"] in DRIFT}
    for rule in (rule for rule in rules if today.states[rule.seats] == "drift"):
        place = first_sighting(history, rule.seats)
        first, finding = history[place], open_drift[rule.title]
        is_exact = place == 0 or history[place - 1].states[rule.seats] == "clear"
        assert (finding["origin"]["age_days"], finding["origin"]["exact"]) == (first.days_ago, is_exact)
        assert (rule.title in new) == (place > yesterday)
        if is_exact:
            assert (finding["origin"]["commit"]["id"], finding["moved"]) == (first.commit, first.moved[rule.seats])

    def seats_of(kind):
        titles = (finding["test"] for finding in data["last_day"][kind] if finding["rule"] in DRIFT)
        return {int(title.removeprefix("rule")[0]) for title in titles}

    had_drift = {seats for seats, state in history[yesterday].states.items() if state == "drift"}
    was_hidden = {seats for seats, state in history[yesterday].states.items() if state == "hidden"}
    assert seats_of("fixed") - was_hidden == {seats for seats in had_drift if today.states[seats] == "clear"}
    assert seats_of("unchecked") - was_hidden == {seats for seats in had_drift if today.states[seats] == "hidden"}
    assert data["last_day"]["fixed"] == fixed_since(project, history[yesterday].commit)


def fixed_since(project, commit):
    return [finding_as_json(finding) for finding in shown(project.check(since=commit).fixed, verbose=False)]
