"""What is read of Python tests equals what `eventsourcing` is given when pytest runs them."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from slicedrift.core.values import RunTime, is_known
from tests.differential.stacks.comparing import compare, outcomes
from tests.differential.stacks.python_corners import KNOWN, PRELUDE, UNKNOWN
from tests.tools.programs import CHECKOUT

BAKERY = CHECKOUT / "fixtures" / "stacks" / "python"
CORNERS = [*KNOWN, *UNKNOWN]


def recorded(root, recording):
    env = {
        "PYTHONPATH": str(Path(__file__).parent / "stacks"),
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTEST_ADDOPTS": "",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "RECORDING": str(recording),
    }
    command = [sys.executable, "-m", "pytest", "-q", "-p", "gwt_recorder", "-p", "no:cacheprovider"]
    run = subprocess.run(command, cwd=root, env=os.environ | env, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stdout + run.stderr
    return [json.loads(line) for line in recording.read_text().splitlines()]


def test_the_bakery_is_read_as_it_runs(tmp_path):
    runs = [recorded(BAKERY, tmp_path / name) for name in ("first", "second")]
    assert compare(BAKERY, *runs) == {"scenarios": 21, "values": 482, "random": 2}


@pytest.fixture(scope="module")
def corners(tmp_path_factory):
    root = tmp_path_factory.mktemp("corners")
    bodies = (f"{code}\ngiven(noted(value)).when(Rest()).then()" for code in CORNERS)
    tests = (f"def test_{number}():\n{textwrap.indent(body, '    ')}\n" for number, body in enumerate(bodies))
    (root / "pyproject.toml").touch()
    (root / "test_corners.py").write_text("\n".join([PRELUDE, *tests]))
    found = outcomes(root, recorded(root, root / "recording"))
    return {code: found[f"test_{number}"] for number, code in enumerate(CORNERS)}


@pytest.mark.parametrize("code", KNOWN)
def test_a_value_is_read_as_python_computes_it(corners, code):
    read, run = corners[code]
    assert read == run


@pytest.mark.parametrize("code", UNKNOWN)
def test_a_value_that_is_not_worked_out_is_unknown(corners, code):
    read, _ = corners[code]
    assert not is_known(read)
    assert read != RunTime("String") or code.startswith(('value = f"', "value = str("))
