# What PyInstaller puts into the program's folder. It runs this file, and provides the names that are not imported.

import sys
import sysconfig
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from PyInstaller.utils.hooks import collect_data_files, copy_metadata

CHECKOUT = Path(SPECPATH).parent
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
REQUIREMENTS = PROJECT["dependencies"] + EXTRAS["llm"] + EXTRAS["serve"] + EXTRAS["watch"]
LIBRARIES = sorted({Requirement(line).name for line in REQUIREMENTS} - {"slicedrift"})  # `serve` names `llm`
# Libraries import these if they can, and a developer's environment has them. slicedrift needs none.
UNWANTED = ["_pytest", "hypothesis", "mypy", "pkg_resources", "pytest", "readline", "setuptools", "tkinter"]

# Commands are imported by name, which PyInstaller cannot follow. So every module is listed.
modules = []
data = [(CHECKOUT / "schemas", "slicedrift/schemas")]
for file in sorted((CHECKOUT / "slicedrift").rglob("*")):
    path = file.relative_to(CHECKOUT)
    if file.suffix == ".py":
        modules.append(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
    elif file.is_file() and "__pycache__" not in path.parts:
        data.append((file, path.parent))

data += collect_data_files("gherkin")  # its keywords in each language

# The licences of what is shipped. A library's is in its metadata.
for library in LIBRARIES:
    data += copy_metadata(library, recursive=True)
for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
    data += [(file, "python-licence") for file in Path(folder).glob("LICENSE.txt")]

analysis = Analysis(
    [str(CHECKOUT / "npm/entry.py")],
    hiddenimports=modules,
    datas=data,
    excludes=UNWANTED,
    noarchive=True,  # modules load faster from files of their own than from a compressed archive
)

# These would slow every run down with their imports. entry.py serves the workers, and nothing inspects source code.
SLOW_HOOKS = ("pyi_rth_multiprocessing", "pyi_rth_inspect")
scripts = [script for script in analysis.scripts if script[0] not in SLOW_HOOKS]

# A folder, because a single file would unpack itself on every run.
program = EXE(PYZ(analysis.pure), scripts, exclude_binaries=True, name="slicedrift")
COLLECT(program, analysis.binaries, analysis.datas, name="slicedrift")
