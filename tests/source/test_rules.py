"""The source against the board."""

import shutil

import pytest

from slicedrift import Status
from tests.support import cinema as c
from tests.support import cinema_source as s
from tests.support.cinema_source import (
    DECIDER,
    EVENTS,
    PLANNER,
    PROJECTION,
    REACTOR,
    edit,
    source_findings,
    source_rules,
)
from tests.tools.repo import Repo


def test_source_that_follows_the_board(cinema):
    result = cinema.check()
    assert result.findings == []
    assert [one.status for one in result.slices] == [Status.SOURCE_IN_SYNC, Status.IN_SYNC, Status.SOURCE_IN_SYNC]
    assert "7 of 7 elements read in the source: no findings." in cinema.run("check")[1]


EDITS = [
    (EVENTS, "price: number }", "price: number; coupon?: string }", "undesigned-field", 5, "field coupon"),
    (EVENTS, "; price: number", "", "unimplemented-field", 5, "field price"),
    (EVENTS, "seats: number", "seats: string", "declared-type", 5, "a number in the design, and text"),
    (EVENTS, "seats: number", "seats: number[]", "declared-type", 5, "a list of numbers in the source"),
    (PROJECTION, "free: number", "free: number; hall: string", "undesigned-field", 1, "field hall"),
    (PROJECTION, ", 'SeatsBooked'", "", "unimplemented-flow", 2, "does not handle the event 'Seats booked'"),
    (PROJECTION, "'SeatsBooked'", "'SeatsBooked', 'SoldOut'", "undesigned-flow", 2, "handles SoldOut"),
    (PROJECTION, "'SeatsBooked'", "'SeatsBooked', 'Typo'", "undesigned-flow", 2, "Typo, which is nowhere"),
    (PROJECTION, "'SeatsBooked'", "...others", "unreadable-source", 2, "`others`"),
    (DECIDER, "events.push({ type: 'SoldOut', data })", "{}", "unimplemented-flow", 4, "'Sold out'"),
    (DECIDER, "return events", "return [...events, { type: 'DoorsOpened', data }]", "undesigned-flow", 4, "DoorsOpened"),
    (DECIDER, "events.push({ type: 'SoldOut', data })", "addMore(events)", "unreadable-source", 4, "may emit more"),
    (DECIDER, "  const events", "  if (data.seats > 8) throw new Error('Eight seats at most');\n  const events", "undesigned-error", 6, "Eight"),
    (DECIDER, "{ screeningId: string; seats: number }", "Order & { more: string }", "unreadable-source", 3, "BookSeats"),
    (DECIDER, "export const decide", "export const = ", "unreadable-source", 4, "syntax error"),
    (REACTOR, "['SoldOut']", "['SoldOut', 'DoorsOpened']", "undesigned-flow", 2, "reactor handles DoorsOpened"),
    (REACTOR, "['SoldOut']", "[]", "unimplemented-flow", 2, "'Sold out'"),
    (REACTOR, "await send({ type: 'PlanScreening', data });", "", "unimplemented-flow", 2, "does not send the command 'Plan Screening'"),
    (REACTOR, "data });", "data }); await send({ type: 'BookSeats', data });", "undesigned-flow", 2, "sends BookSeats"),
    (REACTOR, "{ type: 'PlanScreening', data }", "toCommand(data)", "unreadable-source", 2, "may send more"),
    (REACTOR, "{ type: 'PlanScreening', data });", "toCommand(data)); await add([{ type: 'SoldOut', data }]);", "unreadable-source", 2, "toCommand"),
    (REACTOR, "send({ type: 'PlanScreening', data })", "add([{ type: 'SoldOut', data }])", "unimplemented-flow", 2, "does not send"),
    (PROJECTION, "export const programmeProjection = rawProjection({ canHandle: ['ScreeningPlanned', 'SeatsBooked']", "const canHandle = ['ScreeningPlanned']; canHandle.push('SeatsBooked'); const programme = raw({ canHandle", "unreadable-source", 2, "items are added"),
    (DECIDER, "return events", "return state.a ? { type: 'Success', events } : { type: 'Failure', error }", "unreadable-source", 4, "returns Failure"),
    (DECIDER, "return events", "return state.a ? events : new TooMany()", "unreadable-source", 4, "returns TooMany"),
    (DECIDER, "return events", "return [...events, { type: 'DoorsOpened' }]", "undesigned-flow", 4, "DoorsOpened"),
    (DECIDER, "export const decide =", "export const decide = traced(book); const book =", "unreadable-source", 4, "`traced(book)`"),
    (DECIDER, "  const events", "  if (data.seats > 8) throw new Error(TEXTS.many);\n  const events", "unreadable-source", 4, "more refusals"),
]  # fmt: skip


@pytest.mark.parametrize(("path", "old", "new", "rule", "line", "words"), EDITS)
def test_an_edit_gives_one_finding(cinema, path, old, new, rule, line, words):
    edit(cinema, path, old, new)
    result = cinema.check()
    (found,) = [one for one in result.findings if one.file.endswith(".ts")]
    assert (found.rule, found.file, found.line) == (rule, path, line) and words in found.message
    assert {one.rule for one in result.findings} == {rule} and result.complete and not result.fails()
    status = next(one.status for one in result.slices if one.id == found.slice_id)
    assert status is Status.SOURCE_DRIFT if rule != "unreadable-source" else status is not Status.SOURCE_IN_SYNC
    assert cinema.drift() == {}


HARMLESS = [
    (PROJECTION, "free: number", "free: number | null; id: string; _version: bigint; created_at: Date"),
    (PROJECTION, "ProgrammeReadModel = {", "ProgrammeReadModel = { data: Row[]; status?: string } & ToDo;\ntype Row = {"),
    (PROJECTION, "free: number", "halls: { free: number }[]"),
    (PROJECTION, "ProgrammeReadModel", "ProgrammeRow"),
    (PROJECTION, "programmeProjection", "projection"),
    (DECIDER, "Command<'BookSeats', { screeningId: string; seats: number }>", "{ screeningId: string; seats: number }"),
    (DECIDER, "At least one seat", "Book one seat or more"),
    (EVENTS, "{ seats: number; price: number }>", "{ seats: 1 | 2 }, { price: number }>"),
    (EVENTS, "export type CinemaEvent", "type Unused = Event<'Unused', {}>;\nexport type CinemaEvent"),
    (EVENTS, "export type CinemaEvent", "type SoldOutV1 = Event<'SoldOut', { old: 1 }>;\nexport type CinemaEvent"),
    (EVENTS, "price: number }", "price: number;\n// slicedrift-ignore: for support\ntrace: string }"),
    (PROJECTION, "export const programmeProjection = rawProjection({ canHandle: [", "// slicedrift-ignore\nconst programme = raw({ canHandle: ['SoldOut', "),
]  # fmt: skip


@pytest.mark.parametrize(("path", "old", "new"), HARMLESS)
def test_a_harmless_edit_gives_none(cinema, path, old, new):
    edit(cinema, path, old, new)
    assert cinema.check().findings == []


@pytest.mark.parametrize("encode", [lambda text: text.encode("utf-16"), lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()])  # fmt: skip
def test_source_as_people_save_it(cinema, encode):
    edit(cinema, EVENTS, "price: number }", "price: number; größe: string }")
    expected = source_findings(cinema)
    for path in (EVENTS, DECIDER, PROJECTION):
        cinema.write(path, encode((cinema.root / path).read_text()))
    assert source_findings(cinema) == expected != []


def test_free_fields_and_subfields(cinema):
    more = [
        {"name": "tenant", "type": "String", "technicalAttribute": True},
        {"name": "bookingId", "type": "UUID", "generated": True},
        {"name": "guest", "type": "Custom", "subfields": [{"name": "name", "type": "String"}]},
    ]
    command = c.element("Book Seats")
    cinema.model(s.book_design(commands=[command | {"fields": command["fields"] + more}]), s.plan_design())
    edit(cinema, DECIDER, "seats: number }", "seats: number; guest: { name: boolean; age: number } }")
    assert [(one.rule, one.subject) for one in source_findings(cinema)] == [
        ("declared-type", "command bookseats guest.name"),
        ("undesigned-field", "command bookseats guest.age"),
    ]


def test_an_event_that_the_board_lacks(cinema):
    edit(
        cinema,
        EVENTS,
        "export type CinemaEvent",
        "type Tipped = Event<'Tipped', { tip: number }>;\nexport type CinemaEvent",
    )
    edit(cinema, DECIDER, "return events", "return [...events, { type: 'Tipped', data }]")
    (found,) = source_findings(cinema)
    assert (found.rule, found.file, found.line, found.slice_id) == ("undesigned-element", EVENTS, 7, "book")


def test_with_no_source_only_finished_slices_lack_it(cinema):
    for path in (EVENTS, DECIDER, PROJECTION, PLANNER, REACTOR):
        (cinema.root / path).unlink()
    cinema.model(s.book_design())
    assert [(one.rule, one.file) for one in source_findings(cinema)] == [
        ("unimplemented-element", f"{c.BOOK}/slice.json")
    ] * 3
    lines = (cinema.root / c.BOOK / "slice.json").read_text().splitlines()
    ids = [lines[one.line - 1].strip() for one in source_findings(cinema)]
    assert ids == [f'"id": "{c.element(title)["id"]}",' for title in ("Book Seats", "Seats booked", "Sold out")]
    cinema.write("slicedrift.toml", "source = false")
    assert cinema.check().findings == []


def test_an_event_whose_type_has_no_data_is_a_note_that_says_so(cinema):
    edit(cinema, EVENTS, "Event<'SoldOut', OfScreening>", "{ type: 'SoldOut'; screeningId: string }")
    (found,) = source_findings(cinema)
    assert found.rule == "unreadable-source" and "a literal `type` and a `data`" in found.problem


def test_a_test_file_declares_nothing(cinema):
    shutil.move(cinema.root / EVENTS, cinema.root / "src/events.test.ts")
    assert source_rules(cinema) == ["unimplemented-element"] * 4


def break_the_events(project):
    project.write(EVENTS, "<<<<<<< ours\n" + s.FILES[EVENTS])


def take_the_events_from_a_package(project):
    (project.root / EVENTS).unlink()
    for path in (DECIDER, PLANNER):
        project.write(path, "import type { Events } from '@cinema/events';\n" + s.FILES[path])


def exclude_the_events(project):
    project.write("slicedrift.toml", "exclude = ['src/events.ts']")
    edit(project, PLANNER, "export type", "import type { CinemaEvent } from '../events';\nexport type")


def write_it_in_another_language(project):
    shutil.rmtree(project.root / "src")
    project.write("src/BookSeats/Handler.cs", "class Handler {}")


def leave_the_events_out_of_the_checkout(project):
    repo = Repo(project.root)
    repo.commit()
    repo.git("sparse-checkout", "set", "--no-cone", "/*", "!/src/events.ts")


@pytest.mark.parametrize(
    "hide",
    [break_the_events, take_the_events_from_a_package, exclude_the_events, write_it_in_another_language, leave_the_events_out_of_the_checkout],
)  # fmt: skip
def test_what_may_be_declared_unseen_is_a_note(cinema, hide):
    hide(cinema)
    assert set(source_rules(cinema)) == {"unreadable-source"} and cinema.check().complete


def test_javascript_has_flows_and_no_types(cinema):
    shutil.rmtree(cinema.root / "src")
    cinema.model()
    cinema.write("src/BookSeats/decider.js", "export const decide = ({ data }) => [{ type: 'SeatsBooked', data }];")
    assert [(one.rule, "Sold out" in one.message) for one in source_findings(cinema) if one.severity != "note"] == [
        ("unimplemented-flow", True)
    ]


def test_an_event_that_feeds_the_to_do_list_is_a_trigger(cinema):
    cinema.model(s.book_design(), s.programme_design(), s.plan_design(trigger="Programme"))
    assert source_rules(cinema) == ["undesigned-flow"]
    edit(cinema, REACTOR, "SoldOut", "SeatsBooked")
    assert source_rules(cinema) == []


def test_an_event_that_a_slice_only_shows_is_not_its_own(cinema):
    planned = c.element("Screening planned", dependencies=[s.arrow("INBOUND", "Plan Screening")])
    events = [planned, c.element("Seats booked"), c.element("Sold out")]
    cinema.model(s.book_design(events=events), s.programme_design(events=[planned]), s.plan_design())
    assert source_rules(cinema) == []


@pytest.mark.parametrize(("name", "lacking"), [("programmeProjection", [PROJECTION]), ("programmeReadModel", [])])
def test_a_copy_of_a_projection_does_not_stand_in_for_it_but_a_second_one_may(cinema, name, lacking):
    cinema.write("src/Programme/older.ts", s.FILES[PROJECTION].replace("programmeProjection", name))
    edit(cinema, PROJECTION, ", 'SeatsBooked'", "")
    assert [(one.rule, one.file) for one in source_findings(cinema)] == [("unimplemented-flow", one) for one in lacking]


@pytest.mark.parametrize(("type_", "rules"), [("number", []), ("string", ["declared-type"])])
def test_a_designed_field_may_stand_beside_the_rows(cinema, type_, rules):
    edit(cinema, PROJECTION, "screening_id: string; free: number", f"data: {{ screening_id: string }}[]; free: {type_}")
    assert source_rules(cinema) == rules


def test_copies_of_a_read_model_share_one_projection(cinema):
    later = c.element("Programme", id="r-later", dependencies=[s.arrow("INBOUND", "Sold out")])
    cinema.model(
        s.book_design(),
        s.programme_design(),
        s.plan_design(),
        s.programme_design(id="later", title="Later", readmodels=[later]),
    )
    assert [(one.rule, one.slice_id) for one in source_findings(cinema)] == [("unimplemented-flow", "later")]
    edit(cinema, PROJECTION, "'SeatsBooked'", "'SeatsBooked', 'SoldOut'")
    assert source_rules(cinema) == []


def test_namesakes_in_two_contexts_keep_to_their_own_folders(cinema):
    def with_snacks(title):
        return c.element(title, id=f"foyer {title}", fields=[{"name": "snack", "type": "String"}])

    foyer = {"id": "foyer", "title": "Book Seats", "context": "Foyer", "status": "Done"}
    cinema.model(
        s.book_design(),
        s.programme_design(),
        s.plan_design(),
        foyer | {"commands": [with_snacks("Book Seats")], "events": [with_snacks("Sold out")]},
    )
    shutil.move(cinema.root / "src", cinema.root / "box-office")
    assert [(one.rule, one.slice_id) for one in source_findings(cinema) if one.severity != "note"] == [
        ("unimplemented-element", "foyer")
    ]
    cinema.write(
        "foyer/all.ts",
        "type A = Command<'BookSeats', { snack: string }>; type B = Event<'SoldOut', { snack: string }>;",
    )
    assert source_rules(cinema) == []


def test_a_stub_and_an_undesigned_slice_get_no_source_finding(cinema):
    cinema.model(
        {"id": "book", "title": "slice: Book Seats", "context": "Box Office"}, s.programme_design(), s.plan_design()
    )
    assert source_rules(cinema) == []
    s.build(cinema)
    cinema.write(
        "src/Refund/decider.ts", "type Refund = Command<'Refund', {}>; const decide = (command: Refund) => [];"
    )
    assert source_rules(cinema) == ["undesigned-element"]
    cinema.write("src/Refund/Refund.test.ts", c.deciders(c.it("refunds", when=c.message("Refund"))))
    assert cinema.rules() == {"undesigned-slice"}


def test_a_refusal_that_a_test_names_is_that_tests_drift(cinema):
    edit(cinema, DECIDER, "  const events", "  if (data.seats > 8) throw new Error('Too many');\n  const events")
    edit(cinema, c.BOOK_TEST, "});\n});", "});\n" + c.refuses("nine", 9, text="Too many") + "});")
    assert cinema.rules() == {"undesigned-test"}


def test_a_path_selects_the_source_findings_of_its_slices(cinema):
    edit(cinema, EVENTS, "price: number }", "price: number; coupon: string }")
    edit(cinema, PROJECTION, "free: number", "free: string")
    whole = source_findings(cinema)
    assert source_findings(cinema, c.BOOK_TEST) + source_findings(cinema, "src/Programme") == whole[::-1]
    assert source_findings(cinema, jobs=2) == whole


def test_analyze_reads_no_source(cinema):
    trap = "import slicedrift.workspace as w; w.read_source_files = None"
    assert cinema.run("analyze", prelude=trap)[0] == 0 and cinema.run("check", prelude=trap)[0] == 2


def test_staged_source_is_what_a_hook_judges(cinema):
    Repo(cinema.root).commit()
    edit(cinema, PROJECTION, "free: number", "free: string")
    assert source_findings(cinema, staged=True) == []
    cinema.git("add", ".")
    assert [one.rule for one in source_findings(cinema, staged=True)] == ["declared-type"]


def test_a_finding_that_goes_out_of_sight_is_neither_fixed_nor_stale(cinema):
    edit(cinema, EVENTS, "price: number }", "price: number; coupon: string }")
    assert cinema.run("check", "--update-baseline")[0] == 0
    assert "undesigned-field | event seatsbooked coupon |" in (cinema.root / "slicedrift.baseline").read_text()
    start = Repo(cinema.root).commit()
    for hidden in ("price: number; coupon: string } & Unknown", "price: number; coupon: string"):
        cinema.write(EVENTS, s.FILES[EVENTS].replace("price: number }", hidden))
        result = cinema.check(since=start)
        assert ({one.rule for one in result.findings}, result.fixed) == ({"unreadable-source"}, [])
    cinema.write(EVENTS, s.FILES[EVENTS])
    result = cinema.check(since=start)
    assert [one.rule for one in result.findings + result.fixed] == ["stale-baseline", "undesigned-field"]
