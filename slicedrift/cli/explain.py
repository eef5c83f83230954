"""`slicedrift explain`."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

from slicedrift import analysis
from slicedrift.cli.console import say, terminal
from slicedrift.cli.options import Debug, Root, Slices
from slicedrift.cli.outcome import finish
from slicedrift.core.errors import UsageError
from slicedrift.core.files import relative
from slicedrift.core.rules import RULES, UNJUDGED
from slicedrift.core.settings import suggestion
from slicedrift.project.inventory import is_test_file


def explain(
    subject: Annotated[
        str | None,
        typer.Argument(metavar="[RULE | FILE[:LINE]]", show_default=False, help="Default: list the rules."),
    ] = None,
    root: Root = None,
    slices: Slices = None,
    debug: Debug = False,
) -> None:
    """Say what a rule means, or how a test was read, placed and paired.

    \b
    Examples:
      slicedrift explain changed-spec
      slicedrift explain src/slices/ActivateShift/ActivateShift.test.ts
      slicedrift explain src/slices/ActivateShift/ActivateShift.test.ts:25
    """
    from slicedrift.reports.explanation import explain_rule, list_rules

    if subject is None or subject in RULES:
        say(explain_rule(terminal(), RULES[subject]) if subject else list_rules(terminal()))
        return
    numbered = None if os.path.exists(subject) else re.fullmatch(r"(.+?):(\d{1,9})(:\d+)?", subject)
    name, line = (numbered[1], int(numbered[2])) if numbered else (subject, None)
    if not is_test_file(name):
        raise UsageError(f"'{subject}' is neither a rule nor a test file. {suggestion(subject, RULES)}")
    _explain_file(Path(name), line, root, slices)


def _explain_file(file: Path, line: int | None, root: Path | None, slices: Path | None) -> None:
    from slicedrift.reports.explanation import explain_test, tests_in

    result, screen = analysis.check([file], root=root, slices=slices, jobs=None), terminal()
    (judgement,) = result.judgements
    path = relative(file.absolute().parent.resolve() / file.name, judgement.project.root)
    tests = tests_in(judgement, path)
    chosen = [test for test in tests if line is None or test[0].scenario.line <= line <= test[0].scenario.end_line]
    if tests and not chosen:
        starts = ", ".join(map(str, sorted({test[0].scenario.line for test in tests})[:20]))
        raise UsageError(f"{file} has no test at line {line}. Its tests start at: {starts}.")
    say(text for test in chosen for text in explain_test(screen, *test))
    say(screen.findings(result, [finding for finding in result.findings if finding.rule in UNJUDGED]))
    if not tests and result.complete:
        only = " whose title starts with `spec:`" if judgement.project.settings.require_prefix else ""
        say([screen.paint(f"{path} has no test{only}.")])
    finish(result)
