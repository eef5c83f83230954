"""Files that the user asks for by name."""

import os
from contextlib import suppress
from pathlib import Path

from slicedrift.core.errors import UsageError


def refuse_design(path: Path) -> None:
    for candidate in (path, Path(os.path.realpath(path))):
        is_in_model = any(part.startswith(".slices") for part in candidate.absolute().parts[:-1])
        name = candidate.name.lower()
        if name in ("slice.json", ".slice.json") or (is_in_model and name.endswith(".json") and candidate.exists()):
            raise UsageError(f"{path} is a design file, and those are never written")


def write_file(path: Path, content: bytes) -> None:
    """Whole or not at all. A link is replaced, not written through."""
    refuse_design(path)
    temporary = path.parent / f".{path.name}.{os.getpid()}.tmp"
    try:
        if path.is_relative_to("/dev") or (path.exists() and not path.is_file()):  # such as /dev/stdout
            path.write_bytes(content)
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.write_bytes(content)
        with suppress(OSError):
            temporary.chmod(path.stat().st_mode)
        os.replace(temporary, path)
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            temporary.unlink()
