"""What was not seen never passes, and never clears an entry."""

import shutil

import pytest

from slicedrift import UsageError
from tests.support import cinema as c
from tests.support.scratch_project import CODE_SLICE
from tests.tools.repo import Repo

DRIFT = {c.BOOK: ["spec: a"]}


@pytest.fixture
def drifted(project):
    project.model()
    project.write(c.BOOK_TEST, c.deciders(c.refuses("spec: a")))
    assert project.drift() == DRIFT
    return project


@pytest.mark.parametrize(
    "check, is_read",
    [
        ("await rows()", False),
        ("expect(await rows()).toMatchSnapshot()", False),
        ("expect(await rows()).toHaveLength(1); await verifyProgramme(7)", False),
        ("expect(await rows()).toEqual(require('./cinema').wanted)", False),
        ("expect(await rows()).toHaveLength(1); require('kit').rowEquals((await rows())[0], {})", False),
        ("expect(await countAll()).toBe(1)", False),
        ("if (!(await rows())[0]) throw new Error('none')", False),
        ("expect((await rows())[0].free).not.toBe(1)", True),
        ("expect.assertions(1); expect((await rows())[0].free).toBeLessThan(5)", True),
    ],
)
def test_an_assertion_that_is_not_understood_is_unverified(project, check, is_read):
    project.model(c.programme_design(c.listing("s1", "a", free=4)))
    project.write(c.PROGRAMME_TEST, c.views(c.lists("a", check=check)))
    result = project.check()
    assert (result.counts.in_sync, result.counts.unverified) == (is_read, not is_read)
    assert ("unreadable-test" in project.rules()) is not is_read


@pytest.mark.parametrize(
    "source",
    [
        "import { bookings } from '@cinema/testing';\nbookings({ seats: 2 });",
        "import { suite } from '@cinema/testing';\ndescribe('x', suite);",
        "import { registerTests } from '@cinema/testing';\nregisterTests(() => 2);",
        "import { suiteFor } from '@cinema/testing';\nsuiteFor('book')({});",
        "import '@cinema/testing/suite';",
        "import * as shared from './missing';\ndescribe('x', () => { shared.bookings(); });",
        c.deciders(c.books("other"), "sharedRules(given);", top="import { sharedRules } from '@cinema/testing';"),
    ],
)
def test_tests_that_unseen_code_declares_keep_their_entries(drifted, source):
    drifted.write(c.BOOK_TEST, source)
    assert "spec: a" in drifted.drift()[c.BOOK]
    assert "unreadable-test" in drifted.rules()


def test_set_up_from_a_package_hides_no_test(drifted):
    top = "import { config } from 'dotenv'; import { useDatabase } from 'pg-tools'; config();"
    top += "import { serve, application } from 'web';"
    drifted.write(
        c.BOOK_TEST, c.deciders("useDatabase(); const app = serve(() => application());", c.refuses("spec: b"), top=top)
    )
    assert (drifted.drift(), drifted.rules()) == ({c.BOOK: ["spec: b"]}, {"undesigned-test"})


def test_a_file_that_is_imported_for_its_tests_is_read(drifted):
    drifted.write("src/BookSeats/cases.ts", c.deciders(c.refuses("spec: a")))
    drifted.write(c.BOOK_TEST, "import './cases';")
    assert drifted.drift() == DRIFT


def test_a_sparse_checkout(drifted):
    repo = Repo(drifted.root)
    repo.commit()
    repo.git("sparse-checkout", "set", ".slices")
    assert drifted.drift() == DRIFT
    assert "sparse checkout" in drifted.findings("unreadable-test")[0].message
    assert drifted.check(since="HEAD").fixed == []
    repo.git("sparse-checkout", "set", "src")
    assert (drifted.drift(), drifted.rules()) == ({}, {"broken-file"})


def test_a_submodule_that_is_not_checked_out(drifted):
    Repo(drifted.root / "src").commit()
    Repo(drifted.root).commit()
    shutil.rmtree(drifted.root / "src")
    (drifted.root / "src").mkdir()
    assert drifted.drift() == DRIFT
    assert "submodule" in drifted.findings("unreadable-test")[0].message
    drifted.write("slicedrift.toml", 'exclude = ["src/"]')
    assert drifted.drift() == {}


def test_a_link_inside_the_root_is_followed_once_and_one_outside_clears_nothing(drifted, tmp_path):
    (drifted.root / "alias").symlink_to("src")
    assert [finding.file for finding in drifted.findings("undesigned-test")] == [c.BOOK_TEST]
    (drifted.root / "alias").unlink()
    (drifted.root / "src").rename(drifted.root / ".real")
    (drifted.root / "src").symlink_to(".real")
    assert [finding.file for finding in drifted.findings("undesigned-test")] == [c.BOOK_TEST]
    (drifted.root / "src").unlink()
    (drifted.root / "src").symlink_to((drifted.root / ".real").rename(tmp_path / "elsewhere"))
    assert (drifted.drift(), drifted.rules()) == (DRIFT, {"unreadable-test"})


def test_a_check_of_nothing_says_where_it_looked(project):
    project.write("sum.test.ts", "it('adds', () => expect(1 + 1).toBe(2));")
    with pytest.raises(UsageError, match=r"no design in \.slices.* no scenario in 1 test file"):
        project.check()
    assert project.check("sum.test.ts").findings == []


def test_tests_in_another_language(project):
    project.model(c.book_design(c.refusal("s1", "a")), c.programme_design(c.listing("s2", "b")))
    project.write(c.PLAN_TEST, c.deciders())
    for path in ("lib/book_seats_test.go", "lib/BookSeats/rules_test.go", "scripts/test_release.py"):
        project.write(path, "")
    assert [finding.problem for finding in project.findings("unsupported-tests")] == [
        "The project has 2 test files in Go, which is not read."
    ]
    assert [finding.spec for finding in project.findings("untested-spec")] == ["s2"]


def test_a_conflict_in_a_code_slice_breaks_check_and_analyze_mends_it(drifted):
    drifted.write(f"{c.BOOK}/{CODE_SLICE}", "<<<<<<< ours\n{}\n=======\n{}\n>>>>>>> theirs\n")
    assert "merge conflict" in drifted.findings("broken-file")[0].message
    assert drifted.drift() == DRIFT


def test_a_code_slice_of_another_writer_stays(drifted):
    entry = {"id": "by-an-agent", "title": "t", "given": [], "when": [], "then": []}
    drifted.write(f".slices/notes/{CODE_SLICE}", {"id": "1", "title": "Notes", "specifications": [entry]})
    assert drifted.drift() == DRIFT | {".slices/notes": ["t"]}


@pytest.mark.parametrize(
    "path, content, is_broken",
    [
        ("web/old.test.js", b"// caf\xe9\nit('adds', () => {});", False),
        ("web/old.test.js", b"// caf\xe9\nit('a', () => given([]).when(a).then([]));", True),
        ("test/samples/broken.js", b"function (", False),
        ("test/bookSeats.js", b"it('a', () => given([]).when(", True),
    ],
)
def test_only_a_file_that_may_hold_a_scenario_blocks(drifted, path, content, is_broken):
    drifted.write(path, content)
    assert drifted.check().complete is not is_broken


def test_set_up_in_a_helper_keeps_no_stale_drift(drifted):
    drifted.write("test/setup.ts", "import { faker } from 'faker'; faker.warmUp(1);")
    (drifted.root / c.BOOK_TEST).unlink()
    assert (drifted.drift(), drifted.rules()) == ({}, set())


def test_what_is_out_of_sight_is_reported_with_no_entry_at_stake(project, tmp_path):
    project.model()
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/logo.svg").touch()
    (project.root / "linked").symlink_to(tmp_path / "outside")
    assert project.rules() == set()
    (tmp_path / "outside/a.test.ts").touch()
    assert [finding.file for finding in project.findings("unreadable-test")] == ["linked"]


def test_data_that_unseen_code_had_is_not_in_sync(project):
    project.model(c.book_design(c.booking("s1", "a", seats=2, price=9)))
    test = c.it("a", c.PLANNED, then="then([{ type: 'SeatsBooked', data }])")
    project.write(c.BOOK_TEST, c.deciders(test, top="const data = { price: 99 }; fillIn(data);"))
    assert project.check().counts.unverified == 1


@pytest.mark.parametrize("content", ["", '{"context": "Box Off'])
def test_a_model_that_was_cut_off_clears_nothing(project, content):
    project.write("config.json", {"slices": [c.book_design()]})
    project.write(c.BOOK_TEST, c.deciders(c.refuses("spec: a")))
    project.analyze()
    project.write("config.json", content)
    assert (project.drift(), project.rules()) == (DRIFT, {"broken-file"})


def test_pruning_keeps_the_lines_of_a_slice_that_is_not_judged(drifted):
    drifted.run("check", "--update-baseline")
    drifted.write(f"{c.BOOK}/slice.json", {"id": "book", "title": "Book Seats"})
    assert "Dropped 0 lines" in drifted.run("check", "--prune-baseline")[1]
