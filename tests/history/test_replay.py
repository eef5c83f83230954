"""Redoing only what changed gives what a fresh run on a checkout gives."""

import random
import shutil
from contextlib import closing

import pytest

from slicedrift.analysis import judge
from slicedrift.commands.watch.saves import after_save
from slicedrift.drift.results import Analysis
from slicedrift.history.replay import Replay
from slicedrift.project.opening import Overrides
from slicedrift.project.repository import Repository
from slicedrift.workspace import Workspace, open_projects
from tests.support import cinema
from tests.support import cinema_source as source
from tests.support.cinema import BOOK, BOOK_TEST, PLAN, PROGRAMME, PROGRAMME_TEST, deciders, it, message, refuses
from tests.tools.repo import Repo

IMPORTING = deciders(cinema.books("books", given="...history"), top="import { history } from '../history';")
RENAMED = [cinema.element("Screening planned") | {"title": "Screening scheduled"}]

# Each file with the contents that it may have. None is no file.
CHOICES = {
    f"{BOOK}/slice.json": [
        cinema.book_design(),
        cinema.book_design(cinema.refusal("s1", "a"), cinema.booking("s2", "books")),
        cinema.book_design(cinema.refusal("s1", "b"), status="Done"),
        cinema.book_design(cinema.booking("s2", "books"), title="slice: Reserve"),
        cinema.book_design(commands=[]),
        {"id": "book", "title": "slice: Book Seats"},
        "{",
        None,
    ],
    f"{PLAN}/slice.json": [
        cinema.plan_design(),
        cinema.plan_design(events=RENAMED),
        cinema.plan_design(events=[]),
        None,
    ],
    f"{PROGRAMME}/slice.json": [
        cinema.programme_design(),
        cinema.programme_design(cinema.listing("s3", "lists")),
        None,
    ],
    ".slices/Box Office/old/slice.json": [cinema.book_design(title="slice: Old"), None, None],
    f"{BOOK}/code-slice.json": [{"id": "book", "title": "x", "specifications": []}, None, None],
    BOOK_TEST: [deciders(refuses("a")), deciders(refuses("a"), refuses("b")), IMPORTING, IMPORTING, "it(", None],
    PROGRAMME_TEST: [cinema.views(cinema.lists("lists")), "// @slice book\n" + deciders(refuses("pinned")), None],
    "src/history.ts": [f"export const history = [{cinema.PLANNED}];", "export const history = [];", None],
    "test/all.test.ts": [
        deciders(refuses("c"), it("d", when=message("Refund"))),
        "it('a', () => {});",
        "it(",
        None,
        None,
    ],
    source.EVENTS: [source.FILES[source.EVENTS], source.FILES[source.EVENTS].replace("price", "total"), "type =", None],
    source.DECIDER: [
        source.FILES[source.DECIDER],
        "import { Seat } from '../seat'; type B = Command<'BookSeats', Seat>;",
    ],
    "src/seat.ts": ["export type Seat = { seats: number };", "export type Seat = { row: string };", None],
    "src/Reserve/notes.ts": ["type Programme = { free: string };", "type =", None],
    "src/BookSeats/.slice.json": [{"id": "plan"}, {"id": "gone"}, None, None, None],
    "slicedrift.toml": [
        "",
        "dialect = 'eventmodeling'",
        "require-prefix = true",
        "source = false",
        "[aliases]\nRefund = 'Book Seats'\n",
        "[severity]\nuntested-spec = 'off'\n",
    ],
}


def change(project, chance, paths):
    for path in paths:
        content = chance.choice(CHOICES[path])
        if content is None:
            (project.root / path).unlink(missing_ok=True)
        else:
            project.write(path, content)


def essence(result):
    findings = sorted((f.fingerprint, f.rule, f.severity, f.file, f.line, f.message) for f in result.findings)
    return result.counts, findings, result.changes


@pytest.mark.parametrize("seed", [*range(8), 40, 53])
def test_every_commit_in_any_order(project, seed):
    chance, repo, expected = random.Random(seed), Repo(project.root), {}
    project.model()
    change(project, chance, CHOICES)
    for _ in range(25):
        change(project, chance, chance.sample(list(CHOICES), chance.choice([1, 1, 2])))
        expected[repo.commit()] = essence(project.check())
    change(project, chance, chance.sample(list(CHOICES), 2))
    (workspace,) = map(Workspace, open_projects([project.root], Overrides()))
    judge(workspace, with_source=True)
    with closing(Repository(project.root)) as repository:
        replay = Replay(repository, workspace, Overrides())
        for commit in [*reversed(expected), *chance.sample(list(expected), 10)]:
            assert essence(Analysis([judge(replay.workspace_at(commit), with_source=True)])) == expected[commit]


@pytest.mark.parametrize("seed", range(6))
def test_a_workspace_that_is_carried_from_save_to_save(project, seed):
    chance, workspaces = random.Random(seed), []
    project.model()
    change(project, chance, CHOICES)
    for _ in range(25):
        saved = chance.sample(list(CHOICES), chance.choice([1, 1, 2]))
        change(project, chance, saved)
        projects = open_projects([project.root], Overrides())
        workspaces = after_save(workspaces, projects, {project.root / path for path in saved})
        assert essence(Analysis([judge(workspaces[0], with_source=True)])) == essence(project.check())


def test_a_save_costs_only_what_depends_on_it(project):
    project.model()
    project.write(BOOK_TEST, deciders(refuses("a")))
    project.write(PROGRAMME_TEST, cinema.views(cinema.lists("lists")))
    workspaces = after_save([], open_projects([project.root], Overrides()), set())
    before = judge(workspaces[0])
    saved = project.write(BOOK_TEST, deciders(refuses("b")))
    workspaces = after_save(workspaces, open_projects([project.root], Overrides()), {saved})
    after = judge(workspaces[0])
    assert [verdict.slice.id for verdict in after.verdicts if verdict not in before.verdicts] == ["book"]
    assert after.test_files[PROGRAMME_TEST] is before.test_files[PROGRAMME_TEST]


def test_a_save_also_rereads_what_lies_outside_the_watched_folders(project):
    project.model()
    project.write(BOOK_TEST, IMPORTING.replace("../history", "../../../history"))
    project.write("../history.ts", "export const history = [];")
    workspaces = after_save([], open_projects([project.root], Overrides()), set())
    judge(workspaces[0])
    project.write("../history.ts", f"export const history = [{cinema.PLANNED}];")
    saved = project.write("slicedrift.toml", "")
    workspaces = after_save(workspaces, open_projects([project.root], Overrides()), {saved})
    (scenario,) = judge(workspaces[0]).test_files[BOOK_TEST].scenarios
    assert len(scenario.given) == 1


def test_a_model_behind_a_link(project):
    project.model()
    shutil.move(project.root / ".slices", project.root / ".board")
    (project.root / ".slices").symlink_to(".board")
    project.write(BOOK_TEST, deciders(refuses("a")))
    repo = Repo(project.root)
    first = repo.commit()
    project.write(f"{BOOK}/slice.json", cinema.book_design(cinema.refusal("s1", "a")))
    repo.commit()
    assert [finding.test for finding in project.check(since=first).fixed] == ["a"]
