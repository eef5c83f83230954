"""The report's page, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

from tests.reports import hostile
from tests.reports.browsing import opened
from tests.support import cinema, cinema_source
from tests.support.scratch_project import ScratchProject
from tests.tools.repo import Repo


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    project = ScratchProject(tmp_path_factory.mktemp("cinema"))
    snacks = {"id": "snacks", "title": "slice: Sell Snacks", "context": "Foyer", "status": "Done"}
    project.model(
        cinema.book_design(cinema.booking("s1", "two seats", seats="2", price="20")),
        cinema.programme_design(cinema.listing("s2", "lists a screening")),
        snacks | {"specifications": [cinema.refusal("s3", "no popcorn left")]},
    )
    project.write(cinema.PROGRAMME_TEST, cinema.views(cinema.lists("lists a screening")))
    repo = Repo(project.root)
    repo.commit(days_ago=3)
    ignored = "// slicedrift-ignore: a regression test\n" + cinema.refuses("odd one")
    project.write(cinema.BOOK_TEST, cinema.deciders(cinema.books("two seats"), cinema.refuses("no seats", 0), ignored))
    repo.commit("Book seats")
    assert project.run("report", "--history", "5d", "--source-url", "https://example.com/blob/main")[0] == 0
    return project


def expect_slices(page, *titles):
    expect(page.locator(".slice:not([hidden]) h3")).to_have_text(list(titles))


def test_the_top_gives_the_shares_and_the_changes(browser, reported):
    with opened(browser, reported) as page:
        expect(page.locator("#tested")).to_contain_text("66%")
        expect(page.locator("#designed")).to_contain_text("1 of 3 tests; 100% yesterday")
        expect(page.locator("#changes .figure")).to_have_text("2 new 0 fixed")
        expect(page.locator("header")).to_contain_text("1 ignored test")
        expect(page.locator("#trend polyline")).to_have_count(2)
        expect(page.locator(".context > h2")).to_have_text(["Box Office", "Foyer"])
        expect(page.locator(".slice .badge")).to_have_text(["– No specs", "≠ Drift", "✓ In sync", "○ Untested"])


def test_search_and_filters_are_kept_in_the_address(browser, reported):
    with opened(browser, reported) as page:
        page.get_by_label("Search").fill("POPCORN")
        expect_slices(page, "Sell Snacks")
        page.get_by_label("Search").fill("")
        for name, value, titles in [
            ("status", "in-sync", ["Programme"]),
            ("rule", "changed-spec", ["Book Seats"]),
            ("context", "Box Office", ["Plan Screening", "Book Seats", "Programme"]),
        ]:
            page.locator(f"[name={name}]").select_option(value)
            page.reload()
            expect_slices(page, *titles)
            assert f"{name}=" in page.url
            page.locator(f"[name={name}]").select_option("")


def test_a_slice_opens_by_keyboard_and_its_missing_spec_is_copied(browser, reported):
    with opened(browser, reported) as page:
        page.get_by_label("Search").fill("BookSeats")
        while page.evaluate("document.activeElement.dataset.open") != "book":
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        dialog = page.get_by_role("dialog", name="Book Seats")
        expect(dialog.locator("mark")).to_have_text(["≠ price: 20", "≠ price: 18.5"])
        expect(dialog).to_contain_text("The code moved; new today, from")
        link = dialog.get_by_role("link", name=f"{cinema.BOOK_TEST}:7")
        expect(link).to_have_attribute("href", f"https://example.com/blob/main/{cinema.BOOK_TEST}#L7")
        dialog.locator(".item", has_text="Not in the design").get_by_role("button", name="Copy spec JSON").click()
        expect(dialog).to_contain_text("Copied.")
        copied = json.loads(page.evaluate("navigator.clipboard.readText()"))
        assert copied == reported.check().changes[0].document["specifications"][1]
        page.reload()
        expect(dialog).to_be_visible()
        page.keyboard.press("Escape")
        expect(dialog).to_be_hidden()


def test_it_fits_a_phone_and_follows_the_colour_scheme(browser, reported):
    backgrounds = set()
    for scheme in ("light", "dark"):
        with opened(
            browser, reported, "#slice=book", viewport={"width": 360, "height": 700}, color_scheme=scheme
        ) as page:
            expect(page.get_by_role("dialog")).to_be_visible()
            for selector in ("html", "dialog"):
                assert page.locator(selector).evaluate("node => node.scrollWidth <= node.clientWidth")
            backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def test_hostile_text_stays_text(browser, project):
    assert hostile.fill(project).run("report")[0] == 0
    with opened(browser, project) as page:
        expect(page.locator("script")).to_have_count(2)
        for card in (page.locator(".slice h3", has_text=text) for text in ("<script>alert(1)</script>", "Book Seats")):
            card.locator("button").click()
            expect(page.get_by_role("dialog")).to_contain_text("<script>alert(1)</script> a|b")
            page.keyboard.press("Escape")
        expect(page.locator("script")).to_have_count(2)


def test_a_slice_shows_its_source_and_a_rename_is_one_item(browser, project):
    cinema_source.build(project)
    cinema_source.edit_all(project, "src", "SeatsBooked", "SeatsTaken")
    cinema_source.edit(project, cinema_source.PROJECTION, "free: number", "free: number; '<b>hall': string")
    assert project.run("report")[0] == 0
    with opened(browser, project, "#slice=programme") as page:
        expect(page.locator(".slice .badge")).to_have_text(["✓ Source in sync", "≠ Drift", "≠ Source drift"])
        expect(page.locator(".slice").first).to_contain_text("No specs. Its source has 3 of 3 elements, emits 2 events")
        expect(page.locator("#open li", has_text="SeatsTaken")).to_have_count(1)
        expect(page.locator(".declaration tr.differs").first).to_contain_text("<b>hall: text")
        expect(page.locator("dialog .finding")).to_contain_text(["undesigned-field"])
    with opened(browser, project, "#slice=book") as page:
        expect(page.locator("dialog .finding:visible")).to_have_count(1)
        page.get_by_role("dialog").get_by_text("It causes 1 error, 3 warnings").click()
        expect(page.locator("dialog .finding:visible")).to_have_count(5)
