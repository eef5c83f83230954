"""Other stacks in the pipeline: titles, placing, roots, mixed repositories, and the commands that write TypeScript."""

import json

import pytest

from slicedrift.core.names import key_for_an_id
from tests.support import cinema as c
from tests.tools.repo import Repo

PYTHON_TEST = "tests/test_book_seats.py"
KOTLIN_TEST = "src/test/kotlin/cinema/BookSeatsAggregateTest.kt"
IMPORTS = "import pytest\nfrom eventsourcing.dcb.gwt import given\nfrom cinema import *\n\n"


def python_refusal(name, docstring=""):
    chain = "given().when(BookSeatsSlice(screening_id='s1', seats=2))"
    return f'{IMPORTS}def {name}():\n    """{docstring}"""\n    with pytest.raises(ValueError):\n        {chain}\n'


def kotlin_refusal(class_name, name):
    chain = 'fixture.given().`when`(BookSeats(screeningId = "s1", seats = 2)).expectException(Refused::class.java)'
    return f"class {class_name} {{\n    @Test\n    fun `{name}`() {{\n        {chain}\n    }}\n}}\n"


def covered(project):
    """The ids of the specs that have a test."""
    result = project.check()
    assert result.complete
    untested = {finding.design.id for finding in result.findings if finding.rule == "untested-spec"}
    return {"s1", "s2"} - untested


@pytest.mark.parametrize(
    "path, source",
    [
        (PYTHON_TEST, python_refusal("test_can_t_book_twice")),
        (PYTHON_TEST, python_refusal("test_book_seats_cant_book_twice")),
        (PYTHON_TEST, python_refusal("test_x", "Can't book twice.\n\nMore words.")),
        (KOTLIN_TEST, kotlin_refusal("CantbooktwiceAggregateTest", "CantbooktwiceAggregateTest")),
        (KOTLIN_TEST, kotlin_refusal("CantBookTwiceTest", "refuses")),
    ],
)
def test_further_titles_choose_between_specs_with_the_same_steps(project, path, source):
    project.model(c.book_design(c.refusal("s1", "Hall is closed"), c.refusal("s2", "spec: Can't book twice")))
    project.write(path, source)
    assert covered(project) == {"s2"}


def test_a_name_does_not_choose_between_titles_that_differ_only_in_a_sign(project):
    project.model(c.book_design(c.refusal("s1", "seats > 9"), c.refusal("s2", "seats < 9")))
    project.write(PYTHON_TEST, python_refusal("test_seats9"))
    assert covered(project) == set()


def test_a_test_that_was_read_goes_before_one_of_no_known_style(project):
    project.model(c.book_design(c.refusal("s1", "Hall is closed"), c.refusal("s2", "Too late")))
    plain = "def test_hall_is_closed():\n    pass\n\ndef test_too_late():\n    pass\n\ndef test_else():\n    pass\n"
    project.write("tests/api/test_book_seats.py", plain)
    project.write(PYTHON_TEST, python_refusal("test_hall_is_closed"))
    counts = json.loads(project.run("check", "--format", "json")[1])["summary"]
    assert (counts["in_sync"], counts["unverified"], project.rules()) == (1, 1, set())


def test_advice_for_python_shows_a_python_comment(project):
    project.model(c.book_design(c.refusal("s1", "Hall is closed")))
    project.write(PYTHON_TEST, python_refusal("test_other"))
    assert "`# @spec s1`" in project.findings("undesigned-test")[0].advice


@pytest.mark.parametrize(
    "assertion, rules",
    [("view.shows == {}", {"changed-spec"}), ("not view.free", set()), ("view.free == 3", set())],
)
def test_an_empty_attribute_is_no_rows_unless_the_read_model_has_that_field(project, assertion, rules):
    project.model(c.programme_design(c.listing("s1", "Lists it", free="3")))
    chain = "given(ScreeningPlanned(screening_id='s1')).when(view)"
    source = f"{IMPORTS}def test_lists_it():\n    view = ProgrammeView()\n    {chain}\n    assert {assertion}\n"
    project.write("tests/test_programme.py", source)
    assert project.rules() == rules


def test_a_state_that_an_automation_leaves_is_no_read_model(project):
    project.model(c.book_design(c.booking("s1", "Mails")))
    chain = "fixture.given().event(new Planned()).then().expect(c -> assertThat(c.mails()).hasSize(1));"
    project.write("src/test/java/BookSeatsTest.java", f"class BookSeatsTest {{ @Test void mails() {{ {chain} }} }}")
    assert "changed-spec" not in project.rules()
    assert "its slice has no read model" in project.findings("unreadable-test")[0].problem


def test_one_repository_with_three_stacks(project):
    project.model(c.book_design(*(c.refusal(f"s{n}", title) for n, title in enumerate(("One", "Two", "Three")))))
    project.write(c.BOOK_TEST, c.deciders(c.refuses("One")))
    project.write(f"python/{PYTHON_TEST}", python_refusal("test_two"))
    project.write(f"jvm/{KOTLIN_TEST}", kotlin_refusal("BookSeatsAggregateTest", "three"))
    assert "3 of 3 scenarios in sync" in project.run("check")[1]


@pytest.mark.parametrize(
    "marker, folder",
    [("pom.xml", "target"), ("build.gradle.kts", "build"), ("pyproject.toml", "build"), ("env/pyvenv.cfg", "env")],
)
def test_build_output_and_virtual_environments_are_left_out(project, marker, folder):
    project.model(c.book_design())
    project.write(f"app/{marker}", "")
    project.write(f"app/{folder}/{PYTHON_TEST}", python_refusal("test_left_out"))
    project.write(f"app/kept/{PYTHON_TEST}", python_refusal("test_kept"))
    assert [finding.scenario.title for finding in project.findings("undesigned-test")] == ["kept"]


def test_the_modules_of_a_build_are_one_project(project):
    (project.root / "package.json").unlink(missing_ok=True)
    for folder in ("", "api/", "domain/"):
        project.write(f"{folder}pom.xml", "<project/>")
    project.write("api/src/main/java/api/BookSeats.java", "package api; public record BookSeats(int seats) {}")
    chain = "fixture.given().when(new api.BookSeats(2)).expectNoEvents();"
    project.write("domain/src/test/java/BookSeatsTest.java", f"class T {{ @Test void books() {{ {chain} }} }}")
    assert "BookSeats {seats: 2}" in project.run("explain", "domain/src/test/java/BookSeatsTest.java")[1]


def test_a_changed_constant_in_another_file_is_seen_under_since(project):
    project.model(c.book_design(c.booking("s1", "Books", seats="2", price="18")))
    project.write("cinema.py", "PRICE = 18\n")
    chain = "given(ScreeningPlanned(screening_id='s')).when(BookSeatsSlice(screening_id='s', seats=2))"
    booked = "SeatsBooked(screening_id='s', seats=2, price=PRICE)"
    source = f"{IMPORTS}def test_books():\n    {chain}.then({booked})\n"
    project.write(PYTHON_TEST, source)
    repo = Repo(project.root)
    repo.commit()
    project.write("cinema.py", "PRICE = 19\n")
    code, output = project.run("check", "--since", "HEAD")
    assert (code, "changed-spec" in output) == (1, True)


def test_generate_and_cover_say_that_they_write_only_typescript(project):
    (project.root / "package.json").unlink(missing_ok=True)
    project.model(c.book_design(c.refusal("s1", "Hall is closed")))
    project.write("src/main/java/Cinema.java", "class Cinema {}")
    assert "the project is in Java, and `generate` writes only TypeScript" in project.run("generate")[1]
    assert not list(project.root.rglob("*.ts"))
    code, message = project.run("cover")
    assert (code, "`cover` searches and writes only TypeScript" in message) == (2, True)


def test_of_two_slices_that_were_saved_to_one_folder_the_one_on_the_disk_counts(project):
    design = c.book_design(c.refusal("s1", "Hall is closed"))
    project.model(design)
    entries = [
        {"id": id_, "slice": "Book Seats", "contextName": "Box Office", "folder": "bookseats", "definition": one}
        for id_, one in (("book", design), ("other", c.book_design(id="other")))
    ]
    project.write(".slices/Box Office/index.json", json.dumps({"slices": entries}))
    project.write(PYTHON_TEST, python_refusal("test_hall_is_closed"))
    assert "4 slices, 1 of 1 scenario in sync" in project.run("check")[1]


def test_the_ending_slice_stays_in_a_generated_id():
    assert key_for_an_id("PizzaSliceCommand") == "pizzaslice"


def test_a_run_on_one_slice_finds_a_test_that_a_board_link_sends_there(project):
    project.model(c.book_design(c.refusal("4711", "Hall is closed")))
    link = "/** https://miro.com/app/board/x=/?moveToWidget=4711 */\n"
    project.write("src/test/kotlin/PlanScreeningTest.kt", link + kotlin_refusal("PlanScreeningTest", "refuses"))
    assert "1 of 1 scenario in sync" in project.run("check", c.BOOK)[1]


@pytest.mark.parametrize("name, rules", [("Hall_is_closed", set()), ("Other", {"unreadable-test", "untested-spec"})])
def test_tests_of_no_known_style_get_a_warning_only_where_they_cover_nothing(project, name, rules):
    project.model(c.book_design(c.refusal("s1", "Hall is closed")))
    project.write("tests/BookSeatsTests.cs", f"class BookSeatsTests {{ [Fact] void {name}() {{ }} }}")
    assert project.rules() == rules
