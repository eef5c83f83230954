"""The real programs that tests drive."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
HERE = Path(__file__).parent


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        # A skip in CI would pass for a green run.
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Install {names[0]} to run this test.")
    return found


@cache
def node_modules():
    installed = HERE / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (HERE / "package-lock.json").stat().st_mtime:
        subprocess.run([program("npm"), "ci", "--no-audit", "--no-fund"], cwd=HERE, check=True)
    return HERE / "node_modules"
