"""Runs a test file under Node, with a recorder in place of Emmett's specifications."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

RECORDER = Path(__file__).resolve().parent / "recorder" / "register.mjs"


def record(project_dir: Path, test_file: str) -> list[dict[str, Any]]:
    """Return what Node really passed to each chain or direct `decide` call, in run order.

    Each entry has `title`, `given`, `when` and `then`. Steps are `{type, data}`, as `JSON.stringify` gives them.
    `then` is a list of steps, `"throws"`, `{"document": {...}}` or `"callback"`.
    tsx and Emmett come from the example project, so callers need the `restaurant` fixture.
    """
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "recording.json"
        result = subprocess.run(
            ["node", "--import", RECORDER.as_uri(), test_file],
            cwd=project_dir,
            # Projection tests insist on a DATABASE_URL, but nothing connects to it.
            env={**os.environ, "RECORDING_FILE": str(output), "DATABASE_URL": "unused", "TZ": "UTC"},
            capture_output=True,
            text=True,
            timeout=120,
        )
        if result.returncode != 0:
            raise RuntimeError(f"{test_file} failed under the recorder:\n{result.stdout}{result.stderr}")
        return json.loads(output.read_text(encoding="utf-8"))
