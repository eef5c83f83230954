"""The steps of a spec or a storyline, in either export format."""

from slicedrift.core.steps import NO_ERROR_TEXT, Kind, Step, Steps
from slicedrift.design.fields import FieldReader, example_rows
from slicedrift.design.lenient_json import Raw, flag, kind_named, text

NO_ROW = -1
_NOT_PAIRED = ("QUERY", "SCREEN", "AUTOMATION", "PROCESSOR", "COMMENT")


def in_order(raws: list[Raw]) -> list[Raw]:
    """Sorted by `specRow`, then by `index`, then as they were saved."""
    if len(raws) < 2:
        return raws
    places = [(row_of(raw), _number(raw, "index", position)) for position, raw in enumerate(raws)]
    order = sorted(range(len(raws)), key=lambda position: places[position])
    return [raws[position] for position in order]


def row_of(raw: Raw) -> float:
    return _number(raw, "specRow", NO_ROW)


def _number(raw: Raw, key: str, default: int) -> float:
    try:
        return float(raw.get(key, default))
    except (TypeError, ValueError, OverflowError):
        return default


def read_steps(raws: list[Raw], usual: Kind, fields: FieldReader) -> Steps:
    """`usual` is the kind of a step that does not say its own."""
    steps = [read_step(raw, usual, fields) for raw in raws]
    return tuple(filter(None, steps))


def read_given(raws: list[Raw], fields: FieldReader) -> Steps:
    """A step with several example rows stands for one event a row."""
    steps: list[Step] = []
    for raw in raws:
        step = read_step(raw, Kind.EVENT, fields)
        if step is None:
            continue
        rows = example_rows(raw)
        if rows and step.kind is Kind.EVENT:
            steps += [step._replace(data=row) for row in rows]
        else:
            steps.append(step)
    return tuple(steps)


def kind_of(raw: Raw, usual: Kind) -> Kind | None:
    """None for what takes no part in pairing, such as a query."""
    type_name = text(raw, "type")
    if kind := kind_named(type_name):
        return kind
    if type_name.upper().endswith(_NOT_PAIRED):
        return None
    return usual


def read_step(raw: Raw, usual: Kind, fields: FieldReader) -> Step | None:
    kind = kind_of(raw, usual)
    if kind is None:
        return None
    if kind is Kind.ERROR:
        return _error(raw, fields)
    examples, marks = fields.of_step(raw)
    element_id = text(raw, "linkedId") or text(raw, "id") or None
    step = Step(kind, text(raw, "title"), examples, element_id, marks)
    if kind is Kind.READMODEL:
        return _read_model(step, raw)
    rows = example_rows(raw)
    if len(rows) == 1:
        return step._replace(data=rows[0])
    return step


def _read_model(step: Step, raw: Raw) -> Step:
    if flag(raw, "expectEmptyList"):
        return step.without_rows(empty=True)
    if rows := example_rows(raw):
        return step.with_rows(rows)
    if step.data:
        return step.with_rows((step.data,), is_counted=False)
    return step


def _error(raw: Raw, fields: FieldReader) -> Step:
    title = text(raw, "title")
    examples, _ = fields.of_step(raw)
    values = [row.get("message") for row in (examples, *example_rows(raw))]
    messages = [value for value in values if isinstance(value, str)]
    return Step(Kind.ERROR, title or NO_ERROR_TEXT, {}, texts=(title, text(raw, "description"), *messages))
