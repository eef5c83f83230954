"""Markdown that fits a pull-request comment, and so a step summary too."""

import re
from collections.abc import Iterable

from slicedrift.core.findings import Finding
from slicedrift.core.text import shorten
from slicedrift.drift.results import Analysis
from slicedrift.reports.wording import about, closing_line, outline, place, printable, shown

ROOM = 55_000
"""In bytes. A comment on GitHub holds 65,536 characters."""

# A zero-width space keeps text from turning into a mention, a reference, a link or an emoji.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "@&#8203;", "#": "\\#&#8203;", "www.": "www&#8203;."}
_SPECIAL = re.compile(r"[&<>@#\\`*_\[\]|~$!]|www\.|:(?=[\w/+-])")
_OUR_CODE = re.compile(r"`((?:// @|slicedrift |// slicedrift-)[\w <>:.-]{1,100})`")


def escaped(text: str) -> str:
    def replacement(match: re.Match[str]) -> str:
        return ":&#8203;" if match[0] == ":" else _ENTITIES.get(match[0], f"\\{match[0]}")

    return _SPECIAL.sub(replacement, printable(text))


def code(text: str) -> str:
    """For a table cell, where even code has to escape its bars."""
    plain = printable(text)
    return f"`{plain}`" if re.fullmatch(r"[^`|\\<>]+", plain) else escaped(text)


def _advice(text: str) -> str:
    pieces = _OUR_CODE.split(text)
    return "".join(f"`{piece}`" if position % 2 else escaped(piece) for position, piece in enumerate(pieces))


def table(header: list[str], rows: Iterable[list[str]], room: int) -> list[str]:
    """As many rows as fit, and a line that counts the others."""
    lines, left_out = [], 0
    for row in (header, ["---"] * len(header), *rows):
        line = f"| {' | '.join(row)} |"
        room -= len(line.encode()) + 1
        if room < 0:
            left_out += 1
        else:
            lines.append(line)
    return [*lines, "", *([f"And {left_out:,} more.", ""] if left_out else [])]


def finding_cells(finding: Finding) -> list[str]:
    subject = finding.scenario or finding.design
    said = [escaped(shorten(finding.problem, 600)), subject and escaped(outline(subject)), _advice(finding.advice)]
    return [
        f"{finding.severity} `{finding.rule}`",
        escaped(shorten(about(finding), 100)),
        code(place(finding)),
        " <br> ".join(filter(None, said)),
    ]


def fixed_table(fixed: list[Finding], room: int) -> list[str]:
    rows = ([f"`{f.rule}`", escaped(shorten(about(f), 100)), escaped(shorten(f.problem, 300))] for f in fixed)
    return table(["Rule", "Slice", "Was"], rows, room)


def summary(analysis: Analysis, verbose: bool) -> str:
    lines = ["## slicedrift", "", closing_line(analysis), ""]
    if not analysis.complete:
        lines += ["**Some input could not be judged, so this list may be incomplete.**", ""]
    if findings := shown(analysis.findings, verbose):
        lines += table(["Finding", "Slice", "Where", "What"], map(finding_cells, findings), ROOM * 3 // 5)
    if accepted := shown(analysis.accepted, verbose):
        lines += ["### Accepted here", "", "This change adds these to the baseline.", ""]
        lines += table(["Finding", "Slice", "Where", "What"], map(finding_cells, accepted), ROOM // 5)
    if fixed := shown(analysis.fixed, verbose):
        lines += ["### Fixed", "", *fixed_table(fixed, ROOM // 5)]
    return "\n".join(lines)
