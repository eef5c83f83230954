"""`make npm-package`: writes two tarballs, the launcher and the program for this platform, into a folder."""

import argparse
import json
import os
import platform
import runpy
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parent
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
VERSION = runpy.run_path(str(CHECKOUT / "slicedrift/core/version.py"))["__version__"]

PLATFORMS = ("darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-x64")
"""In Node's words. The release workflow builds each."""

_NODES_NAME_OF_PROCESSOR = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    target = this_platform()
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        program = platform_package(scratch / "platform", target, freeze(scratch))
        launcher = launcher_package(scratch / "launcher")
        pack(launcher, folder / f"slicedrift-{VERSION}.tgz")
        pack(program, folder / f"slicedrift-{target}-{VERSION}.tgz")


def this_platform() -> str:
    processor = platform.machine().lower()
    name = f"{sys.platform}-{_NODES_NAME_OF_PROCESSOR.get(processor, processor)}"
    if name not in PLATFORMS:
        raise SystemExit(f"There is no npm package for {name}, only for {', '.join(PLATFORMS)}.")
    return name


def freeze(scratch: Path) -> Path:
    """A folder with the program, a Python and all the libraries."""
    command = [sys.executable, "-m", "PyInstaller", "--log-level=WARN", str(HERE / "slicedrift.spec")]
    folders = [f"--workpath={scratch / 'work'}", f"--distpath={scratch / 'frozen'}"]
    # This checkout's code, even if another slicedrift is installed.
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT)}
    subprocess.run([*command, *folders], env=environment, check=True)
    return scratch / "frozen" / "slicedrift"


def launcher_package(folder: Path) -> Path:
    platform_packages = [f"@slicedrift/{name}" for name in PLATFORMS]
    fields = {
        "name": "slicedrift",
        "description": PROJECT["description"],
        "bin": {"slicedrift": "launcher.js"},
        "engines": {"node": ">=20"},
        # On a registry, these would be `optionalDependencies`. As they are on none, npm would then fetch
        # whatever a stranger publishes under their names, and until then `npm ci` would fail.
        "peerDependencies": dict.fromkeys(platform_packages, VERSION),
        "peerDependenciesMeta": {name: {"optional": True} for name in platform_packages},
    }
    start_package(folder, fields)
    shutil.copy(HERE / "launcher.js", folder)
    shutil.copy(CHECKOUT / "README.md", folder)
    return folder


def platform_package(folder: Path, target: str, frozen: Path) -> Path:
    system, processor = target.split("-")
    fields = {
        "name": f"@slicedrift/{target}",
        "description": f"The program that the package slicedrift starts on {target}.",
        "os": [system],
        "cpu": [processor],
        "preferUnplugged": True,  # Yarn would keep it in a zip file, where it cannot be started
    }
    if system == "linux" and platform.libc_ver()[0] == "glibc":
        fields["libc"] = ["glibc"]
    start_package(folder, fields)
    frozen.rename(folder / "program")
    return folder


def start_package(folder: Path, fields: dict[str, object]) -> None:
    folder.mkdir()
    manifest = fields | {"version": VERSION, "license": PROJECT["license"]}
    (folder / "package.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    shutil.copy(CHECKOUT / "LICENSE", folder)


def pack(package: Path, tarball: Path) -> None:
    """Not with `npm pack`, which leaves out the symbolic links among the libraries. Here they become copies."""
    with tarfile.open(tarball, "w:gz", compresslevel=6, dereference=True) as archive:
        archive.add(package, "package", filter=without_owner)
    print(tarball)


def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


if __name__ == "__main__":
    main()
