"""The GitHub action and the workflows that users copy."""

import json
import shutil
import sys
from pathlib import Path

import pytest
import yaml

from tests.support import cinema_source
from tests.support.cinema import BOOK_TEST, deciders, refuses
from tests.tools.programs import CHECKOUT, program
from tests.tools.repo import Repo

ACTION = yaml.safe_load((CHECKOUT / "action.yml").read_text())
GITLAB = yaml.safe_load((CHECKOUT / "examples/gitlab/gitlab-ci.yml").read_text())


def test_actionlint_accepts_the_workflows_and_their_use_of_the_action(project):
    shutil.copy(CHECKOUT / "action.yml", project.root)
    for workflow in (CHECKOUT / "examples/github").iterdir():
        # As a local action, its inputs are checked too.
        project.write(f".github/workflows/{workflow.name}", workflow.read_text().replace("OWNER/slicedrift@main", "./"))
    assert Repo(project.root).run(program("actionlint")) == (0, "")


@pytest.fixture
def branch(project):
    project.model()
    project.write(BOOK_TEST, deciders(refuses("old")))
    repo = Repo(project.root)
    repo.git("tag", "base", repo.commit(days_ago=3))
    project.write(BOOK_TEST, deciders(refuses("old"), refuses("new")))
    repo.commit()
    return repo


def run_action(repo, temporary, **inputs):
    """Its script, as the runner would start it. This environment stands in for the one that it installs."""
    (temporary / "slicedrift").symlink_to(Path(sys.executable).parent.parent)
    step, summary = ACTION["runs"]["steps"][-1], temporary / "summary.md"
    values = {
        f"${{{{ inputs.{name} }}}}": inputs.get(name, about["default"]) for name, about in ACTION["inputs"].items()
    }
    environment = {name: values.get(value, "") for name, value in step["env"].items()} | {
        "RUNNER_TEMP": str(temporary),
        "GITHUB_STEP_SUMMARY": str(summary),
        "GITHUB_SERVER_URL": "https://example.com",
        "GITHUB_REPOSITORY": "cinema/cinema",
        "GITHUB_SHA": "abc",
    }
    return *repo.run("bash", "-eo", "pipefail", "-c", step["run"], **environment), summary.read_text()


def test_the_action_annotates_and_sums_up_what_a_branch_brought(branch, tmp_path):
    code, output, summary = run_action(branch, tmp_path, since="base")
    assert (code, output.count("::error file=")) == (1, 1)
    assert "'new'" in output and "'new'" in summary and "'old'" not in summary


def test_the_action_writes_the_report(branch, tmp_path):
    code, _, summary = run_action(branch, tmp_path, command="report")
    assert code == 0 and "## Trend" in summary
    assert (branch.root / "slicedrift-report/index.html").exists()


def run_gitlab_job(repo, name, **variables):
    """All of it but the line that installs slicedrift."""
    lines = [*GITLAB[".slicedrift"]["before_script"][1:], *GITLAB[name]["script"]]
    return repo.run("bash", "-ec", "\n".join(lines), **variables)


@pytest.mark.parametrize("name, expected", [("drift", 1), ("drift-quality", 0), ("drift-report", 0)])
def test_the_gitlab_jobs_leave_their_artifacts(branch, name, expected):
    variables = {"CI_PROJECT_URL": "https://example.com", "CI_COMMIT_SHA": "a"}
    code, output = run_gitlab_job(branch, name, CI_MERGE_REQUEST_DIFF_BASE_SHA="base", **variables)
    assert code == expected, output
    artifacts = GITLAB[name]["artifacts"]
    for path in [*artifacts.get("paths", ()), *artifacts.get("reports", {}).values()]:
        assert (branch.root / path).exists()


def test_code_quality_has_a_whole_report_of_the_default_branch_to_compare_with(branch):
    assert {"if": "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH"} in GITLAB["drift-quality"]["rules"]
    run_gitlab_job(branch, "drift-quality")
    assert len(json.loads((branch.root / "code-quality.json").read_text())) == 2


def test_a_merged_results_pipeline_does_not_blame_the_branch_for_the_target(branch):
    target = branch.git("rev-parse", "main")
    branch.git("switch", "--quiet", "--create", "work", "base")
    branch.commit("Nothing that drifts")
    branch.git("switch", "--quiet", "--detach", "main")
    branch.git("merge", "--quiet", "--no-ff", "--no-edit", "work")
    variables = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": "base", "CI_MERGE_REQUEST_TARGET_BRANCH_SHA": target}
    code, output = run_gitlab_job(branch, "drift", **variables)
    assert code == 0, output


def test_the_action_and_the_gitlab_job_stop_a_change_that_breaks_stored_events(project, tmp_path):
    cinema_source.build(project)
    repo = Repo(project.root)
    repo.git("tag", "base", repo.commit())
    cinema_source.edit(project, cinema_source.EVENTS, "price: number", "price: string")
    code, output, summary = run_action(repo, tmp_path, command="breaking", since="base")
    assert (code, output.count("::error file=src/events.ts")) == (1, 1) and "field-type-changed" in summary
    assert run_gitlab_job(repo, "stored-events", CI_MERGE_REQUEST_DIFF_BASE_SHA="base")[0] == 1
