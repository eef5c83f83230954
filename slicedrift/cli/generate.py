"""`slicedrift generate`."""

from functools import partial
from pathlib import Path

from slicedrift import analysis
from slicedrift.authoring.generate import handoff
from slicedrift.authoring.generate.pipeline import Generated, carry_out, plan_for, scored
from slicedrift.cli.console import progress_bar, say, terminal
from slicedrift.cli.outcome import Scope, exit_code_of
from slicedrift.cli.output import refuse_design, write_file
from slicedrift.core.files import relative
from slicedrift.core.rules import UNJUDGED
from slicedrift.drift.results import rebased


def generate(scope: Scope, dry_run: bool, run: bool, report: Path | None) -> int:
    if report:
        refuse_design(report)
    with progress_bar() as progress:
        result = analysis.judge_all(**scope.arguments, progress=progress)
    screen = terminal()
    if not result.complete:
        # A test that cannot be read may be the very one that would be written.
        say(screen.findings(result, [finding for finding in result.findings if finding.rule in UNJUDGED]))
        say(["Nothing is generated while some input cannot be judged."])
        return exit_code_of(result)
    tests: list[Generated] = []
    remarks: list[str] = []
    for plan in [plan_for(judgement) for judgement in result.judgements]:
        from_root = partial(rebased, relative(plan.code.project.root, result.root))
        if dry_run:
            say(
                line
                for path, text in plan.files.items()
                for line in handoff.diff(from_root(path), text.old_lines, text.assembled()[0])
            )
        else:
            carry_out(plan, analysis.overrides_from(scope.root, scope.slices, None), write_file, run)
        tests += scored(plan, from_root)
        remarks += dict.fromkeys(plan.remarks)
    say(handoff.as_text(screen, tests, remarks, dry_run, "Every spec has a test or a todo. Nothing to write."))
    if report:
        write_file(report, handoff.as_markdown(tests, remarks, result.root).encode())
    return exit_code_of(result, any(test.draft.outcome in ("disagrees", "could not run") for test in tests))
