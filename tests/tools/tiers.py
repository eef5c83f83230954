"""`pytest --fast` runs the tests that need no Node, Java, browser, database or package index.

No test carries a mark. One that asks for such a program is skipped at that point, and one that starts it without
asking fails.
"""

import os
import shlex

import pytest

SLOW_PROGRAMS = (
    "node",
    "npm",
    "npx",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "initdb",
    "pg_ctl",
    "javac",
    "java",
)
_IS_FAST = "FAST_TIER"


def pytest_addoption(parser):
    parser.addoption("--fast", action="store_true", help="skip the tests that need Node, Java, a browser or a database")


def leave_fast_tier(needed):
    if os.environ.get(_IS_FAST):
        pytest.skip(f"This test needs {needed}, so it is not in the fast tier.")


@pytest.fixture(scope="session", autouse=True)
def slow_programs_started(request, tmp_path_factory):
    """A file that lists them. In the fast tier, each is a script on the PATH that adds its name and fails."""
    folder = tmp_path_factory.mktemp("slow-programs")
    started = folder / "started.txt"
    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("--fast"):
            for name in SLOW_PROGRAMS:
                (folder / name).write_text(f"#!/bin/sh\necho {name} >> {shlex.quote(str(started))}\nexit 127\n")
                (folder / name).chmod(0o755)
            patch.setenv("PATH", str(folder), prepend=os.pathsep)
            patch.setenv(_IS_FAST, "1")
        yield started


@pytest.fixture(autouse=True)
def no_slow_program_unasked(slow_programs_started):
    yield
    if slow_programs_started.exists():
        name = slow_programs_started.read_text().split()[0]
        slow_programs_started.unlink()
        pytest.fail(f'This test starts {name}. Call program("{name}") from tests.tools.programs first.', pytrace=False)
