import pytest

from slicedrift import UsageError
from tests.support.cinema import BOOK, BOOK_TEST, PLAN_TEST, book_design, deciders, it, message, refusal, refuses
from tests.support.workspace import Workspace
from tests.tools.repo import Repo


def titles(findings):
    return [finding.test for finding in findings]


def branch_off(project, repo):
    project.model()
    project.write(BOOK_TEST, deciders(refuses("old"), refuses("mended")))
    repo.commit()
    repo.git("switch", "--quiet", "--create", "work")
    project.model(book_design(refusal("s1", "mended")))
    project.write(BOOK_TEST, deciders(refuses("committed"), refuses("old"), refuses("mended")))
    repo.commit()


@pytest.mark.parametrize("below", ["", "services/cinema"])
def test_only_what_the_branch_brought_and_fixed(tmp_path, below):
    project, repo = Workspace(tmp_path / below), Repo(tmp_path)
    branch_off(project, repo)
    project.write(PLAN_TEST, deciders(it("not committed", when=message("PlanScreening"))))
    before = {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}
    result = project.check(since="main")
    assert (titles(result.findings), titles(result.fixed)) == (["committed", "not committed"], ["mended"])
    assert {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()} == before
    one = project.check(PLAN_TEST, since="main")
    assert (titles(one.findings), one.fixed) == (["not committed"], [])


def test_what_main_did_meanwhile_is_not_put_down_to_the_branch(project):
    repo = Repo(project.root)
    branch_off(project, repo)
    repo.git("switch", "--quiet", "main")
    project.write(BOOK_TEST, deciders(refuses("on main")))
    repo.commit()
    repo.git("switch", "--quiet", "work")
    code, output = project.run("check", "--since", "main")
    assert code == 1 and "1 error; 1 already known; 1 fixed" in output and "on main" not in output


def test_a_broken_file_fixes_nothing_and_is_never_old_news(project):
    repo = Repo(project.root)
    branch_off(project, repo)
    project.write(f"{BOOK}/slice.json", "{")
    repo.commit()
    for reference in ("main", "HEAD"):
        result = project.check(since=reference)
        assert ([finding.rule for finding in result.findings], result.fixed) == (["broken-file"], [])


def test_a_branch_that_adopts_the_settings_is_judged_by_them_on_both_sides(project):
    repo = Repo(project.root)
    project.write("model/book/slice.json", book_design())
    project.write(BOOK_TEST, deciders(refuses("old")))
    project.write("slicedrift.toml", "slices = 'model'\nmisspelt = 1\n")
    repo.commit()
    project.write("slicedrift.toml", "slices = 'model'\n")
    assert project.check(since="HEAD").findings == []


def test_errors_name_the_cause(project, tmp_path):
    project.model()
    with pytest.raises(UsageError, match="needs a git repository"):
        project.check(since="main")
    repo = Repo(project.root)
    branch_off(project, repo)
    for reference in ("nowhere", "--output=x"):
        with pytest.raises(UsageError, match="no such branch"):
            project.check(since=reference)
    repo.git("clone", "--quiet", "--depth=1", "--no-single-branch", project.root.as_uri(), str(tmp_path / "shallow"))
    with pytest.raises(UsageError, match="fetch-depth: 0"):
        Workspace(tmp_path / "shallow").check(since="origin/main")
