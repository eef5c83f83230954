"""`slicedrift init`."""

from collections.abc import Iterator
from pathlib import Path

import click

from slicedrift import api
from slicedrift.cli import options
from slicedrift.cli.console import progress_bar, say
from slicedrift.cli.scope import Scope
from slicedrift.commands.init.connecting import Connection, connect
from slicedrift.commands.init.wiring import Wire, ci_wires, hook_wires, kit_wires
from slicedrift.core.errors import UsageError
from slicedrift.core.paths import from_working_folder
from slicedrift.core.text import count
from slicedrift.project.git import git_root
from slicedrift.project.opening import Project
from slicedrift.reports.wording import closing_line, printable

_NO_MODEL = (
    "Next: export your board's slices into .slices, or name their folder with `slices` in slicedrift.toml. "
    "With no board yet, `slicedrift extract` prints a model of the code."
)


@click.command("init")
@click.option("--dry-run", is_flag=True, help="Say what would be done, and write nothing.")
@options.root
@options.jobs
@options.debug
def command(dry_run: bool, root: Path | None, jobs: int | None) -> int:
    """Wire slicedrift into your hooks, CI and build kit.

    It creates files, and never changes one: where yours exists, it prints what to add. It ends with a first check.

    \b
    Examples:
      slicedrift init
      slicedrift init --dry-run
    """
    scope = Scope(root=root, jobs=jobs)
    projects = scope.projects()
    own_root = projects[0].root
    top = git_root(own_root)
    hooks = list(hook_wires(top or own_root, own_root))
    systems = list(ci_wires(top or own_root, own_root))
    kits = [wire for project in projects for wire in kit_wires(project.root)]
    say(map(printable, [*_found(projects, top, hooks, systems, kits), ""]))
    for wire in (*hooks, *systems, *kits):
        say(map(printable, _report(wire, connect(wire, top or own_root, dry_run), dry_run)))
    say(map(printable, _first_check(scope)))
    return 0


def _found(
    projects: list[Project], top: Path | None, hooks: list[Wire], systems: list[Wire], kits: list[Wire]
) -> Iterator[str]:
    for project in projects:
        inventory = project.inventory
        model = ", ".join(inventory.trees) or ("beside the code" if inventory.model_files else "none")
        if len(projects) == 1 or inventory.model_files or inventory.tests:
            tests = count(len(inventory.tests), "test file")
            yield f"Project  {from_working_folder(project.root)}: {tests}; model: {model}"
    no_hooks = (
        "none; pre-commit, husky or lefthook can stop drift at the commit" if top else "none: this is no git repository"
    )
    yield f"Hooks    {_names(hooks) or no_hooks}"
    yield f"CI       {_names(systems) or 'none; GitHub Actions and GitLab CI are known'}"
    yield f"Kit      {'a build kit' if kits else 'none'}"


def _names(wires: list[Wire]) -> str:
    return ", ".join(dict.fromkeys(wire.system for wire in wires))


def _report(wire: Wire, connection: Connection, dry_run: bool) -> Iterator[str]:
    file = from_working_folder(wire.file)
    if connection is Connection.IN_PLACE:
        yield f"in place: {file}, for {wire.system}"
        return
    if connection is Connection.CREATED:
        yield f"{'would create' if dry_run else 'created'} {file}, for {wire.system}. {wire.remark}".rstrip()
        return
    what = "Add this to it" if wire.is_a_part else "Take from this what it lacks"
    yield f"{file} is left as it is. {what}, for {wire.system}. {wire.remark}".rstrip()
    yield from ("", *(f"    {line}".rstrip() for line in wire.text.splitlines()), "")


def _first_check(scope: Scope) -> Iterator[str]:
    try:
        with progress_bar() as progress:
            result = api.check(**scope.arguments, progress=progress)
    except UsageError as error:
        yield f"No first check: {error}"
        yield _NO_MODEL
        return
    yield f"First check: {closing_line(result)}"
    if not any(judgement.model.has_designs for judgement in result.judgements):
        yield _NO_MODEL
    elif not result.complete:
        yield "Next: run `slicedrift check`, and mend the files that it cannot judge."
    elif result.fails():
        yield "Next: `slicedrift check` lists the drift, and `slicedrift check --update-baseline` accepts it for now."
    else:
        yield "Next: commit any file that is new. `slicedrift check` lists any drift from now on."
