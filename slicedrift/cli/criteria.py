"""`slicedrift generate --criteria`."""

from pathlib import Path

from slicedrift.analysis import judge
from slicedrift.cli.console import complain, say, terminal
from slicedrift.cli.exit_codes import FAILED, NOT_JUDGED
from slicedrift.cli.scope import Scope
from slicedrift.codegen import handoff
from slicedrift.codegen.confidence import score
from slicedrift.codegen.frameworks import framework_named
from slicedrift.codegen.outputs import slug
from slicedrift.codegen.pipeline import Generated, carry_out, plan_for, scored
from slicedrift.codegen.planning import Order
from slicedrift.codegen.style import RUNNER_MODULES, comment
from slicedrift.commands.generate.criteria_as_specs import NotInModel, as_spec
from slicedrift.commands.generate.criteria_by_model import Writer
from slicedrift.commands.generate.criteria_file import Criterion, read_criteria
from slicedrift.core.rules import UNJUDGED
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.results import Analysis
from slicedrift.frontends.reading import ReadOptions
from slicedrift.llm.drafting import Drafter
from slicedrift.llm.endpoint import NoModel
from slicedrift.project.writing import refuse_design, write_file
from slicedrift.toolchain.codebase import Codebase
from slicedrift.workspace import Workspace


def generate(
    scope: Scope, file: Path, framework_name: str | None, dry_run: bool, run: bool, report: Path | None
) -> int:
    if report:
        refuse_design(report)
    criteria, (project, chosen), screen = read_criteria(file), scope.one_project(), terminal()
    judgement, code = judge(Workspace(project), ReadOptions(jobs=None)), Codebase(project)
    if broken := [finding for finding in judgement.findings if finding.rule in UNJUDGED]:
        say(
            [*screen.findings(Analysis([judgement]), broken), "Nothing is generated while some input cannot be judged."]
        )
        return NOT_JUDGED
    framework = framework_named(framework_name, code)
    lines = {
        line.strip().lstrip("/# ")
        for path in {*framework.tests, *project.inventory.tests}
        for line in code.text(path).splitlines()
    }
    open_ = [one for one in criteria if comment(one.mark).lstrip("/# ") not in lines]
    order, free, remarks = _sorted(open_, judgement, framework_name)

    drafter, no_model = None, None
    try:
        drafter = (
            Drafter(project, f"writing {', '.join(one.id for one in free[:5])}{' and others' * (len(free) > 5)}")
            if free
            else None
        )
    except NoModel as error:
        no_model = error
    plan = plan_for(judgement, order)
    if dry_run:
        say(
            line
            for path, text in plan.files.items()
            for line in handoff.diff(path, text.old_lines, text.assembled()[0])
        )
    else:
        carry_out(plan, None, write_file, run)
    tests, remarks, rejected = scored(plan, str), remarks + plan.remarks, {}
    if drafter:
        writer = Writer(drafter, framework, slug(file.stem), chosen)
        writer.write(free, None if dry_run else write_file)
        say(
            line for path, text in writer.files.items() if dry_run for line in handoff.diff(path, [], text.splitlines())
        )
        if run:
            writer.run()
        tests += [Generated(draft, score(draft), draft.file) for draft in writer.drafts]
        rejected = writer.rejected
        remarks += (
            writer.remarks + [f"No test for {id_}: {why}." for id_, why in rejected.items()] + drafter.closing_lines()
        )
    say(
        handoff.as_text(
            screen, tests, remarks, dry_run, "No test was written." if open_ else "Every criterion has a test."
        )
    )
    if report:
        write_file(report, handoff.as_markdown(tests, remarks, project.root).encode())
    if no_model:
        complain(str(no_model))
    if no_model or (drafter and drafter.model.stopped):
        return NOT_JUDGED
    return FAILED if rejected or any(test.draft.outcome in ("disagrees", "could not run") for test in tests) else 0


def _sorted(
    criteria: list[Criterion], judgement: Judgement, framework: str | None
) -> tuple[Order, list[Criterion], list[str]]:
    """Those that need no language model, the others, and why some of those do."""
    order, free, remarks = Order({}, framework if framework in RUNNER_MODULES else None), [], []
    for criterion in criteria:
        try:
            found = as_spec(criterion, judgement.model)
        except NotInModel as reason:
            found = None
            remarks.append(f"{criterion.id} counts as free text: {reason}.")
        if found:
            order.specs.setdefault(found[0], []).append(found[1])
        else:
            free.append(criterion)
    return order, free, remarks
