"""Paths inside a project. They are POSIX strings, relative to the project's root, which is the empty path."""

import os
from collections.abc import Iterator
from pathlib import Path


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def folders_above(path: str) -> Iterator[str]:
    """The nearest first, and without the root."""
    while path := parent(path):
        yield path


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def relative(path: Path, root: Path) -> str:
    text = os.path.relpath(path, root).replace(os.sep, "/")
    return "" if text == "." else text


def from_working_folder(path: Path) -> str:
    """A path as a message shows it."""
    try:
        return os.path.relpath(path)
    except ValueError:  # on another drive
        return str(path)
