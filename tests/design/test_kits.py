"""Models as the build kits leave them."""

import json

import pytest

import slicedrift
from tests.support import cinema as c
from tests.tools.programs import CHECKOUT

KIT = ".build-kit/.slices/box-office"
STUB = {"id": "book", "title": "Book Seats", "status": "Done"}
FULL = c.book_design(c.refusal("s1", "designed"), c.booking("s2", "untested"))
EXPORT = {"token": "made-up-secret", "slices": [FULL]}
INDEX = {"slices": [{"id": "book", "slice": "Book Seats", "folder": "bookseats", "definition": STUB}]}


@pytest.mark.parametrize(
    "files, home",
    [
        ({"config.json": EXPORT}, c.BOOK),
        ({".slices/config.json": EXPORT}, c.BOOK),
        ({"config.json": EXPORT, f"{KIT}/x/slice.json": STUB}, f"{KIT}/x"),
        ({f"{KIT}/config.json": EXPORT}, f"{KIT}/bookseats"),
        ({f"{KIT}/config.json": EXPORT, f"{KIT}/index.json": INDEX, f"{KIT}/x/slice.json": STUB}, f"{KIT}/x"),
        ({f"{KIT}/config.json": {"slices": [c.book_design()]}, f"{KIT}/x/slice.json": FULL}, f"{KIT}/x"),
        ({".build-kit-node/.slices/a/b/slice.json": FULL}, ".build-kit-node/.slices/a/b"),
        ({"src/BookSeats/.slice.json": FULL}, "src/BookSeats"),
        (
            {
                ".slices/current_context.json": {"name": "Z Office"},
                ".slices/a-office/x/slice.json": c.book_design(),
                ".slices/z-office/x/slice.json": FULL,
            },
            ".slices/z-office/x",
        ),
    ],
)
def test_the_full_design_is_found(project, files, home):
    for path, content in files.items():
        project.write(path, content)
    project.write(c.BOOK_TEST, c.deciders(c.refuses("designed"), c.it("new", then="thenNothingHappened()")))
    assert project.drift() == {home: ["new"]}
    assert [finding.spec for finding in project.findings("untested-spec")] == ["s2"]
    assert "made-up-secret" not in project.run("check", "--format", "json")[1] + str(project.written())


def test_an_old_export_in_the_root_adds_no_slice_to_a_model(project):
    project.write(f"{c.PLAN}/slice.json", c.plan_design())
    project.write("config.json", EXPORT)
    assert [result.id for result in project.check().slices] == ["plan"]


def test_a_broken_export_is_named_and_does_not_show_its_token(project):
    project.write(f"{KIT}/config.json", json.dumps(EXPORT)[:40])
    code, output = project.run("check")
    assert code == 2 and f"{KIT}/config.json" in output and "made-up" not in output


def test_two_slices_with_one_folder_get_a_code_slice_each(project):
    first, second = c.book_design(c.booking("s1", "b")), c.book_design(id="later")
    entries = [{"id": one["id"], "slice": "Book Seats", "folder": "x", "definition": one} for one in (first, second)]
    project.write(f"{KIT}/index.json", {"slices": entries})
    project.write(f"{KIT}/x/slice.json", second)
    project.write(c.BOOK_TEST, c.deciders("// @spec s1\n", c.refuses("one"), "// @slice later\n", c.refuses("two")))
    assert project.drift() == {f"{KIT}/x": ["two"], f"{KIT}/x-book": ["one"]}


def test_a_spec_pin_places_a_test_from_another_slices_file(project):
    project.model(FULL)
    project.write(c.PLAN_TEST, c.deciders("// @spec s1\n", c.refuses("elsewhere")))
    assert project.check(f"{c.BOOK}/slice.json").counts.in_sync == 1


def test_a_folder_without_a_test_selects_the_slice_that_it_names(project):
    project.model(FULL)
    project.write("src/BookSeats/decide.ts", "")
    assert [result.id for result in project.check("src/BookSeats").slices] == ["book"]


def test_a_project_in_the_kits_style_is_confirmed_throughout():
    result = slicedrift.check(CHECKOUT / "fixtures/ferry")
    assert (result.counts.scenarios, result.counts.confirmed) == (23, 23)
    assert {one.rule for one in result.findings if one.severity != "note"} == {
        "unimplemented-element"
    }  # it has no source
