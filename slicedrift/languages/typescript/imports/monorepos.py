"""The packages of an npm, Yarn or pnpm workspace."""

import posixpath
from fnmatch import fnmatchcase
from typing import Any

from slicedrift.core.encoding import read_as_text
from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_SOURCE_BYTES, Files
from slicedrift.core.paths import join
from slicedrift.languages.typescript.imports.config_files import Configs, resolved, texts_in

_DEEPEST_PACKAGE = 5
"""How many levels `**` goes down."""


def workspace_packages(configs: Configs, top: str) -> dict[str, str]:
    """The folder of each package, by its name. Empty if `top` is not the top of a workspace."""
    listed: set[str] = set()
    left_out: set[str] = set()
    for pattern in _patterns(configs, top):
        if pattern.startswith("!"):
            left_out.update(_glob(configs.files, top, pattern[1:]))
        else:
            listed.update(_glob(configs.files, top, pattern))
    folders: dict[str, str] = {}
    for folder in sorted(listed - left_out):
        name = configs.package(folder).get("name")
        if isinstance(name, str):
            folders.setdefault(name, folder)
    return folders


def _patterns(configs: Configs, top: str) -> list[str]:
    setting = _pnpm_setting(configs.files, top, default=configs.package(top).get("workspaces"))
    if isinstance(setting, dict):
        return texts_in(setting.get("packages"))
    return texts_in(setting)


def _pnpm_setting(files: Files, top: str, default: Any) -> Any:
    """pnpm's own file goes before what `package.json` says."""
    try:
        text = read_as_text(files.read(join(top, "pnpm-workspace.yaml"), MAX_SOURCE_BYTES))
    except BrokenFile:
        return default
    if not text:
        return default

    import yaml

    try:
        return yaml.safe_load(text)
    except yaml.YAMLError:
        return default


def _glob(files: Files, top: str, pattern: str) -> list[str]:
    folders = [top]
    for part in posixpath.normpath(pattern).split("/"):
        if part == "**":
            folders = _with_all_below(files, folders)
        elif "*" in part:
            folders = [path for folder in folders for path in _subfolders(files, folder, part)]
        else:
            folders = [resolved(folder, part) for folder in folders]
    return folders


def _with_all_below(files: Files, folders: list[str]) -> list[str]:
    found = list(folders)
    level = folders
    for _ in range(_DEEPEST_PACKAGE):
        level = [path for folder in level for path in _subfolders(files, folder, "*")]
        found += level
    return found


def _subfolders(files: Files, folder: str, pattern: str) -> list[str]:
    try:
        names, _ = files.list(folder)
    except BrokenFile:
        return []
    visible = (name for name in names if not name.startswith(".") and name != "node_modules")
    return [join(folder, name) for name in visible if fnmatchcase(name, pattern)]
