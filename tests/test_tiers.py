"""A test cannot be in the fast tier by mistake."""

import os
import subprocess
import sys

import pytest

from tests.tools.programs import CHECKOUT

SAMPLE = """
import subprocess
from tests.tools.programs import program

def test_plain():
    pass

def test_asks():
    subprocess.run([program("node"), "--version"], check=True)

def test_does_not_ask():
    subprocess.run("node --version || true", shell=True)

def test_misses_a_program():
    program("no-such-program")
"""


@pytest.mark.parametrize(("ci", "without_its_program"), [("", "SKIPPED"), ("true", "FAILED")])
def test_the_fast_tier_skips_a_test_that_asks_for_node_and_fails_one_that_does_not(project, ci, without_its_program):
    project.write("test_sample.py", SAMPLE)
    command = [sys.executable, "-m", "pytest", "-p", "tests.tools.tiers", "--fast", "--verbose"]
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "CI": ci}
    output = subprocess.run(command, cwd=project.root, env=environment, capture_output=True, text=True).stdout
    assert "test_plain PASSED" in output
    assert "test_asks SKIPPED" in output
    assert "test_does_not_ask ERROR" in output and 'Call program("node")' in output
    assert f"test_misses_a_program {without_its_program}" in output
