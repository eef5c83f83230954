"""`slicedrift explain`."""

import os
import re
from pathlib import Path

from slicedrift import analysis
from slicedrift.cli.console import say, terminal
from slicedrift.cli.outcome import Scope, exit_code_of
from slicedrift.core.errors import UsageError
from slicedrift.core.files import relative
from slicedrift.core.rules import RULES, UNJUDGED
from slicedrift.core.settings import suggestion
from slicedrift.core.test_paths import is_test_file
from slicedrift.reports.explanation import explain_rule, explain_test, list_rules, tests_in


def explain(subject: str | None, scope: Scope) -> int:
    if subject is None or subject in RULES:
        say(explain_rule(terminal(), RULES[subject]) if subject else list_rules(terminal()))
        return 0
    numbered = None if os.path.exists(subject) else re.fullmatch(r"(.+?):(\d{1,9})(:\d+)?", subject)
    name, line = (numbered[1], int(numbered[2])) if numbered else (subject, None)
    if not is_test_file(name):
        raise UsageError(f"'{subject}' is neither a rule nor a test file. {suggestion(subject, RULES)}")
    return _explain_file(Path(name), line, scope)


def _explain_file(file: Path, line: int | None, scope: Scope) -> int:
    result, screen = analysis.judge_all(**scope._replace(paths=[file]).arguments), terminal()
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
    return exit_code_of(result)
