"""Each runner runs the one file that it is given, whatever signs its path has, and says why a set-up failed."""

import sys

import pytest

from slicedrift.project.opening import Overrides
from slicedrift.toolchain.npm_package import NpmPackage
from slicedrift.toolchain.other_runners import run_pytest
from slicedrift.toolchain.programs import CannotRun
from slicedrift.toolchain.runners import run_file
from slicedrift.workspace import open_projects
from tests.support.scratch_project import ScratchProject
from tests.tools.programs import node_modules

FOLDER = "app/(shop)/[id]"
FIRST_LINES = {
    "node": "const { describe, it, before } = require('node:test');",
    "vitest": "import { describe, it, beforeAll as before } from 'vitest';",
    "jest": "const before = beforeAll;",
    "mocha": "",
}
SUITES = """
describe('one', () => { it('passes', () => {}); it('fails', () => { throw new Error('wrong sum'); }); });
describe('two', () => { before(() => { throw new Error('no database'); }); it('waits', () => {}); });
"""


def npm_in(project):
    (project.root / "node_modules").symlink_to(node_modules())
    return NpmPackage(open_projects([project.root], Overrides())[0])


@pytest.mark.parametrize("runner", FIRST_LINES)
def test_brackets_in_a_path_are_no_glob(tmp_path, runner):
    project = ScratchProject(tmp_path / "[work] {1,2}")
    project.write(".mocharc.json", {"spec": "app/**/*.test.js"})
    project.write(f"{FOLDER}/a.test.js", FIRST_LINES[runner] + SUITES)
    project.write("app/(shop)/i/a.test.js", "throw new Error('this one matches the glob');")
    results = run_file(npm_in(project), runner, f"{FOLDER}/a.test.js")
    passes, fails, *_ = results["assertionResults"]
    assert (passes["status"], fails["status"]) == ("passed", "failed") and "wrong sum" in fails["failureMessages"][0]
    if runner != "vitest":  # its JSON has no word of a suite's failed hook
        assert "no database" in str(results)


@pytest.mark.parametrize("runner", ["node", "mocha"])
def test_a_file_that_does_not_load_says_why(project, runner):
    project.write("a.test.js", f"{FIRST_LINES[runner]}\nrequire('./gone');")
    with pytest.raises(CannotRun, match=r"Cannot find module '\./gone'"):
        run_file(npm_in(project), runner, "a.test.js")


def test_pytest_takes_a_path_with_brackets(project):
    project.write(f"{FOLDER}/test_a.py", "def test_runs():\n    assert 1 + 1 == 2\n")
    project.write("app/(shop)/i/test_b.py", "def test_other():\n    assert False\n")
    project.write(".venv/bin/python", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n').chmod(0o755)
    results = run_pytest(project.root, f"{FOLDER}/test_a.py")["assertionResults"]
    assert [(result["title"], result["status"]) for result in results] == [("test_runs", "passed")]
