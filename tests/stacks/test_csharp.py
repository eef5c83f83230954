"""Tests in C# pair by pin or title alone."""

import pytest

from tests.support.cinema import book_design, booking
from tests.support.scenarios_read import scenarios_read

BODY = "{ Assert.True(true); }"


@pytest.fixture
def write(project):
    project.model(book_design(booking("s1", "Books two seats")))

    def write(members, above=""):
        code = f"namespace Cinema.Tests;\n{above}\npublic class BookSeatsTests\n{{\n{members}\n}}\n"
        project.write("Cinema.Tests/BookSeatsTests.cs", code)

    return write


@pytest.mark.parametrize(
    "head",
    [
        "[Fact]\npublic void BooksTwoSeats()",
        "[Theory, InlineData(2)]\npublic async Task Books_two_seats(int n)",
        '[Fact(DisplayName = "Books two seats")]\npublic void A()',
        '[Fact(DisplayName = @"Books two seats")]\npublic void A()',
        "[NUnit.Framework.Test]\npublic void BooksTwoSeats()",
        '[TestCase(2, TestName = "Books two seats")]\npublic void A(int n)',
        "[TestMethod]\npublic void TestBooksTwoSeats()",
        '[TestMethod("Books two seats")]\npublic void A()',
        "[SkippableFact]\npublic void BooksTwoSeats()",
        "// @spec s1\n[Fact]\npublic void A()",
        "/// <summary>https://miro.com/app/board/x=/?moveToWidget=s1</summary>\n[Fact]\npublic void A()",
        'string folder = @"C:\\"; // {\n#region Booking\n#endregion\n// @spec s1\n[Fact]\npublic void A()',
    ],
)
def test_a_test_pairs(project, write, head):
    write(f"{head} {BODY}")
    assert not {"untested-spec", "broken-file"} & project.rules()
    assert project.check().counts.unverified == 1
    assert project.drift() == {}


def test_another_title_does_not_pair(project, write):
    write(f"[Fact] public void OpensTheDoors() {BODY}\npublic void BooksTwoSeats() {BODY}")
    assert len(project.findings("untested-spec")) == 1


@pytest.mark.parametrize(
    ("marks", "above", "skipped"),
    [
        ("[Fact]", "", False),
        ('[Fact(Skip = "later")]', "", True),
        ('[Test, Ignore("later")]', "", True),
        ('[TestCase(1, Ignore = "later")]', "", True),
        ('[TestCase(1, Ignore = "later"), TestCase(2)]', "", False),
        ("[Test, Explicit]", "", True),
        ("[TestMethod]", "[Ignore]", True),
    ],
)
def test_skips(project, write, marks, above, skipped):
    write(f"{marks} public void BooksTwoSeats() {BODY}", above)
    assert [scenario.skipped for scenario in scenarios_read(project.root)] == [skipped]


def test_a_syntax_error_hides_no_other_test(project, write):
    write(f"[Fact]\npublic void A() {{ var = = ; }}\n[Fact]\npublic void BooksTwoSeats() {BODY}")
    assert not {"untested-spec", "broken-file"} & project.rules()
