"""The cinema with its source, all in sync: a decider, a projection, an automation, and the arrows between them."""

from slicedrift.core.rules import ABOUT_SOURCE
from tests.support import cinema

EVENTS = "src/events.ts"
DECIDER = "src/BookSeats/decider.ts"
PROJECTION = "src/Programme/projection.ts"
REACTOR = "src/PlanScreening/processor.ts"
PLANNER = "src/PlanScreening/decider.ts"

FILES = {
    EVENTS: """import type { Event } from '@event-driven-io/emmett';
type OfScreening = { screeningId: string };
export type ScreeningPlanned = Event<'ScreeningPlanned', OfScreening>;
export type DoorsOpened = Event<'DoorsOpened', OfScreening>;
export type SeatsBooked = Event<'SeatsBooked', OfScreening & { seats: number; price: number }>;
export type SoldOut = Event<'SoldOut', OfScreening>;
export type CinemaEvent = ScreeningPlanned | DoorsOpened | SeatsBooked | SoldOut;
""",
    DECIDER: """import type { Command } from '@event-driven-io/emmett';
import type { CinemaEvent } from '../events';
export type BookSeats = Command<'BookSeats', { screeningId: string; seats: number }>;
export const decide = ({ data }: BookSeats, state: { free: number }): CinemaEvent[] => {
  if (data.seats < 1) throw new Error('At least one seat');
  const events: CinemaEvent[] = [{ type: 'SeatsBooked', data: { ...data, price: 9.25 * data.seats } }];
  if (state.free === data.seats) events.push({ type: 'SoldOut', data });
  return events;
};
""",
    PROJECTION: """export type ProgrammeReadModel = { screening_id: string; free: number };
export const programmeProjection = rawProjection({ canHandle: ['ScreeningPlanned', 'SeatsBooked'], evolve });
""",
    PLANNER: """import type { Command } from '@event-driven-io/emmett';
export type PlanScreening = Command<'PlanScreening', { screeningId: string }>;
export const decide = ({ data }: PlanScreening) => [{ type: 'ScreeningPlanned', data }, { type: 'DoorsOpened', data }];
""",
    REACTOR: """export const planAnother = consumer.reactor({
  canHandle: ['SoldOut'],
  eachMessage: async ({ data }) => { await send({ type: 'PlanScreening', data }); },
});
""",
    cinema.BOOK_TEST: cinema.deciders(cinema.books("two"), cinema.refuses("none", 0, text="At least one seat")),
}


def arrow(direction, title):
    element = cinema.element(title)
    return {"type": direction, "id": element["id"], "title": title, "elementType": element["type"]}


def book_design(**extra):
    specs = cinema.booking("s1", "two", "2", "18.5"), cinema.refusal("s2", "none", "0", "At least one seat")
    return cinema.book_design(*specs, **{"status": "Done"} | extra)


def programme_design(*specs, **extra):
    arrows = [arrow("INBOUND", "Screening planned"), arrow("INBOUND", "Seats booked")]
    parts = {"status": "Done", "readmodels": [cinema.element("Programme", dependencies=arrows)]}
    return cinema.programme_design(*specs, **parts | extra)


def plan_design(trigger="Sold out", **extra):
    arrows = [arrow("INBOUND", trigger), arrow("OUTBOUND", "Plan Screening")]
    parts = {"status": "Done", "processors": [{"id": "p-plan", "title": "Planner", "dependencies": arrows}]}
    return cinema.plan_design(**parts | extra)


def build(project):
    project.model(book_design(), programme_design(), plan_design())
    for path, text in FILES.items():
        project.write(path, text)
    return project


def edit(project, path, old, new):
    text = (project.root / path).read_text()
    assert old in text, f"{old} is not in {path}"
    project.write(path, text.replace(old, new))


def edit_all(project, folder, old, new):
    """In every file of the folder that has it."""
    files = [file for file in (project.root / folder).rglob("*") if file.is_file() and old in file.read_text()]
    assert files, f"{old} is not in {folder}"
    for file in files:
        edit(project, file, old, new)


def source_findings(project, *paths, **options):
    return [finding for finding in project.check(*paths, **options).findings if finding.rule in ABOUT_SOURCE]


def source_rules(project):
    return sorted(finding.rule for finding in source_findings(project))
