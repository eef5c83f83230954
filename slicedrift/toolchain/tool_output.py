"""Telling a project's own files from those that its tools have left, where git does not ignore them."""

from collections.abc import Iterable

from slicedrift.core.files import Files
from slicedrift.core.paths import base_name, folders_above, join, parent

_PYTHON_FOLDERS = ("venv", "__pycache__")
_OUTPUT_FOLDERS = ("build", "coverage", "dist")
_MANIFESTS = ("package.json", "pyproject.toml", "setup.py")


def without_tool_output(files: Files, paths: Iterable[str]) -> list[str]:
    return [path for path in paths if not any(_is_made_by_a_tool(files, folder) for folder in folders_above(path))]


def _is_made_by_a_tool(files: Files, folder: str) -> bool:
    """Output lies at the top of a package. Further down, `build` or `coverage` may be a context's name."""
    if base_name(folder) not in _OUTPUT_FOLDERS:
        return base_name(folder) in _PYTHON_FOLDERS
    above = parent(folder)
    return not above or any(files.is_file(join(above, name)) for name in _MANIFESTS)
