"""`--slice`, the data in a finding, and the output for editors."""

import json
import re
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support import cinema as c
from tests.support.scratch_project import ScratchProject
from tests.tools.repo import Repo

TASKS = Path(__file__).parents[3] / "examples" / "vscode" / "tasks.json"
MATCHER = json.loads(TASKS.read_text())["tasks"][0]["problemMatcher"]


def is_done(project, name="Book Seats"):
    return project.run("check", "--slice", name, "--fail-on", "warning")[0] == 0


def test_a_slice_that_nobody_has_started_is_not_done(project):
    project.model(c.book_design(c.refusal("s1", "Too many")))
    assert project.run("check", "--fail-on", "warning")[0] == 0
    assert not is_done(project)
    rules = {finding.rule for finding in project.check(slice_names="book").findings}
    assert rules == {"untested-spec", "unimplemented-element"}


def test_the_drift_of_another_slice_does_not_count(project):
    project.model(c.book_design(c.refusal("s1", "Too many")))
    project.write("slicedrift.toml", "source = false\n")
    project.write("src/anywhere/x.test.ts", c.deciders(c.refuses("Too many")))
    project.write(c.PROGRAMME_TEST, c.views(c.lists("Undesigned")))
    assert (is_done(project), is_done(project, "programme")) == (True, False)
    project.run("analyze", "--slice", "book")
    assert project.written() == {}
    Repo(project.root).commit()
    assert project.run("check", "--slice", "book", "--since", "HEAD") == project.run("check", "--slice", "book")


def test_in_a_monorepo_the_name_may_be_in_any_package(tmp_path):
    top = ScratchProject(tmp_path / "top")
    ScratchProject(top.root / "a").model(c.book_design())
    ScratchProject(top.root / "b").write(".slices/x/slice.json", c.book_design(id="x", title="Sell Popcorn"))
    document = json.loads(top.run("check", "--slice", "sell popcorn", "--format", "json")[1])
    assert [slice_["id"] for slice_ in document["slices"]] == ["x"]
    assert top.run("check", "--slice", "Sell Popcron") == (
        2,
        "slicedrift: --slice Sell Popcron: the model has no such slice. Did you mean 'Sell Popcorn'?\n",
    )


@pytest.mark.parametrize(
    "test, steps, values",
    [
        (
            c.books("Books", given=c.OPENED),
            [{"part": "given", "design": ["Screening planned"], "test": ["Doors opened"]}],
            [],
        ),
        (
            c.books("Books", price=20),
            [],
            [{"part": "then", "step": "Seats booked", "field": "price", "design": "18.5", "test": "20"}],
        ),
    ],
)
def test_a_finding_has_what_differs_as_data(project, test, steps, values):
    project.model(c.book_design(c.booking("s1", "Books", seats="2", price="18.5")))
    project.write(c.BOOK_TEST, c.deciders(test))
    finding = json.loads(project.run("check", "--format", "json")[1])["findings"][0]
    assert (finding["rule"], finding["steps"], finding["values"]) == ("changed-spec", steps, values)
    assert finding["advice"] == "Decide which side is right, and change the other."


def test_the_editor_task_follows_each_save(project):
    def next_run():
        assert re.match(MATCHER["background"]["beginsPattern"], process.stdout.readline().decode())
        found = []
        while not re.match(MATCHER["background"]["endsPattern"], line := process.stdout.readline().decode()):
            found.append(re.match(MATCHER["pattern"]["regexp"], line).groups()[:5])
        return found

    project.model(c.book_design())
    project.write(c.BOOK_TEST, c.deciders(c.refuses("two\\nlines")))
    arguments = json.loads(TASKS.read_text())["tasks"][0]["args"]
    with project.start(*arguments, stderr=subprocess.STDOUT, prelude="import signal; signal.alarm(120)") as process:
        try:
            assert next_run() == [(c.BOOK_TEST, "6", "1", "error", "undesigned-test")]
            project.write(c.BOOK_TEST, c.deciders())
            while next_run():
                pass  # one save may be seen in two parts
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
