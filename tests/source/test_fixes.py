"""Under `--since`, a source finding is fixed only if what it was about is still compared."""

import pytest

from tests.support.cinema_source import DECIDER, EVENTS, PROJECTION, edit, edit_all
from tests.tools.repo import Repo

REFUSAL = (DECIDER, "  const events", "  if (data.seats > 8) throw new Error('Too many');\n  const events")
EMITTED = (DECIDER, "return events", "return [...events, { type: 'DoorsOpened', data }]")
HANDLED = (PROJECTION, "'SeatsBooked'", "'SeatsBooked', 'SoldOut'")
LEFT_OUT = (PROJECTION, "'ScreeningPlanned', 'SeatsBooked']", "'ScreeningPlanned']")
FIELD = (EVENTS, "price: number }", "price: number; coupon: string }")


@pytest.mark.parametrize("drift", [REFUSAL, EMITTED, HANDLED, LEFT_OUT, FIELD])
def test_undoing_the_drift_fixes_it(cinema, drift):
    path, old, new = drift
    edit(cinema, path, old, new)
    start = Repo(cinema.root).commit()
    (finding,) = cinema.check().findings
    edit(cinema, path, new, old)
    assert cinema.check(since=start).fixed == [finding]


@pytest.mark.parametrize(
    ("drift", "folder", "old", "new"),
    [
        (REFUSAL, "src", "export const decide =", "export const decide = traced(inner); const inner ="),
        (REFUSAL, "src", "export const decide =", "export const handle ="),
        (REFUSAL, "src", "'Too many'", "TEXTS.many"),
        (EMITTED, "src", "export const decide =", "export const handle ="),
        (HANDLED, "src", "canHandle", "handles"),
        (HANDLED, ".slices", "Sold out", "House full"),
        (LEFT_OUT, ".slices", "Seats booked", "Tickets sold"),
        (FIELD, ".slices", "Seats booked", "Tickets sold"),
        (FIELD, "src", "SeatsBooked", "SeatsTaken"),
    ],
)
def test_what_goes_out_of_sight_is_not_fixed(cinema, drift, folder, old, new):
    edit(cinema, *drift)
    start = Repo(cinema.root).commit()
    edit_all(cinema, folder, old, new)
    assert cinema.check(since=start).fixed == []
