"""Markdown that fits a pull-request comment, and so a step summary too."""

import re
from collections.abc import Iterable

from slicedrift.core.findings import Finding
from slicedrift.core.text import shorten
from slicedrift.drift.results import Analysis
from slicedrift.reports.wording import Folded, about, closing_line, folded, outline_of, place, printable, shown

ROOM = 55_000
"""In bytes. A comment on GitHub holds 65,536 characters."""
FINDING_COLUMNS = ["Finding", "Slice", "Where", "What"]

# A zero-width space keeps text from turning into a mention, a reference, a link or an emoji.
_ENTITIES = {
    ":": ":&#8203;",
    "&": "&amp;",
    "<": "&lt;",
    ">": "&gt;",
    "@": "@&#8203;",
    "#": "\\#&#8203;",
    "www.": "www&#8203;.",
}
_SPECIAL = re.compile(r"[&<>@#\\`*_\[\]|~$!]|www\.|:(?=[\w/+-])")
_COMMAND_OR_COMMENT = r"(?:(?://|#) (?:@|slicedrift-)|slicedrift )[\w <>:.-]{1,100}"
_ALIAS = r"[\w \".:/-]{1,100} = \"[\w '(),.:/-]{1,100}\""
_OUR_CODE = re.compile(f"`({_COMMAND_OR_COMMENT}|{_ALIAS})`")


def escaped(text: str) -> str:
    return _SPECIAL.sub(lambda match: _ENTITIES.get(match[0], f"\\{match[0]}"), printable(text))


def code(text: str) -> str:
    """For a table cell, where even code has to escape its bars."""
    plain = printable(text)
    return f"`{plain}`" if re.fullmatch(r"[^`|\\<>]+", plain) else escaped(text)


def _advice(text: str) -> str:
    """Escaped, but for the commands, comments and aliases that it quotes: those stay code."""
    pieces = _OUR_CODE.split(text)
    pieces[::2] = map(escaped, pieces[::2])
    return "`".join(pieces)


def table(header: list[str], rows: Iterable[list[str]], room: int) -> list[str]:
    """As many rows as fit, and a line that counts the others."""
    lines = []
    left_out = 0
    for row in (header, ["---"] * len(header), *rows):
        line = f"| {' | '.join(row)} |"
        room -= len(line.encode()) + 1
        if room < 0:
            left_out += 1
        else:
            lines.append(line)
    lines.append("")
    if left_out:
        lines += [f"And {left_out:,} more.", ""]
    return lines


def finding_cells(listed: Folded) -> list[str]:
    finding = listed.finding
    details = outline_of(finding) or listed.summary
    said = [escaped(shorten(finding.problem, 600)), escaped(details), _advice(finding.advice)]
    return [
        f"{finding.severity} `{finding.rule}`",
        escaped(shorten(about(finding), 100)),
        code(place(finding)),
        " <br> ".join(filter(None, said)),
    ]


def fixed_table(fixed: list[Finding], room: int) -> list[str]:
    return table(["Rule", "Slice", "Was"], map(_fixed_cells, fixed), room)


def _fixed_cells(finding: Finding) -> list[str]:
    return [f"`{finding.rule}`", escaped(shorten(about(finding), 100)), escaped(shorten(finding.problem, 300))]


def summary(analysis: Analysis, verbose: bool) -> str:
    lines = ["## slicedrift", "", closing_line(analysis), ""]
    if not analysis.complete:
        lines += ["**Some input could not be judged, so this list may be incomplete.**", ""]
    if findings := shown(analysis.findings, verbose):
        lines += table(FINDING_COLUMNS, map(finding_cells, folded(findings)), ROOM * 3 // 5)
    if accepted := shown(analysis.accepted, verbose):
        lines += ["### Accepted here", "", "This change adds these to the baseline.", ""]
        lines += table(FINDING_COLUMNS, map(finding_cells, folded(accepted)), ROOM // 5)
    if fixed := shown(analysis.fixed, verbose):
        lines += ["### Fixed", "", *fixed_table(fixed, ROOM // 5)]
    return "\n".join(lines)
