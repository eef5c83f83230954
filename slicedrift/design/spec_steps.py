"""The steps of a spec or a storyline, in either export format."""

from slicedrift.core.steps import NO_ERROR_TEXT, Kind, Step, Steps
from slicedrift.design.fields import example_rows, read_fields
from slicedrift.design.lenient_json import Raw, flag, kind_named, text

NO_ROW = -1
_NO_PART = ("QUERY", "SCREEN", "AUTOMATION", "PROCESSOR", "COMMENT")


def in_order(raws: list[Raw]) -> list[Raw]:
    """Sorted by `specRow`, then by `index`, then as they were saved."""
    if len(raws) < 2:
        return raws
    numbered = [((row_of(raw), _number(raw, "index", position)), raw) for position, raw in enumerate(raws)]
    return [raw for _, raw in sorted(numbered, key=lambda item: item[0])]


def row_of(raw: Raw) -> float:
    return _number(raw, "specRow", NO_ROW)


def _number(raw: Raw, key: str, default: int) -> float:
    try:
        return float(raw.get(key, default))
    except (TypeError, ValueError, OverflowError):
        return default


def read_steps(raws: list[Raw], usual: Kind) -> Steps:
    """`usual` is the kind of a step that does not say its own."""
    return tuple(_step(raw, kind) for raw in raws if (kind := kind_of(raw, usual)))


def read_given(raws: list[Raw]) -> Steps:
    """A step with several example rows stands for one event a row."""
    steps: list[Step] = []
    for raw in raws:
        rows = example_rows(raw)
        for step in read_steps([raw], Kind.EVENT):
            if step.kind is Kind.EVENT and rows:
                steps += [step._replace(data=row) for row in rows]
            else:
                steps.append(step)
    return tuple(steps)


def kind_of(raw: Raw, usual: Kind) -> Kind | None:
    """None for what takes no part in pairing, such as a query."""
    type_name = text(raw, "type")
    if kind := kind_named(type_name):
        return kind
    return None if type_name.upper().endswith(_NO_PART) else usual


def _step(raw: Raw, kind: Kind) -> Step:
    if kind is Kind.ERROR:
        return _error(raw)
    fields = read_fields(raw)
    element_id = text(raw, "linkedId") or text(raw, "id") or None
    step = Step(kind, text(raw, "title"), fields.examples, element_id, fields.marks)
    if kind is Kind.READMODEL:
        return _read_model(step, raw)
    rows = example_rows(raw)
    return step._replace(data=rows[0]) if len(rows) == 1 else step


def _read_model(step: Step, raw: Raw) -> Step:
    if flag(raw, "expectEmptyList"):
        return step.without_rows(empty=True)
    if rows := example_rows(raw):
        return step.with_rows(rows)
    if step.data:
        return step.with_rows((step.data,), is_counted=False)
    return step


def _error(raw: Raw) -> Step:
    title = text(raw, "title")
    rows = (read_fields(raw).examples, *example_rows(raw))
    messages = [message for row in rows if isinstance(message := row.get("message"), str)]
    return Step(Kind.ERROR, title or NO_ERROR_TEXT, {}, texts=(title, text(raw, "description"), *messages))
