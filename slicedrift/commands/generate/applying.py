"""Carrying out a plan: showing it as a diff, or writing its files, and then compiling and scoring the new tests."""

import os
from collections.abc import Iterator
from difflib import unified_diff
from pathlib import Path

from slicedrift.codegen.compiling import by_config_folder, type_errors
from slicedrift.codegen.confidence import ScoredTest, score
from slicedrift.commands.generate.planner import PlannedFile, PlannedTests
from slicedrift.core.names import name_key
from slicedrift.drift.results import rebased
from slicedrift.project.writing import write_file
from slicedrift.reports.wording import printable
from slicedrift.toolchain.programs import CannotRun


def plan_diff(plan: PlannedTests, project_path: str = "") -> Iterator[str]:
    """`project_path` is the project's root, from the root of the run."""
    for path, file in plan.files.items():
        before = list(file.text.old_lines)
        after = file.text.new_lines()
        if file.text.has_bom and before:  # a patch has to show it, or it does not apply
            before[0] = "\ufeff" + before[0]
            after[0] = "\ufeff" + after[0]
        yield from file_diff(rebased(project_path, path), before, after)


def file_diff(path: str, before: list[str], after: list[str]) -> Iterator[str]:
    old_lines = [line.rstrip("\r\n") for line in before]
    new_lines = [line.rstrip("\r\n") for line in after]
    old_name = f"a/{path}" if before else "/dev/null"
    for line in unified_diff(old_lines, new_lines, old_name, f"b/{path}", lineterm=""):
        yield "\t".join(map(printable, line.split("\t")))


def write_files(plan: PlannedTests) -> None:
    for path, file in plan.files.items():
        behind_links = os.path.realpath(plan.code.project.root / path)
        write_file(Path(behind_links), file.text.after)


def compile_tests(plan: PlannedTests) -> list[str]:
    """Sets each draft's `compile_errors`. Returns remarks on why that could not be done."""
    remarks = []
    typed = [path for path, file in plan.files.items() if file.style.is_typed]
    for paths in by_config_folder(plan.code.npm, typed).values():
        try:
            errors = type_errors(plan.code.npm, paths)
        except CannotRun as reason:
            remarks.append(f"The tests parse, but were not type-checked: {reason}.")
            continue
        for path in paths:
            _note_compile_errors(plan.files[path], errors[path])
    return remarks


def _note_compile_errors(file: PlannedFile, errors: list[tuple[int, str]]) -> None:
    shared = _errors_in_added_setup(file, errors)
    for draft in file.drafts:
        own = [message for line, message in errors if line in draft.lines]
        draft.compile_errors = [] if draft.is_todo else shared + own


def _errors_in_added_setup(file: PlannedFile, errors: list[tuple[int, str]]) -> list[str]:
    """An error in the imports or the set-up that were added counts against every test that runs."""
    lines = file.text.new_lines()
    old_lines = set(file.text.old_lines)
    messages = []
    for number, message in errors:
        is_in_a_new_test = any(number in draft.lines for draft in file.drafts)
        is_old = lines[min(number, len(lines)) - 1] in old_lines
        if not is_in_a_new_test and not is_old:
            messages.append(message)
    return messages


def scored_tests(plan: PlannedTests, project_path: str = "") -> list[ScoredTest]:
    return [
        ScoredTest(draft, score(draft, (name_key(draft.slice),)), rebased(project_path, draft.file))
        for draft in plan.drafts
    ]
