"""Which files are read, and where links may lead."""

import os

import pytest

from slicedrift.project.opening import Overrides
from slicedrift.workspace import open_projects
from tests.support import cinema as c
from tests.support.scratch_project import ScratchProject


def found(folder):
    (only,) = open_projects([folder], Overrides())
    return only.inventory.tests


def test_what_a_test_file_is(project):
    read = [
        "a-test.cjs",
        "a.spec.mjs",
        "a.test.ts",
        "a.tests.tsx",
        "a_spec.ts",
        "src/__tests__/deep/a.ts",
        "src/build/a.test.ts",
        "test-a.js",
        "test.js",
        "test/a.js",
        "x y/é.int.spec.js",
    ]
    others = [
        "a.ts",
        "a.test.ts.snap",
        "node_modules/a.test.ts",
        "latest.ts",
        "test/types.d.ts",
        "dist/a.test.ts",
        "build/a.test.ts",
        ".x/a.test.ts",
        "old/a.test.ts",
    ]
    for path in read + others:
        project.write(path, "")
    project.write("slicedrift.toml", 'exclude = ["old/"]')
    assert found(project.root) == read


@pytest.mark.parametrize("setting", ["no git", "git", "hook", "submodule", "ignored from above"])
def test_what_git_ignores(project, monkeypatch, setting):
    app = ScratchProject(project.root / "app")
    app.write("slicedrift.toml", "")
    app.write("lib/.gitignore", "out/\n*.gen.test.ts\n!kept.gen.test.ts\n")
    for name in ("a", "out/a", "é.gen", "kept.gen"):
        app.write(f"lib/{name}.test.ts", "")
    if setting != "no git":
        project.git("init")
    if setting == "hook":
        monkeypatch.setenv("GIT_DIR", ".git")
        monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    if setting == "submodule":
        app.git("init", "lib")
    if setting == "ignored from above":
        project.write(".gitignore", "*")
    assert found(app.root) == ["lib/a.test.ts", "lib/kept.gen.test.ts"]


def test_a_hook_in_a_package_knows_the_rules_above_it_and_the_tracked_files(project, monkeypatch):
    app = ScratchProject(project.root / "app")
    project.write(".gitignore", "*.gen.test.ts")
    for name in ("tracked.gen", "other.gen"):
        app.write(f"{name}.test.ts", "")
    project.git("init")
    project.git("add", "--force", "app/tracked.gen.test.ts")
    monkeypatch.setenv("GIT_DIR", ".git")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    assert found(app.root) == ["tracked.gen.test.ts"]


@pytest.fixture
def drifting(project):
    project.model()
    project.write(c.BOOK_TEST, c.deciders(c.refuses("a")))
    return project


@pytest.mark.parametrize(
    "link, target", [(".slices/Box Office/alias", "bookseats"), (".slices/Box Office/loop", ".."), ("src/loop", "..")]
)
@pytest.mark.parametrize("has_index", [True, False])
def test_a_second_way_to_a_folder_changes_nothing(drifting, link, target, has_index):
    (drifting.root / link).symlink_to(target)
    if not has_index:
        (drifting.root / ".slices/index.json").unlink()
    assert [drifting.drift() for _ in range(2)] == [{c.BOOK: ["a"]}] * 2
    assert drifting.rules() == {"undesigned-test"}


@pytest.mark.parametrize("folder", [".slices", c.BOOK])
def test_a_link_out_of_the_project_is_read_but_not_written_through(drifting, tmp_path, folder):
    (drifting.root / folder).rename(tmp_path / "outside")
    (drifting.root / folder).symlink_to(tmp_path / "outside")
    assert [finding.rule for finding in drifting.analyze().findings] == ["broken-file", "undesigned-test"]
    assert list(tmp_path.rglob("code-slice.json")) == []


@pytest.mark.parametrize("tests, written", [(c.refuses("a"), {c.BOOK: ["a"]}), ("", {})])
def test_a_result_that_is_a_link_is_replaced_or_removed(drifting, tmp_path, tests, written):
    (tmp_path / "precious").write_text("kept")
    (drifting.root / c.BOOK / "code-slice.json").symlink_to(tmp_path / "precious")
    drifting.write(c.BOOK_TEST, c.deciders(tests))
    assert (drifting.drift(), (tmp_path / "precious").read_text()) == (written, "kept")


@pytest.mark.parametrize("make", [os.mkfifo, lambda path: path.symlink_to("gone")], ids=["pipe", "dangling link"])
def test_a_test_that_is_no_file_clears_nothing(drifting, make):
    before = drifting.drift()
    (drifting.root / c.BOOK_TEST).unlink()
    make(drifting.root / c.BOOK_TEST)
    assert (drifting.drift(), drifting.rules()) == (before, {"broken-file"})
