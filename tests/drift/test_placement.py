"""Which slice a scenario belongs to."""

import json

import pytest

from tests.support import cinema as c

STRANGE = c.it("a", when=c.message("SellPopcorn"))
BOOKS = c.refuses("a")
FOYER = ".slices/Foyer/bookseats"


@pytest.mark.parametrize(
    "path, source, home",
    [
        (c.PLAN_TEST, c.deciders("// @slice Book Seats\n" + STRANGE, top="// @slice plan"), c.BOOK),
        ("src/pointed/PlanScreening.test.ts", c.deciders(STRANGE), c.BOOK),
        ("src/pointed/x.test.ts", c.deciders(STRANGE, top="// @slice plan"), c.PLAN),
        ("src/BookSeats/plan-screening.unit.test.ts", c.deciders(BOOKS), c.PLAN),
        ("src/PlanScreening/x.test.ts", c.deciders(BOOKS, suite="Book Seats"), c.PLAN),
        ("src/PlanScreening/__tests__/x.test.ts", c.deciders(BOOKS), c.PLAN),
        (
            "x.test.ts",
            c.deciders(f"describe('PlanScreeningCommand', () => {{ {STRANGE} }});", suite="Book Seats"),
            c.PLAN,
        ),
        ("x.test.ts", c.deciders(BOOKS, suite="Programme"), c.BOOK),
        ("src/Programme/x.test.ts", c.deciders(STRANGE), c.PROGRAMME),
        ("Programme.test.ts", c.deciders(BOOKS), c.PROGRAMME),
        ("x.test.ts", c.views(c.lists("a")), c.PROGRAMME),
        ("x.test.ts", c.deciders(BOOKS, top="// @slice gone"), c.BOOK),
    ],
    ids=[
        "nearest comment",
        "pointer before file",
        "comment before pointer",
        "file before folder",
        "folder before suite",
        "above __tests__",
        "inner suite",
        "owner before a view's suite",
        "a view's folder with no owner",
        "file before owner",
        "projection",
        "stale pin",
    ],
)
def test_order_of_precedence(project, path, source, home):
    project.model()
    project.write("src/pointed/.slice.json", {"slice": "Book Seats"})
    project.write(path, source)
    assert project.drift() == {home: ["a"]}


@pytest.mark.parametrize(
    "path, commands, home",
    [
        ("src/foyer/BookSeats.test.ts", [], FOYER),
        (c.BOOK_TEST, [], c.BOOK),
        (c.BOOK_TEST, [c.element("Book Seats")], c.BOOK),
    ],
    ids=["context", "owner", "index"],
)
def test_ties(project, path, commands, home):
    project.model()
    project.write(f"{FOYER}/slice.json", c.book_design(id="twin", context="Foyer", commands=commands))
    project.write(path, c.deciders(BOOKS))
    assert project.drift() == {home: ["a"]}


@pytest.mark.parametrize("path", [c.BOOK_TEST, "x.test.ts"])
def test_an_ambiguous_test_stops_only_its_slices(project, path):
    project.model()
    project.write(path, c.deciders(c.refuses("old")))
    project.analyze()
    project.model(c.book_design(id="twin", context="Foyer"))
    project.write(path, c.deciders(BOOKS))
    project.write(c.PLAN_TEST, c.deciders(STRANGE))
    assert project.drift() == {c.BOOK: ["old"], c.PLAN: ["a"]}
    (finding,) = project.findings("ambiguous-slice")
    assert "id book" in finding.message and "id twin" in finding.message


def test_a_broken_file_stops_each_slice_that_its_command_might_choose(project):
    project.model(c.book_design(commands=[]))
    project.write(f"{FOYER}/slice.json", c.book_design(id="twin", context="Foyer"))
    project.write(c.BOOK_TEST, c.deciders(BOOKS))
    project.analyze()
    project.write(c.BOOK_TEST, "describe((")
    assert project.drift() == {FOYER: ["a"]}


def test_pins_that_name_nothing(project):
    project.model()
    project.write("src/BookSeats/.slice.json", {"id": "gone"})
    project.write(c.BOOK_TEST, c.deciders(BOOKS, c.books("b"), top="// @slice gone"))
    assert [finding.file for finding in project.findings("stale-pin")] == ["src/BookSeats/.slice.json", c.BOOK_TEST]


HINTED = c.it("a", c.PLANNED, "{ type: 'SellPopcorn', data: {}, metadata: { locationId: 'l', kioskId: 'k' } }")


@pytest.mark.parametrize(
    "path, test, settings, home, title",
    [
        ("src/box-office/Sell.test.ts", HINTED, "", "Box Office/sell", "Sell"),
        ("Sell.test.ts", HINTED, "", "Restaurant Management/sell", "Sell"),
        ("Sell.test.ts", HINTED, 'context-hints = { kioskId = "../Kiosk" }', "-Kiosk/sell", "Sell"),
        ("Sell.test.ts", HINTED, "context-hints = {}", "Screening/sell", "Sell"),
        ("src/SellPopcorn/decider.test.ts", STRANGE, "", "General/sellpopcorn", "SellPopcorn"),
    ],
    ids=["folder", "default hint", "own hint", "aggregate", "a name that says nothing"],
)
def test_an_undesigned_slice(project, path, test, settings, home, title):
    project.model(c.plan_design(events=[c.element("Screening planned", aggregate="Screening")]))
    project.write("slicedrift.toml", settings)
    project.write(path, c.deciders(test))
    assert project.drift() == {f".slices/{home}": ["a"]}
    assert json.loads(project.written()[f".slices/{home}"])["title"] == f"slice: {title}"
    assert project.rules() == {"undesigned-slice"}
