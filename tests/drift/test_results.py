"""A wrong result is drift, and a reworded one is not."""

import pytest

from slicedrift.drift.comparing.matching import best_matches
from tests.support import cinema as c

FULL, CLOSED = c.refusal("s1", "Full", text="The hall is full"), c.refusal("s2", "Closed", text="The hall is closed")


def rules_for(project, specs, *tests):
    project.model(c.book_design(*specs))
    project.write(c.BOOK_TEST, c.deciders(*tests))
    return project.rules() - {"untested-spec", "unknown-field", "missing-field"}


@pytest.mark.parametrize(
    "text, rules",
    [
        ("HALL_FULL", set()),
        ("Hall", set()),
        ("hall_closed", {"changed-spec"}),
        ("Card expired", {"other-error"}),
        ("409", set()),
    ],
)
def test_the_error_that_a_test_checks(project, text, rules):
    assert rules_for(project, [FULL, CLOSED], c.refuses("Full", text=text)) == rules


@pytest.mark.parametrize(
    "text, rules",
    [
        ("hall_closed", {"other-error"}),
        ("The hall is closed", {"other-error"}),
        ("hall_full", set()),
        ("Hall", set()),
        ("The hall has no seat left", set()),
    ],
)
def test_a_shared_word_does_not_confirm_the_error_of_another_spec(project, text, rules):
    specs = [FULL, CLOSED, c.refusal("s3", "Unpaid", text="Card expired")]
    assert rules_for(project, specs, c.refuses("Full", text=text)) == rules
    assert project.check().counts.confirmed == (0 if rules else 1)
    assert all("worded as that of the spec 'Closed'" in one.message for one in project.findings("other-error"))


def test_a_test_with_other_steps_is_pointed_to_the_spec_that_its_title_names(project):
    rules_for(project, [FULL, CLOSED], c.refuses("throws when it is closed", given=c.PLANNED))
    (finding,) = project.findings("undesigned-test")
    assert "'Closed' has a title like it, and other steps" in finding.advice and "`// @spec s2`" in finding.advice
    assert "The nearest is 'Closed'" in project.run("explain", c.BOOK_TEST)[1]


@pytest.mark.parametrize(
    "title, text, spec",
    [
        ("throws when it is full", None, "s1"),
        ("too late", "hall_closed", "s2"),
        ("too late", "Hall s1 is closed", "s2"),
        ("throws when it is not full", None, None),
        ("full or closed", None, None),
    ],
)
def test_evidence_for_an_error(project, title, text, spec):
    rules_for(project, [FULL, CLOSED], c.refuses(title, text=text))
    (finding,) = (finding for finding in project.check().findings if finding.test)
    assert (finding.rule, finding.spec) == ("other-title" if spec else "undesigned-test", spec)


def booking(when, then):
    return c.spec("s1", "a", [], [c.step("Book Seats", **when)], [c.step("Seats booked", **then)])


@pytest.mark.parametrize(
    "when, then, sent, expected, rule",
    [
        ({"seats": 4}, {"seats": 4}, "seats: 2", "seats: 3", "changed-spec"),
        ({"seats": 4}, {"seats": 4}, "seats: 2", "seats: 2", "other-values"),
        ({"seats": 4}, {"seats": 4}, "seats: Math.random()", "seats: 2", "other-values"),
        ({"seats": 2}, {"at": "2026-01-01"}, "seats: 2", "at: '2026-02-02'", "other-values"),
        ({"at": "1.1.2026"}, {"at": "2026-01-01"}, "at: '2026-01-01'", "at: '2026-02-02'", "changed-spec"),
        ({"seats": 2, "name": "Ann"}, {"price": 9}, "seats: 2, name: 'Bo'", "price: 8", "other-result"),
        ({"seats": 2, "row": 3}, {"price": 9}, "seats: 2, row: Math.random()", "price: 8", "other-result"),
        ({"seats": 2}, {"price": 9}, "seats: 2, paid: 30", "price: 30", "other-values"),
        ({"seats": 2}, {"note": "For h1"}, "seats: 2, hallId: 'h7'", "note: 'For h7'", "other-values"),
        ({"seats": 2}, {"hall": {"rows": 9}}, "seats: 2", "hall: { rows: 8 }", "changed-spec"),
        (
            {"seats": 2},
            {"price": "€9.50", "state": "In Progress"},
            "seats: 2",
            "price: 9.5, state: 'IN_PROGRESS'",
            None,
        ),
    ],
)
def test_an_expected_value(project, when, then, sent, expected, rule):
    test = c.it("a", "", c.message("BookSeats", sent), f"then([{c.message('SeatsBooked', expected)}])")
    assert rules_for(project, [booking(when, then)], test) == {rule} - {None}


@pytest.mark.parametrize("type_, example, value, drifts", [("Decimal", 9, "8", True), ("String", "x", "'y'", False)])
def test_only_a_generated_number_is_a_result(project, type_, example, value, drifts):
    event = c.element("Seats booked", fields=[{"name": "price", "type": type_, "generated": True}])
    project.model(c.book_design(booking({"seats": 2}, {"price": example}), events=[event]))
    project.write(c.BOOK_TEST, c.deciders(c.it("a", then=f"then([{c.message('SeatsBooked', f'price: {value}')}])")))
    assert ("changed-spec" in project.rules()) is drifts


def test_a_specs_one_row_fills_its_blanks(project):
    spec = c.booking("s1", "a") | {"examples": [{"seats": "2", "price": "9"}]}
    assert rules_for(project, [spec], c.books("a", price=8)) == {"changed-spec"}


TWO = [{"screeningId": "s1", "free": 5}, {"screeningId": "s2", "free": 7}]
ONE_KEY = [{"screeningId": "s1", "free": 5}, {"screeningId": "s1", "free": 7}]


@pytest.mark.parametrize(
    "examples, check, drifts",
    [
        (TWO, "expect(await rows()).toEqual([{ free: 7 }, { free: 5 }])", False),
        (TWO, "expect(await rows()).toEqual([{ free: 5 }, { free: 5 }])", True),
        (TWO, "expect(await rows()).toHaveLength(3)", True),
        (TWO, "expect(await rows()).toHaveLength(1)", True),
        (TWO, "expect(await rows().where({ id: 's1' })).toHaveLength(1)", False),
        (TWO, "expect(await rows().where({ open: true })).toHaveLength(3)", True),
        (TWO, "expect(await rows(`SELECT * FROM ${table} WHERE id = 1`)).toHaveLength(1)", False),
        (TWO, "expect((await rows()).filter((row) => row.open)).toHaveLength(1)", False),
        (TWO, "expect((await rows('SELECT count(*) FROM t'))[0].count).toBe('2')", False),
        (TWO, "expect((await rows('SELECT count(*) FROM t'))[0].count).toBe('0')", True),
        (TWO, "expect(await rows().countDocuments()).toBe(7)", True),
        (TWO, "expect((await rows()).find((row) => row.free === 20)).toBe(undefined)", False),
        ([{"free": 3.333}], "expect((await rows())[0].free).toBeCloseTo(3.33)", False),
        (ONE_KEY, "expect(await rows()).toHaveLength(1)", False),
        (ONE_KEY, "expect(await rows()).toEqual([{ halls: [{ free: 7 }, { free: 5 }] }])", False),
        (ONE_KEY, "expect(await rows()).toEqual([{ halls: [{ free: 7 }, { free: 6 }] }])", True),
        (ONE_KEY, "expect(await rows()).toEqual([{ free: [5, 6] }])", True),
        ([{"free": 0}], "expect(await rows()).toEqual([])", False),
    ],
)
def test_rows(project, examples, check, drifts):
    spec = c.spec("s1", "a", [c.step("Screening planned", hall=1)], [], [c.step("Programme")], examples=examples)
    project.model(c.programme_design(spec))
    project.write(c.PROGRAMME_TEST, c.views(c.lists("a", c.message("ScreeningPlanned", "hall: 1"), check)))
    assert ("changed-spec" in project.rules()) is drifts


def in_row(number, title, **examples):
    return c.step(title, **examples) | {"specRow": number, "index": 0}


@pytest.mark.parametrize("free, rules", [(9, {"untested-spec"}), (8, {"changed-spec"})])
def test_an_earlier_row_of_a_spec_is_a_stretch(project, free, rules):
    given = [in_row(0, "Screening planned", screeningId="s1", free=9), in_row(1, "Doors opened")]
    project.model(
        c.programme_design(c.spec("s1", "a", given, [], [in_row(n, "Programme", free=9 - n) for n in (0, 1)]))
    )
    check = f"expect(await rows()).toEqual([{{ free: {free} }}])"
    project.write(c.PROGRAMME_TEST, c.views(c.lists("a", c.message("ScreeningPlanned", "free: 9"), check)))
    assert project.rules() - {"unknown-field", "missing-field"} == rules


def test_the_order_of_choosing_makes_up_no_difference():
    """The first of ours is nearest to the only one that the second can have."""
    distances = {(0, 0): (0, -2), (0, 1): (0, -1), (1, 0): (0, -1), (1, 1): (1, 0)}
    matches = best_matches([0, 1], [0, 1], lambda ours, theirs: distances[ours, theirs], lambda found: found)
    assert matches == [distances[0, 1], distances[1, 0]]


def test_only_what_was_compared_is_confirmed(project):
    specs = [FULL, c.refusal("s2", "b"), c.booking("s3", "c", seats=2), c.booking("s4", "d", seats=5)]
    rules_for(project, specs, c.refuses("Full", text="hall_full"), c.refuses("b"), c.books("c"), c.books("d"))
    counts = project.check().counts
    assert (counts.in_sync, counts.confirmed) == (4, 2)


def test_explain_says_what_was_compared_and_why_not(project):
    rules_for(project, [c.booking("s1", "a", seats=2, price=18.5)], c.books("a", price="Math.random()"))
    output = " ".join(project.run("explain", c.BOOK_TEST)[1].split())
    assert "Book Seats: seats (equal); screeningId (an identifier)" in output
    assert "price (known only at run time); seats (no example in the design)" in output
    assert "in sync, and confirmed" in output
