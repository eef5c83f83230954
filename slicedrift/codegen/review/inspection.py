"""What an inspection finds in a file, and how that is marked in it and scored."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from slicedrift.codegen.draft import LOW, Draft
from slicedrift.core.steps import Spec
from slicedrift.core.text import shorten
from slicedrift.reports.wording import printable

_SAID = re.compile(r"(?://|#)[ \t]*(?:CONFIDENCE:[ \t]*low\b[ \t:-]*|(MISSING):[ \t]*)(.*)", re.IGNORECASE)
_POINTS = {"selector": 30, "vague": 20}
_OF_A_HELPER = ("selector", "page", "step", "said")
"""These kinds do not break the file, so they count only against the tests that reach them."""


class Fault(NamedTuple):
    kind: str
    """Such as `syntax`, `compile`, `import`, `missing` or `weak`. `said` is a doubt that no repair could end."""
    text: str
    line: int | None = None
    """One outside every test counts against them all."""


class Case(NamedTuple):
    title: str
    lines: range
    code: str = ""
    """Its own and that of its helpers and constants, without comments and titles."""
    uses: frozenset[int] = frozenset()
    """The lines of those helpers."""
    suite: str = ""
    """The title of the suite that it is in."""


class Inspection(NamedTuple):
    text: str
    cases: list[Case]
    faults: list[Fault]
    unchecked: str = ""
    """Why the compiler was not asked."""

    @property
    def why_unusable(self) -> str | None:
        """Such a file would break the suite, or add nothing to it."""
        broken = next((fault for fault in self.faults if fault.kind == "syntax"), None)
        return (
            f"the reply does not parse: {shorten(broken.text, 200)}"
            if broken
            else None
            if self.cases
            else "the reply holds none of what was asked for"
        )

    @property
    def badness(self) -> tuple[int, ...]:
        return bool(self.why_unusable), sum(fault.kind == "missing" for fault in self.faults), len(self.faults)

    def faults_of(self, case: Case) -> list[Fault]:
        def counts(fault: Fault) -> bool:
            if fault.kind in _OF_A_HELPER and any(fault.line in other.uses for other in self.cases):
                return fault.line in case.lines or fault.line in case.uses
            return fault.line in case.lines or not any(fault.line in other.lines for other in self.cases)

        return [fault for fault in self.faults if fault.kind not in ("missing", "extra") and counts(fault)]


def own_doubts(text: str) -> Iterator[Fault]:
    for number, line in enumerate(text.split("\n"), 1):
        if said := _SAID.search(line):
            reason = said[2].strip() or "no reason is given"
            yield Fault(
                "said",
                f"it needs what was not given: {reason}" if said[1] else f"the model doubts it: {reason}",
                number,
            )


def with_leading_comments(lines: list[str], first: int, last: int) -> range:
    """A comment right above a test is about that test."""
    while first > 1 and _SAID.match(lines[first - 2].strip()):
        first -= 1
    return range(first, last + 1)


def drafted(inspection: Inspection, case: Case, spec: Spec, path: str) -> Draft:
    """As `generate` scores and reports its own."""
    faults = list({(fault.kind, fault.text): fault for fault in inspection.faults_of(case)}.values())
    draft = Draft("", spec, case.title, file=path, lines=case.lines)
    draft.compile_errors = None if inspection.unchecked else [one.text for one in faults if one.kind == "compile"]
    draft.deductions = [(30, one.text) for one in faults if one.kind == "import"]
    draft.deductions += [(_POINTS[one.kind], one.text) for one in faults if one.kind in _POINTS]
    draft.doubts = [one.text for one in faults if one.kind in ("weak", "step", "page", "said")]
    return draft


def marked(inspection: Inspection, sign: str, notes: Mapping[Case, str]) -> tuple[str, Callable[[range], range]]:
    """The text with each test's note and faults above it, and where lines have moved to."""
    lines, above = inspection.text.split("\n"), dict[int, list[str]]()
    for case in inspection.cases:
        extra = [fault for fault in inspection.faults if fault.kind == "extra" and fault.line in case.lines]
        faults = (fault.text for fault in inspection.faults_of(case) + extra if fault.kind != "vague")
        texts = [*filter(None, [notes.get(case)]), *(f"{LOW} - {shorten(text, 300)}" for text in dict.fromkeys(faults))]
        first = lines[case.lines[0] - 1]
        indent = first[: len(first) - len(first.lstrip())]
        above.setdefault(case.lines[0], []).extend(
            f"{indent}{sign} {printable(text).replace('*/', '* /')}" for text in texts
        )

    def moved(old: range) -> range:
        shift = sum(len(added) for number, added in above.items() if number <= old[0])
        return range(old[0] + shift, old[-1] + shift + 1)

    return "\n".join(one for number, line in enumerate(lines, 1) for one in (*above.get(number, ()), line)), moved
