"""A file's plan as text and as JSON."""

from collections.abc import Iterator
from typing import Any

from slicedrift.audit.file_plan.input_kinds import INPUT_KINDS
from slicedrift.audit.file_plan.planning import CalledFor, FilePlan
from slicedrift.core.jsonio import dump_json
from slicedrift.core.text import count
from slicedrift.reports.terminal import Terminal

VERSION = 1
_MOST_FILES = 3


def plan_document(format_: str, plan: FilePlan, verbose: bool) -> bytes:
    if format_ == "json":
        return dump_json(plan_as_json(plan))
    return "".join(f"{line}\n" for line in plan_lines(plan, Terminal(verbose=verbose))).encode()


def plan_as_json(plan: FilePlan) -> dict[str, Any]:
    """Under `schemas/file-plan.schema.json`."""
    return {
        "version": VERSION,
        "file": plan.file,
        "kind": plan.kind,
        "guessed": plan.is_guessed,
        "needs": [need._asdict() for need in plan.needs],
        "other_tests": plan.other_tests,
        "test_files": plan.test_files,
        "unread": [{"file": path, "cause": cause} for path, cause in plan.unread.items()],
    }


def plan_lines(plan: FilePlan, screen: Terminal) -> Iterator[str]:
    heading = f"Test plan for {screen.paint(plan.file, 'bold')}, {INPUT_KINDS[plan.kind].description}"
    if plan.is_guessed:
        heading += screen.paint("  (if it is not, pass --as KIND)", "dim")
    yield heading
    for need in plan.needs:
        yield from _need(need, screen)
    if plan.other_tests:
        yield from _listed("  tests of other kinds".ljust(32), plan.other_tests, screen)
    for path, cause in plan.unread.items():
        yield screen.paint(f"  {path} was not searched: {cause}.", "error")
    yield plan_closing_line(plan)


def plan_closing_line(plan: FilePlan) -> str:
    met = sum(bool(need.files) for need in plan.needs)
    return (
        f"{met} of {count(len(plan.needs), 'kind')} of test in place; {count(plan.test_files, 'test file')} searched."
    )


def _need(need: CalledFor, screen: Terminal) -> Iterator[str]:
    if need.files:
        yield from _listed(
            f"  {need.priority:<6} {screen.paint('has    ', 'good')} {need.kind:<15}", need.files, screen
        )
        return
    # The other reasons only repeat the heading.
    reason = need.reason if need.kind == "security" else ""
    yield f"  {need.priority:<6} {screen.paint('missing', 'warning')} {need.kind:<15}{reason}".rstrip()


def _listed(lead: str, files: list[str], screen: Terminal) -> Iterator[str]:
    shown = files if screen.verbose else files[:_MOST_FILES]
    for path in shown:
        yield lead + screen.paint(path)
        lead = " " * 32
    if len(shown) < len(files):
        yield lead + screen.paint(f"and {len(files) - len(shown):,} more, which --verbose shows", "dim")
