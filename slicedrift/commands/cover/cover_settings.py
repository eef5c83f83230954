"""`cover --init`: trying how the suite and its coverage are run, and saving that in the settings."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from slicedrift.analysis import judge
from slicedrift.codegen.codebase import Codebase
from slicedrift.commands.cover.deciders import find_deciders
from slicedrift.commands.cover.suite_runner import SuiteRunner
from slicedrift.commands.cover.worktree import Worktree
from slicedrift.core.encoding import decode, encode_like
from slicedrift.core.settings import SETTINGS_FILE
from slicedrift.frontends.reading import ReadOptions
from slicedrift.project.opening import Project
from slicedrift.project.writing import write_file
from slicedrift.toolchain.coverage_reports import Coverage
from slicedrift.toolchain.suite_commands import SuiteCommands
from slicedrift.workspace import Workspace

_BARE_LINE_FEED = re.compile(r"(?<!\r)\n")


class SuiteSurvey(NamedTuple):
    """How the suite is run, and what it covers."""

    commands: SuiteCommands
    coverage: Coverage
    files: list[str]
    """The source files that the suite loads, or that hold a decider."""
    decider_files: set[str]


def survey_suite(project: Project, tell: Callable[[str], None]) -> SuiteSurvey:
    worktree = Worktree(project.root)
    code = Codebase(project)
    with worktree.held():
        worktree.keep_logs_out()
        suite = SuiteRunner(code)
        coverage = suite.first_coverage(tell)
    deciders, _ = find_deciders(code, judge(Workspace(project), ReadOptions(jobs=None)))
    decider_files = {decider.file for decider in deciders}
    files = [path for path in code.paths if path in coverage or path in decider_files]
    return SuiteSurvey(suite.commands, coverage, files, decider_files)


def save_commands(root: Path, commands: SuiteCommands) -> bool:
    """Adds the keys that `[cover]` lacks, and leaves the rest of the file as it is. False if it lacks none."""
    file = root / SETTINGS_FILE
    raw = file.read_bytes() if file.is_file() else b""
    old = decode(raw)
    new = _with_missing_keys(old, commands.settings)
    if new == old:
        return False
    if "\r\n" in old and not _BARE_LINE_FEED.search(old):  # tomlkit ends its own lines with LF
        new = _BARE_LINE_FEED.sub("\r\n", new)
    write_file(file, encode_like(raw, new))
    return True


def _with_missing_keys(text: str, settings: dict[str, str]) -> str:
    import tomlkit
    from tomlkit.items import Table

    document = tomlkit.parse(text)
    table = document.setdefault("cover", tomlkit.table())
    missing = {key: value for key, value in settings.items() if key not in table}
    table.update(missing)
    if isinstance(table, Table):
        # The new keys go first. At the end, they would part the next table from the comment above it.
        table.value.body.sort(key=lambda entry: entry[0] not in list(missing))
    return document.as_string()
