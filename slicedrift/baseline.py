"""`slicedrift.baseline`: the findings that a team has accepted for now. One line each, sorted, so it merges well."""

import re
from typing import NamedTuple

from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_DESIGN_BYTES
from slicedrift.core.findings import Finding
from slicedrift.core.names import bare_title
from slicedrift.core.rules import UNJUDGED
from slicedrift.core.text import merge_conflict, shorten, to_utf8
from slicedrift.drift.assignment import broken_file
from slicedrift.drift.fingerprints import finished
from slicedrift.drift.judgement import Judgement

BASELINE_FILE = "slicedrift.baseline"
_VERSION = 1
_HEADER = f"# slicedrift baseline, version {_VERSION}. `slicedrift check --update-baseline` writes it.\n"
_STATED_VERSION = re.compile(r"^# slicedrift baseline, version (\d{1,9})", re.MULTILINE)
_ENTRY = re.compile(r"(?:(.*\S)\s+)?([0-9a-f]{16})")
_UPDATE = "Run `slicedrift check --update-baseline`"


class Entry(NamedTuple):
    line: int
    about: str
    """For people only: the fingerprint alone decides."""


def baseline_text(judgement: Judgement) -> bytes:
    def cell(text: str | None) -> str:
        return shorten(" ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text or "").split()), 120) or "-"

    lines = []
    for finding in judgement.findings:
        where = cell(bare_title(finding.slice) if finding.slice else finding.file).lstrip("#<=>|") or "-"
        what = finding.test or (finding.design.title if finding.design else None)
        lines.append(f"{where} | {finding.rule} | {cell(what)} | {finding.fingerprint}\n")
    return (_HEADER + "".join(sorted(lines))).encode()


def _read(judgement: Judgement) -> dict[str, Entry]:
    source = to_utf8(judgement.project.files.read(BASELINE_FILE, MAX_DESIGN_BYTES))
    if conflict := merge_conflict(source):
        raise BrokenFile(conflict.cause, conflict.line, "Keep the lines of both sides, then run again.")
    text = source.decode()
    if (stated := _STATED_VERSION.search(text)) and int(stated[1]) > _VERSION:
        raise BrokenFile(f"it has version {stated[1]}, which a later release wrote", advice="Upgrade slicedrift.")
    entries = {}
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and not line.startswith("#"):
            if not (entry := _ENTRY.fullmatch(line[-1000:])):
                raise BrokenFile("a line does not end in a fingerprint", number, f"{_UPDATE} to write it anew.")
            entries[entry[2]] = Entry(number, (entry[1] or entry[2]).rstrip(" |"))
    return entries


def accepted(judgement: Judgement) -> tuple[set[str], list[Finding]]:
    """The fingerprints in the project's baseline, and findings about the baseline itself."""
    project = judgement.project
    if not project.files.is_file(BASELINE_FILE):
        return set(), []
    try:
        entries = _read(judgement)
    except BrokenFile as error:
        return set(), finished([broken_file(BASELINE_FILE, error)], project.settings)
    current = {finding.fingerprint for finding in judgement.findings}
    # Only a run that saw everything can tell that an entry no longer applies.
    saw_all = project.selected == ("",) and all(finding.rule not in UNJUDGED for finding in judgement.findings)
    stale = [
        Finding(
            "stale-baseline",
            f"This entry of the baseline no longer applies: {entry.about}.",
            f"Delete the line. {_UPDATE} to delete all such lines, and accept what is new.",
            file=BASELINE_FILE,
            line=entry.line,
            subject=fingerprint,
        )
        for fingerprint, entry in entries.items()
        if saw_all and fingerprint not in current
    ]
    return set(entries), finished(stale, project.settings)
