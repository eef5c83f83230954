"""What odd, damaged and endless code costs."""

import pytest

from tests.support.cinema import book_design
from tests.support.scenarios_read import files_read

HEADS = {"java": "void", "kt": "fun"}
CHAINS = {
    "java": "fixture.givenNoPriorActivity().when(new BookSeats()).expectNoEvents();",
    "kt": "fixture.givenNoPriorActivity().`when`(BookSeats()).expectNoEvents()",
}


@pytest.fixture(params=HEADS)
def suffix(request):
    return request.param


@pytest.fixture
def write(project, suffix):
    project.model(book_design())
    return lambda content: project.write(f"src/test/cinema/BookSeatsTest.{suffix}", content)


def three_tests(suffix, second="", members=""):
    """`second` stands before the chain of the second test."""
    starts = {"first": "", "second": second, "third": ""}
    tests = (f"@Test\n{HEADS[suffix]} {name}() {{\n{code}\n{CHAINS[suffix]}\n}}\n" for name, code in starts.items())
    return f"package cinema;\nclass BookSeatsTest {{\n{members}\n{''.join(tests)}}}\n"


def read_whole(project):
    [file] = files_read(project.root)
    return [scenario.title for scenario in file.scenarios if scenario.when and not scenario.problem]


@pytest.mark.parametrize("damage", ["a = = 1;", "a ### b;", "f(,,);", "if else;", 'a = "open;', "f(1));"])
def test_a_syntax_error_costs_only_its_test(project, write, suffix, damage):
    write(three_tests(suffix, damage))
    assert read_whole(project) == ["first", "third"]
    assert len(project.findings("unreadable-test")) == 1


def test_a_file_that_is_cut_off_anywhere_is_broken(project, write, suffix):
    whole = three_tests(suffix, 'note("a } b"); /* c */').rstrip()
    for end in range(whole.index("{") + 1, len(whole), 7):
        write(whole[:end])
        assert files_read(project.root)[0].broken, whole[:end]
    assert len(project.findings("broken-file")) == 1


@pytest.mark.parametrize(
    ("damage", "cause"),
    [("<<<<<<< HEAD\na();\n=======\nb();\n>>>>>>> other", "conflict"), (f"f{'(' * 501}1{')' * 501};", "500")],
    ids=["conflict", "nesting"],
)
def test_a_file_is_broken(project, write, suffix, damage, cause):
    write(three_tests(suffix, damage))
    [finding] = project.findings("broken-file")
    assert cause in finding.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_encodings_and_line_ends_change_nothing(project, write, suffix, encoding, line_end):
    write(three_tests(suffix, "// é\n// @spec s1").replace("\n", line_end).encode(encoding))
    [file] = files_read(project.root)
    assert [(one.line, one.spec_pin) for one in file.scenarios] == [(4, None), (9, "s1"), (15, None)]
    assert read_whole(project) == ["first", "second", "third"]


@pytest.mark.parametrize(
    "endless",
    ["while (true) { }", "again();", f"f{'(' * 450}1{')' * 450};", f"f({'1 + ' * 5000}1);", f"a{'.b()' * 5000};"],
    ids=["loop", "recursion", "brackets", "sum", "calls"],
)
def test_endless_code_costs_at_most_its_test(project, write, suffix, endless):
    write(three_tests(suffix, endless, f"{HEADS[suffix]} again() {{ again(); again(); }}"))
    assert {"first", "third"} <= set(read_whole(project))


def test_classes_that_extend_each_other_end(project, write, suffix):
    extends = "extends {}" if suffix == "java" else ": {}()"
    code = three_tests(suffix).replace("class BookSeatsTest", f"class BookSeatsTest {extends.format('Base')}")
    write(f"{code}class Base {extends.format('BookSeatsTest')} {{ }}\n")
    assert [one.title for one in files_read(project.root)[0].scenarios] == ["first", "second", "third"]
