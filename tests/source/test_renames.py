"""A rename is one cause. Under `--since`, the advice follows the side that moved."""

import json
import shutil

import pytest

from slicedrift import UsageError
from tests.support import cinema as c
from tests.support import cinema_source as s
from tests.support.cinema_source import DECIDER, EVENTS, PROJECTION, edit, edit_all, source_rules
from tests.tools.repo import Repo


def only_cause(findings):
    (rename,) = [one for one in findings if one.cause is None and one.severity != "note"]
    assert rename.rule == "likely-rename"
    assert {one.cause for one in findings if one.cause} == {rename.fingerprint}
    return rename


@pytest.mark.parametrize(
    ("folder", "old", "new", "expected", "advice"),
    [
        ("src", "SeatsBooked", "SeatsTaken", ("event", "Seats booked", "SeatsTaken"), "The code renamed 'Seats booked' to SeatsTaken. Stored"),
        (".slices", "Seats booked", "Tickets sold", ("event", "Tickets sold", "SeatsBooked"), '`SeatsBooked = "Tickets sold"` under [aliases]'),
        ("src", "'BookSeats'", "'Reserve'", ("command", "Book Seats", "Reserve"), "rename it on the board too"),
        (".slices", '"Book Seats"', '"Reserve"', ("command", "Reserve", "BookSeats"), f"in these 2 files: {c.BOOK_TEST}, {DECIDER}."),
        (".slices", "Book Seats", "Reserve", ("command", "Reserve", "BookSeats"), "The board renamed BookSeats to 'Reserve'"),
        ("src", "price", "total", ("field", "price", "total"), "The code renamed 'price' to total. Stored events keep"),
        (".slices", '"price"', '"total"', ("field", "total", "price"), "or add an upcaster. With an upcaster, or if none is stored yet, rename"),
        (".slices", '"free"', '"open"', ("field", "open", "free"), f"The board renamed free to 'open'; rename it in {PROJECTION}."),
        ("src", "screeningId", "show", ("field", "screeningId", "show"), "The code renamed 'screeningId' to show"),
        (".slices", "screeningId", "showId", None, "The board renamed screening"),
        ("src", "ProgrammeReadModel", "ListingReadModel", ("read model", "Programme", "ListingReadModel"), "The code renamed"),
    ],
)  # fmt: skip
def test_a_rename_on_either_side(cinema, folder, old, new, expected, advice):
    edit(cinema, PROJECTION, "screening_id", "screeningId")
    start = Repo(cinema.root).commit()
    edit_all(cinema, folder, old, new)
    assert only_cause(cinema.check().findings).moved is None
    rename = only_cause(cinema.check(since=start).findings)
    assert expected in (None, rename.rename[:3])
    assert rename.moved == {"src": "code", ".slices": "design"}[folder] and advice in rename.advice


def test_a_slice_that_is_renamed_with_its_command_in_a_project_with_no_source(project):
    project.model(s.book_design(status="Created"))
    project.write("src/Reserve.test.ts", s.FILES[c.BOOK_TEST].replace("BookSeats", "Reserve"))
    findings = project.check().findings
    assert only_cause(findings).rename[:3] == ("slice", "Book Seats", "Reserve")
    assert {one.rule for one in findings if one.cause} == {"undesigned-slice", "untested-spec"}


def test_a_field_is_renamed_once_however_the_code_spells_it(cinema):
    start = Repo(cinema.root).commit()
    edit_all(cinema, ".slices", "screeningId", "showId")
    assert "upcaster" in only_cause(cinema.check().findings).advice
    assert PROJECTION in only_cause(cinema.check(since=start).findings).advice


def test_a_renamed_field_is_folded_where_it_is_generated_too(cinema):
    command = c.element("Book Seats")
    fields = [field | {"generated": field["name"] == "screeningId"} for field in command["fields"]]
    cinema.model(s.book_design(commands=[command | {"fields": fields}]), s.programme_design(), s.plan_design())
    edit_all(cinema, ".slices", "screeningId", "showId")
    assert only_cause(cinema.check().findings).rename.designed == "showId"


def add_an_event_to_the_code(project):
    edit(
        project,
        EVENTS,
        "export type CinemaEvent",
        "type Tipped = Event<'Tipped', OfScreening>;\nexport type CinemaEvent",
    )
    edit(project, DECIDER, "return events", "return [...events, { type: 'Tipped', data }]")


def add_an_event_to_the_board(project):
    insured = c.element("Sold out") | {"id": "e-insured", "title": "Insured"}
    events = [c.element("Seats booked"), c.element("Sold out"), insured]
    project.model(s.book_design(events=events), s.programme_design(), s.plan_design())


def add_a_field_to_the_code(project):
    edit(project, EVENTS, "price: number }", "price: number; coupon: string }")


def add_a_field_to_the_board(project):
    booked = c.element("Seats booked")
    booked["fields"].append({"name": "hall", "type": "String"})
    project.model(s.book_design(events=[booked, c.element("Sold out")]), s.programme_design(), s.plan_design())


@pytest.mark.parametrize(
    ("earlier", "later", "rule"),
    [
        (add_an_event_to_the_code, add_an_event_to_the_board, "unimplemented-element"),
        (add_an_event_to_the_board, add_an_event_to_the_code, "undesigned-element"),
        (add_a_field_to_the_code, add_a_field_to_the_board, "unimplemented-field"),
        (add_a_field_to_the_board, add_a_field_to_the_code, "undesigned-field"),
    ],
)
def test_a_side_that_never_had_the_old_name_renamed_nothing(cinema, earlier, later, rule):
    earlier(cinema)
    start = Repo(cinema.root).commit()
    later(cinema)
    assert "likely-rename" in source_rules(cinema)
    findings = cinema.check(since=start).findings
    assert rule in [one.rule for one in findings]
    assert not any(one.cause or "rename" in one.rule + one.message for one in findings)


def test_other_drift_is_not_folded_under_a_rename(cinema):
    edit_all(cinema, "src", "SeatsBooked", "SeatsTaken")
    edit(cinema, c.BOOK_TEST, "});\n});", "});\n" + c.refuses("another", 9, given=c.OPENED) + "});")
    edit(cinema, c.BOOK_TEST, "price: 18.5", "price: 20")
    assert [one.rule for one in cinema.check().findings if one.cause is None] == [
        "changed-spec",
        "undesigned-test",
        "likely-rename",
    ]


def test_what_is_no_rename(cinema):
    edit(cinema, EVENTS, "price: number", "coupon: string")
    assert source_rules(cinema) == ["undesigned-field", "unimplemented-field"]
    s.build(cinema)
    edit(cinema, EVENTS, "Event<'SoldOut', OfScreening>", "Event<'Tipped', { tip: number }>")
    edit_all(cinema, "src", "'SoldOut'", "'Tipped'")
    assert "likely-rename" not in source_rules(cinema)
    s.build(cinema)  # another slice's new event, beside one that is not built yet
    shutil.rmtree(cinema.root / "src/PlanScreening")
    edit(cinema, EVENTS, "'DoorsOpened'", "'DoorsReopened'")
    edit(cinema, DECIDER, "return events", "return [...events, { type: 'DoorsReopened', data }]")
    assert "likely-rename" not in source_rules(cinema)


def test_text_folds_the_consequences_and_they_still_fail_the_run(cinema):
    edit_all(cinema, "src", "SeatsBooked", "SeatsTaken")
    summary = "It causes 1 error, 3 warnings: changed-spec, undesigned-element, unimplemented-element, unknown-element."
    for options in ([], ["--format", "markdown"]):
        code, output = cinema.run("check", *options)
        assert code == 1 and summary in output and "departs from its spec" not in output
    assert "departs from its spec" in cinema.run("check", "--verbose")[1]
    assert cinema.run("check", "--format", "github")[1].count("This follows from the likely rename") == 4
    cinema.write("slicedrift.toml", "[severity]\nlikely-rename = 'off'")
    assert {one.cause for one in cinema.check().findings} == {None}


def test_a_run_on_another_slice_names_the_rename_too(cinema):
    cinema.model(s.book_design(), s.programme_design(c.listing("s3", "lists")), s.plan_design())
    cinema.write(c.PROGRAMME_TEST, c.views(c.lists("lists")))
    edit_all(cinema, "src", "ScreeningPlanned", "ScreeningScheduled")
    assert only_cause(cinema.check(c.PROGRAMME_TEST).findings).slice_id == "plan"


@pytest.mark.parametrize("target", ["Seats booked", "e-booked"])
def test_an_alias_makes_the_two_one_element_in_every_command(cinema, target):
    edit_all(cinema, "src", "SeatsBooked", "SeatsTaken")
    edit_all(cinema, "src", "'BookSeats'", "'Reserve'")
    cinema.write("slicedrift.toml", f"[aliases]\nSeatsTaken = '{target}'\nReserve = 'Book Seats'")
    assert cinema.check().findings == []
    cinema.write(
        "more.test.ts",
        c.deciders(
            c.books("three", 3, 1, c.OPENED).replace("SeatsBooked", "SeatsTaken").replace("BookSeats", "Reserve")
        ),
    )
    (entry,) = cinema.entries()
    assert [(step["title"], step["linkedId"]) for step in entry["when"] + entry["then"]] == [
        ("Book Seats", "c-book"),
        ("Seats booked", "e-booked"),
    ]
    assert "SeatsTaken" not in cinema.run("extract")[1]
    (cinema.root / c.BOOK_TEST).unlink()
    assert cinema.run("generate")[0] == 0
    written = "".join(file.read_text() for file in cinema.root.rglob("*.test.ts"))
    assert written.count("SeatsTaken") > 1 and "SeatsBooked" not in written


def test_an_alias_that_names_nothing(cinema):
    cinema.write("slicedrift.toml", "[aliases]\nSeatsTaken = 12")
    assert [(one.rule, one.file) for one in cinema.check().findings] == [("stale-pin", "slicedrift.toml")]
    cinema.write("slicedrift.toml", "[aliases]\nSeatsTaken = true")
    with pytest.raises(UsageError, match=r"aliases\.SeatsTaken"):
        cinema.check()


def test_an_alias_that_names_an_element_of_another_kind(cinema):
    edit_all(cinema, "src", "SeatsBooked", "SeatsTaken")
    cinema.write("slicedrift.toml", "[aliases]\nSeatsTaken = 'Book Seats'")
    (found,) = cinema.findings("stale-pin")
    assert found.file == "slicedrift.toml" and "'Book Seats', which is no event" in found.problem


def test_markdown_shows_an_alias_as_code(cinema):
    edit_all(cinema, "src", "SeatsBooked", "SeatsTaken")
    assert 'put `SeatsTaken = "Seats booked"` under' in cinema.run("check", "--format", "markdown")[1]


def test_each_finding_has_its_own_side_where_both_changed(cinema):
    start = Repo(cinema.root).commit()
    edit(cinema, f"{c.BOOK}/slice.json", "18.5", "20")
    edit(cinema, EVENTS, "price: number", "price: number; coupon?: string")
    edit(cinema, f"{c.PROGRAMME}/slice.json", '"Int"', '"String"')
    edit(cinema, PROJECTION, "free: number", "free: boolean")
    findings = json.loads(cinema.run("check", "--since", start, "--format", "json")[1])["findings"]
    assert {one["rule"]: one["moved"] for one in findings} == {
        "changed-spec": "design",
        "undesigned-field": "code",
        "declared-type": "both",
    }
    assert "The board changed" in findings[0]["message"]
