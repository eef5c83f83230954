"""No program that slicedrift starts gets a key or a token."""

import ast
import os
import shutil

import pytest

from slicedrift.toolchain import programs
from tests.support import cinema
from tests.tools.programs import CHECKOUT, program

SECRETS = dict.fromkeys(
    ("SLICEDRIFT_LLM_API_KEY", "OPENAI_API_KEY", "JIRA_API_TOKEN", "SLICEDRIFT_SERVE_TOKEN"), "made-up-secret"
)
STARTERS = {f"subprocess.{name}" for name in ("run", "Popen", "call", "check_call", "check_output")}


@pytest.fixture
def recorded(tmp_path):
    """A `PATH` on which git and sh note their environment before they run, and the file of those notes."""
    notes, folder = tmp_path / "environments", tmp_path / "bin"
    folder.mkdir()
    for name in ("git", "sh"):
        (folder / name).write_text(f'#!/bin/sh\nenv >> "{notes}"\nexec "{shutil.which(name)}" "$@"\n')
        (folder / name).chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}", notes


@pytest.mark.parametrize(
    "command",
    ["check", "check --since HEAD", "analyze --require-staged", "report", "audit", "generate", "cover --init"],
)
def test_no_command_hands_one_on(project, recorded, command):
    path, notes = recorded
    if command.startswith("cover"):
        program("node")
    project.model()
    project.write(cinema.BOOK_TEST, cinema.deciders(cinema.refuses("spec: too many")))
    project.write("slicedrift.toml", '[cover]\ncoverage-command = "sh -c true"\n')
    for arguments in (["init"], ["add", "."], ["commit", "--message", "Work"]):
        project.git(*arguments)
    project.run(*command.split(), env=SECRETS | {"PATH": path, "HARMLESS": "passed-on"})
    assert "HARMLESS=passed-on" in notes.read_text()
    assert "made-up-secret" not in notes.read_text()


def test_a_projects_own_program_gets_everything_else(tmp_path, monkeypatch):
    for name, value in (SECRETS | {"TEST_DATABASE_URL": "postgresql:///test"}).items():
        monkeypatch.setenv(name, value)
    output = programs.run("env", tmp_path).output
    assert "TEST_DATABASE_URL=postgresql:///test" in output and "made-up-secret" not in output


def test_no_program_inherits_the_environment():
    """One that is started without `env=` would get all of it."""
    inheriting = []
    for file in (CHECKOUT / "slicedrift").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            is_start = isinstance(node, ast.Call) and ast.unparse(node.func) in STARTERS
            if is_start and "env" not in {keyword.arg for keyword in node.keywords}:
                inheriting.append(f"{file.name}:{node.lineno}")
    assert inheriting == [], "pass env=program_environment(), or git_environment()"
