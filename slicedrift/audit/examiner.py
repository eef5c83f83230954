"""Reading and examining test files in one go, so that each is parsed and evaluated once."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from slicedrift.audit.examination import examine_declared
from slicedrift.audit.summary import FileSummary, summarize
from slicedrift.audit.test_actions import ActionFinder
from slicedrift.audit.test_rules import RuleContext
from slicedrift.audit.versions import PackageVersions
from slicedrift.core.errors import BrokenFile, blame_on_bug
from slicedrift.core.files import Files
from slicedrift.core.names import name_key
from slicedrift.core.steps import TestFile
from slicedrift.frontends.emmett.declared import Declared
from slicedrift.frontends.emmett.reader import EmmettReader
from slicedrift.frontends.emmett.testing_tools import resolver_for_tests
from slicedrift.languages.typescript.source_files import SourceFiles


class ExaminedFile(NamedTuple):
    """A test file as `check` reads it, and what the audit makes of it."""

    file: TestFile
    summary: FileSummary


class ExamineFiles(NamedTuple):
    """The task of examining the test files of a project, with all that a worker has to know of that project."""

    root: Path
    files: Files
    rules_off: frozenset[str]
    rules_with_set_severity: frozenset[str]
    events_without_fields: frozenset[str]
    """The name keys of the events that are designed to have no data."""

    def start(self) -> Callable[[str], ExaminedFile]:
        return _Examiner(self).examine

    def lost(self, path: str, error: BrokenFile) -> ExaminedFile:
        return ExaminedFile(TestFile(path, (), error), FileSummary(path))

    def has_fields(self, event: str) -> bool:
        return name_key(event) not in self.events_without_fields


class _Examiner:
    """Examines files one after another in one process. A fault, or a bug in slicedrift, costs only that file."""

    def __init__(self, task: ExamineFiles) -> None:
        self._task = task
        self._sources = SourceFiles(task.files)
        self._reader = EmmettReader(self._sources)
        self._packages = PackageVersions(task.root)

    def examine(self, path: str) -> ExaminedFile:
        file, declared = self._reader.read_with_declared(path)
        if file.broken:
            return ExaminedFile(file, FileSummary(path))  # the analysis reports it
        try:
            summary = self._summary(file, declared)
        except BrokenFile as error:
            summary = FileSummary(path, broken=error)
        except Exception as error:
            summary = FileSummary(path, broken=blame_on_bug(error))
        return ExaminedFile(file, summary)

    def _summary(self, file: TestFile, declared: list[Declared]) -> FileSummary:
        resolver = resolver_for_tests(self._sources)  # one for each file, as it keeps every tree that it has seen
        path = file.path
        under_vitest = self._packages.uses(path, "vitest") or b"vitest" in (resolver.root(path).node.text or b"")
        context = RuleContext(
            resolver, ActionFinder(resolver), self._packages.emmett(path), under_vitest, self._task.has_fields
        )
        examination = examine_declared(context, path, declared, file.scenarios, self._task.rules_off)
        return summarize(resolver, examination, self._task.rules_with_set_severity)
