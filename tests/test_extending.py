"""The samples in CONTRIBUTING.md work, and the commands that know only Emmett leave another stack's files alone."""

import re
import textwrap

import pytest
from click.testing import CliRunner

from slicedrift.cli.app import app
from slicedrift.core.findings import Severity
from slicedrift.core.rules import RULES, Rule
from slicedrift.drift import rules
from slicedrift.frontends import registry
from tests.support import cinema
from tests.tools.programs import CHECKOUT
from tests.tools.repo import Repo

PLAIN_TEST = "specs/BookSeats.gwt"
BOOKS = "books | ScreeningPlanned | BookSeats | SeatsBooked\n"


def sample(name):
    """What the sample that defines this name makes of it."""
    blocks = re.findall(r"```python\n(.*?) *```", (CHECKOUT / "CONTRIBUTING.md").read_text(encoding="utf-8"), re.DOTALL)
    (code,) = [block for block in blocks if re.search(rf"(def|class) {name}\b", block)]
    defined = {}
    exec(textwrap.dedent(code), defined)
    return defined[name]


def test_the_sample_rule(project, monkeypatch):
    monkeypatch.setitem(RULES, "long-title", Rule("long-title", Severity.NOTE, "Long.", "An example.", "Shorten it."))
    monkeypatch.setattr(rules, "FOR_JUDGED_SLICES", (*rules.FOR_JUDGED_SLICES, sample("long_titles")))
    sample("test_a_long_title")(project)
    (finding,) = project.findings("long-title")
    assert (finding.file, finding.slice_id, finding.severity) == (f"{cinema.BOOK}/slice.json", "book", "note")
    assert finding.line > 1


@pytest.fixture
def two_stacks(project, monkeypatch):
    monkeypatch.setattr(registry, "FRONT_ENDS", (*registry.FRONT_ENDS, sample("PlainText")()))
    monkeypatch.chdir(project.root)
    project.model(cinema.book_design(cinema.booking("s1", "books"), cinema.refusal("s2", "sold out")))
    project.write(PLAIN_TEST, BOOKS)
    return project


def printed(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).output


def test_the_sample_front_end(two_stacks):
    first = Repo(two_stacks.root).commit()
    assert (two_stacks.check().counts.in_sync, two_stacks.rules()) == (1, {"untested-spec"})
    two_stacks.write(PLAIN_TEST, BOOKS + "unplanned | | BookSeats | SeatsBooked\n")
    assert [(f.rule, f.file, f.line) for f in two_stacks.check(since=first).findings] == [
        ("undesigned-test", PLAIN_TEST, 2)
    ]
    assert two_stacks.drift() == {cinema.BOOK: ["unplanned"]}
    two_stacks.write(PLAIN_TEST, "no parts\n")
    assert [(finding.file, finding.line) for finding in two_stacks.findings("broken-file")] == [(PLAIN_TEST, 1)]


def test_generate_passes_over_a_slice_of_another_stack(two_stacks):
    before = two_stacks.other_files()
    output = printed("generate")
    assert "'Book Seats' is passed over" in output and "Every spec has" not in output
    assert two_stacks.other_files() == before


def test_generate_writes_beside_the_typescript_tests_of_a_slice_that_has_both(two_stacks):
    two_stacks.write(PLAIN_TEST, BOOKS + "again | | BookSeats | SeatsBooked\n")
    two_stacks.write(cinema.BOOK_TEST, cinema.deciders(cinema.books("more", given="")))
    output = printed("generate", "--dry-run")
    assert f"+++ b/{cinema.BOOK_TEST}" in output and PLAIN_TEST not in output


def test_audit_says_what_it_leaves_out(two_stacks):
    assert "1 file of another stack not audited" in printed("audit")
