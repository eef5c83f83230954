"""Finding out what the code did in a test that failed. Emmett does not say, so a throwaway copy of the file is run."""

import json
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from slicedrift.codegen.codebase import Codebase
from slicedrift.codegen.draft import Draft
from slicedrift.commands.generate.planner import PlannedFile
from slicedrift.core.paths import base_name, join, parent
from slicedrift.toolchain.programs import temporary_file
from slicedrift.toolchain.runners import run_file

Seen = dict[str, Any]
"""What a function of `probe.mjs` reports."""

_REPORT = re.compile(r"slicedrift-saw:([^:\s]*):")
_CHAIN_START = re.compile(r"^\s*(?=await )")
_CHAIN_END = re.compile(r"^\s*\.then\w*\(")
_EQUALITY = re.compile(r"^\s*(?:assert\.deepStrictEqual\((.+?), |expect\((.+?)\)\.toEqual\()")
_PONGO_CHECK = re.compile(r"\bexpectPongoDocuments(?=\s*$)")


def run_with_probes(code: Codebase, file: PlannedFile, drafts: list[Draft]) -> dict[str, Any]:
    """The results of a copy in which these tests report what they see. Raises CannotRun or OSError."""
    lines = file.text.new_lines()
    for draft in drafts:
        with_probe = _with_decision_probe if draft.spec.when else _with_row_probe
        for number in draft.lines:
            lines[number - 1] = with_probe(lines[number - 1])
    probes = Path(__file__).with_name("probe.mjs").read_text(encoding="utf-8")
    text = "".join(["// @ts-nocheck\n", *lines, "\n", probes])
    copy = join(parent(file.text.path), f"slicedrift-{os.getpid()}.{base_name(file.text.path)}")
    with temporary_file(code.project.root / copy, text.encode()):
        return run_file(code.npm, file.style.runner, copy)


def seen_in(result: dict[str, Any]) -> Seen | None:
    """None for a test that did not get as far as its probe."""
    if report := _REPORT.search("\n".join(result.get("failureMessages") or [])):
        return dict(json.loads(unquote(report[1])))
    return None


def _with_decision_probe(line: str) -> str:
    line = _CHAIN_START.sub("let thrown; try { ", line)
    return _CHAIN_END.sub(
        ".thenNothingHappened(); } catch (error) { thrown = error; } slicedriftDecided(thrown)(", line
    )


def _with_row_probe(line: str) -> str:
    if equality := _EQUALITY.match(line):
        actual = equality[1] or equality[2]
        return f"slicedriftCompares({json.dumps(actual)}, {actual})({line[equality.end() :]}"
    return _PONGO_CHECK.sub("slicedriftShowsDocuments(expectPongoDocuments)", line)
