"""Where designs lie, and which copy counts."""

import pytest

from tests.support import cinema as c

KIT = ".build-kit/.slices/box-office"
STUB = {"id": "book", "title": "slice: Book Seats"}
ENTRY = {"id": "book", "slice": "slice: Book Seats", "context": "Box Office", "folder": "bookseats"}
OLD = ".slices/Box Office/a-reserve"


@pytest.fixture(autouse=True)
def one_test(project):
    project.write(c.BOOK_TEST, c.deciders(c.refuses("a")))


def index(*entries):
    return {"slices": list(entries)}


@pytest.mark.parametrize(
    "files, home",
    [
        ({f"{KIT}/x/slice.json": c.book_design()}, f"{KIT}/x"),
        ({".slices/build/x/Slice.JSON": c.book_design(), ".gitignore": ".slices"}, ".slices/build/x"),
        ({"src/x/slice.json": c.book_design(), "src/index.json": "{"}, "src/x"),
        ({f"{c.BOOK}/slice.json": c.book_design(), "config.json": '{"slices": ['}, c.BOOK),
        ({f"{OLD}/slice.json": c.book_design(), ".slices/index.json": index(ENTRY)}, OLD),
        ({f"{OLD}/slice.json": c.book_design(), f"{c.BOOK}/slice.json": c.book_design()}, OLD),
        (
            {
                f"{OLD}/slice.json": c.book_design(),
                f"{c.BOOK}/slice.json": c.book_design(),
                ".slices/index.json": index(ENTRY),
            },
            c.BOOK,
        ),
        (
            {
                f"{OLD}/slice.json": c.book_design(),
                f"{c.BOOK}/slice.json": c.book_design(),
                ".slices/index.json": index(ENTRY | {"id": None}),
            },
            c.BOOK,
        ),
        ({f"{OLD}/slice.json": c.book_design(), f"{c.BOOK}/slice.json": STUB, ".slices/index.json": index(ENTRY)}, OLD),
        ({f"{OLD}/slice.json": c.book_design(id="new", commands=[]), ".slices/index.json": index(ENTRY)}, OLD),
        ({".slices/index.json": index(ENTRY | {"folder": None})}, c.BOOK),
        ({".slices/index.json": index(ENTRY | {"folder": ".bookseats/"})}, c.BOOK),
        ({".slices/index.json": {"slices": ENTRY}}, c.BOOK),
    ],
    ids=[
        "kit with no index",
        "ignored by git",
        "an index outside a tree",
        "config.json",
        "moved",
        "first copy by path",
        "indexed copy",
        "indexed with no id",
        "a full copy beats a stub",
        "the disk beats an entry",
        "entry with no folder",
        "hidden folder",
        "lone entry",
    ],
)
def test_the_slices_home(project, files, home):
    for path, content in files.items():
        project.write(path, content)
    assert project.drift() == {home: ["a"]}
    assert project.check().complete


def test_a_copy_is_noted_and_loses_its_result(project):
    project.write(f"{OLD}/slice.json", c.book_design())
    project.analyze()
    project.model()
    assert project.drift(c.BOOK_TEST) == {c.BOOK: ["a"]}
    assert [finding.file for finding in project.findings("stale-index")] == [f"{OLD}/slice.json"]


def test_a_stub_leaves_the_result_alone(project):
    project.model()
    before = project.drift()
    project.write(f"{c.BOOK}/slice.json", STUB)
    project.write(c.BOOK_TEST, c.deciders(c.refuses("b"), c.it("c", call="it.skip")))
    assert (project.drift(), project.rules()) == (before, {"incomplete-design"})


@pytest.mark.parametrize("path", ["", f"{c.BOOK}/slice.json"])
def test_a_definition_in_the_index_beats_a_stub(project, path):
    project.write(f"{c.BOOK}/slice.json", STUB)
    full = c.book_design(c.refusal("s1", "a"))
    project.write(".slices/index.json", index(ENTRY | {"definition": STUB}, ENTRY | {"definition": full}))
    project.write(c.BOOK_TEST, c.deciders(c.refuses("a"), c.books("b")))
    assert project.drift(path) == {c.BOOK: ["b"]}


def test_a_stale_index_does_not_name_the_context(project):
    project.write(f"{c.BOOK}/slice.json", c.book_design(context=None))
    project.write(".slices/index.json", index(ENTRY | {"context": "Foyer"}))
    assert [slice_.context for slice_ in project.check().slices] == ["Box Office"]


@pytest.mark.parametrize(
    "fault",
    [
        {"folder": "../../x"},
        {"folder": "..\\..\\x"},
        {"context": "", "folder": "C:\\x"},
        {"folder": "a\0"},
        {"folder": "\ud800"},
    ],
)
def test_an_entry_that_names_no_folder_of_the_model(project, fault):
    project.write(".slices/index.json", index(ENTRY | fault))
    assert project.drift() == {}
    assert [finding.file for finding in project.findings("broken-file")] == [".slices/index.json"]


@pytest.mark.parametrize(
    "status, indexed, tests, severity",
    [
        ("Created", None, "", "note"),
        ("Done", None, "", "warning"),
        ("review", "Created", "", "warning"),
        ("Created", "Done", "", "warning"),
        ("Created", None, c.books("b"), "warning"),
        ("Created", None, c.it("b", call="it.skip"), "note"),
    ],
)
def test_how_grave_an_untested_spec_is(project, status, indexed, tests, severity):
    project.write(f"{c.BOOK}/slice.json", c.book_design(c.refusal("s1", "a"), status=status))
    project.write(".slices/index.json", index(ENTRY | {"status": indexed}))
    project.write(c.BOOK_TEST, c.deciders(tests))
    assert [finding.severity for finding in project.findings("untested-spec")] == [severity]
