import pytest

from tests.support.cinema import BOOK, BOOK_TEST, PLAN_TEST, book_design, deciders, it, message, refusal, refuses
from tests.tools.repo import Repo

BASELINE = "slicedrift.baseline"
PLANS = it("plans twice", when=message("PlanScreening"))


@pytest.fixture
def adopted(project):
    project.model(book_design(refusal("s1", "too many")))
    project.write(BOOK_TEST, deciders(refuses("no seats"), refuses("in the past")))
    project.write(PLAN_TEST, deciders(PLANS))
    assert project.run("check", "--update-baseline")[0] == 0
    return project


def said(analysis):
    return [(finding.rule, finding.test) for finding in analysis.findings]


def test_only_new_findings_fail(adopted):
    assert adopted.run("check", "--fail-on", "note")[0] == 0
    adopted.write(BOOK_TEST, deciders(refuses("no seats"), refuses("in the past"), refuses("new")))
    assert said(adopted.check()) == [("undesigned-test", "new")]
    assert (len(adopted.check().known), len(adopted.check(baseline=False).findings)) == (4, 5)
    code, output = adopted.run("check")
    assert code == 1 and "4 already known" in output


def test_entries_survive_moved_lines_moved_files_and_other_wording(adopted):
    (adopted.root / BOOK_TEST).unlink()
    adopted.write("test/book-seats.spec.ts", "\n\n" + deciders(refuses("In the past."), refuses("sold out")))
    adopted.model(book_design(refusal("s1", "reworded on the board")))
    assert said(adopted.check()) == []


def test_an_entry_that_no_longer_applies_is_reported_by_a_whole_run(adopted):
    adopted.write(BOOK_TEST, deciders(refuses("no seats")))
    (finding,) = adopted.check().findings
    assert (finding.rule, finding.file) == ("stale-baseline", BASELINE)
    assert "in the past" in (adopted.root / BASELINE).read_text().splitlines()[finding.line - 1]
    assert said(adopted.check(PLAN_TEST)) == []


def test_what_cannot_be_judged_is_never_accepted(adopted):
    before = (adopted.root / BASELINE).read_bytes()
    adopted.write(f"{BOOK}/slice.json", "{")
    assert [finding.rule for finding in adopted.check().findings] == ["broken-file"]
    assert adopted.run("check", "--update-baseline")[0] == 2
    assert (adopted.root / BASELINE).read_bytes() == before


def test_a_part_of_the_project_cannot_be_recorded(adopted):
    code, output = adopted.run("check", "--update-baseline", BOOK_TEST)
    assert code == 2 and "whole project" in output


@pytest.mark.parametrize(
    "content, cause",
    [
        ("<<<<<<< HEAD\n=======\n>>>>>>> main\n", "merge conflict"),
        ("Book Seats | undesigned-test | cut off", "fingerprint"),
        ("# slicedrift baseline, version 3.\n", "later release"),
    ],
)
def test_a_damaged_baseline_accepts_nothing_and_can_be_written_anew(adopted, content, cause):
    adopted.write(BASELINE, content)
    (finding,) = adopted.findings("broken-file")
    assert cause in finding.message and not adopted.check().known
    assert (adopted.run("check", "--update-baseline")[0], said(adopted.check())) == (0, [])


def test_version_1_as_it_was_first_written_still_opens(adopted):
    adopted.write(BASELINE, VERSION_1.replace("\n", "\r\n").encode("utf-8-sig"))
    assert said(adopted.check()) == []


VERSION_1 = """\
# slicedrift baseline, version 1. `slicedrift check --update-baseline` writes it.
Book Seats | undesigned-test | in the past | 239312fea686ea4c
Book Seats | undesigned-test | no seats | 06a66622bcdbf7e4
Book Seats | untested-spec | too many | f1ea6ddec9371bda
Plan Screening | undesigned-test | plans twice | 9263be1cbb3695ed
"""


def test_two_branches_that_change_different_slices_merge(adopted):
    repo = Repo(adopted.root)
    repo.git("branch", "other", repo.commit())
    for branch, path, source in [
        ("other", PLAN_TEST, deciders(PLANS, it("plans a third time", when=message("PlanScreening")))),
        ("main", BOOK_TEST, deciders(refuses("no seats"))),
    ]:
        repo.git("switch", "--quiet", branch)
        adopted.write(path, source)
        adopted.run("check", "--update-baseline")
        repo.commit()
    repo.git("merge", "--quiet", "--no-edit", "other")
    assert said(adopted.check()) == []


@pytest.mark.parametrize(
    "tests, new",
    [
        (refuses("no seats", seats=7), ["no seats"]),
        (refuses("no seats", text="Sold out"), ["no seats"]),
        (it("no seats", then="thenNothingHappened()"), ["no seats"]),
        (refuses("no seats").replace("'s1'", "'s2'"), []),
        (refuses("no seats", seats="'2.0'"), []),
        (refuses("retitled"), []),
    ],
    ids=["value", "error", "outcome", "id", "spelling", "title"],
)
def test_drift_is_accepted_as_it_stood(adopted, tests, new):
    adopted.write(BOOK_TEST, deciders(tests, refuses("in the past")))
    assert [finding.test for finding in adopted.findings("undesigned-test")] == new


def test_a_new_test_of_an_accepted_title_is_the_new_one(adopted):
    adopted.write(BOOK_TEST, deciders(refuses("no seats", seats=7), refuses("no seats"), refuses("in the past")))
    assert [finding.scenario.when[0].data["seats"] for finding in adopted.findings("undesigned-test")] == [7]


def test_an_undesigned_slice_is_accepted_with_the_tests_that_it_had(adopted):
    sells = [it(title, when=message("Sell", f"cups: {cups}")) for cups, title in enumerate("ab")]
    adopted.write("src/Sell.test.ts", deciders(sells[0]))
    adopted.run("check", "--update-baseline")
    assert said(adopted.check()) == []
    adopted.write("src/Sell.test.ts", deciders(*sells))
    assert said(adopted.check()) == [("undesigned-slice", None)]


def test_pruning_drops_lines_and_accepts_nothing(adopted):
    before = (adopted.root / BASELINE).read_text().splitlines()
    adopted.write(BOOK_TEST, deciders(refuses("no seats"), refuses("new", seats=5)))
    assert adopted.run("check", "--prune-baseline") == (0, f"Dropped 1 line from {BASELINE}.\n")
    assert (adopted.root / BASELINE).read_text().splitlines() == [line for line in before if "in the past" not in line]
    assert said(adopted.check()) == [("undesigned-test", "new")]


def test_a_stale_file_is_never_recorded_and_a_note_only_if_it_can_fail(adopted):
    adopted.analyze()
    adopted.write(BOOK_TEST, deciders(refuses("no seats"), it("later", call="it.skip")))
    for options, has_note in (([], False), (["--fail-on", "note"], True)):
        adopted.run("check", "--update-baseline", *options)
        text = (adopted.root / BASELINE).read_text()
        assert ("stale-code-slice" in text, "skipped-test" in text) == (False, has_note)
