"""`pin`, in every language that is read."""

import pytest

from tests.support import cinema as c

SPECS = c.booking("s1", "Books two seats", seats="2"), c.refusal("s2", "Hall is closed")
JAVA = """class BookSeatsTest {
\t/** Why. */
\t@Test
\tvoid anything() { }
}
"""
OTHERS = [
    ("src/test/java/BookSeatsTest.java", JAVA, 4, "\t// @spec s2"),
    ("src/test/kotlin/BookSeatsTest.kt", JAVA.replace("void", "fun"), 4, "\t// @spec s2"),
    ("tests/BookSeatsTests.cs", JAVA.replace("@Test", "[Fact]"), 4, "\t// @spec s2"),
    ("tests/test_book_seats.py", "class TestA:\n\n    @mark.slow\n    def test_a(self): pass\n", 4, "    # @spec s2"),
]


@pytest.fixture(autouse=True)
def model(project):
    project.model(c.book_design(*SPECS))


@pytest.mark.parametrize("encoding, line_end", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_it_adds_one_line_and_changes_no_other_byte(project, encoding, line_end):
    test = c.books("gives the größte seats")
    before = c.deciders(test)
    after = before.replace(test, f"  // @spec s1\n{test}")
    file = project.write(c.BOOK_TEST, before.replace("\n", line_end).encode(encoding))
    assert "would pin" in project.run("pin", "--dry-run")[1]
    assert "1 test pinned." in project.run("pin")[1]
    assert file.read_bytes() == after.replace("\n", line_end).encode(encoding)
    assert "nothing to pin" in project.run("pin")[1]


@pytest.mark.parametrize("path, source, line, pin", OTHERS)
def test_one_test_in_another_language(project, path, source, line, pin):
    file = project.write(path, source)
    assert project.run("pin", f"{path}:{line}", "hall is closed")[0] == 0
    lines = source.splitlines()
    assert file.read_text().splitlines() == [*lines[:2], pin, *lines[2:]]
    assert project.check().counts.unverified == 1


def test_a_stale_pin_is_replaced(project):
    file = project.write(c.BOOK_TEST, c.deciders("  // @spec gone\n" + c.refuses("a")))
    project.run("pin", f"{c.BOOK_TEST}:7", "s2")
    assert file.read_text() == c.deciders("  // @spec s2\n" + c.refuses("a"))


@pytest.mark.parametrize(
    "tests, reason",
    [
        (c.books("a").rstrip() + c.refuses("b"), "several scenarios"),
        (f"  describe('inner', () => {{ {c.books('a')}{c.refuses('b')} }});\n", "would not pin this test alone"),
    ],
)
def test_a_pin_that_would_claim_other_tests_is_not_written(project, tests, reason):
    file = project.write(c.BOOK_TEST, c.deciders(tests))
    assert reason in project.run("pin")[1]
    assert file.read_text() == c.deciders(tests)


@pytest.mark.parametrize(
    "arguments, said",
    [
        ([f"{c.BOOK_TEST}:6", "Hall is clsoed"], "Did you mean 'Hall is closed'?"),
        ([f"{c.BOOK_TEST}:2", "s2"], "has no test at line 2. Its tests start at: 6."),
        ([f"{c.BOOK_TEST}:6"], "needs one SPEC"),
    ],
)
def test_a_wrong_request_changes_nothing(project, arguments, said):
    file = project.write(c.BOOK_TEST, c.deciders(c.refuses("a")))
    code, output = project.run("pin", *arguments)
    assert (code, said in output, file.read_text()) == (2, True, c.deciders(c.refuses("a")))
