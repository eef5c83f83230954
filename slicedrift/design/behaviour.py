"""The specs and storylines of a `slice.json`, in either export format."""

from itertools import chain
from typing import Any

from slicedrift.core.errors import BrokenFile
from slicedrift.core.jsonio import digest
from slicedrift.core.model import Behaviour
from slicedrift.core.names import name_key
from slicedrift.core.steps import NO_ERROR_TEXT, Kind, Spec, Step, Steps, Storyline, as_one_read_model
from slicedrift.core.values import Data
from slicedrift.design.fields import FieldReader, example_rows, fields_of
from slicedrift.design.lenient_json import Raw, as_list, flag, objects, text
from slicedrift.design.outline import as_design
from slicedrift.design.spec_steps import NO_ROW, in_order, kind_of, read_given, read_step, read_steps, row_of

_SAYS_NOTHING = ("", "error", name_key(NO_ERROR_TEXT))


def read_behaviour(document: Any, fields: FieldReader) -> Behaviour:
    design = as_design(document)
    specs = []
    for number, raw in enumerate(objects(design, "specifications"), 1):
        try:
            specs.append(read_spec(raw, fields))
        except BrokenFile as error:
            raise BrokenFile(f"in specification {number}, {error.cause}") from None
    storylines = tuple(_storyline(raw, fields) for raw in objects(design, "storylines"))
    return Behaviour(tuple(specs), storylines)


def _storyline(raw: Raw, fields: FieldReader) -> Storyline:
    return Storyline(text(raw, "id"), text(raw, "title"), read_given(in_order(objects(raw, "elements")), fields))


def with_lines(behaviour: Behaviour, source: bytes) -> Behaviour:
    """Give each spec the line of its id. A JSON parser keeps no places, so the ids are looked for in turn."""
    specs = list(behaviour.specs)
    start = max(source.find(b'"specifications"'), 0)
    line = source.count(b"\n", 0, start) + 1
    for number, spec in enumerate(specs):
        found = _find_id(source, spec.id, start)
        if found < 0:
            break
        line += source.count(b"\n", start, found)
        start = found
        specs[number] = spec._replace(line=line)
    return behaviour._replace(specs=tuple(specs))


def _find_id(source: bytes, spec_id: str, start: int) -> int:
    """Where an id stands, as text or as a number. -1 if nowhere."""
    encoded = spec_id.encode(errors="replace")
    found = source.find(b'"%b"' % encoded, start)
    if found < 0 and encoded.isdigit():
        return source.find(b'"id": %b,' % encoded, start)
    return found


def read_spec(raw: Raw, fields: FieldReader | None = None) -> Spec:
    fields = fields or FieldReader()
    saved_given = objects(raw, "given")
    saved_when = objects(raw, "when")
    ordered_given = in_order(saved_given)
    ordered_when = in_order(saved_when)
    given = read_given(ordered_given, fields)
    when = _with_spec_examples(raw, ordered_when, Kind.COMMAND, fields)
    then = _outcome(raw, when, fields)
    inputs_as_saved = None
    if ordered_given != saved_given or ordered_when != saved_when:
        inputs_as_saved = read_given(saved_given, fields) + _with_spec_examples(raw, saved_when, Kind.COMMAND, fields)
    beats: Steps = ()
    is_of_a_view = bool(then) and then[0].kind is Kind.READMODEL and _are_events(when)
    if is_of_a_view:
        given += when
        when = ()
        beats = _beats(raw, fields)
    title = text(raw, "title")
    id_ = text(raw, "id").strip() or _generated_id(title, given + when + then)
    return Spec(id_, title, given, when, then, inputs_as_saved, beats=beats)


def _generated_id(title: str, steps: Steps) -> str:
    return f"spec-{digest(title, [(step.name, step.data) for step in steps])}"


def _are_events(steps: Steps) -> bool:
    return all(step.kind is Kind.EVENT for step in steps)


def _outcome(raw: Raw, when: Steps, fields: FieldReader) -> Steps:
    """One error, or one read model with all its rows, or any number of events."""
    raw_then = in_order(objects(raw, "then"))
    steps = _with_spec_examples(raw, raw_then, Kind.EVENT, fields)
    errors = _of_kinds(steps, Kind.ERROR)
    if errors or flag(raw, "expectError"):
        return (_error(raw, errors),)
    if not steps and flag(raw, "expectEmptyList") and _are_events(when):
        return (Step(Kind.READMODEL, "", {}, empty=True),)
    read_models = _of_kinds(steps, Kind.READMODEL)
    if not read_models:
        return steps
    messages = _of_kinds(steps, Kind.EVENT, Kind.COMMAND)
    if messages and when:
        return messages
    return (_final_read_model(raw, raw_then, read_models),)


def _of_kinds(steps: Steps, *kinds: Kind) -> Steps:
    return tuple([step for step in steps if step.kind in kinds])


def _error(raw: Raw, errors: Steps) -> Step:
    """One step with all the texts that the spec gives for its error."""
    description = text(raw, "errorDescription")
    texts = [wording for error in errors for wording in error.texts]
    texts += [description, *_comments(raw)]
    telling = tuple(wording for wording in dict.fromkeys(texts) if name_key(wording) not in _SAYS_NOTHING)
    name = description or NO_ERROR_TEXT
    if errors:
        name = errors[0].name
    return Step(Kind.ERROR, name, {}, texts=telling)


def _comments(raw: Raw) -> list[str]:
    texts = []
    for comment in as_list(raw.get("comments")):
        if isinstance(comment, dict):
            comment = comment.get("description")
        if isinstance(comment, str):
            texts.append(comment)
    return texts


def _final_read_model(raw: Raw, raw_then: list[Raw], read_models: Steps) -> Step:
    """The state after all the spec's events. `read_models` are those among `raw_then`."""
    spec_rows = [row_of(step) for step in raw_then if kind_of(step, Kind.EVENT) is Kind.READMODEL]
    last_row = spec_rows[-1]
    view = as_one_read_model(tuple(step for step, row in zip(read_models, spec_rows, strict=True) if row == last_row))
    if flag(raw, "expectEmptyList"):
        return view.without_rows(empty=True)
    examples = example_rows(raw)
    if examples and not view.empty:
        return view.with_rows(examples)
    if _has_events_after(last_row, raw):
        return view.without_rows()
    return view


def _has_events_after(row: float, raw: Raw) -> bool:
    return row != NO_ROW and any(row_of(step) > row for step in objects(raw, "given"))


def _beats(raw: Raw, fields: FieldReader) -> Steps:
    """Each row's events and then its read model. The last row is left out: that is the spec itself."""
    outcome_rows = [row for row in map(row_of, objects(raw, "then")) if row > NO_ROW]
    if not outcome_rows:
        return ()
    parts = [objects(raw, part) for part in ("given", "when", "then")]
    last_row = max(map(row_of, chain(*parts)))
    if not min(outcome_rows) < last_row:
        return ()
    earlier = [step for part in parts for step in in_order(part) if row_of(step) < last_row]
    return read_given(sorted(earlier, key=row_of), fields)


def _with_spec_examples(raw: Raw, raw_steps: list[Raw], usual: Kind, fields: FieldReader) -> Steps:
    """On a command's spec, `examples` is one flat row that fills the blanks of the command and its events."""
    rows = example_rows(raw)
    if len(rows) != 1:
        return read_steps(raw_steps, usual, fields)
    steps = []
    for raw_step in raw_steps:
        step = read_step(raw_step, usual, fields)
        if step is None:
            continue
        # An event under `when` belongs to a view, whose examples are the rows of its read model.
        if step.kind is usual:
            step = step._replace(data=_values_for(raw_step, rows[0]) | step.data)
        steps.append(step)
    return tuple(steps)


def _values_for(raw_step: Raw, row: Data) -> Data:
    names = [text(field, "name") for field in fields_of(raw_step)]
    keys = {name_key(name) for name in names if name}
    return {name: value for name, value in row.items() if name_key(name) in keys}
