"""What an inspection finds in a file, and how that is marked in it and scored."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from slicedrift.codegen.draft import LOW, Draft
from slicedrift.core.steps import Spec
from slicedrift.core.text import shorten
from slicedrift.reports.wording import printable

_DOUBT_COMMENT = re.compile(
    r"(?://|#)[ \t]*(?:CONFIDENCE:[ \t]*low\b[ \t:-]*|(?P<missing>MISSING):[ \t]*)(?P<reason>.*)", re.IGNORECASE
)
_IMPORT_POINTS = 30
_POINTS = {"selector": 30, "vague": 20}
_DOUBTS = ("weak", "step", "page", "said")
_HARMLESS_TO_OTHERS = ("selector", "page", "step", "said")
"""These kinds do not break the file. In a helper, they count only against the tests that use it."""


class Fault(NamedTuple):
    """Something that is wrong with a file that a model wrote."""

    kind: str
    """Such as `syntax`, `compile`, `import`, `missing` or `weak`. `said` is a doubt that no repair could end."""
    text: str
    line: int | None = None
    """A fault outside every test counts against them all."""


class InspectedTest(NamedTuple):
    """One test in an inspected file."""

    title: str
    lines: range
    code: str = ""
    """Its own and that of its helpers and constants, without comments and titles."""
    uses: frozenset[int] = frozenset()
    """The lines of those helpers."""
    suite: str = ""
    """The title of the suite that it is in."""


class Inspection(NamedTuple):
    """A file that a model wrote, with the tests and the faults that were found in it."""

    text: str
    cases: list[InspectedTest]
    faults: list[Fault]
    unchecked: str = ""
    """Why the compiler was not asked."""

    @property
    def why_unusable(self) -> str | None:
        """An unusable file would break the suite, or add nothing to it."""
        for fault in self.faults:
            if fault.kind == "syntax":
                return f"the reply does not parse: {shorten(fault.text, 200)}"
        if not self.cases:
            return "the reply holds none of what was asked for"
        return None

    @property
    def badness(self) -> tuple[int, ...]:
        """A key that sorts the better of two replies first."""
        missing_tests = sum(fault.kind == "missing" for fault in self.faults)
        return bool(self.why_unusable), missing_tests, len(self.faults)

    def faults_of(self, case: InspectedTest) -> list[Fault]:
        return [fault for fault in self.faults if self._counts_against(case, fault)]

    def _counts_against(self, case: InspectedTest, fault: Fault) -> bool:
        if fault.kind in ("missing", "extra"):
            return False
        if fault.line in case.lines:
            return True
        if fault.kind in _HARMLESS_TO_OTHERS and any(fault.line in other.uses for other in self.cases):
            return fault.line in case.uses
        return not any(fault.line in other.lines for other in self.cases)


def own_doubts(text: str) -> Iterator[Fault]:
    """The doubts that the model wrote into comments."""
    for number, line in enumerate(text.split("\n"), 1):
        if comment := _DOUBT_COMMENT.search(line):
            doubt = "it needs what was not given" if comment["missing"] else "the model doubts it"
            reason = comment["reason"].strip() or "no reason is given"
            yield Fault("said", f"{doubt}: {reason}", number)


def with_leading_comments(lines: list[str], first: int, last: int) -> range:
    """A test's line numbers. A doubt in a comment right above a test is about that test."""
    while first > 1 and _DOUBT_COMMENT.match(lines[first - 2].strip()):
        first -= 1
    return range(first, last + 1)


def drafted(inspection: Inspection, case: InspectedTest, spec: Spec, path: str) -> Draft:
    """The test as a draft, so that it is scored and reported like those that `generate` writes itself."""
    faults = dict.fromkeys((fault.kind, fault.text) for fault in inspection.faults_of(case))

    def texts_of(*kinds: str) -> list[str]:
        return [text for kind, text in faults if kind in kinds]

    draft = Draft("", spec, case.title, file=path, lines=case.lines)
    draft.compile_errors = None if inspection.unchecked else texts_of("compile")
    draft.deductions = [(_IMPORT_POINTS, text) for text in texts_of("import")]
    draft.deductions += [(_POINTS[kind], text) for kind, text in faults if kind in _POINTS]
    draft.doubts = texts_of(*_DOUBTS)
    return draft


def marked(
    inspection: Inspection, sign: str, notes: Mapping[InspectedTest, str]
) -> tuple[str, Callable[[range], range]]:
    """The text with each test's note and faults in comments above it, and a function that says where lines moved to."""
    lines = inspection.text.split("\n")
    comments_above: dict[int, list[str]] = {}
    for case in inspection.cases:
        first_line = lines[case.lines[0] - 1]
        indent = first_line.removesuffix(first_line.lstrip())
        comments = comments_above.setdefault(case.lines[0], [])
        for remark in _remarks_on(inspection, case, notes.get(case)):
            comments.append(f"{indent}{sign} {printable(remark).replace('*/', '* /')}")

    def moved(old: range) -> range:
        shift = sum(len(comments) for number, comments in comments_above.items() if number <= old[0])
        return range(old[0] + shift, old[-1] + shift + 1)

    marked_lines: list[str] = []
    for number, line in enumerate(lines, 1):
        marked_lines += [*comments_above.get(number, ()), line]
    return "\n".join(marked_lines), moved


def _remarks_on(inspection: Inspection, case: InspectedTest, note: str | None) -> Iterator[str]:
    if note:
        yield note
    extra = [fault for fault in inspection.faults if fault.kind == "extra" and fault.line in case.lines]
    texts = (fault.text for fault in inspection.faults_of(case) + extra if fault.kind != "vague")
    for text in dict.fromkeys(texts):
        yield f"{LOW} - {shorten(text, 300)}"
