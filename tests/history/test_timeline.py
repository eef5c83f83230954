import json

import pytest

from slicedrift.core.schemas import schema_error
from tests.history.reporting import origins
from tests.support.cinema import BOOK_TEST, book_design, deciders, refusal, refuses
from tests.support.scratch_project import ScratchProject
from tests.tools.repo import Repo


def report(project, *options):
    code, output = project.run("report", "--out", "../out", *options)
    assert code == 0, output
    data = json.loads((project.root / "../out/report.json").read_bytes())
    assert schema_error("report", data) is None
    return data, output


@pytest.fixture
def commits(project):
    """Drift comes and goes over nine days."""
    repo, made = Repo(project.root), {}

    def commit(name, days_ago, *titles):
        project.write(BOOK_TEST, deciders(*map(refuses, titles)))
        made[name] = repo.commit(name, days_ago)

    project.model()
    commit("start", 9, "ancient")
    commit("first try", 6, "ancient", "back again")
    commit("undo", 5, "ancient")
    commit("morning", 3, "ancient")
    commit("noon", 3, "ancient", "back again", "mended")
    commit("afternoon", 3, "ancient", "back again", "mended", "late")
    commit("evening", 3, "late", "ancient", "back again", "mended")
    project.model(book_design(refusal("s1", "mended")))
    commit("today", 0, "ancient", "back again", "mended", "late")
    project.write(BOOK_TEST, deciders(*map(refuses, ("ancient", "back again", "mended", "late", "unsaved"))))
    return made


def test_trend_ages_and_commits(project, commits):
    data, _ = report(project, "--history", "7d")
    assert [day["counts"]["undesigned"] for day in data["trend"]] == [1, 2, 1, 1, 4, 4, 4, 4]
    names = ["start", "first try", "undo", "undo", "evening", "evening", "evening"]
    assert [day["commit"] for day in data["trend"]] == [*map(commits.get, names), None]
    assert origins(data) == {
        "ancient": (9, True, "start"),
        "back again": (3, True, "noon"),
        "late": (3, True, "afternoon"),
        "unsaved": (0, True, None),
    }
    assert [[finding["test"] for finding in data["last_day"][kind]] for kind in ("new", "fixed")] == [
        ["unsaved"],
        ["mended"],
    ]
    assert f"3 days old, from {commits['noon'][:8]}" in (project.root / "../out/report.md").read_text()


def test_drift_older_than_the_span_has_a_least_age_and_no_commit(project, commits):
    assert origins(report(project, "--history", "4d")[0])["ancient"] == (5, False, None)


def test_days_before_the_first_commit_are_left_out(project, commits):
    data, _ = report(project, "--history", "4w")
    assert len(data["trend"]) == 10 and origins(data)["ancient"] == (9, True, "start")


def test_a_shallow_clone_says_so(project, commits, tmp_path):
    Repo(project.root).git("clone", "--quiet", "--depth=2", project.root.as_uri(), str(tmp_path / "shallow"))
    data, output = report(ScratchProject(tmp_path / "shallow"), "--history", "30d")
    assert "shallow" in output and "shallow" in data["history_note"]
    assert (len(data["trend"]), data["last_day"], data["findings"][0]["origin"]) == (1, None, None)


@pytest.mark.parametrize(
    "state, cause", [("no git", "not in a git"), ("empty", "no commit"), ("ignored", "not committed")]
)
def test_without_a_history_today_stands_alone(project, state, cause):
    project.model()
    project.write(".gitignore", ".slices\n")
    if state != "no git":
        repo = Repo(project.root)
        if state == "ignored":
            repo.commit(days_ago=2)
    data, output = report(project, "--history", "30d")
    assert cause in output and len(data["trend"]) == 1
    assert cause in (project.root / "../out/index.html").read_text()
