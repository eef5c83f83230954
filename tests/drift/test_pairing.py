"""When a scenario and a spec are the same thing."""

import pytest

from slicedrift.drift.comparing.value_equality import is_same_plain_value
from tests.support import cinema as c

PIN = "// @spec s1\n"
IGNORE = "// slicedrift-ignore: a load test\n"
STORY = {
    "id": "t",
    "title": "A night",
    "elements": [
        c.step(title) for title in ("Screening planned", "Book Seats", "Seats booked", "Book Seats", "Sold out")
    ],
}


def both_events(*events):
    return c.it("a", then=f"then([{', '.join(events)}])")


# The specs, the tests, and each finding as its rule and the id of its spec.
CASES = {
    "a pin by title": ([c.refusal("s1", "Too few")], "// @spec too few\n" + c.refuses("a"), []),
    "a pin beats a title": (
        [c.refusal("s1", "x"), c.refusal("s2", "a")],
        c.refuses("a").replace("  it", PIN + "it"),
        ["untested-spec s2"],
    ),
    "a pin with other steps": ([c.refusal("s1", "x")], PIN + c.books("a"), ["changed-spec s1"]),
    "a pin with a contradiction": ([c.booking("s1", "x", "2", "1")], PIN + c.books("a"), ["changed-spec s1"]),
    "two tests with one pin": (
        [c.refusal("s1", "a")],
        PIN + c.refuses("b") + PIN + c.refuses("a"),
        ["undesigned-test None"],
    ),
    "no input compared, no contradiction": ([c.booking("s1", "a", "", "1")], c.books("a"), ["other-values s1"]),
    "a contradiction is no match": (
        [c.booking("s1", "a b", "2", "1")],
        c.books("a"),
        ["undesigned-test None", "untested-spec s1"],
    ),
    "a default title is evidence": ([c.booking("s1", "scenario", "9")], c.books("a"), ["other-title s1"]),
    "but not for an error": (
        [c.refusal("s1", "scenario")],
        c.refuses("a"),
        ["undesigned-test None", "untested-spec s1"],
    ),
    "part of a word is no evidence": (
        [c.refusal("s1", "late")],
        c.refuses("related"),
        ["undesigned-test None", "untested-spec s1"],
    ),
    "the title is the error text": (
        [c.refusal("s1", "x", text="Hall is full")],
        c.refuses("spec: hall is full"),
        ["other-title s1"],
    ),
    "the error text in a comment": (
        [c.refusal("s1", "x", comments=[{"description": "Full"}])],
        c.refuses("a", text="Full"),
        ["other-title s1"],
    ),
    "Error-Case says nothing": (
        [c.refusal("s1", "x")],
        c.refuses("a", text="Error-Case"),
        ["undesigned-test None", "untested-spec s1"],
    ),
    "the closer title first": (
        [c.booking("s1", "x", "2"), c.booking("s2", "two front seats")],
        c.books("two back seats"),
        ["other-title s2", "untested-spec s1"],
    ),
    "then more equal values": (
        [c.booking("s1", "x"), c.booking("s2", "y", "2")],
        c.books("a"),
        ["other-title s2", "untested-spec s1"],
    ),
    "steps before the title": (
        [c.refusal("s1", "a"), c.booking("s2", "x")],
        c.books("a"),
        ["other-title s2", "untested-spec s1"],
    ),
    "nothing happens": ([c.spec("s1", "a", [], [c.step("Book Seats")])], c.it("a", then="thenNothingHappened()"), []),
    "nothing is no error": ([c.spec("s1", "a", [], [c.step("Book Seats")])], c.refuses("a"), ["changed-spec s1"]),
    "twins with their events in another order": (
        [c.spec("s1", "a", [], [c.step("Book Seats")], [c.step("Sold out"), c.step("Seats booked")])],
        both_events(c.booked(), c.SOLD_OUT) + both_events(c.SOLD_OUT, c.booked()),
        [],
    ),
    "a name with an ending": ([c.refusal("s1", "a")], c.refuses("a").replace("BookSeats", "BookSeatsCommand"), []),
    "a skipped test covers nothing": (
        [c.refusal("s1", "a")],
        c.it("a", call="it.skip"),
        ["skipped-test None", "untested-spec s1"],
    ),
    "an unreadable test pairs by pin": (
        [c.booking("s1", "x")],
        PIN + c.refuses("a", given=c.UNKNOWN),
        ["unreadable-test s1"],
    ),
    "but not by evidence": (
        [c.refusal("s1", "x", "2")],
        c.refuses("a", given=c.UNKNOWN),
        ["undesigned-test None", "unreadable-test None", "untested-spec s1"],
    ),
    "an ignored test is no drift": ([], IGNORE + c.it("a", when=c.message("Strange")), []),
    "an ignored test may cover a spec": ([c.refusal("s1", "a")], IGNORE + c.refuses("a"), []),
    "but takes none from another": (
        [c.refusal("s1", "full")],
        IGNORE + c.refuses("full") + c.refuses("full too"),
        ["other-title s1"],
    ),
}


def found(project):
    return sorted(f"{finding.rule} {finding.spec}" for finding in project.check().findings)


@pytest.mark.parametrize("name", CASES)
def test_passes(project, name):
    specs, tests, expected = CASES[name]
    project.model(c.book_design(*specs))
    project.write(c.BOOK_TEST, c.deciders(tests))
    assert found(project) == expected


def test_stretches_of_a_storyline_serve_many_tests(project):
    project.model(c.book_design(storylines=[STORY]))
    second = c.it("c", f"{c.PLANNED}, {c.booked()}", then=f"then([{c.SOLD_OUT}])")
    project.write(c.BOOK_TEST, c.deciders(c.books("a"), c.books("b", 3), second, c.books("d", given="")))
    assert project.drift() == {c.BOOK: ["d"]}


@pytest.mark.parametrize(
    "design, test, same",
    [
        ("4", 4, True),
        ("4,50", 4.5, True),
        ("1,200", 1200, True),
        ("false", False, True),
        ("DRAFT (default)", "draft", True),
        ("15.04.2026", "2026-04-15T20:00:00Z", True),
        ("2026-04-15T20:00", "2026-04-15T22:00:31+02:00", True),
        ("20:00", "20:00:00", True),
        ("2026-04-15T20:00", "2026-04-15T20:00+02:00", False),
        ("1", True, True),
        ("2", True, False),
        ("0123", "123", False),
        ("4", 5, False),
        ("15/04/2026", "2026-04-15", True),
        ("4/15/2026 20:00", "2026-04-15T20:00:00Z", True),
        ("15 Apr 2026", "2026-04-15", True),
        ("April 5, 2026", "2026-04-05", True),
        ("5 Apr 2026", "2026-05-04", False),
        ("05.04.2026", "2026-05-04", False),
        ("9007199254740993", 9007199254740992, False),
    ],
)
def test_loose_values(design, test, same):
    assert is_same_plain_value(design, test) is same


@pytest.mark.parametrize(
    "field, on_element, sent, expected, rule",
    [
        ({"name": "row", "example": "A"}, {}, "", "row: 'B'", "changed-spec"),
        ({"name": "rowEvent", "example": "A"}, {}, "", "row: 'B'", "changed-spec"),
        ({"name": "row", "example": "A"}, {}, "row: 'B'", "row: 'B'", "other-values"),
        ({"name": "row", "example": "A"}, {}, "", "row: Math.random()", None),
        ({"name": "row", "example": "A"}, {}, "", "", None),
        ({"name": "row id", "example": "A"}, {}, "", "rowId: 'B'", None),
        ({"name": "rowid", "example": "A"}, {}, "", "rowId: 'B'", None),
        ({"name": "row", "example": "A", "type": "UUID"}, {}, "", "row: 'B'", None),
        ({"name": "row", "example": "A", "generated": True}, {}, "", "row: 'B'", None),
        ({"name": "row", "example": "A"}, {"idAttribute": True}, "", "row: 'B'", None),
        ({"name": "row", "example": "15.04.2026"}, {}, "", "row: '2027-01-01'", "other-values"),
        ({"name": "row", "example": '[{"n": "1"}]'}, {}, "", "row: [{ n: 1 }]", None),
        ({"name": "row", "example": "[]"}, {}, "", "row: [1]", "changed-spec"),
    ],
)
def test_values_of_an_expected_event(project, field, on_element, sent, expected, rule):
    spec = c.spec("s1", "a", [], [c.step("Book Seats", seats="2")], [c.step("Seats booked") | {"fields": [field]}])
    project.model(c.book_design(spec, events=[c.element("Seats booked", fields=[{"name": "row", **on_element}])]))
    when, then = c.message("BookSeats", f"seats: 2, {sent}"), c.message("SeatsBooked", expected)
    project.write(c.BOOK_TEST, c.deciders(c.it("a", "", when, f"then([{then}])")))
    assert project.rules() & {"changed-spec", "other-values"} == {rule} - {None}


@pytest.mark.parametrize(
    "extra, check, rules",
    [
        ({}, "toEqual([{ free: 1 }])", {"other-values"}),
        ({"examples": [{"free": 7}, {"free": 1}]}, "toEqual([{ free: 1 }, { free: 7 }])", set()),
        ({"examples": [{"free": 7}, {"free": 1}]}, "toEqual([{ free: 1 }])", {"changed-spec"}),
        ({"examples": [{"free": 7}, {"free": 1}]}, "toEqual(expect.arrayContaining([{ free: 1 }]))", set()),
        ({}, "toEqual([])", {"changed-spec"}),
        ({"expectEmptyList": True}, "toEqual([])", set()),
    ],
)
def test_values_of_a_read_model(project, extra, check, rules):
    project.model(c.programme_design(c.listing("s1", "a", free="9") | extra))
    project.write(c.PROGRAMME_TEST, c.views(c.lists("a", check=f"expect(await rows()).{check}")))
    assert project.rules() == rules


@pytest.mark.parametrize("design_title, test_title", [("scenario", "scenario"), ("x{}", "y{}")])
def test_a_crowd_that_only_combined_values_tell_apart(project, design_title, test_title):
    grid = list(enumerate((seats, price) for seats in range(12) for price in range(12)))
    project.model(
        c.book_design(
            *(c.booking(f"s{n}", design_title.format(n), str(seats), f"{price}.00") for n, (seats, price) in grid)
        )
    )
    project.write(c.BOOK_TEST, c.deciders(*(c.books(test_title.format(n), *values) for n, values in reversed(grid))))
    assert project.rules() <= {"other-title"}


@pytest.mark.parametrize(
    "field, data, rules",
    [
        ({"type": "Int"}, "", {"missing-field"}),
        ({"optional": True}, "", set()),
        ({"generated": True}, "", set()),
        ({"technicalAttribute": True}, "", set()),
        ({}, "...globalThis.rest", {"unreadable-test"}),
        ({}, "seats: 1, row: 1", {"unknown-field"}),
        ({}, "SeatsCommand: 1", set()),
        ({"type": "Long"}, "seats: 1.5", set()),
        ({"type": "UUID"}, "seats: 'x'", set()),
        ({"type": "Custom"}, "seats: [1]", set()),
        ({"type": "Int"}, "seats: '1'", {"field-type"}),
        ({"type": "Int", "cardinality": "List"}, "seats: 1", {"field-type"}),
    ],
)
def test_fields_against_the_element(project, field, data, rules):
    project.model(
        c.book_design(c.refusal("s1", "a"), commands=[c.element("Book Seats", fields=[{"name": "seats", **field}])])
    )
    project.write(c.BOOK_TEST, c.deciders(c.it("a", when=c.message("BookSeats", data))))
    assert project.rules() == rules
