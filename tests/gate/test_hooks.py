"""The hooks and recipes, under the real programs."""

import shutil

import pytest

from tests.support.cinema import BOOK, BOOK_TEST, book_design, deciders, refusal, refuses
from tests.tools.programs import CHECKOUT, node_modules
from tests.tools.repo import Repo
from tests.tools.tiers import leave_fast_tier

CODE_SLICE = f"{BOOK}/code-slice.json"
LIMITS = "src/limits.ts"


@pytest.fixture(scope="module")
def hook_repository(tmp_path_factory):
    """This work tree as a repository that pre-commit can install from, and a home for what it installs."""
    folder = tmp_path_factory.mktemp("hooks")
    for name in ("slicedrift", "schemas"):
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(CHECKOUT / name, folder)
    return folder, Repo(folder).commit(), tmp_path_factory.mktemp("pre-commit-home")


def start(project, **environment):
    project.model(book_design(refusal("s1", "too many")))
    project.write(LIMITS, "export const TITLE = 'too many';")
    test = "it(TITLE, () => given([]).when({ type: 'BookSeats', data: { screeningId: 's1', seats: 9 } }).thenThrows());"
    project.write(BOOK_TEST, deciders(test, top="import { TITLE } from '../limits';"))
    project.write(".gitignore", "node_modules\n")
    return Repo(project.root, **environment)


def with_pre_commit(project, request, hook="slicedrift"):
    leave_fast_tier("a package index")
    folder, revision, home = request.getfixturevalue("hook_repository")
    repo = start(project, PRE_COMMIT_HOME=str(home))
    project.write(
        ".pre-commit-config.yaml", {"repos": [{"repo": str(folder), "rev": revision, "hooks": [{"id": hook}]}]}
    )
    repo.commit()
    assert repo.run("pre-commit", "install")[0] == 0
    return repo


def with_husky(project, request):
    repo = start(project)
    (project.root / "node_modules").symlink_to(node_modules())
    project.write(".husky/pre-commit", (CHECKOUT / "examples/husky/pre-commit").read_text())
    shutil.copy(CHECKOUT / "examples/husky/lint-staged.config.mjs", project.root)
    repo.commit()
    assert repo.run("node_modules/.bin/husky")[0] == 0
    return repo


def with_lefthook(project, request):
    lefthook = str(node_modules() / ".bin" / "lefthook")
    repo = start(project, LEFTHOOK_BIN=lefthook)
    shutil.copy(CHECKOUT / "examples/lefthook/lefthook.yml", project.root)
    repo.commit()
    assert repo.run(lefthook, "install")[0] == 0
    return repo


def try_commit(repo, *paths):
    if paths:
        repo.git("add", "--all", "--", *paths)
    return repo.run("git", "commit", "--message", "Change")


def stopped_until_staged(repo, path):
    for attempt in (try_commit(repo, path), try_commit(repo)):  # trying again is not enough
        code, output = attempt
        assert code != 0, output
        assert f"git add -- '{CODE_SLICE}'" in output
    code, output = try_commit(repo, CODE_SLICE)
    assert code == 0, output
    assert repo.git("status", "--porcelain") == ""
    return repo.git("show", "--name-status", "--format=", "--no-renames", "--", CODE_SLICE)[0]


@pytest.mark.parametrize("install", [with_pre_commit, with_husky, with_lefthook])
def test_every_kind_of_commit_is_stopped_until_the_code_slice_is_staged(project, request, install):
    repo = install(project, request)
    second = "src/BookSeats/more.test.ts"

    project.write(second, deciders(refuses("no seats", seats=0)))
    assert stopped_until_staged(repo, second) == "A"

    project.write(LIMITS, "export const TITLE = 'far too big';")
    assert stopped_until_staged(repo, LIMITS) == "M"

    project.model(book_design(refusal("s1", "far too big")))
    assert stopped_until_staged(repo, f"{BOOK}/slice.json") == "M"

    (project.root / second).unlink()
    assert stopped_until_staged(repo, second) == "D"

    project.write("notes.txt", "no drift here")
    assert try_commit(repo, "notes.txt")[0] == 0


def test_commit_all_takes_an_updated_code_slice_as_staged(project, request):
    repo = with_pre_commit(project, request)
    project.write(BOOK_TEST, deciders(refuses("one")))
    project.analyze()
    repo.commit()
    project.write(BOOK_TEST, deciders(refuses("two")))
    assert repo.run("git", "commit", "--all", "--message", "Change")[0] != 0
    code, output = repo.run("git", "commit", "--all", "--message", "Change")
    assert code == 0, output


def test_the_check_hook_stops_drift_and_writes_nothing(project, request):
    repo = with_pre_commit(project, request, "slicedrift-check")
    changes = {
        LIMITS: lambda: project.write(LIMITS, "export const TITLE = 'other';"),
        f"{BOOK}/slice.json": lambda: project.model(book_design()),
        f"{BOOK}/": lambda: (project.root / BOOK / "slice.json").unlink(),
    }
    for path, change in changes.items():
        change()
        code, output = try_commit(repo, path)
        assert code != 0 and "undesigned-" in output
        assert project.written() == {}
        repo.git("reset", "--hard", "--quiet")
    project.write("notes.txt", "no drift here")
    assert try_commit(repo, "notes.txt")[0] == 0
