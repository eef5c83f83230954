"""Which project a path belongs to."""

import pytest

import slicedrift
from tests.support import cinema as c
from tests.support.scratch_project import ScratchProject

ONE = c.deciders(c.refuses("a"))


def package(project, folder, slices=None):
    made = ScratchProject(project.root / folder)
    made.write(c.BOOK_TEST, ONE)
    if slices:
        made.write("slicedrift.toml", f'slices = "{slices}"')
    return made


@pytest.mark.parametrize(
    "marker, root", [("slicedrift.toml", ""), (".slices/x", ""), (".build-kit/.slices/x", ""), ("x", "app")]
)
def test_a_model_or_settings_beat_a_nearer_package(project, marker, root):
    package(project, "app")
    project.write(marker, "")
    assert project.check(f"app/{c.BOOK_TEST}").root == project.root / root


def test_the_git_root_comes_last(project):
    (project.root / "package.json").unlink()
    project.git("init")
    project.write(c.BOOK_TEST, ONE)
    assert project.check(c.BOOK_TEST).root == project.root


def test_no_path_is_the_whole_project_from_any_folder(project, monkeypatch):
    project.model()
    project.write(c.BOOK_TEST, ONE)
    monkeypatch.chdir(project.root / c.PLAN)
    assert [change.path for change in slicedrift.analyze().changes] == [f"{c.BOOK}/code-slice.json"]


@pytest.mark.parametrize("paths", [[], ["a", f"b/{c.BOOK_TEST}"]])
def test_one_run_spans_several_roots(project, paths):
    for name in "ab":
        package(project, name).model()
    assert project.drift(*paths) == {f"a/{c.BOOK}": ["a"], f"b/{c.BOOK}": ["a"]}


def test_root_and_slices_override(project):
    package(project, "app").model()
    project.write("board/x/slice.json", c.book_design())
    assert project.drift("app", root=project.root, slices=project.root / "board") == {"board/x": ["a"]}


@pytest.mark.parametrize("model", ["board", ".slices"])
@pytest.mark.parametrize(
    "path, cwd", [("", ""), ("{}", ""), ("{}/x/slice.json", ""), ("{}/x/slice.json", "app"), ("app", "")]
)
def test_a_model_outside_its_package_is_judged_by_that_packages_tests(project, monkeypatch, model, path, cwd):
    package(project, "app", f"../{model}")
    project.write(f"{model}/x/slice.json", c.book_design())
    monkeypatch.chdir(project.root / cwd)
    assert [project.drift(path.format(model)) for _ in range(2)] == [{f"{model}/x": ["a"]}] * 2


def test_a_path_in_the_named_model_belongs_to_the_working_folders_project(project, monkeypatch):
    monkeypatch.chdir(package(project, "app").root)
    project.write("board/x/slice.json", c.book_design())
    assert project.drift("board/x/slice.json", slices="../board") == {"board/x": ["a"]}


def test_an_excluded_path_selects_nothing(project):
    package(project, "")
    project.write("slicedrift.toml", 'exclude = ["src/"]')
    project.write("Sell.test.ts", ONE)
    assert project.drift(c.BOOK_TEST) == {}


@pytest.mark.parametrize("other, path", [("b", ""), ("", ""), ("", c.BOOK_TEST)])
def test_two_roots_cannot_share_a_model(project, other, path):
    project.model()
    package(project, "a", "../.slices")
    package(project, other, other and "../.slices")
    with pytest.raises(slicedrift.UsageError, match="share the model"):
        project.analyze(path)


@pytest.mark.parametrize(
    "settings, path, options, cause",
    [
        ("", "nope.test.ts", {}, "no such file"),
        ("", "", {"slices": "no-such-folder"}, "no such folder"),
        ("", "dist/a.test.ts", {}, "is not read"),
        ('slices = "gone"', "", {}, "not a folder"),
        (f'slices = "{"x" * 5000}"', "", {}, "not a folder"),
        ('slices = "a\\u0000"', "", {}, "not a folder"),
    ],
    ids=["path", "option", "build folder", "setting", "long name", "impossible name"],
)
def test_bad_usage(project, settings, path, options, cause):
    project.write("slicedrift.toml", settings)
    project.write("dist/a.test.ts", ONE)
    with pytest.raises(slicedrift.UsageError, match=cause):
        project.check(path, **options)
