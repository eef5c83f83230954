"""A hook judges what is about to be committed."""

import pytest

from tests.support import cinema as c
from tests.support.scratch_project import ScratchProject
from tests.tools.repo import Repo

DRIFTING, DESIGNED = c.deciders(c.refuses("a")), c.book_design(c.refusal("s1", "a"))


@pytest.fixture
def repo(project):
    project.model()
    project.write(c.PLAN_TEST, c.deciders())
    repo = Repo(project.root)
    repo.commit()
    return repo


def drift(project):
    return [finding.test for finding in project.check(staged=True, jobs=2).findings if finding.severity == "error"]


def hook(repo, command):
    file = repo.root / ".git/hooks/pre-commit"
    file.write_text(f"#!/bin/sh\n{command}\n")
    file.chmod(0o755)


@pytest.mark.parametrize(
    "afterwards",
    [
        lambda project: project.write(c.BOOK_TEST, c.deciders()),
        lambda project: (project.root / c.BOOK_TEST).parent.rename(project.root / "moved"),
        lambda project: project.model(DESIGNED),
        lambda project: project.write("slicedrift.toml", 'exclude = ["src/"]'),
    ],
    ids=["mended", "moved", "designed", "excluded"],
)
def test_what_is_not_staged_mends_nothing(project, repo, afterwards):
    project.write(c.BOOK_TEST, DRIFTING)
    repo.git("add", "--all")
    afterwards(project)
    assert drift(project) == ["a"]


def test_what_is_not_staged_breaks_nothing(project, repo):
    project.write(c.BOOK_TEST, DRIFTING)
    project.write(c.PLAN_TEST, "it(")
    project.write(f"{c.BOOK}/new/slice.json", "{")
    repo.git("add", "--intent-to-add", f"{c.BOOK}/new")
    code, output = project.run("check", "--staged")
    assert code == 0 and "3 slices as staged" in output


def test_an_ignored_model_comes_from_the_disk(project, repo):
    repo.git("rm", "-r", "--cached", ".slices")
    project.write(".gitignore", ".slices/")
    project.write(c.BOOK_TEST, c.deciders(c.refuses("a"), c.books("b")))
    repo.git("add", "--all")
    project.model(DESIGNED)
    assert drift(project) == ["b"]


def test_a_commit_of_all_or_of_one_path_is_judged_by_its_own_index(project, repo):
    hook(repo, "slicedrift check --staged")
    project.write(c.PLAN_TEST, "// @slice book\n" + DRIFTING)
    assert repo.run("git", "commit", "--all", "--message", "All")[0] == 1
    project.model(DESIGNED)
    repo.git("add", "--all")
    assert repo.run("git", "commit", "--message", "The test alone", c.PLAN_TEST)[0] == 1
    repo.git("commit", "--message", "Both")


def test_a_linked_worktree_with_the_project_in_a_subfolder(tmp_path):
    project, repo = ScratchProject(tmp_path / "main/backend"), Repo(tmp_path / "main")
    project.model()
    repo.commit()
    hook(repo, "cd backend && slicedrift analyze --require-staged")
    repo.git("worktree", "add", "--quiet", "../linked")
    ScratchProject(tmp_path / "linked/backend").write(c.BOOK_TEST, DRIFTING)
    for expected in (1, 0):
        repo.git("-C", "../linked", "add", "--all")
        code, output = repo.run("git", "-C", "../linked", "commit", "--message", "Drift")
        assert code == expected, output


def test_two_branches_that_both_drift_merge_as_the_docs_say(project, repo):
    hook(repo, "slicedrift analyze --exit-code --require-staged")
    for branch, seats in (("one", 1), ("two", 2)):
        repo.git("switch", "--quiet", "--create", branch, "main")
        project.write(f"src/BookSeats/{branch}.test.ts", c.deciders(c.refuses(branch, seats)))
        project.analyze()
        repo.commit()
    assert repo.run("git", "merge", "one")[0] == 1
    assert project.run("check")[0] == 2
    assert project.drift() == {c.BOOK: ["one", "two"]}
    repo.git("add", "--all")
    repo.git("commit", "--no-edit")
