import shutil

import pytest

from slicedrift import UsageError
from tests.support.cinema import BOOK, BOOK_TEST, PLAN_TEST, book_design, deciders, it, message, refusal, refuses
from tests.support.scratch_project import ScratchProject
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
    project, repo = ScratchProject(tmp_path / below), Repo(tmp_path)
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
        ScratchProject(tmp_path / "shallow").check(since="origin/main")


@pytest.fixture
def drifted(project):
    project.model(book_design(refusal("s1", "designed", seats=9)))
    project.write(BOOK_TEST, deciders(refuses("a"), refuses("designed", seats=9)))
    Repo(project.root).commit()
    return project


@pytest.mark.parametrize(
    "test, new, fixed",
    [
        ("", [], ["a"]),
        (refuses("another title"), [], []),
        (refuses("a", seats=3), ["a"], []),
        (it("a", call="it.skip"), ["a"], []),
        (it("another title", call="it.skip"), ["another title"], []),
    ],
    ids=["deleted", "retitled", "other values", "skipped", "skipped and retitled"],
)
def test_only_a_test_that_is_in_sync_or_gone_is_fixed(drifted, test, new, fixed):
    drifted.write(BOOK_TEST, deciders(test, refuses("designed", seats=9)))
    result = drifted.check(since="HEAD")
    assert (titles(result.findings), titles(result.fixed)) == (new, fixed)


def test_a_spec_that_lost_its_test_is_a_warning(drifted):
    (drifted.root / BOOK_TEST).unlink()
    assert [(finding.spec, finding.severity) for finding in drifted.check(since="HEAD").findings] == [("s1", "warning")]


@pytest.mark.parametrize("format_", ["text", "markdown"])
def test_what_the_change_accepts_is_listed(drifted, format_):
    drifted.run("check", "--update-baseline")
    Repo(drifted.root).commit()
    drifted.write(BOOK_TEST, deciders(refuses("a"), refuses("slipped in", seats=5), refuses("designed", seats=9)))
    drifted.run("check", "--update-baseline")
    assert titles(drifted.check(since="HEAD").accepted) == ["slipped in"]
    code, output = drifted.run("check", "--since", "HEAD", "--format", format_)
    assert code == 0 and "Accepted here" in output and "slipped in" in output


def test_a_model_in_a_submodule_has_its_own_past(project):
    project.model(book_design(refusal("s1", "a")))
    project.write(BOOK_TEST, deciders(refuses("a"), refuses("old", seats=5)))
    model = Repo(project.root / ".slices")
    model.commit()
    Repo(project.root).commit()
    project.model()
    model.commit()
    assert titles(project.check(since="HEAD").findings) == ["a"]
    shutil.rmtree(project.root / ".slices/.git")
    with pytest.raises(UsageError, match=r"submodule \.slices"):
        project.check(since="HEAD")


def test_a_past_that_git_ignores_is_refused(project):
    project.model()
    project.write(".gitignore", ".slices/")
    Repo(project.root).commit()
    with pytest.raises(UsageError, match=r"git ignores the design \.slices"):
        project.check(since="HEAD")


def test_a_past_that_a_partial_clone_lacks_is_refused(drifted, tmp_path):
    repo = Repo(drifted.root)
    drifted.model()
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--quiet", "--filter=blob:none", drifted.root.as_uri(), str(tmp_path / "clone"))
    with pytest.raises(UsageError, match="partial clone"):
        ScratchProject(tmp_path / "clone").check(since="HEAD~")


def test_a_fixture_that_git_ignores_is_the_same_on_both_sides(project):
    project.model()
    project.write(".gitignore", "made/")
    project.write("made/seats.ts", "export const seats = 7;")
    project.write(BOOK_TEST, deciders(refuses("a", seats="seats"), top="import { seats } from '../../made/seats';"))
    Repo(project.root).commit()
    result = project.check(since="HEAD")
    assert (result.findings, titles(result.known)) == ([], ["a"])


def test_an_unreadable_test_fixes_no_untested_spec(project):
    project.model(book_design(refusal("s1", "a"), status="Done"))
    Repo(project.root).commit()
    project.write(BOOK_TEST, deciders(it("a", given="...globalThis.history")))
    assert project.check(since="HEAD").fixed == []
