"""What is written, and what may be removed."""

import json

import pytest

from tests.support import cinema as c

SELL = c.deciders(c.it("a", when=c.message("SellPopcorn")))
SELL_HOME = ".slices/General/sell"
BROKEN = "describe(("


@pytest.fixture
def drifting(project):
    project.model()
    project.write(c.BOOK_TEST, c.deciders(c.books("a"), c.refuses("b")))
    project.analyze()
    return project


@pytest.mark.parametrize(
    "files, left",
    [
        ({c.BOOK_TEST: c.deciders(c.refuses("b"))}, ["b"]),
        ({c.BOOK_TEST: c.deciders(c.it("a", call="it.skip"), c.refuses("b"))}, ["b"]),
        ({c.BOOK_TEST: c.deciders("// slicedrift-ignore: slow\n" + c.books("a"), c.refuses("b"))}, ["b"]),
        ({c.BOOK_TEST: c.deciders(c.refuses("b")), c.PLAN_TEST: BROKEN}, ["b"]),
        ({c.BOOK_TEST: c.deciders(c.refuses("b")), "x.test.ts": BROKEN}, ["a", "b"]),
        ({c.BOOK_TEST: c.deciders(c.refuses("b")), "x.test.ts": "// @slice plan\n" + BROKEN}, ["b"]),
        ({c.BOOK_TEST: c.deciders(c.refuses("b")), "x.test.ts": BROKEN + "\n// @slice plan\n"}, ["a", "b"]),
        ({c.BOOK_TEST: c.deciders(c.refuses("b")), "src/x/.slice.json": "{"}, ["a", "b"]),
        ({c.BOOK_TEST: c.deciders(c.books("a", 5), c.refuses("b")), "x.test.ts": BROKEN}, ["a", "b"]),
        ({c.BOOK_TEST: c.deciders("it('a', () => helper());", c.refuses("b"))}, ["a", "b"]),
        (
            {c.BOOK_TEST: c.deciders(c.refuses("b")), "x.test.ts": c.deciders(c.it("a", when="globalThis.command"))},
            ["a", "b"],
        ),
        (
            {c.BOOK_TEST: c.deciders("it.each(globalThis.rows)('%s', (row) => given([]).when(row).thenThrows());")},
            ["a", "b"],
        ),
        ({c.BOOK_TEST: "it('other', () => {});"}, ["a", "b"]),
    ],
    ids=[
        "deleted",
        "skipped",
        "ignored",
        "another slice broken",
        "unplaced broken file",
        "pinned broken file",
        "a pin further down",
        "broken pointer",
        "edited meanwhile",
        "no chain now",
        "unplaced unreadable test",
        "unknown rows",
        "no scenario at all",
    ],
)
def test_what_clears_an_entry(drifting, files, left):
    for path, content in files.items():
        drifting.write(path, content)
    assert [entry["title"] for entry in drifting.entries() if entry["title"] in ("a", "b")] == left
    assert not drifting.check().changed


def test_a_broken_file_keeps_its_entry_beside_one_with_the_same_title(drifting):
    drifting.write("x.test.ts", c.deciders(c.books("a", 7)))
    before = drifting.entries()
    drifting.write("x.test.ts", BROKEN)
    assert drifting.entries() == before


@pytest.mark.parametrize("path", ["", c.BOOK_TEST])
def test_a_broken_design_turns_no_link_to_null(drifting, path):
    before = drifting.written()
    drifting.write(f"{c.PLAN}/slice.json", "{")
    assert not drifting.analyze(path).complete
    assert drifting.written() == before


@pytest.mark.parametrize(
    "files, left",
    [
        ({"Sell.test.ts": ""}, {}),
        ({"Sell.test.ts": BROKEN}, {SELL_HOME: ["a"]}),
        ({"Sell.test.ts": "it('other', () => {});"}, {SELL_HOME: ["a"]}),
        ({"Sell.test.ts": "", f"{c.PLAN}/slice.json": "{"}, {SELL_HOME: ["a"]}),
        ({".slices/Kiosk/sell/slice.json": {"id": "k", "title": "Sell"}}, {SELL_HOME: ["a"]}),
        (
            {".slices/Kiosk/sell/slice.json": {"id": "k", "title": "Sell", "commands": []}},
            {".slices/Kiosk/sell": ["a"]},
        ),
    ],
    ids=["tests gone", "test broken", "no scenario", "design broken", "a stub turns up", "a design turns up"],
)
@pytest.mark.parametrize("path", ["", "Sell.test.ts"])
def test_the_result_of_an_undesigned_slice(project, files, left, path):
    project.write("Sell.test.ts", SELL)
    project.analyze()
    for name, content in files.items():
        project.write(name, content)
    assert project.drift(path) == left
    assert (project.root / SELL_HOME).exists() == (SELL_HOME in left)


@pytest.mark.parametrize(
    "folder, stays",
    [("docs/samples", True), ("src/BookSeats", False), ("lib/book-seats", False), (".slices/Old/x", False)],
)
def test_a_result_with_no_design_beside_it(drifting, folder, stays):
    drifting.write(f"{folder}/code-slice.json", drifting.written()[c.BOOK])
    assert ("stale-code-slice" in drifting.rules()) != stays
    assert (folder in drifting.drift()) == stays


@pytest.mark.parametrize("path", ["", "src/Programme/rules.test.ts"])
def test_a_broken_design_does_not_send_its_tests_to_a_view(project, path):
    project.model()
    project.write("src/Programme/rules.test.ts", c.deciders(c.refuses("a")))
    project.write(f"{c.BOOK}/slice.json", "{")
    assert not project.analyze(path).complete
    assert project.written() == {}


def test_only_check_calls_a_result_stale(drifting):
    drifting.write(c.BOOK_TEST, c.deciders(c.refuses("b")))
    assert "stale-code-slice" in drifting.rules()
    assert [finding.rule for finding in drifting.analyze().findings] == ["undesigned-test"]


def test_entries_follow_file_and_line_and_keep_their_ids(drifting):
    a, b = drifting.entries()
    drifting.write(c.BOOK_TEST, c.deciders(c.books("a", 3), c.books("a")))
    drifting.write("a.test.ts", c.deciders(c.refuses("b")))
    first, second, third = drifting.entries()
    assert (first, third) == (b, a)
    assert second["id"] != a["id"]
    raw = drifting.written()[c.BOOK]
    assert raw.decode() == json.dumps(json.loads(raw), indent=2) + "\n"


@pytest.mark.parametrize(
    "own, dependency, expected", [(True, True, "own"), (False, True, "far"), (False, False, "e-planned")]
)
def test_which_element_a_step_links_to(project, own, dependency, expected):
    far = c.plan_design(id="far", context="Annex", commands=[], events=[c.element("Screening planned", id="far")])
    command = c.element("Book Seats", dependencies=[{"id": "far", "elementType": "EVENT"}] * dependency)
    project.model(far, c.book_design(commands=[command], events=[c.element("Screening planned", id="own")] * own))
    project.write(c.BOOK_TEST, c.deciders(c.books("a")))
    (step,) = project.entries()[0]["given"]
    assert (step["title"], step["linkedId"]) == ("Screening planned", expected)


def test_a_value_that_tells_nothing_takes_the_designs_type(project):
    project.model()
    project.write(
        c.BOOK_TEST, c.deciders(c.it("a", when=c.message("BookSeats", "seats: globalThis.n, row: globalThis.r")))
    )
    fields = project.entries()[0]["when"][0]["fields"]
    assert [(field["type"], field["example"]) for field in fields] == [("Integer", ""), ("String", "")]


def test_require_prefix(drifting):
    drifting.write("slicedrift.toml", "require-prefix = true")
    drifting.write(c.BOOK_TEST, c.deciders(c.books("a"), c.refuses("spec: b")))
    assert drifting.drift() == {c.BOOK: ["spec: b"]}
