"""The specs and storylines of a `slice.json`, in either export format."""

from typing import Any

from slicedrift.core.errors import BrokenFile
from slicedrift.core.jsonio import digest
from slicedrift.core.model import Behaviour
from slicedrift.core.names import name_key
from slicedrift.core.steps import NO_ERROR_TEXT, Kind, Spec, Step, Steps, Storyline
from slicedrift.core.values import Data, Value
from slicedrift.design.outline import as_design
from slicedrift.design.shapes import Raw, flag, is_compared, is_list, kind_named, objects, text

_ALL_CHECKED: frozenset[str] = frozenset()
_NO_PART = ("QUERY", "SCREEN", "AUTOMATION", "PROCESSOR", "COMMENT")


def read_behaviour(document: Any) -> Behaviour:
    design = as_design(document)
    specs = []
    for number, raw in enumerate(objects(design, "specifications"), 1):
        try:
            specs.append(read_spec(raw))
        except BrokenFile as error:
            raise BrokenFile(f"in specification {number}, {error.cause}") from None
    storylines = tuple(
        Storyline(text(raw, "id"), text(raw, "title"), _steps(_in_order(objects(raw, "elements")), Kind.EVENT))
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
        specs[number] = Spec(*spec[:-1], line)
    return behaviour._replace(specs=tuple(specs))


def read_spec(raw: Raw) -> Spec:
    saved_given, saved_when = objects(raw, "given"), objects(raw, "when")
    raw_given, raw_when = _in_order(saved_given), _in_order(saved_when)
    given, when = _steps(raw_given, Kind.EVENT), _steps(raw_when, Kind.COMMAND)
    then = _outcome(raw, _steps(_in_order(objects(raw, "then")), Kind.EVENT), when)
    if then and then[0].kind is Kind.READMODEL and all(step.kind is Kind.EVENT for step in when):
        given, when = given + when, ()
    as_saved = None
    if raw_given is not saved_given or raw_when is not saved_when:
        as_saved = _steps(saved_given, Kind.EVENT) + _steps(saved_when, Kind.COMMAND)
    title = text(raw, "title")
    id_ = text(raw, "id").strip() or f"spec-{digest(title, [(step.name, step.data) for step in given + when + then])}"
    return Spec(id_, title, given, when, then, as_saved)


def _in_order(steps: list[Raw]) -> list[Raw]:
    """Sorted by `index`. The very same list comes back where it is in order already."""
    if len(steps) < 2:
        return steps
    indexes = [_index(step, position) for position, step in enumerate(steps)]
    if indexes == sorted(indexes):
        return steps
    return [steps[position] for position in sorted(range(len(steps)), key=indexes.__getitem__)]


def _index(step: Raw, position: int) -> float:
    try:
        return float(step["index"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return position


def _steps(raws: list[Raw], usual: Kind) -> Steps:
    steps = []
    for raw in raws:
        type_name = text(raw, "type")
        kind = kind_named(type_name)
        if kind or not type_name.upper().endswith(_NO_PART):
            steps.append(_step(raw, kind or usual))
    return tuple(steps)


def _step(raw: Raw, kind: Kind) -> Step:
    title = text(raw, "title")
    if kind is Kind.ERROR:
        return Step(kind, title or NO_ERROR_TEXT, {}, texts=(title, text(raw, "description")))
    data, unchecked = _examples(objects(raw, "fields"))
    element_id = text(raw, "linkedId") or text(raw, "id") or None
    if kind is not Kind.READMODEL:
        return Step(kind, title, data, element_id, unchecked)
    rows = _rows(raw) or ((data,) if data else ())
    unchecked |= {name_key(text(field, "name")) for field in objects(raw, "fields") if not is_compared(field)}
    return Step(kind, title, data, element_id, unchecked, rows=rows, empty=flag(raw, "expectEmptyList"))


def _examples(fields: list[Raw]) -> tuple[Data, frozenset[str]]:
    """The fields that have an example, as a blank one says nothing, and the keys of those not to compare."""
    data: Data = {}
    unchecked = _ALL_CHECKED
    for field in fields:
        example: Value = field.get("example")
        if (not example or example.isspace()) if type(example) is str else example is None:
            if not field.get("subfields") or is_list(field):
                continue
            if not (example := _examples([sub for sub in objects(field, "subfields") if is_compared(sub)])[0]):
                continue
        data[text(field, "name")] = example
        if not is_compared(field):
            unchecked |= {name_key(text(field, "name"))}
    return data, unchecked


def _rows(owner: Raw) -> tuple[Data, ...]:
    examples = owner.get("examples")
    rows = examples if isinstance(examples, list) else [examples]
    return tuple(
        {name: value for name, value in row.items() if value is not None and value != ""}
        for row in rows
        if row and isinstance(row, dict)
    )


def _outcome(raw: Raw, steps: Steps, when: Steps) -> Steps:
    """One error, or one read model with all its rows, or any number of events."""
    if errors := [step for step in steps if step.kind is Kind.ERROR]:
        texts = [said for error in errors for said in error.texts] + _comments(raw)
        telling = [said for said in texts if name_key(said) not in ("", "error", name_key(NO_ERROR_TEXT))]
        return (errors[0]._replace(texts=tuple(telling)),)
    views = [step for step in steps if step.kind is Kind.READMODEL]
    messages = tuple(step for step in steps if step.kind is not Kind.READMODEL)
    if not steps and flag(raw, "expectEmptyList") and all(step.kind is Kind.EVENT for step in when):
        return (Step(Kind.READMODEL, "", {}, empty=True),)
    if not views or (messages and when):
        return messages
    empty = flag(raw, "expectEmptyList") or all(view.empty for view in views)
    rows = () if empty else _rows(raw) or tuple(row for view in views for row in view.rows)
    return (views[0]._replace(data=rows[0] if rows else {}, rows=rows, empty=empty),)


def _comments(raw: Raw) -> list[str]:
    comments = raw.get("comments")
    listed = comments if isinstance(comments, list) else [comments]
    said = (comment.get("description") if isinstance(comment, dict) else comment for comment in listed)
    return [comment for comment in said if isinstance(comment, str)]
