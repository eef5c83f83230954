"""`slicedrift explain`."""

from pathlib import Path

import click

from slicedrift.cli import options
from slicedrift.cli.console import say, terminal
from slicedrift.cli.exit_codes import exit_code_of
from slicedrift.cli.file_argument import name_and_line, path_in_project
from slicedrift.cli.scope import Scope
from slicedrift.core.errors import UsageError
from slicedrift.core.rules import RULES
from slicedrift.core.spelling import suggestion
from slicedrift.drift.results import Analysis
from slicedrift.frontends.reading import ReadOptions
from slicedrift.frontends.registry import is_source_file, is_test_file
from slicedrift.project.opening import Project
from slicedrift.reports.explanation import (
    Explained,
    explain_declaration,
    explain_rule,
    explain_test,
    list_rules,
    tests_in,
)
from slicedrift.reports.source_sides import blocks_in_file
from slicedrift.workspace import Workspace


@click.command("explain")
@click.argument("subject", metavar="[RULE | FILE[:LINE]]", required=False)
@options.root
@options.slices
@options.debug
def command(subject: str | None, root: Path | None, slices: Path | None) -> int:
    """Say what a rule means, or how a test or a source file was read.

    With no argument, it lists the rules.

    \b
    Examples:
      slicedrift explain changed-spec
      slicedrift explain src/slices/ActivateShift/ActivateShift.test.ts
      slicedrift explain src/slices/ActivateShift/ActivateShift.test.ts:25
      slicedrift explain src/events.ts
    """
    if subject is None:
        say(list_rules(terminal()))
        return 0
    if subject in RULES:
        say(explain_rule(terminal(), RULES[subject]))
        return 0
    file, line = _file_and_line(subject)
    scope = Scope([file], root, slices)
    if is_test_file(file.as_posix()):
        return _explain_tests(file, line, scope.judge())
    return _explain_source(file, line, scope.projects()[0])


def _file_and_line(subject: str) -> tuple[Path, int | None]:
    name, line = name_and_line(subject)
    if not is_test_file(name) and not is_source_file(name):
        raise UsageError(f"'{subject}' is no rule, no test file and no source file. {suggestion(subject, RULES)}")
    return Path(name), line


def _explain_source(file: Path, line: int | None, project: Project) -> int:
    screen = terminal()
    path = path_in_project(file, project)
    source = Workspace(project).source_against_board(ReadOptions(jobs=None)).source
    read = next((one for one in source.files if one.path == path), None)
    if read is None:
        raise UsageError(f"{file} is not read: it is hidden, built, excluded, or ignored by git")
    blocks = blocks_in_file(source, read)
    if line is not None and (above := [block.line for block in blocks if (block.line or 0) <= line]):
        blocks = [block for block in blocks if block.line == above[-1]]
    say(text for block in blocks for text in explain_declaration(screen, block))
    if read.broken:
        place = f"{path}:{read.broken.line}" if read.broken.line else path
        say([screen.paint(f"{place} cannot be read: {read.broken.cause}.")])
    elif not blocks:
        say([screen.paint(f"{path} declares no command, event, read model, decider, projection or reactor.")])
    return 0


def _explain_tests(file: Path, line: int | None, result: Analysis) -> int:
    screen = terminal()
    (judgement,) = result.judgements
    path = path_in_project(file, judgement.project)
    tests = tests_in(judgement, path)
    if tests and line is not None:
        tests = _at_line(tests, file, line)
    say(text for test in tests for text in explain_test(screen, *test))
    say(screen.findings(result, result.unjudged))
    if not tests and result.complete:
        only = " whose title starts with `spec:`" if judgement.project.settings.require_prefix else ""
        say([screen.paint(f"{path} has no test{only}.")])
    return exit_code_of(result)


def _at_line(tests: list[Explained], file: Path, line: int) -> list[Explained]:
    chosen = [test for test in tests if test[0].scenario.line <= line <= test[0].scenario.end_line]
    if not chosen:
        starts = sorted({test[0].scenario.line for test in tests})[:20]
        raise UsageError(f"{file} has no test at line {line}. Its tests start at: {', '.join(map(str, starts))}.")
    return chosen
