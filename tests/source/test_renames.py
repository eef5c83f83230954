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
        ("src", "price", "total", ("field", "price", "total"), "The code renamed 'price' to total"),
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
    assert expected in (None, rename.rename)
    assert rename.moved == {"src": "code", ".slices": "design"}[folder] and advice in rename.advice


def test_a_slice_that_is_renamed_with_its_command_in_a_project_with_no_source(project):
    project.model(s.book_design(status="Created"))
    project.write("src/Reserve.test.ts", s.FILES[c.BOOK_TEST].replace("BookSeats", "Reserve"))
    findings = project.check().findings
    assert only_cause(findings).rename == ("slice", "Book Seats", "Reserve")
    assert {one.rule for one in findings if one.cause} == {"undesigned-slice", "untested-spec"}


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
