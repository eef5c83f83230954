"""Keeping the machine's paths out of what is written. Programs print them in their errors."""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def without_machine_paths(text: str, root: Path) -> str:
    """Paths in the project start at its root. Those around it start with `..`, `~` or `$TMPDIR`."""
    short_forms = _short_forms(root)
    deepest_first = sorted(short_forms, key=lambda folder: -len(folder.parts))
    for folder in deepest_first:
        spellings = "|".join(map(re.escape, (folder.as_uri(), str(folder), folder.as_posix())))
        short_form = short_forms[folder].replace("\\", "/")
        text = re.sub(rf"(?<![\w./])(?:{spellings})(?![\w.-])", short_form, text)
    return text


def _short_forms(root: Path) -> dict[Path, str]:
    """Node and tsc name a file by where its links lead, so such a place gets the short form of its link."""
    named = {Path(tempfile.gettempdir()): "$TMPDIR", Path.home(): "~"}
    named |= {above: os.path.relpath(above, root) for above in (root, *root.parents[:2])}
    named = {_real_path(folder): short_form for folder, short_form in named.items()} | named
    short_forms = {folder: named[folder] for folder in named if not _is_file_system_root(folder)}
    for link in _package_links(root):
        target = _real_path(link)
        if not _is_file_system_root(target) and not any(map(target.is_relative_to, short_forms)):
            short_forms[target] = os.path.relpath(link, root)
    return short_forms


def _package_links(root: Path) -> Iterator[Path]:
    """Each `node_modules` that the project can import from, and each package in one, if it is a link."""
    for above in (root, *root.parents):
        packages = above / "node_modules"
        if os.path.islink(packages):
            yield packages
        yield from _links_in(packages)


def _links_in(folder: Path) -> Iterator[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_symlink():
                yield folder / entry.name
            elif entry.name.startswith("@"):
                yield from _links_in(folder / entry.name)


def _real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `Path.resolve` raises on links that form a loop


def _is_file_system_root(folder: Path) -> bool:
    return len(folder.parts) == 1
