"""`init`, and the files that it writes, with real git, pre-commit, actionlint and Node."""

import json
import os
import shutil
from pathlib import Path

import pytest
import yaml

from tests.support import cinema as c
from tests.support.scratch_project import ScratchProject
from tests.tools.programs import program
from tests.tools.repo import Repo

RUNNER = Path(__file__).parents[2] / "tools" / "kit_runner.cjs"
KIT_DESIGN = f".build-kit/{c.BOOK}/slice.json"


@pytest.fixture
def repo(project):
    project.model(c.book_design(c.refusal("s1", "Too many")))
    project.write(c.BOOK_TEST, c.deciders(c.refuses("Too many")))
    return Repo(project.root)


def files_of(project):
    return {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file() and ".git" not in path.parts}


def printed_lines(output):
    """Those that `init` asks the user to add."""
    return "".join(f"{line[4:]}\n" for line in output.splitlines() if line.startswith("    "))


def drift(project):
    project.write(c.BOOK_TEST, c.deciders(c.refuses("Too many"), c.books("Books"), c.books("Again", given=c.OPENED)))


@pytest.mark.parametrize(
    "path, content, system",
    [
        (".pre-commit-config.yaml", "repos:\n", "pre-commit"),
        (".husky/pre-commit", "npm test\n# slicedrift, some day\n", "husky"),
        ("lefthook.yml", "", "lefthook"),
        (".gitlab-ci.yml", "test:\n  script: [make]\n", "GitLab CI"),
    ],
)
def test_a_file_of_the_team_is_left_alone_until_they_add_the_lines(project, repo, path, content, system):
    project.write(path, content)
    before = files_of(project)
    code, output = project.run("init")
    assert (code, files_of(project)) == (0, before)
    assert f"{path} is left as it is. Add this to it, for {system}." in output
    project.write(path, content + printed_lines(output))
    if path.endswith("ml"):
        assert "slicedrift check" in json.dumps(yaml.safe_load(content + printed_lines(output)))
    assert f"in place: {path}" in project.run("init")[1]


def test_the_lines_for_pre_commit_stop_drift(project, repo):
    project.write(".pre-commit-config.yaml", "repos:\n")
    project.write(".pre-commit-config.yaml", "repos:\n" + printed_lines(project.run("init")[1]))
    repo.commit()
    drift(project)
    repo.git("add", "--all")
    code, output = repo.run("pre-commit", "run", PRE_COMMIT_HOME=str(project.root.parent / "cache"))
    assert (code, "undesigned-test" in output) == (1, True)


def test_husky_gets_its_hook_once(project, repo):
    project.write(".husky/_/h", "")
    assert "would create .husky/pre-commit" in project.run("init", "--dry-run")[1]
    assert not (project.root / ".husky/pre-commit").exists()
    project.run("init")
    after = files_of(project)
    assert "in place: .husky/pre-commit" in project.run("init")[1]
    assert files_of(project) == after
    repo.commit()
    assert repo.run("sh", "-e", ".husky/pre-commit")[0] == 0
    drift(project)
    repo.git("add", "--all")
    assert repo.run("sh", "-e", ".husky/pre-commit")[0] == 1


def test_github_gets_a_valid_workflow_unless_one_runs_it(project, repo):
    project.write(".github/workflows/ci.yml", "jobs: {a: {steps: [{run: slicedrift check}]}}\n")
    assert "in place" in project.run("init")[1]
    (project.root / ".github/workflows/ci.yml").unlink()
    assert "created .github/workflows/slicedrift.yml" in project.run("init")[1]
    assert repo.run(program("actionlint")) == (0, "")


def test_in_a_monorepo_the_hook_at_the_top_names_the_package(tmp_path):
    top = ScratchProject(tmp_path / "top")
    package = ScratchProject(top.root / "packages" / "box office")
    package.model(c.book_design())
    top.write(".husky/_/h", "")
    Repo(top.root)
    package.run("init")
    assert (top.root / ".husky/pre-commit").read_text() == "slicedrift check --staged 'packages/box office'\n"
    assert "Project  packages/box office: 0 test files; model: .slices" in top.run("init")[1]


def test_an_empty_folder_is_told_what_is_missing(tmp_path):
    empty = ScratchProject(tmp_path / "empty")
    (empty.root / "package.json").unlink(missing_ok=True)
    code, output = empty.run("init")
    assert (code, list(empty.root.iterdir())) == (0, [])
    assert all(said in output for said in ("0 test files; model: none", "no git repository", "export your board"))


def test_it_ends_with_a_first_check_and_the_next_step(project, repo):
    assert "1 of 1 scenario in sync" in project.run("init")[1]
    drift(project)
    assert "--update-baseline" in project.run("init")[1].splitlines()[-1]


@pytest.fixture
def kit(project):
    project.write(KIT_DESIGN, c.book_design(c.refusal("s1", "Too many")))
    project.write(f".build-kit/{c.PLAN}/slice.json", c.plan_design())
    project.write(c.BOOK_TEST, c.deciders(c.refuses("Too many")))
    project.run("init")
    repo = Repo(project.root)
    repo.commit()
    hook = project.write(".git/hooks/pre-commit", f'#!/bin/sh\nexec "{program("node")}" "{RUNNER}" .build-kit\n')
    hook.chmod(0o755)
    return repo


def test_the_kit_stops_drift_until_the_proposal_is_on_the_board(project, kit):
    drift(project)
    kit.git("add", "--all")
    code, output = kit.run("git", "commit", "--message", "Drift")
    assert code == 1
    assert output.startswith(f"slicedrift: {c.BOOK_TEST}: undesigned-test")
    assert "'Books'" in output and "'Again'" in output

    [proposed] = json.loads(project.run("propose")[1])["slices"]
    project.write(KIT_DESIGN, c.book_design(c.refusal("s1", "Too many"), *proposed["scenarios"]))
    kit.git("add", "--all")
    kit.git("commit", "--message", "In sync")


def test_the_kit_lets_a_commit_to_another_slice_pass(project, kit):
    drift(project)
    kit.commit()
    project.write("src/PlanScreening/decider.ts", "export {};\n")
    project.write("progress.txt", "done\n")
    kit.git("add", "--all")
    assert kit.run("git", "commit", "--message", "Other")[0] == 0


def test_the_kit_judges_only_touched_slices_when_their_contexts_events_change(project, kit):
    drift(project)
    kit.commit()
    project.write("src/events.ts", "export {};\n")
    kit.git("add", "--all")
    assert kit.run("git", "commit", "--message", "Events")[0] == 0

    project.write("src/events.ts", "export {}; // again\n")
    project.write("src/BookSeats/decider.ts", "export {};\n")
    kit.git("add", "--all")
    code, output = kit.run("git", "commit", "--message", "Events and the slice")
    assert code == 1 and output.startswith(f"slicedrift: {c.BOOK_TEST}: undesigned-test")


def test_the_kit_says_when_slicedrift_is_missing(project, kit, tmp_path):
    drift(project)
    kit.git("add", "--all")
    (tmp_path / "bin").mkdir()
    os.symlink(shutil.which("git"), tmp_path / "bin" / "git")
    code, output = kit.run(program("node"), str(RUNNER), ".build-kit", PATH=str(tmp_path / "bin"))
    assert (code, "slicedrift could not be started (ENOENT). Install" in output) == (1, True)
