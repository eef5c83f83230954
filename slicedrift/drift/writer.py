"""Carrying out a plan. A kill or a full disk leaves the old file or the new one, never half of one."""

import os
from contextlib import suppress
from pathlib import Path

from slicedrift.core.errors import BUG_ADVICE, BrokenFile, blame_on_bug
from slicedrift.core.files import is_within, parent
from slicedrift.core.jsonio import dump_json
from slicedrift.core.schemas import schema_error
from slicedrift.drift.plan import Action, Change
from slicedrift.project.inventory import TEMPORARY_PREFIX, TEMPORARY_SUFFIX
from slicedrift.project.roots import Project

_ATTEMPTS = 50


def leads_outside(project: Project, path: str) -> bool:
    """Whether a symbolic link takes the file's folder out of both the root and the named model."""
    folder = Path(os.path.realpath(project.root / parent(path)))
    allowed = [project.root, *([] if project.slices is None else [project.root / project.slices])]
    return not any(folder.is_relative_to(os.path.realpath(home)) for home in allowed)


def apply(project: Project, change: Change) -> None:
    """Raises BrokenFile, with the old file untouched, where that cannot be done."""
    target = project.root / change.path
    try:
        if change.action is Action.REMOVE:
            target.unlink(missing_ok=True)
            _remove_empty_folders(project, change.path)
        elif change.action is not Action.KEEP:
            if fault := schema_error("code-slice", change.document):
                advice = "If it was edited by hand, delete it and run again." if change.previous else BUG_ADVICE
                raise BrokenFile(f"its content would break the schema at {fault}", advice=advice)
            _replace(target, dump_json(change.document))
    except OSError as error:
        raise BrokenFile(error.strerror or str(error), advice="It is as it was. Mend that, then run again.") from None
    except (ValueError, RecursionError) as error:
        raise blame_on_bug(error) from None


def _replace(target: Path, content: bytes) -> None:
    for attempts_left in reversed(range(_ATTEMPTS)):
        temporary = target.with_name(f"{TEMPORARY_PREFIX}{os.urandom(6).hex()}{TEMPORARY_SUFFIX}")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            with open(temporary, "xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            os.replace(temporary, target)
            return
        except FileNotFoundError:
            # A parallel run took the temporary file for a leftover, or removed the empty folder.
            if not attempts_left:
                raise
        finally:
            with suppress(OSError):
                temporary.unlink()


def _remove_empty_folders(project: Project, path: str) -> None:
    """Those that were made for a slice with no design."""
    folder = parent(path)
    with suppress(OSError):
        while any(folder != tree and is_within(folder, tree) for tree in project.inventory.trees):
            (project.root / folder).rmdir()
            folder = parent(folder)


def remove_leftovers(project: Project) -> None:
    for path in project.inventory.leftovers:
        if not leads_outside(project, path):
            with suppress(OSError):
                (project.root / path).unlink()
