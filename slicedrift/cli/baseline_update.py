"""`slicedrift check --update-baseline` and `--prune-baseline`."""

from slicedrift import api
from slicedrift.cli.console import complain, progress_bar, say, terminal
from slicedrift.cli.exit_codes import exit_code_of
from slicedrift.cli.scope import Scope
from slicedrift.core.errors import UsageError
from slicedrift.core.paths import relative
from slicedrift.core.text import count
from slicedrift.drift.results import Analysis
from slicedrift.history.baseline import BASELINE_FILE, baseline_text, pruned, recordable
from slicedrift.project.writing import write_file
from slicedrift.reports.wording import printable


def update(scope: Scope, with_notes: bool) -> int:
    result = _check_everything(scope, "--update-baseline", reads_baseline=False)
    if not result.complete:
        return _leave_as_it_is(result)
    said = []
    for judgement in result.judgements:
        file = judgement.project.root / BASELINE_FILE
        findings = recordable(judgement.findings, with_notes)
        if findings or file.exists():
            write_file(file, baseline_text(findings))
            recorded = f"Recorded {count(len(findings), 'finding')} in {relative(file, result.root)}."
            said.append(f"{recorded} Commit it: `check` now fails only on new ones.")
    say(map(printable, said or ["There are no findings, so no baseline is needed."]))
    return exit_code_of(result)


def prune(scope: Scope) -> int:
    result = _check_everything(scope, "--prune-baseline", reads_baseline=True)
    if not result.complete:
        return _leave_as_it_is(result)
    said = []
    for judgement in result.judgements:
        file = judgement.project.root / BASELINE_FILE
        if file.exists():
            content, dropped = pruned(judgement)
            if dropped:
                write_file(file, content)
            said.append(f"Dropped {count(dropped, 'line')} from {relative(file, result.root)}.")
    say(map(printable, said or ["There is no baseline to prune."]))
    return exit_code_of(result)


def _check_everything(scope: Scope, option: str, reads_baseline: bool) -> Analysis:
    """From a part of the project, a baseline would lose the lines of the rest."""
    with progress_bar() as progress:
        result = api.check(**scope.arguments, baseline=reads_baseline, progress=progress)
    for judgement in result.judgements:
        if not judgement.project.is_wholly_selected:
            raise UsageError(f"{option} works on a whole project: give it no PATH, or a project's root")
        if (judgement.project.root / BASELINE_FILE).exists() and judgement.blind_spots.out_of_sight.tests:
            path, cause, advice, _ = judgement.blind_spots.out_of_sight.tests[0]
            raise UsageError(f"{option} needs the whole project, and {path} is out of sight: {cause}. {advice}")
    return result


def _leave_as_it_is(result: Analysis) -> int:
    say(terminal().findings(result, result.unjudged))
    complain("the baseline is left as it is, because some input could not be judged")
    return exit_code_of(result)
