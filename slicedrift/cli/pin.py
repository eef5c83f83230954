"""`slicedrift pin`."""

from pathlib import Path

import click

from slicedrift.cli import options
from slicedrift.cli.console import complain, say
from slicedrift.cli.exit_codes import NOT_JUDGED, exit_code_of
from slicedrift.cli.file_argument import name_and_line, path_in_project
from slicedrift.cli.scope import Scope
from slicedrift.commands.pin.pin_writing import write_pins
from slicedrift.commands.pin.wanted_pins import Pin, pins_for_other_titles, requested_pin
from slicedrift.core.errors import UsageError
from slicedrift.core.grouping import grouped
from slicedrift.core.paths import from_working_folder
from slicedrift.core.text import count
from slicedrift.project.opening import Project
from slicedrift.reports.wording import place, printable


@click.command("pin")
@click.argument("arguments", metavar="[PATH]... | FILE:LINE SPEC", nargs=-1)
@options.slice_names
@click.option("--dry-run", is_flag=True, help="Say what would be pinned, and write nothing.")
@options.root
@options.slices
@options.jobs
@options.debug
def command(
    arguments: tuple[str, ...],
    slice_names: tuple[str, ...],
    dry_run: bool,
    root: Path | None,
    slices: Path | None,
    jobs: int | None,
) -> int:
    """Tie tests to their specs with a comment.

    Writes `@spec <id>` above each test that covers a spec with another title, so that the pair survives later edits.
    With FILE:LINE and a SPEC, which is an id or a title, it pins that one test.

    \b
    Examples:
      slicedrift pin --dry-run
      slicedrift pin src/slices/PlanVacation
      slicedrift pin src/slices/PlanVacation/PlanVacation.test.ts:31 "Overlapping vacation"
    """
    scope = Scope(tuple(map(Path, arguments)), root, slices, jobs=jobs, slice_names=slice_names)
    name, line = name_and_line(arguments[0] if arguments else "")
    if line is None:
        return _pin_all(scope, dry_run)
    if len(arguments) != 2:
        raise UsageError(f"{arguments[0]} needs one SPEC after it: an id, or a title in quotes")
    file = Path(name)
    judgement = scope._replace(paths=[file]).judge().judgements[0]
    path = path_in_project(file, judgement.project)
    [pin] = _write(judgement.project, [requested_pin(judgement, path, line, arguments[1])], dry_run)
    return NOT_JUDGED if pin.obstacle else 0


def _pin_all(scope: Scope, dry_run: bool) -> int:
    result = scope.judge()
    pins = []
    for judgement in result.judgements:
        pins += _write(judgement.project, list(pins_for_other_titles(judgement)), dry_run)
    for finding in result.unjudged:
        complain(f"{place(finding)}: {finding.message}")
    written = count(sum(pin.obstacle is None for pin in pins), "test")
    closing = f"{written} would be pinned." if dry_run else f"{written} pinned."
    say([closing if pins else "No test covers a spec with another title, so there is nothing to pin."])
    return exit_code_of(result)


def _write(project: Project, pins: list[Pin], dry_run: bool) -> list[Pin]:
    by_file = grouped(pins, lambda pin: [pin.test.file])
    results = [pin for path in sorted(by_file) for pin in write_pins(project, path, by_file[path], dry_run)]
    say(printable(_in_words(project, pin, dry_run)) for pin in results)
    return results


def _in_words(project: Project, pin: Pin, dry_run: bool) -> str:
    test = f"{from_working_folder(project.root / pin.test.file)}:{pin.test.line} '{pin.test.title}'"
    if pin.obstacle:
        return f"not pinned: {test}, because {pin.obstacle}"
    return f"{'would pin' if dry_run else 'pinned'} {test} to '{pin.spec.title}' (@spec {pin.spec.id})"
