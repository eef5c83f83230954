"""The report's account of what happened: ages, commits, sides, and what is new or fixed."""

import shutil

import pytest

from tests.history.reporting import last_day, origins, reported
from tests.support import cinema_source
from tests.support.cinema import (
    BOOK,
    BOOK_TEST,
    book_design,
    booking,
    books,
    deciders,
    it,
    message,
    refusal,
    refuses,
)
from tests.support.scratch_project import ScratchProject
from tests.tools.repo import Repo

DESIGNED = refuses("designed", seats=9)
DRIFTING = refuses("a")
STUB = {"id": "book", "title": "slice: Book Seats"}


@pytest.fixture
def repo(project):
    """The test 'a' has drifted for six days."""
    repo = Repo(project.root)
    project.model(book_design(refusal("s1", "designed", seats=9)))
    project.write(BOOK_TEST, deciders(DESIGNED))
    project.write("slicedrift.toml", "")
    repo.commit("start", days_ago=8)
    project.write(BOOK_TEST, deciders(DESIGNED, DRIFTING))
    repo.commit("drift", days_ago=6)
    return repo


OUT_OF_SIGHT = {
    "a syntax error": (BOOK_TEST, deciders(DESIGNED, DRIFTING) + "it('"),
    "a broken design": (f"{BOOK}/slice.json", "{"),
    "a stub": (f"{BOOK}/slice.json", STUB),
    "skipped": (BOOK_TEST, deciders(DESIGNED, it("a", call="it.skip"))),
    "skipped and retitled": (BOOK_TEST, deciders(DESIGNED, it("b", call="it.skip"))),
    "unreadable": (BOOK_TEST, deciders(DESIGNED, it("a", when="globalThis.command"))),
    "unreadable and retitled": (BOOK_TEST, deciders(DESIGNED, it("b", when="globalThis.command"))),
    "no chain": (BOOK_TEST, deciders(DESIGNED, "it('a', () => { run(); });")),
    "ignored": (BOOK_TEST, deciders(DESIGNED, "// slicedrift-ignore: later\n" + DRIFTING)),
    "excluded": ("slicedrift.toml", f"exclude = ['{BOOK_TEST}']"),
}


def hide_and_show(project, repo, how, hidden_since, shown_since):
    project.write(*OUT_OF_SIGHT[how])
    repo.commit("hide", hidden_since)
    repo.git("revert", "--no-commit", "HEAD")
    repo.commit("show", shown_since)


@pytest.mark.parametrize("how", OUT_OF_SIGHT)
def test_drift_keeps_its_age_while_it_is_out_of_sight(project, repo, how):
    hide_and_show(project, repo, how, hidden_since=3, shown_since=2)
    assert origins(reported(project)) == {"a": (6, True, "drift")}


@pytest.mark.parametrize("how", OUT_OF_SIGHT)
def test_drift_that_goes_out_of_sight_is_not_fixed(project, repo, how):
    project.write(*OUT_OF_SIGHT[how])
    changes = last_day(reported(project))
    assert (changes.get("fixed"), changes["unchecked"]) == (None, ["a"])
    assert project.check(since="HEAD").fixed == []


@pytest.mark.parametrize("how", ["a syntax error", "a stub", "skipped"])
def test_drift_that_comes_into_sight_again_is_not_new_even_in_the_default_span(project, repo, how):
    hide_and_show(project, repo, how, hidden_since=3, shown_since=0)
    data = reported(project, days=1)
    assert (last_day(data), origins(data)) == ({}, {"a": (6, False, None)})


def test_drift_that_came_while_its_file_was_broken_blames_no_commit(project, repo):
    project.write(BOOK_TEST, deciders(DESIGNED, DRIFTING, refuses("b", seats=3)) + "it('")
    repo.commit("broken", days_ago=3)
    project.write(BOOK_TEST, deciders(DESIGNED, DRIFTING, refuses("b", seats=3)))
    repo.commit("mended", days_ago=2)
    assert origins(reported(project))["b"] == (2, False, None)


@pytest.mark.parametrize("how", ["a syntax error", "a broken design", "a stub"])
def test_a_day_that_was_not_fully_judged_is_marked_and_makes_no_dip(project, repo, how):
    hide_and_show(project, repo, how, hidden_since=3, shown_since=2)
    trend = reported(project, days=4)["trend"]
    assert [day["fully_judged"] for day in trend] == [True, False, True, True, True]
    assert [day["counts"]["undesigned"] for day in trend] == [1, 0, 1, 1, 1]
    assert all(day["filled_counts"] == trend[0]["counts"] for day in trend)


def test_a_retitled_test_keeps_its_drift(project, repo):
    project.write(BOOK_TEST, deciders(DESIGNED, refuses("b")))
    repo.commit("retitle", days_ago=2)
    project.write(BOOK_TEST, deciders(DESIGNED, refuses("c")))
    data = reported(project)
    assert (origins(data), last_day(data)) == ({"c": (6, True, "drift")}, {})


def test_a_copy_of_a_test_is_not_as_old_as_the_test(project, repo):
    project.write(BOOK_TEST, deciders(DESIGNED, DRIFTING, refuses("b")))
    repo.commit("copy", days_ago=4)
    project.write(BOOK_TEST, deciders(DESIGNED, refuses("b")))
    assert origins(reported(project)) == {"b": (4, True, "copy")}


def test_a_test_with_other_values_has_new_drift_and_fixes_nothing(project, repo):
    project.write(BOOK_TEST, deciders(DESIGNED, refuses("a", seats=3)))
    assert last_day(reported(project)) == {"new": ["a"]}


def test_a_new_test_of_an_undesigned_slice_is_new_and_the_slice_keeps_its_age(project, repo):
    def pops(title, boxes):
        return it(title, when=message("SellPopcorn", f"boxes: {boxes}"))

    project.write("src/SellPopcorn.test.ts", deciders(pops("none", 0)))
    repo.commit("popcorn", days_ago=4)
    project.write("src/SellPopcorn.test.ts", deciders(pops("too many", 99), pops("none", 0)))
    repo.commit("more popcorn")
    data = reported(project)
    assert (last_day(data), origins(data)["undesigned-slice"]) == ({"new": ["undesigned-slice"]}, (4, True, "popcorn"))
    assert project.run("report")[0] == 0
    assert "New since yesterday: 'too many'." in (project.root / "slicedrift-report/report.md").read_text()


@pytest.mark.parametrize("days_ago", [3, 0])
def test_drift_that_comes_back_within_a_day_dates_from_its_return(project, repo, days_ago):
    project.write(BOOK_TEST, deciders(DESIGNED))
    repo.commit("gone", days_ago)
    project.write(BOOK_TEST, deciders(DESIGNED, DRIFTING))
    repo.commit("back", days_ago)
    repo.commit("later", days_ago)
    data = reported(project)
    assert origins(data) == {"a": (days_ago, True, "back")}
    assert last_day(data) == ({} if days_ago else {"new": ["a"]})


def merge(repo, branch, into, days_ago):
    repo.git("switch", "--quiet", into)
    repo.git("merge", "--quiet", "--no-ff", "--no-commit", branch)
    repo.commit(f"merge {branch}", days_ago, author="Merger")


@pytest.mark.parametrize("is_nested", [False, True])
def test_drift_from_a_merged_branch_names_the_branchs_commit(project, repo, is_nested):
    repo.git("branch", "outer")
    repo.git("switch", "--quiet", "--create", "work")
    repo.commit("before", days_ago=5)
    project.write(BOOK_TEST, deciders(DESIGNED, DRIFTING, refuses("b", seats=3)))
    repo.commit("on the branch", days_ago=4, author="Author")
    project.write(BOOK_TEST, deciders(DESIGNED, DRIFTING, refuses("c", seats=3)))
    repo.commit("after", days_ago=3)
    if is_nested:
        merge(repo, "work", into="outer", days_ago=2)
    merge(repo, "outer" if is_nested else "work", into="main", days_ago=0)
    data = reported(project, days=1)
    assert (origins(data)["c"], last_day(data)) == ((4, True, "on the branch"), {"new": ["c"]})
    assert data["findings"][1]["origin"]["commit"]["author"] == "Author"


def test_drift_that_neither_branch_had_is_the_merges(project, repo):
    project.model(book_design(refusal("s1", "designed", seats=9), refusal("s2", "b", seats=3)))
    repo.commit("a spec", days_ago=5)
    repo.git("switch", "--quiet", "--create", "work")
    project.write(BOOK_TEST, deciders(DESIGNED, DRIFTING, refuses("b", seats=3)))
    repo.commit("its test", days_ago=4)
    repo.git("switch", "--quiet", "main")
    project.model(book_design(refusal("s1", "designed", seats=9)))
    repo.commit("the spec is dropped", days_ago=3)
    merge(repo, "work", into="main", days_ago=2)
    assert origins(reported(project))["b"] == (2, True, "merge work")


@pytest.mark.parametrize("side, before", [("design", ("18.5", 18.5)), ("code", ("20", 20)), ("both", ("", 20))])
def test_the_side_that_moved_is_that_of_the_commit_that_brought_it(project, side, before):
    repo = Repo(project.root)
    for days_ago, (designed, tested) in ((5, before), (3, ("20", 18.5))):
        project.model(book_design(booking("s1", "a", seats="2", price=designed)))
        project.write(BOOK_TEST, deciders(books("a", price=tested), suite=f"day {days_ago}"))
        repo.commit(days_ago=days_ago)
    project.write("README.md", "")
    repo.commit(days_ago=1)
    (finding,) = reported(project)["findings"]
    assert finding["moved"] == side
    assert finding["advice"].startswith("The board changed") == (side == "design")


def test_a_rename_on_the_board_says_so_days_later(project):
    cinema_source.build(project)
    repo = Repo(project.root)
    repo.commit(days_ago=5)
    cinema_source.edit_all(project, ".slices", "Seats booked", "Seats taken")
    repo.commit("rename", days_ago=3)
    repo.commit(days_ago=2)
    (rename,) = (one for one in reported(project)["findings"] if one["rule"] == "likely-rename")
    assert (rename["moved"], rename["origin"]["age_days"]) == ("design", 3)
    assert rename["advice"].startswith("The board renamed SeatsBooked to 'Seats taken'")


def test_accepted_drift_is_marked_and_a_broken_baseline_is_named(project, repo):
    project.run("check", "--update-baseline")
    project.write(BOOK_TEST, deciders(DESIGNED, DRIFTING, refuses("b", seats=3)))
    assert {one["test"]: one["accepted"] for one in reported(project)["findings"]} == {"a": True, "b": False}
    project.write("slicedrift.baseline", "<<<<<<< ours\n=======\n>>>>>>> theirs\n")
    code, output = project.run("report")
    assert code == 2 and "slicedrift.baseline cannot be read" in output


@pytest.mark.parametrize("how, is_stale", [("skipped", False), ("unreadable", False), ("ignored", True)])
def test_the_baseline_keeps_the_line_of_drift_that_is_not_fixed(project, repo, how, is_stale):
    project.run("check", "--update-baseline")
    project.write(*OUT_OF_SIGHT[how])
    assert ("stale-baseline" in project.rules()) == is_stale


def test_each_package_of_a_monorepo_has_its_own_past(project):
    repo = Repo(project.root)
    repo.commit("empty", days_ago=9)
    for name, days_ago in (("east", 7), ("west", 4)):
        package = ScratchProject(project.root / name)
        package.model()
        repo.commit(f"{name} designed", days_ago + 1)
        package.write(BOOK_TEST, deciders(DRIFTING))
        repo.commit(name, days_ago)
        repo.commit("elsewhere", days_ago)
    data = reported(project)
    assert [finding["origin"]["commit"]["subject"] for finding in data["findings"]] == ["east", "west"]
    assert [day["counts"]["undesigned"] for day in data["trend"]] == [0, 0, 1, 1, 1, 2, 2, 2, 2, 2]
    assert {one["package"] for one in data["slices"]} == {"east", "west"}


def test_drift_keeps_its_age_when_its_slice_is_designed_at_last(project):
    project.model()
    repo = Repo(project.root)
    shutil.rmtree(project.root / BOOK)
    project.write(".slices/index.json", {"slices": []})
    project.write(BOOK_TEST, deciders(DESIGNED, DRIFTING))
    repo.commit("tests first", days_ago=6)
    project.model(book_design(refusal("s1", "designed", seats=9)))
    data = reported(project)
    assert (origins(data), last_day(data)) == ({"a": (6, True, "tests first")}, {})
    assert project.check(since="HEAD").findings == []


def test_whoever_switches_a_test_on_again_is_not_blamed_for_what_came_meanwhile(project, repo):
    project.write(BOOK_TEST, deciders(DESIGNED.replace("it(", "it.skip("), DRIFTING))
    repo.commit(days_ago=4)
    project.model()
    repo.commit(days_ago=3)
    project.write(BOOK_TEST, deciders(DESIGNED, DRIFTING))
    repo.commit(days_ago=2)
    data = reported(project)
    assert (origins(data)["designed"], data["findings"][0]["moved"]) == ((2, False, None), None)


def test_whoever_mends_the_source_is_not_blamed_for_what_came_meanwhile(project):
    cinema_source.build(project)
    repo = Repo(project.root)
    repo.commit(days_ago=5)
    cinema_source.edit(project, cinema_source.EVENTS, "price: number", "price: number; tip: number; (((")
    repo.commit(days_ago=4)
    cinema_source.edit(project, cinema_source.EVENTS, "; (((", "")
    repo.commit(days_ago=2)
    assert origins(reported(project)) == {"undesigned-field": (2, False, None)}


@pytest.mark.parametrize("test", [refuses("a", seats=3), "it('a', () => { run(); });", it("a", when="globalThis.x")])
def test_a_test_that_changes_as_it_moves_to_another_file_is_not_fixed(project, repo, test):
    project.write(BOOK_TEST, deciders(DESIGNED))
    project.write("src/BookSeats/more.test.ts", deciders(test))
    assert "fixed" not in last_day(reported(project))


def test_one_of_two_tests_with_one_title_can_be_fixed(project, repo):
    project.write(BOOK_TEST, deciders(DESIGNED, DRIFTING, refuses("a", seats=3)))
    repo.commit(days_ago=2)
    project.write(BOOK_TEST, deciders(DESIGNED, refuses("a", seats=3)))
    data = reported(project)
    assert (last_day(data), origins(data)["a"][0]) == ({"fixed": ["a"]}, 2)


def test_a_spec_that_lost_the_slices_last_test_is_new(project, repo):
    (project.root / BOOK_TEST).unlink()
    assert last_day(reported(project)) == {"new": ["untested-spec"], "fixed": ["a"]}


@pytest.mark.parametrize("days_ago", [400, -400])
def test_a_commit_with_a_wrong_date_changes_no_age(project, repo, days_ago):
    repo.commit(days_ago=days_ago)
    data = reported(project, days=7)
    assert origins(data) == {"a": (6, True, "drift")}
    assert [day["counts"]["undesigned"] for day in data["trend"]] == [0, 1, 1, 1, 1, 1, 1, 1]
