"""`slicedrift check --update-baseline` and `--prune-baseline`."""

from slicedrift import analysis
from slicedrift.baseline import BASELINE_FILE, baseline_text, pruned, recordable
from slicedrift.cli.console import complain, progress_bar, say, terminal
from slicedrift.cli.outcome import Scope, exit_code_of
from slicedrift.cli.output import write_file
from slicedrift.core.errors import UsageError
from slicedrift.core.files import relative
from slicedrift.core.rules import UNJUDGED
from slicedrift.core.text import count
from slicedrift.drift.results import Analysis
from slicedrift.project.sight import unseen_tests
from slicedrift.reports.wording import printable


def update(scope: Scope, with_notes: bool) -> int:
    result = _check_everything(scope, "--update-baseline", reads_baseline=False)
    said = []
    for judgement in result.judgements if result.complete else ():
        file, findings = judgement.project.root / BASELINE_FILE, recordable(judgement.findings, with_notes)
        if findings or file.exists():
            write_file(file, baseline_text(findings))
            recorded = f"Recorded {count(len(findings), 'finding')} in {relative(file, result.root)}."
            said.append(f"{recorded} Commit it: `check` now fails only on new ones.")
    return _end(result, said or ["There are no findings, so no baseline is needed."])


def prune(scope: Scope) -> int:
    result = _check_everything(scope, "--prune-baseline", reads_baseline=True)
    said = []
    for judgement in result.judgements if result.complete else ():
        file = judgement.project.root / BASELINE_FILE
        if file.exists():
            content, dropped = pruned(judgement)
            if dropped:
                write_file(file, content)
            said.append(f"Dropped {count(dropped, 'line')} from {relative(file, result.root)}.")
    return _end(result, said or ["There is no baseline to prune."])


def _check_everything(scope: Scope, option: str, reads_baseline: bool) -> Analysis:
    """From a part of the project, a baseline would lose the lines of the rest."""
    with progress_bar() as progress:
        result = analysis.check(**scope.arguments, baseline=reads_baseline, progress=progress)
    for project in (judgement.project for judgement in result.judgements):
        if not project.is_wholly_selected:
            raise UsageError(f"{option} works on a whole project: give it no PATH, or a project's root")
        if (project.root / BASELINE_FILE).exists() and (unseen := unseen_tests(project)):
            path, cause, advice = unseen[0]
            raise UsageError(f"{option} needs the whole project, and {path} is out of sight: {cause}. {advice}")
    return result


def _end(result: Analysis, said: list[str]) -> int:
    if result.complete:
        say(map(printable, said))
    else:
        say(terminal().findings(result, [finding for finding in result.findings if finding.rule in UNJUDGED]))
        complain("the baseline is left as it is, because some input could not be judged")
    return exit_code_of(result)
