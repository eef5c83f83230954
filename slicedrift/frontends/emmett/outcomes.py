"""The `then` of a scenario, where it is a callback or a check and not a plain list of events."""

from collections.abc import Iterable

from slicedrift.core.steps import NO_ERROR_TEXT, Kind, Step, Steps
from slicedrift.frontends.emmett.asserted_results import Shape
from slicedrift.frontends.emmett.messages import Messages, is_message
from slicedrift.frontends.emmett.recording import recorder_of
from slicedrift.languages.typescript.evaluator.coercion import is_number, number_text, unescape
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import (
    CALL,
    Class,
    Fact,
    Function,
    Js,
    Native,
    Regex,
    Thrown,
    Unknown,
    facts_of,
    forced,
)

_MAX_ROWS = 200


def facts_from(run: Interpreter, callback: Js, subject: Unknown) -> list[Fact]:
    """What a callback asserts, or returns as a condition."""
    recording = recorder_of(run).recording
    outer, recording.facts = recording.facts, []
    try:
        answer = run.call(callback, [subject])
        return [*recording.facts, *(facts_of(answer) if getattr(answer, "type", None) == "Boolean" else ())]
    except Thrown:
        return recording.facts
    finally:
        recording.facts = outer


def asserted_events(facts: Iterable[Fact], source: object, messages: Messages, kind: Kind | None) -> Steps:
    shape = Shape((f for f in facts if f.subject.source is source and CALL not in f.subject.path), ("events",))
    events = [row for row in shape.rows if is_message(row)]
    if shape.unread:
        messages.fail(f"`then` cannot be worked out: {shape.unread.reason}")
    for row in shape.rows:
        if isinstance(name := row.get("type"), Unknown):
            messages.fail(f"`then` cannot be worked out: {name.reason}")
    if not events and not (shape.says_none and not shape.says_some):
        messages.fail("its assertions name no event")
    return messages.steps(events, kind, "then")


def asserted_read_model(run: Interpreter, assertion: Js, messages: Messages) -> Steps:
    recording = recorder_of(run).recording
    before = recording.assertions, recording.without_value, len(recording.unread_assertions), run.doubtful_throws
    was_set, run.awaits_outside_data = run.awaits_outside_data, True
    try:
        facts = facts_from(run, assertion, Unknown("the database is known only at run time"))
    finally:
        run.awaits_outside_data = was_set
    shape = Shape(facts, ("rows", "data"))
    for unknown in (assertion, shape.unread):
        if isinstance(unknown, Unknown):
            messages.value(unknown)
            messages.doubt(f"what it expects cannot be worked out: {unknown.reason}")
    if shape.not_understood:
        messages.doubt("it asserts on a value that is neither a row, nor a field, nor their number")
    if not facts and not isinstance(assertion, Unknown):
        _without_facts(run, before, messages)
    rows = tuple(messages.data(row) for row in shape.rows[:_MAX_ROWS])
    empty = False if shape.says_some else True if shape.says_none else False if shape.says_present else None
    if len(rows) == 1 and list(rows[0].values()) in ([[]], [0], ["0"]):
        empty = None  # `{ items: [] }` or `{ count: 0 }`: a row, or a way of saying that there is none
    step = Step(Kind.READMODEL, "", rows[0] if rows else {}, rows=rows, empty=empty)
    return (step._replace(row_count=shape.count, partial=shape.is_narrowed),)


def _without_facts(run: Interpreter, before: tuple[int, int, int, int], messages: Messages) -> None:
    recording = recorder_of(run).recording
    assertions, without_value, unread, throws = before
    if recording.without_value > without_value or len(recording.unread_assertions) > unread:
        return
    if recording.assertions > assertions or run.doubtful_throws > throws:
        messages.doubt("none of its checks says what the read model holds")
    else:
        messages.fail("it asserts nothing")


def expected_error(run: Interpreter, checks: list[Js], facts: Iterable[Fact] = ()) -> Steps:
    """A check is a class, a predicate, a text, a pattern or an object to match."""
    texts: list[Js] = []
    classes: list[Js] = []
    found = list(facts)
    error = Unknown("the error is known only at run time", source=object())
    for check in checks:
        if is_class(check):
            classes.append(check.name)
        elif isinstance(check, Function):
            found += [fact for fact in facts_from(run, check, error) if fact.subject.source is error.source]
        else:
            found.append(Fact(error, "is", check))
    for fact in found:
        if fact.relation == "instance":
            classes.append(getattr(fact.other, "name", None))
        elif fact.relation in ("is", "has"):
            said = fact.other if isinstance(fact.other, dict) else {fact.subject.name: fact.other}
            for name, value in list(said.items()):
                (classes if name == "name" else texts).append(forced(value))
    codes = [number_text(code) for code in texts if is_number(code)]
    wordings = [_wording(text) for text in texts if type(text) in (str, Regex)]
    error_texts = _distinct_texts([*wordings, *codes])
    error_classes = _distinct_texts(classes)
    name = (*error_texts, *error_classes, NO_ERROR_TEXT)[0]
    return (Step(Kind.ERROR, name, {}, texts=error_texts, error_classes=error_classes),)


def _distinct_texts(values: list[Js]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(value for value in values if type(value) is str and value.strip()))


def is_class(check: Js) -> bool:
    if isinstance(check, Unknown):
        return check.name[:1].isupper()
    return type(check) is Class or (type(check) is Native and check.construct is not None)


def _wording(text: str | Regex) -> str:
    if isinstance(text, str):
        return text
    plain = text.pattern.removeprefix("^").removesuffix("$")
    has_classes = any(f"\\{letter}" in plain for letter in "bdswBDSW")
    return plain if has_classes else unescape(plain)
