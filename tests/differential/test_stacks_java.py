"""What is read of Java tests equals what stand-ins for Axon's fixtures are given. Axon itself is not run."""

import json
import subprocess
from pathlib import Path

import pytest

from slicedrift.core.values import is_known
from tests.differential.stacks.comparing import compare, outcomes
from tests.differential.stacks.java_corners import KNOWN, PRELUDE, UNKNOWN
from tests.tools.programs import CHECKOUT, program

GARAGE = CHECKOUT / "fixtures" / "stacks" / "java"
STAND_INS = Path(__file__).parent / "stacks" / "java"
CORNERS = [*KNOWN, *UNKNOWN]
CHAIN = "new AggregateTestFixture<>(Rest.class).given(new Noted(value)).when(new Rest()).expectNoEvents();"


def output_of(name, *arguments):
    run = subprocess.run([program(name), *arguments], capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr
    return run.stdout


def compile_project(root, classes):
    output_of("javac", "-encoding", "UTF-8", "-d", classes, *STAND_INS.glob("*.java"), *root.rglob("*.java"))


def recorded(classes, *tests):
    return [json.loads(line) for line in output_of("java", "-cp", classes, "recorder.Runner", *tests).splitlines()]


def test_the_garage_is_read_as_it_runs(tmp_path):
    compile_project(GARAGE, tmp_path)
    runs = [recorded(tmp_path, "garage.Axon4Test", "garage.Axon5Test") for _ in range(2)]
    assert compare(GARAGE, *runs) == {"scenarios": 20, "values": 362, "random": 2}


@pytest.fixture(scope="module")
def corners(tmp_path_factory):
    root, classes = tmp_path_factory.mktemp("corners"), tmp_path_factory.mktemp("classes")
    tests = (f"@Test void test{number}() {{\nObject value;\n{code}\n{CHAIN}\n}}" for number, code in enumerate(CORNERS))
    (root / "pom.xml").touch()
    (root / "CornersTest.java").write_text("\n".join([PRELUDE, *tests, "}"]))
    compile_project(root, classes)
    found = outcomes(root, recorded(classes, "CornersTest"))
    return {code: found[f"test{number}"] for number, code in enumerate(CORNERS)}


@pytest.mark.parametrize("code", KNOWN)
def test_a_value_is_read_as_java_computes_it(corners, code):
    read, run = corners[code]
    assert read == run


@pytest.mark.parametrize("code", UNKNOWN)
def test_a_value_that_is_not_worked_out_is_unknown(corners, code):
    read, _ = corners[code]
    assert not is_known(read)
