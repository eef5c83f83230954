"""A folder in the project for what is never committed."""

from pathlib import Path

from slicedrift.core.errors import UsageError

SCRATCH = ".slicedrift"


def scratch_folder(root: Path, name: str) -> Path:
    """Makes a folder of that name, and has git ignore it."""
    folder = root / SCRATCH / name
    gitignore = root / SCRATCH / ".gitignore"
    if any(not path.resolve().is_relative_to(root) for path in (folder, *folder.parent.glob("*"))):
        raise UsageError(f"{SCRATCH} cannot be used: a symbolic link leads from it out of the project")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not gitignore.exists() and not gitignore.is_symlink():
            gitignore.write_text("*\n")
    except OSError as error:
        raise UsageError(f"{SCRATCH}/{name} cannot be made: {error.strerror}") from None
    return folder
