"""What a reader has learnt of the files ends with the run."""

import gc

import slicedrift
from slicedrift.languages.typescript.source_files import SourceFiles
from tests.support import cinema

HELPER = "src/BookSeats/booking.ts"
WITH_A_CHAIN = """
import { DeciderSpecification } from '@event-driven-io/emmett';
const given = DeciderSpecification.for({});
export const book = () => given([]).when({ type: 'BookSeats', data: {} }).then([{ type: 'SeatsBooked', data: {} }]);
"""


def drifting_tests(project):
    return [finding.test for finding in slicedrift.check(project.root).findings if finding.rule == "undesigned-test"]


def source_files_alive():
    gc.collect()
    return {id(thing) for thing in gc.get_objects() if type(thing) is SourceFiles}


def test_a_second_run_sees_an_edited_helper_and_the_first_leaves_nothing_behind(project):
    project.model(cinema.book_design())
    project.write(cinema.BOOK_TEST, "import { book } from './booking';\nit('books', () => { book() });")
    project.write(HELPER, "export const book = () => {};")
    alive_before = source_files_alive()
    assert drifting_tests(project) == []
    assert source_files_alive() <= alive_before

    project.write(HELPER, WITH_A_CHAIN)
    assert drifting_tests(project) == ["books"]
    assert source_files_alive() <= alive_before
