"""`slicedrift.baseline`: the findings that a team has accepted for now. One line each, sorted, so it merges well."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from slicedrift.core.encoding import to_utf8
from slicedrift.core.errors import BrokenFile
from slicedrift.core.files import MAX_DESIGN_BYTES, Files
from slicedrift.core.findings import Claim, Finding, Severity, broken_file
from slicedrift.core.names import bare_title
from slicedrift.core.rules import ABOUT_SOURCE
from slicedrift.core.source_faults import merge_conflict
from slicedrift.core.text import shorten
from slicedrift.drift.claims import title_of
from slicedrift.drift.fingerprints import finalized
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.results import Past
from slicedrift.history.recognition import Record, recognise, records_of

BASELINE_FILE = "slicedrift.baseline"
_VERSION = 2
_HEADER = f"# slicedrift baseline, version {_VERSION}. `slicedrift check --update-baseline` writes it.\n"
_STATED_VERSION = re.compile(r"^# slicedrift baseline, version (\d{1,9})", re.MULTILINE)
_CLAIM = r":(?P<title>[0-9a-f]{8}):(?P<content>[0-9a-f]{12})"
_LINE = re.compile(rf"(?:(?P<about>.*\S)\s+)?(?P<fingerprint>[0-9a-f]{{16}})(?:{_CLAIM})?")
"""A line of version 1 is one with no claim, so reading it is all the migration that it needs."""


class BaselineLine(NamedTuple):
    """One accepted finding, as the file has it."""

    number: int
    about: str
    """For people only."""
    record: Record


def recordable(findings: Iterable[Finding], with_notes: bool) -> list[Finding]:
    """A stale `code-slice.json` is mended with one command, and an accepted note would hide the warning it becomes."""
    kept = (finding for finding in findings if finding.rule != "stale-code-slice")
    return [finding for finding in kept if with_notes or finding.severity is not Severity.NOTE]


def baseline_text(findings: Iterable[Finding]) -> bytes:
    lines = []
    for finding in findings:
        where = _first_cell(bare_title(finding.slice) if finding.slice else finding.file)
        what = _cell(finding.test or (finding.design.title if finding.design else None) or _source_subject(finding))
        for fingerprint, claim in records_of(finding):
            lines.append(f"{where} | {finding.rule} | {what} | {':'.join((fingerprint, *(claim or ())))}\n")
    return (_HEADER + "".join(sorted(lines))).encode()


def _source_subject(finding: Finding) -> str | None:
    return finding.subject if finding.rule in ABOUT_SOURCE else None


def _first_cell(text: str | None) -> str:
    """It must not look like a comment, or like the mark of a merge conflict."""
    return _cell(text).lstrip("#<=>|") or "-"


def _cell(text: str | None) -> str:
    return shorten(" ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text or "").split()), 120) or "-"


def read_baseline(files: Files) -> list[BaselineLine]:
    """Empty where there is none. Raises BrokenFile."""
    if not files.is_file(BASELINE_FILE):
        return []
    source = _source(files)
    if conflict := merge_conflict(source):
        raise BrokenFile(conflict.cause, conflict.line, "Keep the lines of both sides, then run again.")
    text = source.decode()
    if (stated := _STATED_VERSION.search(text)) and int(stated[1]) > _VERSION:
        raise BrokenFile(f"it has version {stated[1]}, which a later release wrote", advice="Upgrade slicedrift.")
    numbered = enumerate(map(str.strip, text.split("\n")), 1)
    return [_line(number, line) for number, line in numbered if line and not line.startswith("#")]


def _source(files: Files) -> bytes:
    return to_utf8(files.read(BASELINE_FILE, MAX_DESIGN_BYTES))


def _line(number: int, text: str) -> BaselineLine:
    match = _LINE.fullmatch(text[-1000:])
    if match is None:
        advice = "Run `slicedrift check --update-baseline` to write it anew."
        raise BrokenFile("a line does not end in a fingerprint", number, advice)
    about = (match["about"] or match["fingerprint"]).rstrip(" |")
    claim = Claim(match["title"], match["content"]) if match["content"] else None
    return BaselineLine(number, about, Record(match["fingerprint"], claim))


def past_by_baseline(judgement: Judgement) -> Past:
    """The findings that the project's baseline accepts, and findings about the baseline itself."""
    project = judgement.project
    try:
        lines = read_baseline(project.files)
    except BrokenFile as error:
        return Past(findings=finalized([broken_file(BASELINE_FILE, error)], project.settings))
    known, unused = _against(judgement, lines)
    stale = [
        Finding(
            "stale-baseline",
            f"This entry of the baseline no longer applies: {line.about}.",
            "Run `slicedrift check --prune-baseline`, which deletes all such lines.",
            file=BASELINE_FILE,
            line=line.number,
            subject=line.record.fingerprint,
        )
        for line in unused
    ]
    return Past(known, finalized(stale, project.settings))


def pruned(judgement: Judgement) -> tuple[bytes, int]:
    """The baseline without the lines that match nothing, and their number. Raises BrokenFile."""
    files = judgement.project.files
    unused = {line.number for line in _against(judgement, read_baseline(files))[1]}
    numbered = enumerate(_source(files).split(b"\n"), 1)
    return b"\n".join(line for number, line in numbered if number not in unused), len(unused)


def _against(judgement: Judgement, lines: list[BaselineLine]) -> tuple[set[str], list[BaselineLine]]:
    """What the lines accept, and those that no longer apply. Only a run that saw everything can tell the latter."""
    if not lines:
        return set(), []
    known, matches = recognise(judgement, [line.record for line in lines])
    unused = [line for position, line in enumerate(lines) if position not in matches]
    if not unused or not judgement.is_of_everything or judgement.blind_spots.may_hide_tests_of_any_slice:
        return known, []
    uncertain = _starts_of_uncertain_lines(judgement)
    unchecked = _titles_of_unchecked_tests(judgement)
    unused = [line for line in unused if not line.about.startswith(uncertain)]
    unused = [line for line in unused if not (line.record.claim and line.record.claim.title in unchecked)]
    return known, [line for line in unused if not _may_be_in_unread_source(line, judgement)]


def _titles_of_unchecked_tests(judgement: Judgement) -> set[str]:
    """Their drift is not fixed, and is accepted again once they are checked. An ignored test needs no line."""
    tests = ((test, verdict) for verdict in judgement.verdicts for test in verdict.unchecked_tests)
    return {title_of(test, verdict) for test, verdict in tests if test.ignored is None}


def _may_be_in_unread_source(line: BaselineLine, judgement: Judgement) -> bool:
    source = judgement.source
    if source is None or not any(f"| {rule} |" in line.about for rule in ABOUT_SOURCE):
        return False
    starts = tuple(f"{_first_cell(bare_title(slice_.title))} | " for slice_ in source.partly_unread_slices)
    return bool(source.code.broken_files) or line.about.startswith(starts)


def _starts_of_uncertain_lines(judgement: Judgement) -> tuple[str, ...]:
    """How the lines of those slices begin whose tests may be there unread."""
    slices = (verdict.slice for verdict in judgement.verdicts if verdict.may_hide_tests)
    return tuple(f"{_first_cell(bare_title(slice_.title))} | " for slice_ in slices)
