"""`propose`."""

import json
from uuid import UUID

import pytest

from tests.support import cinema as c


def proposed(project):
    return json.loads(project.run("propose")[1])["slices"]


def test_ids_are_uuids_that_other_tests_do_not_move(project):
    project.model(c.book_design())
    project.write(c.BOOK_TEST, c.deciders(c.books("Books")))
    [first] = proposed(project)[0]["scenarios"]
    project.write(c.BOOK_TEST, c.deciders(c.refuses("Refuses"), c.books("Books")))
    assert proposed(project)[0]["scenarios"][1] == first
    assert UUID(first["id"]).version == 5
    assert [(field["name"], field["example"]) for field in first["when"][0]["fields"]][1] == ("seats", "2")


def test_fields_have_the_types_of_the_design(project):
    fields = [{"name": "screeningId", "type": "UUID", "cardinality": "List"}, {"name": "seats", "type": "Long"}]
    project.model(c.book_design(commands=[c.element("Book Seats", fields=fields)]))
    project.write(c.BOOK_TEST, c.deciders(c.books("Books", price=18)).replace("'s1'", "['s1']"))
    [scenario] = proposed(project)[0]["scenarios"]
    [command], [event] = scenario["when"], scenario["then"]
    assert [(one["type"], one["cardinality"]) for one in command["fields"]] == [("UUID", "List"), ("Long", "Single")]
    assert [one["type"] for one in event["fields"]] == ["String", "Int", "Decimal"]


@pytest.mark.parametrize(
    "check, carried",
    [
        ("expect(await rows()).toEqual([])", {"expectEmptyList": True}),
        ("expect(await rows()).toEqual([{ free: 1 }, { free: 2 }])", {"examples": [{"free": "1"}, {"free": "2"}]}),
        ("const all = await rows(); expect(all).toHaveLength(3); expect(all[0].free).toBe(1)", {}),
    ],
)
def test_the_rows_of_a_view_are_carried_and_end_the_drift(project, check, carried):
    project.model(c.programme_design())
    project.write(c.PROGRAMME_TEST, c.views(c.lists("Lists", check=check)))
    [scenario] = proposed(project)[0]["scenarios"]
    assert {key: scenario[key] for key in ("examples", "expectEmptyList") if key in scenario} == carried
    assert (scenario["when"], [step["type"] for step in scenario["then"]]) == ([], ["READMODEL"])
    project.model(c.programme_design(scenario))
    assert (proposed(project), project.rules()) == ([], set())


@pytest.mark.parametrize(
    "tests, reason",
    [
        ([c.refuses("Books")], "departs from the spec 'Books' (id s1)"),
        ([c.books("Books"), c.refuses("books.")], "the board has a scenario with this one"),
        ([c.refuses("New"), c.refuses("New", given=c.OPENED)], "this proposal has a scenario with this one"),
        ([c.refuses("New", given=c.message("RoofFell"))], "lacks the element RoofFell"),
        ([c.refuses("New", given=c.UNKNOWN)], "cannot be read"),
    ],
)
def test_what_the_board_would_refuse_is_blocked(project, tests, reason):
    project.model(c.book_design(c.booking("s1", "Books")))
    project.write(c.BOOK_TEST, c.deciders(*tests))
    [blocked] = proposed(project)[0]["blocked"]
    assert reason in blocked["reason"]


def test_a_slice_that_the_board_lacks_is_blocked(project):
    project.model()
    project.write("src/Popcorn.test.ts", c.deciders(c.it("Sells", when=c.message("SellPopcorn"))))
    [slice_] = proposed(project)
    assert (slice_["scenarios"], "no such slice" in slice_["blocked"][0]["reason"]) == ([], True)
