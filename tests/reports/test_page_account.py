"""What the page tells its reader of drift, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.reports.browsing import opened
from tests.support import cinema, cinema_source
from tests.support.cinema import BOOK_TEST, PROGRAMME_TEST, book_design, booking, books, deciders, it, refusal, refuses
from tests.support.scratch_project import ScratchProject
from tests.tools.repo import Repo

TWO_ROWS = "expect(await rows()).toEqual([{ screeningId: 's1', free: 40 }, { screeningId: 's2', free: 75 }])"


def report(project, *options):
    assert project.run("report", *options)[0] in (0, 2)
    return project


def copied_spec(page):
    page.get_by_role("button", name="Copy spec JSON").click()
    expect(page.get_by_role("dialog")).to_contain_text("Copied.")
    return json.loads(page.evaluate("navigator.clipboard.readText()"))


def test_the_first_screen_lists_open_drift_oldest_first(browser, project):
    repo = Repo(project.root)
    accepted, young, old = refuses("accepted", 1), refuses("young", 3), books("old", price=18.5)
    project.model(book_design(booking("s1", "old", seats="2", price="18.5")))
    project.write(BOOK_TEST, deciders(accepted, old, refuses("skipped later", 4)))
    repo.commit(days_ago=9)
    project.run("check", "--update-baseline")
    project.model(book_design(booking("s1", "old", seats="2", price="20")))
    repo.commit("Raise the price", days_ago=6, author="Board")
    project.write(BOOK_TEST, "it('")
    repo.commit(days_ago=4)
    project.write(BOOK_TEST, deciders(young, accepted, old, refuses("skipped later", 4)))
    repo.commit(days_ago=3)
    project.write(BOOK_TEST, deciders(young, accepted, old, it("skipped later", call="it.skip")))
    with opened(browser, report(project, "--history", "10d"), viewport={"width": 1280, "height": 720}) as page:
        items = page.locator("#open > ol > li")
        expect(items.locator(".age")).to_have_text(["6 days old", "at least 3 days old"])
        expect(items.first).to_contain_text("the board moved")
        expect(items.first).to_contain_text("by Board: Raise the price")
        expect(items.last).to_be_in_viewport()
        expect(page.locator("#accepted li")).to_contain_text(["'accepted'"])
        expect(page.locator("#changes .figure")).to_have_text("0 new 0 fixed 1 no longer checked")
        expect(page.locator("#trend .plot .gap")).to_have_count(1)
        expect(page.locator("#trend tr", has_text="not fully judged").locator("td").last).to_contain_text("3")
        items.first.get_by_role("button").click()
        expect(page.get_by_role("dialog", name="Book Seats")).to_contain_text("Accepted in the baseline")


def test_a_slice_whose_drift_is_all_accepted_says_so(browser, project):
    project.model()
    project.write(BOOK_TEST, deciders(refuses("a")))
    project.run("check", "--update-baseline")
    with opened(browser, report(project)) as page:
        expect(page.locator(".slice.accepted .badge")).to_have_text(["≠ Drift", "Accepted"])
        expect(page.locator("#open h2")).to_have_text("Open drift: 0")


@pytest.mark.parametrize(
    "test",
    [
        books("two seats", price=1),
        refuses("two seats", text="the hall is closed"),
        "// @spec s1\n" + books("another title", given=""),
        "// @spec two seats\n" + books("another title", price=1),
    ],
    ids=["other value", "other steps", "pinned by id", "pinned by title"],
)
def test_the_copy_of_a_changed_spec_ends_its_drift(browser, project, test):
    project.model(book_design(booking("s1", "two seats", seats="2", price="20")))
    project.write(BOOK_TEST, deciders(test))
    assert project.rules() == {"changed-spec"}
    with opened(browser, report(project), "#slice=book") as page:
        expect(page.get_by_role("dialog")).to_contain_text("replace the spec 'two seats' with this one")
        project.model(book_design(copied_spec(page)))
    assert (project.rules(), project.check().counts.in_sync) == (set(), 1)


def test_all_rows_of_a_view_are_shown_copied_and_written(browser, project):
    listing = cinema.listing("s1", "two screenings")
    listing["then"][0]["examples"] = [{"screeningId": "s2", "free": "70"}, {"screeningId": "s1", "free": "40"}]
    project.model(cinema.programme_design(listing))
    project.write(PROGRAMME_TEST, cinema.views(cinema.lists("two screenings", given=cinema.OPENED, check=TWO_ROWS)))
    with opened(browser, report(project), "#slice=programme") as page:
        designed, tested = (page.locator("dialog .note.readmodel").nth(side).locator("ul") for side in (0, 1))
        expect(designed).to_contain_text(["free: 40", "free: 70"])
        expect(tested).to_contain_text(["free: 40", "free: 75"])
        copy = copied_spec(page)
    rows = [{"screeningId": "s1", "free": "40"}, {"screeningId": "s2", "free": "75"}]
    assert copy["then"][0]["examples"] == project.entries(cinema.PROGRAMME)[0]["then"][0]["examples"] == rows


def test_only_the_row_that_differs_is_marked(browser, project):
    listing = cinema.listing("s1", "two screenings")
    listing["then"][0]["examples"] = [{"screeningId": "s2", "free": "40"}, {"screeningId": "s1", "free": "40"}]
    project.model(cinema.programme_design(listing))
    project.write(PROGRAMME_TEST, cinema.views(cinema.lists("two screenings", check=TWO_ROWS)))
    with opened(browser, report(project), "#slice=programme") as page:
        expect(page.locator("dialog mark")).to_have_text(["≠ free: 40", "≠ free: 75"])


@pytest.mark.parametrize("text, badge", [("the doors are shut", "≠ Other error"), ("seats are missing", "≠ Changed")])
def test_another_error_is_marked_and_found_by_its_text(browser, project, text, badge):
    specs = refusal("s1", "too many", seats="9", text="over capacity"), refusal("s2", "none", text="seats are missing")
    project.model(book_design(*specs))
    project.write(BOOK_TEST, deciders(refuses("too many", 9, text=text), refuses("none", 0)))
    with opened(browser, report(project)) as page:
        page.get_by_label("Search").fill(text)
        card = page.locator(".slice:not([hidden])")
        expect(card.locator(".badge").last).not_to_contain_text("In sync")
        card.get_by_role("button").click()
        item = page.locator("dialog .item").first
        expect(item.locator(".badge")).to_have_text(badge)
        expect(item.locator("tr.differs .note")).to_contain_text(["over capacity", text])


def test_a_test_stands_between_its_design_and_its_source_and_says_whether_values_confirm_it(browser, project):
    cinema_source.build(project)
    project.model(book_design(booking("s1", "priced", seats="2", price="18.5"), booking("s2", "blank", given=())))
    project.write(BOOK_TEST, deciders(books("priced"), books("blank", given="")))
    with opened(browser, report(project), "#slice=book") as page:
        expect(page.locator("dialog .item .badge")).to_have_text(["✓ In sync", "✓ Confirmed"])
        item = page.locator("dialog .item").first
        expect(item).to_contain_text("No value is given on both sides")
        expect(item.locator("thead th")).to_contain_text(["Design", "Test", "Source"])
        expect(item.locator("tbody tr").last.locator(".source")).to_contain_text("price: a number")


def test_a_link_into_a_file_with_uncommitted_changes_says_so(browser, project):
    project.model(book_design(booking("s1", "a")))
    project.write(BOOK_TEST, deciders(books("a")))
    Repo(project.root).commit()
    project.write(BOOK_TEST, "\n\n" + deciders(books("a")))
    with opened(browser, report(project, "--source-url", "https://example.com/{commit}"), "#slice=book") as page:
        design, test = page.locator("dialog .item thead th").all()
        expect(test).to_contain_text("the link may be off")
        expect(design).not_to_contain_text("may be off")


def test_drift_beyond_the_edge_of_a_row_is_counted_and_can_be_reached(browser, project):
    others = [{"id": f"x{n}", "title": f"Other {n}", "context": "Box Office", "specifications": []} for n in range(20)]
    project.model(*others)
    project.write("src/Other19.test.ts", deciders(refuses("a"), top="// @slice x19"))
    with opened(browser, report(project)) as page:
        card = page.locator(".slice[data-status=drift]")
        page.locator(".context").scroll_into_view_if_needed()
        expect(card).not_to_be_in_viewport()
        page.get_by_role("button", name="1 drift").click()
        expect(card).to_be_in_viewport()
        page.get_by_label("Search").fill("Programme")
        expect(page.get_by_role("button", name="1 drift")).to_be_disabled()


def test_back_closes_a_slice_and_a_link_to_one_that_is_gone_says_so(browser, project):
    project.model()
    with opened(browser, report(project), "#q=seats") as page:
        dialog = page.get_by_role("dialog")
        for close in (page.go_back, page.get_by_role("button", name="Close").click):
            page.get_by_role("button", name="Book Seats").click()
            expect(dialog).to_be_visible()
            close()
            expect(dialog).to_be_hidden()
            page.wait_for_url("**/index.html#q=seats")
        page.go_forward()
        dialog.get_by_text("This slice has no specs").hover()
        page.mouse.down()
        page.mouse.move(1, 1)
        page.mouse.up()
        expect(dialog).to_be_visible()
        page.mouse.click(1, 1)
        expect(dialog).to_be_hidden()
    with opened(browser, project, "#slice=<b>old") as page:
        expect(page.get_by_role("dialog", name="This slice is not in the report")).to_contain_text("<b>old")
        page.keyboard.press("Escape")
        page.wait_for_url("**/index.html#")


def test_slices_of_one_name_are_told_apart_by_their_packages(browser, project):
    for name in ("east", "west"):
        package = ScratchProject(project.root / "packages" / name)
        package.model()
        package.write(BOOK_TEST, deciders(refuses(f"in the {name}")))
    with opened(browser, report(project)) as page:
        expect(page.locator(".context > h2")).to_have_text(["Box Office (packages/east)", "Box Office (packages/west)"])
        expect(page.locator(".slice[data-status=drift] h3")).to_contain_text(["packages/east", "packages/west"])
        page.get_by_role("button", name="Book Seats (packages/west)").click()
        expect(page.get_by_role("dialog", name="Book Seats packages/west")).to_contain_text("in the west")
