"""A small cinema: its designs as the board exports them, and its tests as people write them."""

BOOK = ".slices/Box Office/bookseats"
PLAN = ".slices/Box Office/planscreening"
PROGRAMME = ".slices/Box Office/programme"
BOOK_TEST = "src/BookSeats/BookSeats.test.ts"
PLAN_TEST = "src/PlanScreening/PlanScreening.test.ts"
PROGRAMME_TEST = "src/Programme/Programme.test.ts"

_ELEMENTS = {
    "Plan Screening": ("COMMAND", "c-plan", "screeningId:String"),
    "Screening planned": ("EVENT", "e-planned", "screeningId:String"),
    "Doors opened": ("EVENT", "e-opened", "screeningId:String"),
    "Book Seats": ("COMMAND", "c-book", "screeningId:String seats:Int"),
    "Seats booked": ("EVENT", "e-booked", "screeningId:String seats:Int price:Decimal"),
    "Sold out": ("EVENT", "e-sold", "screeningId:String"),
    "Programme": ("READMODEL", "r-programme", "screeningId:String free:Int"),
}


# Designs


def element(title, /, **extra):
    kind, id_, fields = _ELEMENTS[title]
    declared = [dict(zip(("name", "type"), field.split(":"), strict=True)) for field in fields.split()]
    return {"id": id_, "title": title, "type": kind, "fields": declared, **extra}


def step(title, **examples):
    kind, id_, _ = _ELEMENTS[title]
    fields = [{"name": name, "example": example} for name, example in examples.items()]
    return {"title": title, "type": f"SPEC_{kind}", "linkedId": id_, "fields": fields}


def error(title="Error-Case", **extra):
    return {"title": title, "type": "SPEC_ERROR", **extra}


def spec(id_, title, given=(), when=(), then=(), **extra):
    parts = {"given": given, "when": when, "then": then}
    numbered = {part: [{"index": i, **one} for i, one in enumerate(steps)] for part, steps in parts.items()}
    return {"id": id_, "title": title, **numbered, **extra}


def booking(id_, title, seats="", price="", given=("Screening planned",)):
    then = [step("Seats booked", price=price)]
    return spec(id_, title, map(step, given), [step("Book Seats", seats=seats)], then)


def refusal(id_, title, seats="", text="Error-Case", **extra):
    return spec(id_, title, [], [step("Book Seats", seats=seats)], [error(text)], **extra)


def listing(id_, title, **examples):
    return spec(id_, title, [step("Screening planned")], [], [step("Programme", **examples)])


def _design(id_, title, specs, extra, **sections):
    elements = {section: [element(name) for name in names] for section, names in sections.items()}
    head = {"id": id_, "title": f"slice: {title}", "context": "Box Office", "status": "Created"}
    return {**head, **elements, "specifications": list(specs), **extra}


def book_design(*specs, **extra):
    return _design("book", "Book Seats", specs, extra, commands=["Book Seats"], events=["Seats booked", "Sold out"])


def plan_design(*specs, **extra):
    events = ["Screening planned", "Doors opened"]
    return _design("plan", "Plan Screening", specs, extra, commands=["Plan Screening"], events=events)


def programme_design(*specs, **extra):
    return _design("programme", "Programme", specs, extra, readmodels=["Programme"])


# Tests


def message(type_, data="screeningId: 's1'"):
    return f"{{ type: '{type_}', data: {{ {data} }} }}"


PLANNED = message("ScreeningPlanned")
OPENED = message("DoorsOpened")
SOLD_OUT = message("SoldOut")
UNKNOWN = "...globalThis.history"


def book(seats=2):
    return message("BookSeats", f"screeningId: 's1', seats: {seats}")


def booked(seats=2, price=18.5):
    return message("SeatsBooked", f"screeningId: 's1', seats: {seats}, price: {price}")


def it(title, given="", when=None, then="thenThrows()", call="it"):
    return f"  {call}('{title}', () => {{ given([{given}]).when({when or book()}).{then}; }});\n"


def books(title, seats=2, price=18.5, given=PLANNED):
    return it(title, given, book(seats), f"then([{booked(seats, price)}])")


def refuses(title, seats=2, given="", text=None):
    return it(title, given, book(seats), f"thenThrows((e) => e.message === '{text}')" if text else "thenThrows()")


def lists(title, given=PLANNED, check="expect(await rows()).toHaveLength(1)"):
    return f"  it('{title}', () => given([{given}]).when([]).then(async () => {{ {check}; }}));\n"


def deciders(*tests, suite="rules", top=""):
    return f"""{top}
import {{ DeciderSpecification }} from '@event-driven-io/emmett';
import {{ decide, evolve, initialState }} from './cinema';
const given = DeciderSpecification.for({{ decide, evolve, initialState }});
describe('{suite}', () => {{
{"".join(tests)}}});
"""


def views(*tests, suite="rules", projection="programmeProjection"):
    return f"""import {{ InMemoryProjectionSpec }} from '@event-driven-io/emmett';
import {{ expect }} from 'vitest';
import {{ {projection}, rows }} from './cinema';
const given = InMemoryProjectionSpec.for({{ projection: {projection} }});
describe('{suite}', () => {{
{"".join(tests)}}});
"""
