"""A file's points, and the kinds of test that a slice calls for."""

import pytest

from tests.audit.auditing import audited
from tests.support import cinema

GOOD = {
    "one": cinema.books("books one seat", 1),
    "two": cinema.books("books two seats", 2),
    "three": cinema.books("books three seats", 3),
    "zero": cinema.refuses("refuses no seats", 0, text="No seats"),
    "many": cinema.refuses("refuses a crowd", 99, text="Crowd"),
}
SLEEPING = "it('books later', async () => { await sleep(50); expect(sold()).toBe(1) });\n"
SHARING = "let sold = 0;\nit('sells', () => { sold++; expect(sold).toBe(1) });\nit('keeps', () => { expect(sold).toBe(1) });\n"


def scored(project, specs=(), **changes):
    project.model(cinema.book_design(*specs))
    project.write(cinema.BOOK_TEST, cinema.deciders(*(GOOD | changes).values()))
    (file,) = audited(project)["scores"]
    return file


def test_a_good_file_has_every_point(project):
    file = scored(project, extra=cinema.it("sells out", then=f"then([{cinema.SOLD_OUT}])"))
    assert (file["score"], file["certified"], file["slices"]) == (100, True, ["slice: Book Seats"])


@pytest.mark.parametrize(
    ("changes", "lost"),
    [
        ({"extra": SHARING}, {"isolation": 7}),
        ({"three": ""}, {"positive": 10}),
        ({"many": ""}, {"negative": 7}),
        ({"zero": cinema.refuses("refuses a class", 30, text="Class")}, {"edges": 0}),
        ({"many": cinema.refuses("refuses a crowd", 99)}, {"assertions": 16}),
        ({"specs": [cinema.booking(f"s{n}", f"rule {n}", given=["Doors opened"]) for n in range(3)]}, {"coverage": 5}),
        ({"one": cinema.books("test 1", 1)}, {"names": 8}),
        ({"extra": SLEEPING}, {"determinism": 8}),
        ({"one": cinema.books("books one seat", 1, price="Math.random()")}, {"determinism": 8}),
    ],
)
def test_each_lack_costs_its_own_points_and_has_a_next_step(project, changes, lost):
    criteria = scored(project, **changes)["criteria"]
    assert {name: one["points"] for name, one in criteria.items() if one["points"] < one["max"]} == lost
    assert {name for name, one in criteria.items() if one["next"]} == lost.keys()


def test_a_design_with_one_success_asks_for_only_one(project):
    file = scored(project, [cinema.booking("s1", "books one seat")], two="", three="")
    assert file["criteria"]["positive"]["points"] == 15


def test_a_test_that_cannot_fail_bars_the_certificate(project):
    file = scored(project, extra="it('holds a seat', () => {});\n")
    assert file["score"] >= 80 and not file["certified"]


def test_the_least_score_is_a_gate(project):
    assert scored(project, three="")["score"] == 95
    assert project.run("audit", "--min-score", "95")[0] == 0
    code, output = project.run("audit", "--min-score", "96", "--fail-on", "never")
    assert code == 1 and "It scores 95, and 96 is asked for." in output


def needs(project):
    (plan,) = [one for one in audited(project)["plan"] if one["slice_id"] == "book"]
    return {need["kind"]: need["files"] for need in plan["needs"]}


@pytest.mark.parametrize(
    ("design", "kinds"),
    [
        ({}, "unit api"),
        ({"sliceType": "AUTOMATION"}, "unit workflow"),
        ({"screens": [{"title": "Seat map"}]}, "unit api end-to-end accessibility"),
        ({"events": [cinema.element("Sold out", context="EXTERNAL")]}, "unit api contract"),
        ({"commands": [cinema.element("Book Seats", fields=[{"name": "cardNumber"}])]}, "unit api security"),
        ({"commands": [], "readmodels": [cinema.element("Programme")]}, "integration"),
    ],
)
def test_what_a_slice_calls_for(project, design, kinds):
    project.model(cinema.book_design() | design)
    assert needs(project) == {kind: [] for kind in kinds.split()}


def test_what_a_slice_has(project):
    project.model(cinema.book_design(screens=[{"title": "Seat map"}]))
    project.write(cinema.BOOK_TEST, cinema.deciders(GOOD["one"]))
    browser, hollow = "src/BookSeats/page.spec.ts", "src/BookSeats/api.test.ts"
    project.write(
        browser, "test('books', async ({ page }) => { await page.goto('/'); await expect(page).toHaveTitle('Seats') });"
    )
    project.write(hollow, "it('books', () => {});")
    assert needs(project) == {"unit": [cinema.BOOK_TEST], "api": [], "end-to-end": [browser], "accessibility": []}
