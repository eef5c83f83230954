"""Adding pins to a test file. Nothing else in it changes: not its line ends, and not its encoding."""

import re
from pathlib import Path

from slicedrift.commands.pin.wanted_pins import Pin
from slicedrift.core.encoding import encode_like, lines_with_ends
from slicedrift.core.files import MAX_SOURCE_BYTES
from slicedrift.core.steps import Scenario
from slicedrift.frontends.registry import TestReader
from slicedrift.project.disk_files import DiskFiles
from slicedrift.project.opening import Project
from slicedrift.project.writing import stays_inside, write_file

_LINE_END = re.compile(r"\r\n|\r|\n")
_PIN_ALONE = re.compile(r"\s*(?://|#)\s*@spec\b")


class _WithOneFileChanged(DiskFiles):
    """The project as it would be after an edit."""

    def __init__(self, root: Path, path: str, content: bytes) -> None:
        super().__init__(root)
        self._changed = path, content

    def read(self, path: str, limit: int) -> bytes:
        return self._changed[1] if path == self._changed[0] else super().read(path, limit)


def write_pins(project: Project, path: str, pins: list[Pin], dry_run: bool) -> list[Pin]:
    """The pins of one file, each with its obstacle if it was not written."""
    if not stays_inside(project.root, path):
        return [pin._replace(obstacle="its file is a link that leads out of the project") for pin in pins]
    original = content = project.files.read(path, MAX_SOURCE_BYTES)
    scenarios = _read(project, path, content)
    results = []
    # From the last test up, so that the lines of the others stay as they are.
    for pin in sorted(pins, key=lambda pin: -pin.test.line):
        if pin.obstacle is None:
            edited = _with_pin(content, path, pin)
            read_again = _read(project, path, edited)
            if _has_only_this_pin_more(scenarios, read_again, pin):
                content, scenarios = edited, read_again
            else:
                pin = pin._replace(obstacle="a comment above its line would not pin this test alone")
        results.append(pin)
    if content != original and not dry_run:
        write_file((project.root / path).resolve(), content)
    return results[::-1]


def _read(project: Project, path: str, content: bytes) -> tuple[Scenario, ...]:
    files = _WithOneFileChanged(project.root, path, content)
    return TestReader(files, project.inventory.walked_files).read(path).scenarios


def _with_pin(content: bytes, path: str, pin: Pin) -> bytes:
    """It takes the place of a pin in the line above."""
    lines = lines_with_ends(content)
    position = pin.test.line - 1
    own_line = lines[position]
    indent = own_line[: len(own_line) - len(own_line.lstrip(" \t"))]
    line_end = _LINE_END.search(own_line) or _LINE_END.search(lines[0])
    comment = "#" if path.endswith(".py") else "//"
    has_a_pin = position > 0 and bool(_PIN_ALONE.match(lines[position - 1]))
    new_line = f"{indent}{comment} @spec {pin.spec.id}" + (line_end.group() if line_end else "\n")
    lines[position - has_a_pin : position] = [new_line]
    return encode_like(content, "".join(lines))


def _has_only_this_pin_more(before: tuple[Scenario, ...], after: tuple[Scenario, ...], pin: Pin) -> bool:
    """The test may share its line with a suite, and an id may hold a line break."""
    if [(one.title, one.steps) for one in before] != [(one.title, one.steps) for one in after]:
        return False
    own = [new for old, new in zip(before, after, strict=True) if _is_of_the_test(old, pin.test)]
    others_stay = all(
        old.spec_pin == new.spec_pin
        for old, new in zip(before, after, strict=True)
        if not _is_of_the_test(old, pin.test)
    )
    return others_stay and pin.spec.id in [scenario.spec_pin for scenario in own]


def _is_of_the_test(scenario: Scenario, test: Scenario) -> bool:
    return scenario.line == test.line and (scenario.end_line > scenario.line or scenario.title == test.title)
