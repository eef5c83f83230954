"""The npm package beside the wheel. Both are built from this checkout, and installed away from it."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from benchmarks.synthetic import Slice, make_project
from benchmarks.timing import Run, side_by_side

CHECKOUT = Path(__file__).resolve().parents[1]


def build_tarballs(folder: Path) -> list[Path]:
    subprocess.run([sys.executable, CHECKOUT / "npm/build.py", folder], check=True, stdout=subprocess.DEVNULL)
    return sorted(folder.glob("*.tgz"))


def install_wheel(home: Path) -> Path:
    """Into a new virtual environment, which borrows the dependencies from this one. Returns the command."""
    venv.create(home, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin/python", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", "--ignore-installed", CHECKOUT], check=True)
    (packages,) = home.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return home / "bin/slicedrift"


def one_file_seconds(scratch: Path) -> list[float]:
    """By the wheel, by the launcher as a hook or an npm script starts it, and through npx."""
    root = make_project(scratch / "project", list(map(Slice, range(100))))
    tarballs = build_tarballs(scratch / "tarballs")
    (scratch / "package.json").write_text("{}")
    subprocess.run(["npm", "install", "--offline", "--silent", "--no-audit", *tarballs], cwd=scratch, check=True)
    commands = (
        [str(install_wheel(scratch / "venv"))],
        [str(scratch / "node_modules/.bin/slicedrift")],
        ["npx", "--offline", "slicedrift"],
    )
    runs = [Run(root, [*command, "analyze", Slice(1).test_path], says="6 of 6") for command in commands]
    return side_by_side(21, *runs)
