"""Damaged designs, indexes, pointers, settings and old results, through the whole pipeline.

A short run with fixed examples is part of the suite. `FUZZ_SECONDS=1200 pytest tests/fuzz/test_design_files.py` goes on.
"""

import faulthandler
import json
import os
import tempfile
import time
from functools import cache
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from slicedrift import UsageError
from slicedrift.commands.extract.implied_model import extract
from slicedrift.core.jsonio import dump_json
from slicedrift.core.settings import load_settings
from slicedrift.project.disk_files import DiskFiles
from slicedrift.reports.json_report import as_json
from tests.support import cinema as c
from tests.support.scratch_project import ScratchProject

SECONDS = float(os.environ.get("FUZZ_SECONDS", 0))
HANG_SECONDS = 300

KEYS = """id title slice context contextName contextSlug folder index status definition slices specifications commands
events readmodels readModels processors screens storylines elements fields subfields dependencies elementType given when
then type name example examples linkedId cardinality optional generated idAttribute expectEmptyList comments description
aggregate seats price free"""
WORDS = """book plan programme c-book e-booked e-planned r-programme s1 EVENT COMMAND READMODEL QUERY SPEC_ERROR
SPEC_READMODEL List UUID Custom true NaN 1e999 .. ../.. / C:\\ . [] {} [[1]] {"a":1} 15.04.2026 0001-01-01T00:00+23:59
25:61 ² ٣ İ \0 \ud800 slice: spec: scenario BookSeats SeatsBooked bookseats code-slice.json slice.json index.json"""
SETTINGS = """slices = ".slices"
dialect = "board"
require-prefix = false
exclude = ["legacy/**"]
context-hints = { hallId = "Halls" }
severity = { untested-spec = "note" }
"""

texts = st.sampled_from([*WORDS.split(), "", " ", "x" * 300, "9" * 5000, "[" * 600]) | st.text(max_size=8)
plain = st.none() | st.booleans() | st.integers() | st.sampled_from([10**400, -(2**64)]) | st.floats() | texts
keys = st.sampled_from(KEYS.split())
values = st.recursive(plain, lambda v: st.lists(v, max_size=3) | st.dictionaries(keys, v, max_size=4), max_leaves=6)
places = st.integers(0, 9999)
edits = st.tuples(st.sampled_from(["set", "set", "add", "drop", "copy", "wrap"]), places, places, keys, plain | values)
junk = st.binary(max_size=4) | st.sampled_from([b"\xff\xfe", b"\n<<<<<<< a\n", b"\\", b'"', b"[", b"!", b"\\u0000"])
splices = st.tuples(st.sampled_from(["splice", "cut", "remove"]), places, st.integers(0, 9), st.just(""), junk)


@cache
def sound_project():
    nested = {"name": "hall", "type": "Custom", "subfields": [{"name": "row", "example": "3"}]}
    rich = c.booking("s4", "spec: rich", "2")
    rich["when"][0]["fields"] += [nested, {"name": "at", "example": "15.04.2026"}, {"name": "tags", "example": "[1]"}]
    two_events = c.booking("s2", "spec: late", given=("Screening planned", "Doors opened"))
    two_events["given"].reverse()
    refused = c.refusal("s3", "spec: none", "0", comments=[{"description": "Too few"}])
    book = c.book_design(c.booking("s1", "spec: two", "2", "18.5"), two_events, refused, rich)
    inbound = [{"id": "e-planned", "title": "Screening planned", "type": "INBOUND", "elementType": "EVENT"}]
    programme = c.programme_design(
        c.listing("s5", "spec: listed", free="9") | {"examples": [{"free": 9}]},
        readmodels=[c.element("Programme", dependencies=inbound, aggregate="Screening")],
        storylines=[{"id": "t", "title": "A night", "elements": [c.step("Doors opened"), c.step("Programme")]}],
    )
    rich_command = c.message("BookSeats", "seats: 2, hall: { row: 3 }, at: '2026-04-15T20:00:00Z', tags: [1]")
    with tempfile.TemporaryDirectory() as folder:
        project = ScratchProject(folder)
        project.model(book, programme)
        project.write(f"{c.PLAN}/slice.json", {"id": "plan", "title": "slice: Plan Screening"})
        index = json.loads((project.root / ".slices/index.json").read_text())
        index["slices"][0]["definition"] = c.plan_design()
        index["slices"].append({"id": "refund", "slice": "Refund", "context": "Box Office", "folder": "refund"})
        project.write(".slices/index.json", index)
        project.write("slicedrift.toml", SETTINGS)
        project.write("src/tickets/.slice.json", {"id": "book", "slice": "Book Seats", "context": "Box Office"})
        tests = c.books("spec: two"), "// @spec s3\n" + c.refuses("zero", 0), c.refuses("spec: many", 99)
        rich_test = c.it("spec: rich", c.PLANNED, rich_command, f"then([{c.booked()}])")
        project.write("src/tickets/a.test.ts", c.deciders(*tests, rich_test, c.refuses("spec: dim", given=c.UNKNOWN)))
        rows = "expect(await rows()).toEqual([{ free: 9 }])"
        project.write(c.PROGRAMME_TEST, c.views(c.lists("spec: listed", check=rows), c.lists("open", c.OPENED)))
        project.write("src/Refund.test.ts", c.deciders(c.it("spec: refund", when=c.message("Refund"))))
        project.write("src/Clean.test.ts", c.deciders(c.it("spec: clean", when=c.message("Clean"))))
        project.analyze()
        files = sorted(file for file in project.root.rglob("*") if file.is_file())
        return {file.relative_to(project.root).as_posix(): file.read_bytes() for file in files}


def slots(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from slots(node[key])


def damaged(raw, change):
    how, place, other, new_key, value = change
    if how in ("splice", "cut", "remove"):
        at = place % (len(raw) + 1)
        return {"splice": raw[:at] + value + raw[at + other :], "cut": raw[:at], "remove": None}[how]
    try:
        top = [json.loads(raw)]
    except (ValueError, RecursionError):
        lines = raw.splitlines() or [b""]
        setting = lines.pop(place % len(lines)).partition(b"=")[0]
        return b"\n".join([*lines, setting + b"= " + json.dumps([value] if how == "wrap" else value).encode()])
    found = list(slots(top))
    (owner, key), (source, source_key) = found[place % len(found)], found[other % len(found)]
    if how == "add" and isinstance(owner, dict):
        owner[new_key] = value
    elif how == "drop" and owner is not top:
        del owner[key]
    else:
        owner[key] = {"copy": json.loads(json.dumps(source[source_key])), "wrap": [owner[key]]}.get(how, value)
    return json.dumps(top[0]).encode()


def survives(changes):
    files = dict(sound_project())
    targets = [path for path in files if not path.endswith((".ts", "package.json"))]
    for number, change in changes:
        path = targets[number % len(targets)]
        files[path] = files[path] and damaged(files[path], change)
    with tempfile.TemporaryDirectory() as folder:
        project = ScratchProject(Path(folder, "project"))
        for path, content in files.items():
            if content is not None:
                project.write(path, content)
        before = project.other_files()
        try:
            named = load_settings(DiskFiles(project.root), "slicedrift.toml").slices or ""
            if not Path(os.path.normpath(project.root / named)).is_relative_to(project.root):
                return  # the setting may name any folder, and a run would then write there
            result = project.analyze()
        except UsageError as error:
            assert "slicedrift.toml" in str(error)
            return
        dump_json([as_json(result), extract([slice_.verdict for slice_ in result.slices])])
        assert project.other_files() == before
        assert os.listdir(folder) == ["project"]
        refused = {finding.file for finding in result.findings if finding.rule == "broken-file"}
        assert {change.path for change in project.check().changes if change.action != "keep"} <= refused


def test_no_damage_gives_a_traceback_or_touches_a_design():
    @settings(
        max_examples=2000 if SECONDS else 80,
        derandomize=not SECONDS,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.lists(st.tuples(st.integers(0, 99), st.one_of(edits, edits, edits, splices)), min_size=1, max_size=5))
    def batch(changes):
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True, file=2)
        try:
            survives(changes)
        finally:
            faulthandler.cancel_dump_traceback_later()

    end = time.monotonic() + SECONDS
    batch()
    while time.monotonic() < end:
        batch()
