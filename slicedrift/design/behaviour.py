"""The specs and storylines of a `slice.json`, in either export format."""

from typing import Any

from slicedrift.core.errors import BrokenFile
from slicedrift.core.jsonio import digest
from slicedrift.core.model import Behaviour
from slicedrift.core.names import name_key
from slicedrift.core.steps import NO_ERROR_TEXT, Kind, Spec, Step, Steps, Storyline, as_one_read_model
from slicedrift.core.values import Data
from slicedrift.design.fields import example_rows, read_fields
from slicedrift.design.lenient_json import Raw, flag, objects, text
from slicedrift.design.outline import as_design
from slicedrift.design.spec_steps import NO_ROW, in_order, kind_of, read_given, read_steps, row_of

_SAYS_NOTHING = ("", "error", name_key(NO_ERROR_TEXT))


def read_behaviour(document: Any) -> Behaviour:
    design = as_design(document)
    specs = []
    for number, raw in enumerate(objects(design, "specifications"), 1):
        try:
            specs.append(read_spec(raw))
        except BrokenFile as error:
            raise BrokenFile(f"in specification {number}, {error.cause}") from None
    storylines = tuple(
        Storyline(text(raw, "id"), text(raw, "title"), read_given(in_order(objects(raw, "elements"))))
        for raw in objects(design, "storylines")
    )
    return Behaviour(tuple(specs), storylines)


def with_lines(behaviour: Behaviour, source: bytes) -> Behaviour:
    """Give each spec the line of its id. A JSON parser keeps no places, so the ids are looked for in turn."""
    specs, start = list(behaviour.specs), max(source.find(b'"specifications"'), 0)
    line = source.count(b"\n", 0, start) + 1
    for number, spec in enumerate(specs):
        id_ = spec.id.encode(errors="replace")
        found = source.find(b'"%b"' % id_, start)
        if found < 0 and id_.isdigit():
            found = source.find(b'"id": %b,' % id_, start)
        if found < 0:
            break
        line, start = line + source.count(b"\n", start, found), found
        specs[number] = spec._replace(line=line)
    return behaviour._replace(specs=tuple(specs))


def read_spec(raw: Raw) -> Spec:
    saved_given, saved_when = objects(raw, "given"), objects(raw, "when")
    raw_given, raw_when = in_order(saved_given), in_order(saved_when)
    given, when = read_given(raw_given), _with_spec_examples(raw, raw_when, Kind.COMMAND)
    then = _outcome(raw, when)
    as_saved = None
    if (raw_given, raw_when) != (saved_given, saved_when):
        as_saved = read_given(saved_given) + _with_spec_examples(raw, saved_when, Kind.COMMAND)
    beats: Steps = ()
    if then and then[0].kind is Kind.READMODEL and _are_events(when):
        given, when = given + when, ()
        beats = _beats(raw)
    title = text(raw, "title")
    id_ = text(raw, "id").strip() or f"spec-{digest(title, [(step.name, step.data) for step in given + when + then])}"
    return Spec(id_, title, given, when, then, as_saved, beats=beats)


def _are_events(steps: Steps) -> bool:
    return all(step.kind is Kind.EVENT for step in steps)


def _outcome(raw: Raw, when: Steps) -> Steps:
    """One error, or one read model with all its rows, or any number of events."""
    raw_then = in_order(objects(raw, "then"))
    steps = _with_spec_examples(raw, raw_then, Kind.EVENT)
    errors = tuple(step for step in steps if step.kind is Kind.ERROR)
    if errors or flag(raw, "expectError"):
        return (_error(raw, errors),)
    if not steps and flag(raw, "expectEmptyList") and _are_events(when):
        return (Step(Kind.READMODEL, "", {}, empty=True),)
    messages = tuple(step for step in steps if step.kind is not Kind.READMODEL)
    if len(messages) == len(steps) or (messages and when):
        return messages
    return (_final_read_model(raw, raw_then),)


def _error(raw: Raw, errors: Steps) -> Step:
    description = text(raw, "errorDescription")
    texts = [*(said for error in errors for said in error.texts), description, *_comments(raw)]
    telling = tuple(said for said in dict.fromkeys(texts) if name_key(said) not in _SAYS_NOTHING)
    name = errors[0].name if errors else description or NO_ERROR_TEXT
    return Step(Kind.ERROR, name, {}, texts=telling)


def _comments(raw: Raw) -> list[str]:
    comments = raw.get("comments")
    listed = comments if isinstance(comments, list) else [comments]
    said = (comment.get("description") if isinstance(comment, dict) else comment for comment in listed)
    return [comment for comment in said if isinstance(comment, str)]


def _final_read_model(raw: Raw, raw_then: list[Raw]) -> Step:
    """The state after all the spec's events."""
    raw_views = [step for step in raw_then if kind_of(step, Kind.EVENT) is Kind.READMODEL]
    last_row = row_of(raw_views[-1])
    view = as_one_read_model(read_steps([step for step in raw_views if row_of(step) == last_row], Kind.READMODEL))
    if flag(raw, "expectEmptyList"):
        return view.without_rows(empty=True)
    if not view.empty and (rows := example_rows(raw)):
        return view.with_rows(rows)
    has_later_events = last_row != NO_ROW and any(row_of(step) > last_row for step in objects(raw, "given"))
    return view.without_rows() if has_later_events else view


def _beats(raw: Raw) -> Steps:
    """Each row's events and then its read model. The last row is left out: that is the spec itself."""
    raws = objects(raw, "given") + objects(raw, "when") + objects(raw, "then")
    last_row = max(map(row_of, raws), default=NO_ROW)
    if not any(NO_ROW < row_of(step) < last_row for step in objects(raw, "then")):
        return ()
    parts = [step for part in ("given", "when", "then") for step in in_order(objects(raw, part))]
    return read_given(sorted((step for step in parts if row_of(step) < last_row), key=row_of))


def _with_spec_examples(raw: Raw, raw_steps: list[Raw], usual: Kind) -> Steps:
    """On a command's spec, `examples` is one flat row that fills the blanks of the command and its events."""
    rows = example_rows(raw)
    if len(rows) != 1:
        return read_steps(raw_steps, usual)
    steps: list[Step] = []
    for raw_step in raw_steps:
        for step in read_steps([raw_step], usual):
            # An event under `when` belongs to a view, whose examples are the rows of its read model.
            if step.kind is usual:
                step = step._replace(data=_values_for(raw_step, rows[0]) | step.data)
            steps.append(step)
    return tuple(steps)


def _values_for(raw_step: Raw, row: Data) -> Data:
    listed = read_fields(raw_step).declared
    return {name: value for name, value in row.items() if name_key(name) in listed}
