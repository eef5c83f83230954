"""The `then` of a scenario that expects an error."""

from collections.abc import Iterable

from slicedrift.core.steps import NO_ERROR_TEXT, Kind, Step, Steps
from slicedrift.frontends.emmett.outcomes import facts_from
from slicedrift.languages.typescript.evaluator.coercion import is_number, number_text, unescape
from slicedrift.languages.typescript.evaluator.interpreter import Interpreter
from slicedrift.languages.typescript.evaluator.js_values import (
    Class,
    Fact,
    Function,
    Js,
    Native,
    Regex,
    Unknown,
    forced,
)


def expected_error(run: Interpreter, checks: list[Js]) -> Steps:
    """A check is a class, a predicate, a text, a pattern or an object to match."""
    error = Unknown("the error is known only at run time", source=object())
    class_facts: list[Fact] = []
    other_facts: list[Fact] = []
    for check in checks:
        if is_class(check):
            class_facts.append(Fact(error, "instance", check))
        elif isinstance(check, Function):
            other_facts += [fact for fact in facts_from(run, check, error) if fact.subject.source is error.source]
        else:
            other_facts.append(Fact(error, "is", check))
    return asserted_error(class_facts + other_facts)


def asserted_error(facts: Iterable[Fact]) -> Steps:
    """The error that these facts are about. It is named by its first text, or else by its class."""
    values: list[Js] = []
    class_names: list[Js] = []
    for fact in facts:
        for name, value in _properties_in(fact).items():
            if name == "name":
                class_names.append(forced(value))
            else:
                values.append(forced(value))
    texts = _texts_in(values)
    classes = _distinct_texts(class_names)
    title = (*texts, *classes, NO_ERROR_TEXT)[0]
    return (Step(Kind.ERROR, title, {}, texts=texts, error_classes=classes),)


def is_class(check: Js) -> bool:
    if isinstance(check, Unknown):
        return check.name[:1].isupper()
    return type(check) is Class or (type(check) is Native and check.construct is not None)


def _properties_in(fact: Fact) -> dict[str, Js]:
    """The properties that a fact says the error has. Its class counts as its `name`."""
    if fact.relation == "instance":
        return {"name": getattr(fact.other, "name", None)}
    if fact.relation not in ("is", "has"):
        return {}
    if isinstance(fact.other, dict):
        return dict(fact.other)  # a copy, as a getter may change the object while it is read
    return {fact.subject.name: fact.other}


def _texts_in(values: list[Js]) -> tuple[str, ...]:
    """Wordings go before codes."""
    wordings = [_wording(value) for value in values if type(value) in (str, Regex)]
    codes = [number_text(value) for value in values if is_number(value)]
    return _distinct_texts([*wordings, *codes])


def _distinct_texts(values: list[Js]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(value for value in values if type(value) is str and value.strip()))


def _wording(text: str | Regex) -> str:
    if isinstance(text, str):
        return text
    pattern = text.pattern.removeprefix("^").removesuffix("$")
    if any(f"\\{letter}" in pattern for letter in "bdswBDSW"):
        return pattern  # a class of characters has no plain form
    return unescape(pattern)
