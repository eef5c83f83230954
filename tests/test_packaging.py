"""Installed away from the checkout, slicedrift does its main job. Building needs a package index, for hatchling."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.scratch_project import ScratchProject
from tests.tools.tiers import leave_fast_tier

CHECKOUT = Path(__file__).parents[1]
WITHOUT_LITTER = shutil.ignore_patterns("__pycache__", "node_modules", "code-slice.json")


@pytest.fixture(autouse=True)
def package_index():
    leave_fast_tier("a package index")


def run(*command, cwd=None):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH" and not name.startswith("GIT_")}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy(names, folder):
    for name in names:
        if (CHECKOUT / name).is_dir():
            shutil.copytree(CHECKOUT / name, folder / name, ignore=WITHOUT_LITTER)
        else:
            shutil.copy(CHECKOUT / name, folder / name)


def wheel(source):
    run(sys.executable, "-m", "build", cwd=source.root)  # by way of the sdist, which must be whole too
    (built,) = source.root.glob("dist/*.whl")
    return built


def git_url(source):
    source.git("init")
    source.git("add", ".")
    source.git("commit", "--message", "Release")
    return f"git+{source.root.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_the_installed_command_analyses_the_example(tmp_path, package):
    source, home = ScratchProject(tmp_path / "source"), tmp_path / "venv"
    copy(["slicedrift", "schemas", "pyproject.toml", "README.md", "LICENSE", ".gitignore"], source.root)
    venv.create(home, symlinks=True)
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        home / "bin/python",
        "install",
        "--no-deps",
        "--no-compile",
        package(source),
    )
    shutil.rmtree(source.root)
    # The dependencies are borrowed. The link to the checkout is not, as .pth files do not nest.
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    copy(["fixtures/restaurant", ".slices-example"], tmp_path)
    example = tmp_path / "fixtures/restaurant"

    run(home / "bin/slicedrift", "analyze", "src/slices/ActivateShift/ActivateShift.test.ts", cwd=example)

    (written,) = (tmp_path / ".slices-example").rglob("code-slice.json")
    assert written.parent.name == "activateshift"
    assert json.loads(written.read_bytes())["specifications"]
    assert run(home / "bin/python", "-c", "import slicedrift; print(slicedrift.__file__)", cwd=example).startswith(
        str(packages)
    )
    assert sorted(os.listdir(packages / "slicedrift/schemas")) == sorted(os.listdir(CHECKOUT / "schemas"))
    assert files_besides_python(packages) == files_besides_python(CHECKOUT)


def files_besides_python(folder):
    """The prompts, the page and the search."""
    files = (file for file in (folder / "slicedrift").rglob("*.*") if file.parent.name != "schemas")
    return {file.relative_to(folder) for file in files if file.suffix not in (".py", ".pyc")}
