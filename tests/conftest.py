"""Fixtures: a throwaway project, and those that need Node or PostgreSQL."""

import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

import pytest

from tests.support.workspace import Workspace

RESTAURANT = Path(__file__).parents[1] / "fixtures" / "restaurant"


@pytest.fixture
def project(tmp_path: Path) -> Workspace:
    """An empty project, with room around it for what lies outside."""
    return Workspace(tmp_path / "project")


@pytest.fixture(scope="session")
def restaurant() -> Path:
    """The example project, with its npm packages installed."""
    if not (shutil.which("node") and shutil.which("npm")) or _node_major() < 20:
        _missing("Install Node 20 or later, with npm, to run this test.")
    installed = RESTAURANT / "node_modules" / ".package-lock.json"
    if not installed.exists() or installed.stat().st_mtime < (RESTAURANT / "package-lock.json").stat().st_mtime:
        subprocess.run(["npm", "ci", "--no-audit", "--no-fund"], cwd=RESTAURANT, check=True)
    return RESTAURANT


@pytest.fixture(scope="session")
def database_url() -> Iterator[str]:
    """`$DATABASE_URL`, or else a throwaway PostgreSQL."""
    if url := os.environ.get("DATABASE_URL"):
        yield url
        return
    programs = _postgres_programs()
    # PostgreSQL refuses to run as root, and its own user cannot enter pytest's tmp_path.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="slicedrift-postgres-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(program: str, *arguments: str) -> None:
            subprocess.run([programs / program, "-D", "data", *arguments], cwd=folder, user=user, check=True)

        port = _free_port()
        run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "--wait", "--log=log", "-o", f"-h 127.0.0.1 -p {port} -k '' -F")
        try:
            yield f"postgresql://postgres@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--wait", "--mode=immediate")


def _missing(advice: str) -> NoReturn:
    # A skip in CI would pass for a green run.
    if os.environ.get("CI"):
        pytest.fail(advice, pytrace=False)
    pytest.skip(advice)


def _node_major() -> int:
    return int(subprocess.check_output(["node", "--print", "parseInt(process.versions.node)"], text=True))


def _postgres_programs() -> Path:
    # Debian keeps the server's programs off the PATH.
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        _missing("Install the PostgreSQL server (initdb and pg_ctl), or set DATABASE_URL, to run this test.")
    return Path(initdb).resolve().parent


def _free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]
