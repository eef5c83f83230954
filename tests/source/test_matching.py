"""Which declared type an element is compared with, and which of its fields are free."""

import pytest

from tests.support.cinema_source import DECIDER, EVENTS, PROJECTION, edit, source_rules

IGNORE = "\n// slicedrift-ignore: plumbing\n"


@pytest.mark.parametrize("name", ["ProgrammeReadModel<T = string>", "IProgramme", "ProgrammeDto"])
def test_a_read_models_type_is_found(cinema, name):
    edit(cinema, PROJECTION, "ProgrammeReadModel = {", f"{name} = {{ hall: string;")
    assert source_rules(cinema) == ["undesigned-field"]


def test_a_schema_stands_in_only_where_there_is_no_type(cinema):
    edit(cinema, PROJECTION, "export const", "const ProgrammeSchema = z.object({});\nexport const")
    assert source_rules(cinema) == []
    edit(cinema, PROJECTION, "ProgrammeReadModel", "Options")
    assert source_rules(cinema) == ["unreadable-source"]


def test_a_command_that_is_written_in_a_parameter(cinema):
    command = "Command<'BookSeats', { screeningId: string; seats: number }>"
    edit(cinema, DECIDER, f"export type BookSeats = {command};", "")
    edit(cinema, DECIDER, ": BookSeats", f": {command}")
    assert source_rules(cinema) == []


def test_the_newest_stored_name_counts(cinema):
    cinema.write("slicedrift.toml", '[aliases]\nSeatsBookedV2 = "Seats booked"')
    edit(cinema, EVENTS, "Event<'SeatsBooked',", "Event<'SeatsBookedV2',")
    edit(cinema, EVENTS, "export type SoldOut", "type Old = Event<'SeatsBooked', {}>;\nexport type SoldOut")
    assert source_rules(cinema) == []


@pytest.mark.parametrize("key, rules", [("id", []), ("_id", []), ("hall", ["undesigned-field", "unimplemented-field"])])
def test_a_read_model_may_keep_its_key_as_id(cinema, key, rules):
    edit(cinema, PROJECTION, "screening_id: string", f"{key}: string")
    assert [rule for rule in source_rules(cinema) if rule != "likely-rename"] == rules


def test_timestamps_are_free(cinema):
    edit(cinema, PROJECTION, "free: number", "free: number; deleted_at?: Date; updatedOn: Date; lastModified: Date")
    assert source_rules(cinema) == []


def test_a_field_is_ignored_in_each_type_that_has_it(cinema):
    cinema.write("src/tenants.ts", f"export type OfTenant = {{{IGNORE}tenant: string }};")
    edit(
        cinema,
        EVENTS,
        "type OfScreening =",
        "import type { OfTenant } from './tenants';\ntype OfScreening = OfTenant &",
    )
    assert source_rules(cinema) == []
