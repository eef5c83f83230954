"""The board knows a drifting test by its generated id, so the ids of 0.1.0 stay."""

import json

import pytest

from slicedrift.core.schemas import schema_error
from tests.released.stored import key_paths
from tests.support.cinema import BOOK, BOOK_TEST, PROGRAMME
from tests.support.scratch_project import CODE_SLICE

UNDESIGNED = ".slices/General/sellpopcorn"


def documents(project):
    return {folder: json.loads(content) for folder, content in project.written().items()}


def ids(document):
    """Of the slice, of each entry, and of each step."""
    found = [(document["title"], document["id"])]
    for entry in document["specifications"]:
        found.append((entry["title"], entry["id"], entry["linkedId"]))
        found += [(step["id"], step.get("linkedId")) for step in entry["given"] + entry["when"] + entry["then"]]
    return found


def test_the_files_pass_the_schema(cinema):
    errors = {folder: schema_error("code-slice", document) for folder, document in documents(cinema).items()}
    assert errors == {BOOK: None, PROGRAMME: None, UNDESIGNED: None}


@pytest.mark.parametrize("from_nothing", [False, True])
def test_the_same_tests_get_the_same_ids_and_keys(cinema, from_nothing):
    before = documents(cinema)
    if from_nothing:
        for folder in before:
            (cinema.root / folder / CODE_SLICE).unlink()
    assert cinema.analyze().complete
    after = documents(cinema)
    assert after.keys() == before.keys()
    for folder, old in before.items():
        assert ids(after[folder]) == ids(old)
        assert key_paths(after[folder]) >= key_paths(old)


def test_an_entry_is_kept_whole_while_its_test_is_unreadable(cinema):
    [before] = [one for one in documents(cinema)[BOOK]["specifications"] if one["title"] == "spec: no seats"]
    source = (cinema.root / BOOK_TEST).read_text()
    cinema.write(BOOK_TEST, source.replace("given([planned]).when(book(0)).thenNothingHappened()", "globalThis.run()"))
    assert [finding.test for finding in cinema.findings("unreadable-test")] == ["spec: no seats"]
    assert before in cinema.entries()


def test_the_file_of_an_undesigned_slice_goes_with_its_tests(cinema):
    (cinema.root / "src/SellPopcorn/SellPopcorn.test.ts").unlink()
    assert cinema.drift().keys() == {BOOK, PROGRAMME}
