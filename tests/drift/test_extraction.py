"""The model that the tests imply."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import cinema as c


def extracted(project):
    with project.start("extract") as process:
        return json.loads(process.communicate()[0])["slices"]


def bare(project):
    rich = c.message("BookSeats", "seats: 1.5, rows: [{ n: 1 }], none: [], at: new Date(), note: null, blank: ''")
    project.write(
        c.BOOK_TEST,
        c.deciders(
            c.books("a"), c.books("a", 3), c.refuses("b"), c.it("c", when=rich), c.it("d", then="thenNothingHappened()")
        ),
    )
    checks = ("toEqual([])", "toEqual([{ free: 1 }, { free: 2 }])", "toHaveLength(1)")
    project.write(
        c.PROGRAMME_TEST, c.views(*(c.lists("scenario", check=f"expect(await rows()).{check}") for check in checks))
    )


def designed(project):
    """The first slice borrows the command by which another slice's tests find their home."""
    project.model(c.book_design(c.refusal("s1", "x")))
    project.write(c.PLAN_TEST, c.deciders(c.refuses("borrowed")))
    project.write("x.test.ts", c.deciders("// @spec s1\n" + c.refuses("a"), c.books("b", given=c.UNKNOWN)))


def one_command_in_two_folders(project):
    project.write("src/kiosk/decider.test.ts", c.deciders(c.refuses("a")))
    project.write("src/online/decider.test.ts", c.deciders(c.books("b")))


def example(project):
    shutil.copytree(Path(__file__).parents[2] / "fixtures/restaurant/src", project.root / "src")


@pytest.mark.parametrize("build", [bare, designed, one_command_in_two_folders, example])
def test_saving_each_slice_as_its_design_leaves_no_drift(project, build):
    build(project)
    slices = extracted(project)
    shutil.rmtree(project.root / ".slices", ignore_errors=True)
    for slice_ in slices:
        project.write(f".slices/{slice_['context']}/{slice_['id']}/slice.json", slice_)
    assert project.drift() == {}
    assert project.rules() <= {"stale-pin", "unreadable-test", "skipped-test", "undesigned-error"}
    assert project.check().counts.tested_specs == sum(len(slice_["specifications"]) for slice_ in slices) > 0


def test_elements_have_typed_fields_and_dependencies(project):
    bare(project)
    book, programme = extracted(project)
    elements = {
        e["title"]: e
        for slice_ in (book, programme)
        for part in ("commands", "events", "readmodels")
        for e in slice_[part]
    }
    assert {title: [(d["type"], d["title"]) for d in e["dependencies"]] for title, e in elements.items()} == {
        "Book Seats": [("OUTBOUND", "Seats Booked")],
        "Seats Booked": [("INBOUND", "Book Seats")],
        "Screening Planned": [("OUTBOUND", "Programme")],
        "Programme": [("INBOUND", "Screening Planned")],
    }
    assert [(field["name"], field["type"]) for field in elements["Seats Booked"]["fields"]] == [
        ("screeningId", "String"),
        ("seats", "Int"),
        ("price", "Decimal"),
    ]
    assert (book["sliceType"], programme["sliceType"]) == ("STATE_CHANGE", "STATE_VIEW")
