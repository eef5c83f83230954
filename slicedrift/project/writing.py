"""Replacing a file. A kill or a full disk leaves the old file or the new one, never half of one."""

import os
from contextlib import suppress
from pathlib import Path

from slicedrift.core.errors import UsageError

TEMPORARY_SUFFIX = ".tmp"


def is_temporary_of(file_name: str, name: str) -> bool:
    """Whether `name` is that of a temporary file which a killed run left while it replaced `file_name`."""
    return name.startswith(f".{file_name}.") and name.endswith(TEMPORARY_SUFFIX)


def replace_file(path: Path, content: bytes) -> None:
    """Makes its folder, and keeps its permissions. A link is replaced, not written through. Raises OSError."""
    temporary = path.with_name(f".{path.name}.{os.urandom(6).hex()}{TEMPORARY_SUFFIX}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(temporary, "xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # it is new, or the file system has no permissions
            temporary.chmod(path.stat().st_mode)
        os.replace(temporary, path)
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_file(path: Path, content: bytes) -> None:
    """For a file that the user asked for. Raises UsageError where it cannot be written, or is a design."""
    refuse_design(path)
    try:
        if _is_a_device(path):
            path.write_bytes(content)
        else:
            replace_file(path, content)
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}") from None


def refuse_design(path: Path) -> None:
    if _is_a_design(path) or _is_a_design(Path(os.path.realpath(path))):
        raise UsageError(f"{path} is a design file, and those are never written")


def stays_inside(folder: Path, path: str) -> bool:
    """False where a symbolic link leads the path out of the folder."""
    real_path = os.path.realpath(os.path.join(folder, path))
    return f"{real_path}{os.sep}".startswith(os.path.join(os.path.realpath(folder), ""))


def _is_a_design(path: Path) -> bool:
    name = path.name.lower()
    if name in ("slice.json", ".slice.json"):
        return True
    is_in_model = any(part.startswith(".slices") for part in path.absolute().parts[:-1])
    return is_in_model and name.endswith(".json") and path.exists()


def _is_a_device(path: Path) -> bool:
    """Such as /dev/stdout or a named pipe, which can be written to but not replaced."""
    return path.is_relative_to("/dev") or (path.exists() and not path.is_file())
