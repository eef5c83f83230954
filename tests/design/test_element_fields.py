"""An element's fields are read on first use, which must not show."""

import pytest

from slicedrift.core.errors import BrokenFile
from slicedrift.design.fields import FieldReader
from slicedrift.design.outline import read_outline


def command_with(fields, reader=None):
    design = {"commands": [{"id": "c", "title": "Book Seats", "fields": fields}]}
    return read_outline(design, reader or FieldReader()).elements[0]


@pytest.mark.parametrize(
    "fields, cause",
    [
        ("seats", "'fields' must be a list, not text"),
        ([{"name": []}], "'name' must be text, not a list"),
        ([{"name": "seats", "cardinality": True}], "'cardinality' must be text, not a boolean"),
        ([{"name": "hall", "subfields": [{"name": "row", "type": {}}]}], "'type' must be text, not an object"),
    ],
)
def test_a_wrong_shape_shows_before_the_fields_are_used(fields, cause):
    with pytest.raises(BrokenFile) as raised:
        command_with(fields)
    assert raised.value.cause == cause


def test_elements_are_equal_where_their_fields_say_the_same():
    seats = {"name": "seats", "type": "Int"}
    assert command_with([seats]) == command_with([seats])
    assert command_with([seats]) == command_with([seats | {"colour": "blue"}])
    assert command_with([seats]) != command_with([seats | {"optional": True}])
    assert command_with([seats]) != command_with([seats | {"example": "2"}])


def test_one_reader_keeps_apart_examples_that_python_calls_equal():
    reader = FieldReader()
    examples = [command_with({"seats": value}, reader).examples["seats"] for value in (1, 1.0, True)]
    assert list(map(type, examples)) == [int, float, bool]
