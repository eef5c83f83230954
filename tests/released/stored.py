"""Reading the files that release 0.1.0 wrote. They are never edited: users have the same bytes."""

import json
from pathlib import Path

RELEASED = Path(__file__).parent / "0.1.0"


def stored_json(name):
    return json.loads((RELEASED / name).read_bytes())


def key_paths(document, above=""):
    """Every key at any depth, as in `findings[].rule`."""
    if isinstance(document, list):
        return {path for item in document for path in key_paths(item, f"{above}[]")}
    if not isinstance(document, dict):
        return set()
    paths = set()
    for key, value in document.items():
        paths |= {f"{above}.{key}"} | key_paths(value, f"{above}.{key}")
    return paths
