"""Carrying out a plan."""

from contextlib import suppress
from pathlib import Path

from slicedrift.core.errors import BUG_ADVICE, BrokenFile, blame_on_bug
from slicedrift.core.findings import Finding
from slicedrift.core.jsonio import dump_json
from slicedrift.core.paths import is_within, parent
from slicedrift.core.schemas import schema_error
from slicedrift.drift.code_slice.plan import Action, Change
from slicedrift.drift.fingerprints import finalized
from slicedrift.drift.judgement import Judgement
from slicedrift.project.opening import Project
from slicedrift.project.writing import replace_file

_ATTEMPTS = 50


def write_changes(judgement: Judgement) -> Judgement:
    """The judgement with only the changes that were made, and with a finding for each of the others."""
    project = judgement.project
    _remove_leftovers(project)
    done = []
    failures = []
    for change in judgement.changes:
        try:
            _apply(project, change)
            done.append(change)
        except BrokenFile as error:
            problem = f"{change.path} cannot be written: {error.cause}."
            failures.append(Finding("broken-file", problem, error.advice, file=change.path))
    return judgement._replace(changes=done, findings=judgement.findings + finalized(failures, project.settings))


def _apply(project: Project, change: Change) -> None:
    """Raises BrokenFile, with the old file untouched, where that cannot be done."""
    target = project.root / change.path
    try:
        if change.action is Action.REMOVE:
            target.unlink(missing_ok=True)
            _remove_empty_folders(project, change.path)
        elif change.action is not Action.KEEP:
            _refuse_invalid(change)
            _replace_beside_other_runs(target, dump_json(change.document))
    except OSError as error:
        raise BrokenFile(error.strerror or str(error), advice="It is as it was. Mend that, then run again.") from None
    except (ValueError, RecursionError) as error:
        raise blame_on_bug(error) from None


def _refuse_invalid(change: Change) -> None:
    if fault := schema_error("code-slice", change.document):
        advice = "If it was edited by hand, delete it and run again." if change.previous else BUG_ADVICE
        raise BrokenFile(f"its content would break the schema at {fault}", advice=advice)


def _replace_beside_other_runs(target: Path, content: bytes) -> None:
    """A parallel run may take the temporary file for a leftover, or remove the folder while it is still empty."""
    for _ in range(_ATTEMPTS - 1):
        with suppress(FileNotFoundError):
            return replace_file(target, content)
    return replace_file(target, content)


def _remove_empty_folders(project: Project, path: str) -> None:
    """Those that were made for a slice with no design."""
    folder = parent(path)
    with suppress(OSError):
        while any(folder != tree and is_within(folder, tree) for tree in project.inventory.trees):
            (project.root / folder).rmdir()
            folder = parent(folder)


def _remove_leftovers(project: Project) -> None:
    for path in project.inventory.leftovers:
        if project.may_write_in(parent(path)):
            with suppress(OSError):
                (project.root / path).unlink()
