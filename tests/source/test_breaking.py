"""`breaking`: the changes that stored events would not survive."""

import json
import shutil

import pytest

from slicedrift.core.schemas import load_schema
from slicedrift.frontends.reading import ReadOptions
from slicedrift.history.breaking.breaking_run import breaking_changes
from slicedrift.project.opening import Overrides
from slicedrift.reports.formats import FORMATS
from slicedrift.workspace import open_projects
from tests.tools.repo import Repo

EVENTS = "src/events.ts"
BEFORE = """enum Tier { Gold = 'gold', Basic = 'basic' }
type Seat = { row: number; kind: 'aisle' | 'box' };
export type Booked = Event<'Booked', { price: number; note?: string; by: string | null; tier: Tier; seats: Seat[] }>;
export type Book = Command<'Book', { count: number }>;
"""


@pytest.fixture
def repo(project):
    project.write(EVENTS, BEFORE)
    repo = Repo(project.root)
    repo.commit()
    return repo


def changes(project, *paths):
    projects = open_projects([project.root / path for path in paths or [""]], Overrides())
    result = breaking_changes(projects, "HEAD", Overrides(), ReadOptions())
    return [f"{one.severity} {one.rule} {one.subject}" for one in result.findings]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("price: number;", "price: number; tip?: number; fee: number | undefined;", []),
        ("price: number", "price?: number | string", []),
        ("'box'", "'box' | 'sofa'", []),
        ("tier: Tier", "tier: string", []),
        ("Gold =", "Premium =", []),
        ("type Booked", "type SeatsBooked", []),
        ("count: number", "other: string", []),
        ("export type Book ", "type New = Event<'New', { a: 1 }>;\nexport type Book ", []),
        ("price: number;", "price: number; tip: number;", ["error field-now-required Booked tip"]),
        ("note?", "note", ["error field-now-required Booked note"]),
        ("string | null", "string", ["error field-now-required Booked by"]),
        ("price", "Price", ["error field-now-required Booked Price", "warning field-removed Booked price"]),
        ("row: number", "row: string", ["error field-type-changed Booked seats[].row"]),
        ("Seat[]", "Seat", ["error field-type-changed Booked seats"]),
        (" | 'box'", "", ["error field-type-changed Booked seats[].kind"]),
        ("'gold'", "'GOLD'", ["error field-type-changed Booked tier"]),
        ("note?: string", "note?: 'a' | 'b'", ["warning field-type-changed Booked note"]),
        ("note?: string; ", "", ["warning field-removed Booked note"]),
        ("'Booked'", "'Reserved'", ["error event-removed Booked"]),
        ("price: number", "price: Money", ["note unreadable-source Booked price"]),
        ("Seat[] }", "Seat[] } & Unknown", ["note unreadable-source Booked"]),
        ("Seat[] }", "Seat[]", ["note unreadable-source Booked"]),
        ("price: number;", "price: number;\n// slicedrift-ignore: never released\ntip: number;", []),
        ("export type Booked = Event<'Booked', {", "// slicedrift-ignore\ntype Booked = Event<'Booked', { tip: 1;", []),
    ],
)
def test_a_change(project, repo, old, new, expected):
    assert old in BEFORE
    project.write(EVENTS, BEFORE.replace(old, new))
    assert changes(project) == expected


def test_moving_a_type_is_safe(project, repo):
    shutil.move(project.root / EVENTS, project.root / "types.ts")
    assert changes(project) == []


UPCASTER = "export const upcast = (event) => { switch (event.type) { case 'Other': return fix(event); %s } };"


@pytest.mark.parametrize(
    ("added", "severity"),
    [
        (UPCASTER % "case 'Booked': return { ...event, data: { ...event.data, tip: 0 } };", "note"),
        ("function upcastBookedV1(event) { return withTip(event); }", "note"),
        ("const schema = { versioning: { upcast: migrate } }; const migrate = (e) => e.type === 'Booked' ? withTip(e) : e;", "note"),
        ("const upcasters = { Booked: withTip };", "note"),
        ("const upcasters = [{ eventType: 'Booked', convert: withTip }];", "note"),
        ("const upcasters = [{ eventType: 'Other', convert: withTip }];", "error"),
        ("const upcaster = { eventType: 'Booked', convert: withTip };", "note"),
        ("const upcaster = makeUpcaster('Booked', withTip);", "note"),
        (UPCASTER % "", "error"),
    ],
)  # fmt: skip
def test_a_new_upcaster_turns_the_error_into_a_note(project, repo, added, severity):
    project.write(EVENTS, BEFORE.replace("price: number;", "price: number; tip: number;"))
    project.write("src/store.ts", added)
    assert changes(project) == [f"{severity} field-now-required Booked tip"]
    repo.commit()
    project.write(EVENTS, BEFORE.replace("price: number;", "price: number; tip: number; tax: number;"))
    project.write("src/store.ts", added.replace("fix(", "mend("))
    assert changes(project) == ["error field-now-required Booked tax"]


def test_an_upcaster_is_new_where_its_helper_changed(project, repo):
    upcaster = "const withTip = (event: Booked) => %s;" + UPCASTER % "case 'Booked': return withTip(event);"
    project.write(EVENTS, BEFORE + upcaster % "event")
    repo.commit()
    changed = BEFORE.replace("price: number;", "price: number; tip: number;")
    project.write(EVENTS, changed + upcaster % "event")
    assert changes(project) == ["error field-now-required Booked tip"]
    project.write(EVENTS, changed + upcaster % "({ ...event, tip: 0 })")
    assert changes(project) == ["note field-now-required Booked tip"]


@pytest.mark.parametrize(
    ("path", "text", "severity"),
    [
        ("src/upcasters/all.ts", "export default function (e) { return e.type === 'Booked' ? withTip(e) : e; }", "note"),
        ("src/upcasters/booked.ts", "export default (event) => withTip(event);", "note"),
        ("src/upcasters.ts", "export const bookedV1 = (event) => withTip(event);", "note"),
        ("src/upcasters/other.ts", "export default (event) => withTip(event);", "error"),
    ],
)  # fmt: skip
def test_a_file_of_upcasters(project, repo, path, text, severity):
    project.write(EVENTS, BEFORE.replace("price: number;", "price: number; tip: number;"))
    project.write(path, text)
    assert changes(project) == [f"{severity} field-now-required Booked tip"]


def test_an_old_shape_that_is_kept_is_a_revision(project, repo):
    kept = BEFORE.split("\n")[2].replace("type Booked", "type BookedV1")
    project.write(EVENTS, BEFORE.replace("price: number;", "price: number; tip: number;") + kept)
    assert changes(project) == ["note field-now-required Booked tip"]


def test_namesakes_and_messages_of_no_stated_kind(project, repo):
    project.write("foyer/facts.ts", "type Booked = Event<'Booked', { snack: string }>;")
    project.write("ui/actions.ts", "type Toggle = { type: 'Toggle'; data: { on: boolean } };")
    project.write("hall/facts.ts", "type Lit = { type: 'Lit'; data: {} }; const view = { canHandle: ['Lit'] };")
    repo.commit()
    for folder in ("foyer", "ui", "hall"):
        shutil.rmtree(project.root / folder)
    assert changes(project) == ["error event-removed Booked", "error event-removed Lit"]
    assert changes(project, "src") == []


def test_a_copy_elsewhere_hides_no_change(project, repo):
    project.write("web/events.d.ts", BEFORE)
    repo.commit()
    project.write(EVENTS, BEFORE.replace("'Booked'", "'Reserved'"))
    assert changes(project) == ["error event-removed Booked"]
    project.write(EVENTS, BEFORE.replace("type Booked", "type SeatsBooked").replace("note?", "note"))
    assert changes(project) == ["error field-now-required Booked note"]
    project.write(EVENTS, "")
    assert changes(project) == ["note event-removed Booked"]


def test_an_event_that_is_renamed_with_its_file(project, repo):
    (project.root / EVENTS).unlink()
    project.write("src/Reserved.ts", BEFORE.replace("Booked", "Reserved"))
    code, output = project.run("breaking", "--since", "HEAD")
    assert code == 1 and "src/Reserved.ts" in output and "Booked seems to be called Reserved now" in output


def test_the_command(project, repo):
    from jsonschema import validate

    assert project.run("breaking", "--since", "HEAD") == (0, "1 of 1 stored event type compared: no findings.\n")
    project.write(EVENTS, BEFORE.replace("'Booked'", "'Reserved'"))
    for format_ in FORMATS:
        code, output = project.run("breaking", "--since", "HEAD", "--format", format_)
        assert code == 1 and "Booked seems to be called Reserved now" in output
    validate(json.loads(project.run("breaking", "--since", "HEAD", "--format", "json")[1]), load_schema("findings"))
    assert project.run("breaking", "--since", "HEAD", "--fail-on", "never")[0] == 0
    assert project.run("breaking", "--since", "HEAD", "--staged")[0] == 0
    assert project.run("breaking", "--since", "nowhere")[0] == project.run("breaking")[0] == 2
    project.write(EVENTS, "")
    repo.commit()
    code, output = project.run("breaking", "--since", "HEAD")
    assert code == 2 and "declares no event type" in output
