"""The fields that slicedrift reads from types and Zod schemas are those that TypeScript's checker finds."""

import pytest

from tests.differential.declared import both_readings
from tests.tools.programs import CHECKOUT, node_modules


@pytest.mark.parametrize(("fixture", "number"), [("declarations", 28), ("restaurant", 12), ("library", 12)])
def test_names_optionality_and_families(restaurant, fixture, number):
    node_modules()
    read, checked, faults = both_readings(CHECKOUT / "fixtures" / fixture)
    assert len(checked) == number
    assert faults == [] or fixture != "declarations"
    if fixture == "declarations":
        # The one difference that is meant: a type is not followed where it occurs inside itself.
        checked["GuestArrived"]["companion"] |= {"families": ["unknown"], "fields": None}
    assert read == checked
