"""What `explain` and `extract` make of the source."""

import json
import shutil

from tests.support.cinema_source import DECIDER, EVENTS, PROJECTION, REACTOR, edit, source_findings


def test_explain_sets_a_files_declarations_beside_the_design(cinema):
    edit(cinema, PROJECTION, "free: number", "hall?: string[]")
    edit(cinema, PROJECTION, "'SeatsBooked'", "'SoldOut'")
    assert cinema.run("explain", PROJECTION) == (
        0,
        """src/Programme/projection.ts:1 read model ProgrammeReadModel
  The read model 'Programme' of the slice 'Programme'.
            design              | source
      field screeningId: String | screening_id: text
    !       -                   | hall?: a list of texts
    !       free: Int           | -

src/Programme/projection.ts:2 projection programmeProjection
  Of the slice 'Programme'.
              design            | source
      handles Screening planned | ScreeningPlanned
    !         -                 | SoldOut
    !         Seats booked      | -

""",
    )


def test_explain_at_a_line_with_no_model_and_on_a_file_with_nothing_to_show(cinema):
    output = cinema.run("explain", f"{DECIDER}:6")[1]
    assert "throws At least one seat | At least one seat" in output and "command BookSeats" not in output
    shutil.rmtree(cinema.root / ".slices")
    assert "sends   -      | PlanScreening" in cinema.run("explain", REACTOR)[1]
    cinema.write("src/util.ts", "export const one = 1;")
    assert "declares no command" in cinema.run("explain", "src/util.ts")[1]
    cinema.write(EVENTS, "type A = Event<")
    assert "cannot be read" in cinema.run("explain", EVENTS)[1]


def test_extract_gives_a_whole_model_for_code_with_few_tests(cinema):
    shutil.rmtree(cinema.root / ".slices")
    edit(cinema, EVENTS, "price: number", "price: number; coupon?: { code: string }")
    slices = json.loads(cinema.run("extract")[1])["slices"]
    parts = ("commands", "events", "readmodels", "processors")
    assert [(one["title"], one["sliceType"], [e["title"] for part in parts for e in one[part]]) for one in slices] == [
        ("slice: BookSeats", "STATE_CHANGE", ["Book Seats", "Seats Booked", "Sold Out"]),
        (
            "slice: PlanScreening",
            "AUTOMATION",
            ["Plan Screening", "Screening Planned", "Doors Opened", "Plan Screening"],
        ),
        ("slice: Programme", "STATE_VIEW", ["Programme"]),
    ]
    fields = slices[0]["events"][0]["fields"]
    assert [(one["name"], one["type"], one.get("optional")) for one in fields[1:]] == [
        ("seats", "Int", None),
        ("price", "Decimal", None),
        ("coupon", "Custom", True),
    ]
    assert [(one["type"], one["title"]) for one in slices[1]["processors"][0]["dependencies"]] == [
        ("INBOUND", "Sold Out"),
        ("OUTBOUND", "Plan Screening"),
    ]
    for one in slices:
        cinema.write(f".slices/General/{one['id']}/slice.json", one | {"status": "Done"})
    assert cinema.check().findings == []
    edit(cinema, REACTOR, "SoldOut", "DoorsOpened")
    assert {one.rule for one in source_findings(cinema)} == {"undesigned-flow", "unimplemented-flow"}


def test_extract_keeps_to_its_paths_and_to_the_setting(cinema):
    slices = json.loads(cinema.run("extract", "src/Programme")[1])["slices"]
    assert [(one["id"], one["commands"]) for one in slices] == [("programme", []), ("plan", []), ("book", [])]
    cinema.write("slicedrift.toml", "source = false")
    assert [one["id"] for one in json.loads(cinema.run("extract")[1])["slices"]] == ["book"]
