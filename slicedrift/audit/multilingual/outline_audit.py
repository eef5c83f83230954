"""The audit of some test files of one project, in whichever of these languages."""

import re
from collections.abc import Mapping

from slicedrift.audit.multilingual.audited_languages import BATS, AuditedLanguage, audited_language, callable_from
from slicedrift.audit.multilingual.bats_scores import bats_score
from slicedrift.audit.multilingual.helper_index import HelperIndex
from slicedrift.audit.multilingual.outline_rules import OutlineRules
from slicedrift.audit.multilingual.outline_task import OutlineFiles
from slicedrift.audit.multilingual.outlines import FileOutline
from slicedrift.audit.scores import FileScore
from slicedrift.audit.summary import FileSummary
from slicedrift.core.errors import BrokenFile
from slicedrift.core.findings import Finding
from slicedrift.core.grouping import grouped
from slicedrift.core.paths import base_name
from slicedrift.core.steps import TestFile
from slicedrift.frontends.reading import ReadOptions, read_each
from slicedrift.project.opening import Project

_LOADED = re.compile(r"^\s*(?:load|source|\.)\s+.*?([\w-]+)(?:\.bash|\.sh)?[\"']?\s*$", re.MULTILINE)


def audit_outlines(
    project: Project, paths: list[str], read_by_check: Mapping[str, TestFile], options: ReadOptions, needs_scores: bool
) -> tuple[list[FileSummary], dict[str, FileScore]]:
    """The summary of each file, and the scores of the BATS files, which have their own list."""
    summaries, scores = [], {}
    for language, own_paths in grouped(paths, lambda path: filter(None, [audited_language(path)])).items():
        outlines = _with_helpers(project, language, own_paths, options)
        helpers = HelperIndex(outlines.values(), language.has_methods)
        for path in own_paths:
            file = outlines[path]
            scenarios = read_by_check[path].scenarios if path in read_by_check else ()
            summary = OutlineRules(file, language, project.settings, helpers.may_check).summary(scenarios)
            if file.damaged_line:
                summary = _without_score(summary, file.damaged_line, language, needs_scores)
            summaries.append(summary)
            if language is BATS and summary.tests:
                scores[path] = bats_score(file, summary, _loaded_by(file, outlines), project.files.is_file)
    return summaries, scores


def _without_score(file: FileSummary, line: int, language: AuditedLanguage, needs_score: bool) -> FileSummary:
    """Every grammar refuses some valid code. So this stops only a gate on scores, which would else pass unseen."""
    cause = f"has a syntax error, or syntax that the {language.name} grammar does not know"
    advice = "Fix the error, or write that code in another way."
    if needs_score:
        return FileSummary(file.path, findings=file.findings, broken=BrokenFile(f"it {cause}", line, advice))
    problem = f"The code from this line on {cause}. Tests there are not judged, and the file gets no score."
    unreadable = Finding("unreadable-test", problem, advice, file=file.path, line=line)
    return FileSummary(file.path, findings=(*file.findings, unreadable))


def _with_helpers(
    project: Project, language: AuditedLanguage, paths: list[str], options: ReadOptions
) -> dict[str, FileOutline]:
    near_tests = [
        path
        for other in callable_from(language)
        for path in filter(other.may_hold_helpers, project.inventory.walked_files)
    ]
    wanted = sorted({*paths, *near_tests})
    return dict(zip(wanted, read_each(OutlineFiles(project.files), wanted, options), strict=True))


def _loaded_by(file: FileOutline, outlines: dict[str, FileOutline]) -> list[FileOutline]:
    names = set(_LOADED.findall(file.text))
    return [one for path, one in outlines.items() if not one.tests and base_name(path).partition(".")[0] in names]
