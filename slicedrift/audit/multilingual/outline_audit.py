"""The audit of some test files of one project, in whichever of these languages."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import NamedTuple

from slicedrift.audit.multilingual.audited_languages import BATS, AuditedLanguage, audited_language, callable_from
from slicedrift.audit.multilingual.bats_scores import bats_score
from slicedrift.audit.multilingual.helper_index import HelperIndex
from slicedrift.audit.multilingual.outline_rules import OutlineRules
from slicedrift.audit.multilingual.outline_task import OutlineFiles
from slicedrift.audit.multilingual.outlines import FileOutline
from slicedrift.audit.scores import FileScore
from slicedrift.audit.summary import FileSummary
from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_SOURCE_BYTES
from slicedrift.core.findings import Finding
from slicedrift.core.grouping import grouped
from slicedrift.core.paths import base_name
from slicedrift.core.steps import TestFile
from slicedrift.frontends.reading import ReadOptions, read_each
from slicedrift.frontends.registry import tested_name
from slicedrift.project.opening import Project

_THROWS = re.compile(
    rb"^[^#/*\n]*\b(raise|throw|throw new) (?!NotImpl)[A-Z]|\b(errors\.New|fmt\.Errorf)\(", re.MULTILINE
)


class OutlinedResult(NamedTuple):
    """What the audit makes of one file."""

    summary: FileSummary
    own_score: FileScore | None = None
    """For a BATS file, which is not scored on the eight criteria."""


class OutlineAudit:
    """Reads test files with their languages' queries, and applies the rules."""

    def __init__(
        self, project: Project, read_by_check: Mapping[str, TestFile], options: ReadOptions, needs_scores: bool
    ) -> None:
        """`needs_scores` is for a run whose exit code depends on them."""
        self._project = project
        self._read_by_check = read_by_check
        self._options = options
        self._needs_scores = needs_scores

    def results(self, paths: list[str]) -> Iterator[OutlinedResult]:
        """A path in a language that is not read has none."""
        for language, own_paths in grouped(paths, lambda path: filter(None, [audited_language(path)])).items():
            files = self._read(own_paths)
            helpers = HelperIndex(partial(self._with_other_test_code, language, files), language.has_methods)
            yield from (self._result(file, language, helpers) for file in files)

    def _read(self, paths: list[str]) -> list[FileOutline]:
        return read_each(OutlineFiles(self._project.files), paths, self._options)

    def _with_other_test_code(self, language: AuditedLanguage, files: list[FileOutline]) -> list[FileOutline]:
        walked = self._project.inventory.walked_files
        paths = {path for other in callable_from(language) for path in filter(other.may_hold_helpers, walked)}
        read = [file for file in files if file.path in paths or file.tests]
        return read + self._read(sorted(paths.difference(file.path for file in files)))

    def _result(self, file: FileOutline, language: AuditedLanguage, helpers: HelperIndex) -> OutlinedResult:
        scenarios = self._read_by_check[file.path].scenarios if file.path in self._read_by_check else ()
        summary = OutlineRules(file, language, self._project.settings, helpers).summary(scenarios)
        if file.damaged_line:
            return OutlinedResult(self._without_score(summary, file.damaged_line, language))
        if language is BATS and summary.tests:
            return OutlinedResult(summary, bats_score(file, summary, helpers.files, self._project.files.is_file))
        return OutlinedResult(summary._replace(can_refuse=summary.can_refuse or self._subject_throws(file.path)))

    def _subject_throws(self, test_path: str) -> bool:
        """The subject is the one source file that the test file is named after."""
        suffix = test_path.rpartition(".")[2]
        subjects = self._paths_by_name.get(f"{tested_name(test_path)}.{suffix}", [])
        if len(subjects) != 1 or subjects == [test_path]:
            return False
        try:
            return bool(_THROWS.search(to_utf8(self._project.files.read(subjects[0], MAX_SOURCE_BYTES))))
        except BrokenFile:
            return False

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        return grouped(self._project.inventory.walked_files, lambda path: [base_name(path)])

    def _without_score(self, file: FileSummary, line: int, language: AuditedLanguage) -> FileSummary:
        """Every grammar refuses some valid code. So this stops only a gate on scores, which would else pass blindly."""
        cause = f"has a syntax error, or syntax that the {language.name} grammar does not know"
        advice = "Fix the error, or write that code in another way."
        if self._needs_scores:
            return FileSummary(file.path, findings=file.findings, broken=BrokenFile(f"it {cause}", line, advice))
        problem = f"The code here {cause}. It is not judged, and the file gets no score."
        unreadable = Finding("unreadable-test", problem, advice, file=file.path, line=line)
        return FileSummary(file.path, findings=(*file.findings, unreadable))
