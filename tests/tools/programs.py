"""The real programs that tests drive. Asking here for Node or a browser takes a test out of the fast tier."""

import fcntl
import os
import shutil
import subprocess
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest

from tests.tools.tiers import SLOW_PROGRAMS, leave_fast_tier

CHECKOUT = Path(__file__).parents[2]
HERE = Path(__file__).parent


def missing(advice):
    # A skip in CI would pass for a green run.
    if os.environ.get("CI"):
        pytest.fail(advice, pytrace=False)
    pytest.skip(advice)


def program(*names):
    if names[0] in SLOW_PROGRAMS:
        leave_fast_tier(names[0])
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        missing(f"Install {names[0]} to run this test.")
    return found


def node_modules():
    """The npm packages of `tests/tools`."""
    return with_packages(HERE) / "node_modules"


@cache
def with_packages(project):
    """The folder of an npm project, with its packages installed."""
    major = subprocess.check_output([program("node"), "--print", "parseInt(process.versions.node)"])
    if int(major) < 20:
        missing("Install Node 20 or later to run this test.")
    wanted = project / "package-lock.json"
    installed = project / "node_modules" / ".package-lock.json"
    with one_at_a_time(wanted):
        if not installed.exists() or installed.stat().st_mtime < wanted.stat().st_mtime:
            subprocess.run([program("npm"), "ci", "--no-audit", "--no-fund"], cwd=project, check=True)
    return project


@contextmanager
def one_at_a_time(file):
    """Waits until no other worker holds the lock on this file."""
    with open(file, "rb") as opened:
        fcntl.flock(opened, fcntl.LOCK_EX)
        yield
