"""A throwaway PostgreSQL server."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.tools.programs import missing


@contextmanager
def running_postgres():
    """Gives the server's URL."""
    programs = _programs()
    # PostgreSQL refuses to run as root, and its own user cannot enter pytest's tmp_path.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="slicedrift-postgres-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            subprocess.run([programs / program, "-D", "data", *arguments], cwd=folder, user=user, check=True)

        run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        port = _free_port()
        run("pg_ctl", "start", "--wait", "--log=log", "-o", f"-h 127.0.0.1 -p {port} -k '' -F")
        try:
            yield f"postgresql://postgres@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--wait", "--mode=immediate")


def _programs():
    # Debian keeps the server's programs off the PATH.
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        missing("Install the PostgreSQL server (initdb and pg_ctl), or set DATABASE_URL, to run this test.")
    return Path(initdb).resolve().parent


def _free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]
