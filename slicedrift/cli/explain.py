"""`slicedrift explain`."""

import os
import re
from pathlib import Path

import click

from slicedrift.cli import options
from slicedrift.cli.console import say, terminal
from slicedrift.cli.exit_codes import exit_code_of
from slicedrift.cli.scope import Scope
from slicedrift.core.errors import UsageError
from slicedrift.core.paths import relative
from slicedrift.core.rules import RULES
from slicedrift.core.spelling import suggestion
from slicedrift.drift.results import Analysis
from slicedrift.frontends.registry import is_test_file
from slicedrift.reports.explanation import Explained, explain_rule, explain_test, list_rules, tests_in


@click.command("explain")
@click.argument("subject", metavar="[RULE | FILE[:LINE]]", required=False)
@options.root
@options.slices
@options.debug
def command(subject: str | None, root: Path | None, slices: Path | None) -> int:
    """Say what a rule means, or how a test was read and paired.

    With no argument, it lists the rules.

    \b
    Examples:
      slicedrift explain changed-spec
      slicedrift explain src/slices/ActivateShift/ActivateShift.test.ts
      slicedrift explain src/slices/ActivateShift/ActivateShift.test.ts:25
    """
    if subject is None:
        say(list_rules(terminal()))
        return 0
    if subject in RULES:
        say(explain_rule(terminal(), RULES[subject]))
        return 0
    file, line = _file_and_line(subject)
    return _explain_file(file, line, Scope([file], root, slices).judge())


def _file_and_line(subject: str) -> tuple[Path, int | None]:
    """A column may follow the line, as editors write it."""
    name, line = subject, None
    with_line = re.fullmatch(r"(.+?):(\d{1,9})(:\d+)?", subject)
    if with_line and not os.path.exists(subject):
        name, line = with_line[1], int(with_line[2])
    if not is_test_file(name):
        raise UsageError(f"'{subject}' is neither a rule nor a test file. {suggestion(subject, RULES)}")
    return Path(name), line


def _explain_file(file: Path, line: int | None, result: Analysis) -> int:
    screen = terminal()
    (judgement,) = result.judgements
    path = relative(file.absolute().parent.resolve() / file.name, judgement.project.root)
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
