"""Nothing is lost or leaked under default settings."""

import pytest

from slicedrift import UsageError
from slicedrift.commands.cover.journal import AttemptStatus, Journal
from slicedrift.commands.cover.worktree import Worktree
from slicedrift.commands.story.pages import from_file
from slicedrift.llm.sharing import shareable
from slicedrift.project.opening import Overrides
from slicedrift.toolchain.machine_paths import without_machine_paths
from slicedrift.workspace import open_projects
from tests.support.servers import KEY
from tests.tools.repo import Repo

STORY = "# Book seats\n\nScenario: one\n  Given a screening\n  When I book\n  Then I pay\n"
FEATURE = "Feature: x\n  Scenario: a\n    Given a hall\n    When I book\n    Then I sit\n"


@pytest.mark.parametrize("variable", ["SLICEDRIFT_LLM_API_KEY", "OPENAI_CUSTOM_HEADERS"])
def test_a_key_does_not_go_to_an_address_that_only_the_settings_name(project, model, monkeypatch, variable):
    for name in ("BASE_URL", "API_KEY"):
        monkeypatch.delenv(f"SLICEDRIFT_LLM_{name}")
    project.write("slicedrift.toml", f'[llm]\nbase-url = "{model.url}/v1"')
    project.write("story.md", STORY)
    code, output = project.run("story", "gherkin", "story.md", env={variable: f"key: {KEY}"})
    assert (code, model.requests) == (2, []) and "SLICEDRIFT_LLM_BASE_URL" in output


def test_nor_does_the_jira_token(project, site):
    project.write("slicedrift.toml", f'[story]\njira-url = "{site.url}"')
    code, output = project.run("story", "gherkin", "CIN-1", env={"JIRA_API_TOKEN": KEY})
    assert (code, site.requests) == (2, []) and "set JIRA_URL" in output
    assert f"Reading CIN-1 from {site.url}" in project.run("story", "gherkin", "CIN-1")[1]


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize("path", [".env", "secrets/a.md", "./src/../.env", "link.md", ".git/notes"])
def test_a_prompt_holds_nothing_that_git_ignores_or_keeps(project, has_git, path):
    project.write(".gitignore", ".env\nsecrets/\n")
    for name in (".env", "secrets/a.md", "src/a.md", ".git/notes"):
        project.write(name, "text")
    (project.root / "link.md").symlink_to(".env")
    if has_git:
        Repo(project.root)
    (opened,) = open_projects([project.root], Overrides())
    assert (shareable(opened, path), shareable(opened, "src/a.md")) == ("", "text")
    assert shareable(opened, ".env", named=[".env"]) == "text"


def test_the_settings_cannot_put_an_ignored_file_into_a_prompt(project, model):
    project.write(".gitignore", ".env")
    project.write(".env", "PASSWORD=made-up")
    project.write("slicedrift.toml", '[llm]\nlessons = ".env"')
    project.write("story.md", STORY)
    model.says(FEATURE)
    project.run("story", "gherkin", "story.md")
    assert model.prompts and not any("made-up" in prompt for prompt in model.prompts)


def test_a_page_is_sent_without_its_secrets(project):
    page = from_file(
        project.write(
            "page.html",
            """<body data-user='{"mail": "SECRET"}'><form action="/pay?session=SECRET">
            <input type=hidden value=SECRET><input hidden value=SECRET><p style="display: none"><textarea>SECRET</textarea></p>
            <input data-testid="seats" value="2"><a href="https://me:SECRET@x.test/a#token=SECRET">Pay</a></form>""",
        )
    )
    assert "SECRET" not in page.html
    assert all(kept in page.html for kept in ('data-testid="seats"', 'value="2"', 'action="/pay"', "x.test/a"))


def test_the_feature_of_another_story_with_the_same_title_stays(project):
    project.write("a/story.md", STORY)
    project.write("b/story.md", STORY.replace("one", "another"))
    assert [project.run("story", "gherkin", "a/story.md")[0] for _ in range(2)] == [0, 0]
    code, output = project.run("story", "gherkin", "b/story.md")
    assert code == 2 and "was written from a/story.md" in output
    assert "Scenario: one" in (project.root / "features/book-seats.feature").read_text()


@pytest.mark.parametrize("name", ["index.html", "report.md", "report.json"])
def test_a_report_replaces_no_file_of_a_site(project, name):
    project.model()
    file = project.write(f"public/{name}", "Our cinema")
    code, output = project.run("report", "--out", "public")
    assert (code, list(file.parent.iterdir()), file.read_text()) == (2, [file], "Our cinema") and name in output


@pytest.fixture
def covering(project):
    """A run of `cover` that is trying a test out."""
    project.write("a.test.ts", "old")
    repo = Repo(project.root)
    for name, value in (("user.name", "Test"), ("user.email", "test@example.com")):
        repo.git("config", name, value)
    repo.commit()
    worktree = Worktree(project.root)
    worktree.start_branch("autotest/x")
    worktree.try_out("a.test.ts", b"ours")
    return repo, worktree


@pytest.mark.parametrize("meanwhile", [("switch", "main"), ("commit", "--allow-empty", "--message", "Mine")])
def test_cover_commits_only_to_its_own_branch_as_it_left_it(covering, meanwhile):
    repo, worktree = covering
    repo.git(*meanwhile)
    with pytest.raises(UsageError, match="branch"):
        worktree.commit("a.test.ts", "Test")
    worktree.undo()
    assert "Test" not in repo.git("log", "--all", "--format=%s") and repo.git("status", "--porcelain") == ""


def test_cover_neither_commits_nor_replaces_an_edit_of_somebody_else(project, covering):
    _, worktree = covering
    file = project.write("a.test.ts", "ours, and mine")
    with pytest.raises(UsageError, match=r"a\.test\.ts changed"):
        worktree.commit("a.test.ts", "Test")
    worktree.undo()
    with pytest.raises(UsageError, match=r"a\.test\.ts changed"):
        worktree.try_out("a.test.ts", b"the next try")
    assert file.read_text() == "ours, and mine"


def test_cover_commits_to_its_own_repository_when_a_hook_starts_it(covering, tmp_path, monkeypatch):
    repo, worktree = covering
    with monkeypatch.context() as in_a_hook:
        in_a_hook.setenv("GIT_INDEX_FILE", str(tmp_path / "index"))
        in_a_hook.setenv("GIT_DIR", str(tmp_path / "other.git"))
        worktree.commit("a.test.ts", "Test")
    assert "Test" in repo.git("log", "-1", "--format=%s") and repo.git("status", "--porcelain") == ""


def test_a_second_cover_in_one_repository_is_refused(project, covering, monkeypatch):
    _, worktree = covering
    monkeypatch.setattr("slicedrift.commands.cover.worktree._LOCK_SECONDS", 0)
    with (
        worktree.locked(),
        pytest.raises(UsageError, match="another `slicedrift cover`"),
        Worktree(project.root).held(),
    ):
        pass
    assert (project.root / "a.test.ts").read_text() == "ours"


def test_cover_removes_the_temporary_file_that_a_kill_left(project, covering):
    repo, worktree = covering
    project.write(".a.test.ts.0123456789ab.tmp", "half")
    worktree.undo()
    assert repo.git("status", "--porcelain") == ""


def test_no_path_of_the_machine_is_written(project):
    said = f"at {project.root.as_uri()}/src/a.ts:1 and {project.root.parent}/node_modules/b.js"
    assert without_machine_paths(said, project.root) == "at ./src/a.ts:1 and ../node_modules/b.js"
    Journal(project.root).add("a.ts", "", "a.ts:1", 0, 0, AttemptStatus.TEST_FAILED, said)
    assert str(project.root.parent) not in (project.root / "results.tsv").read_text()
