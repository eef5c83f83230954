"""What a test claims: its steps and compared values, as a digest that a new title or other ids leave the same."""

import re
from collections.abc import Iterator

from slicedrift.core.findings import Claim, Finding
from slicedrift.core.jsonio import digest
from slicedrift.core.names import is_identifier, name_key, title_key
from slicedrift.core.steps import Kind, Marks, Scenario, Step
from slicedrift.core.values import RunTime, Value, type_of
from slicedrift.drift.comparing.value_equality import as_time, rough_key
from slicedrift.drift.pairing.vocabulary import Vocabulary
from slicedrift.drift.verdict import Verdict

DRIFT_RULES = ("undesigned-test", "changed-spec", "undesigned-slice")
"""A new title can turn one of these into another, so they share their claims."""


def claims_of(finding: Finding, verdict: Verdict) -> tuple[Claim, ...]:
    """One for each test that the finding is about. Baselines store them, so they are the same in every release."""
    if finding.rule == "undesigned-slice":
        scenarios = [pair.scenario for pair in verdict.drift]
    else:
        scenarios = [finding.scenario] if finding.scenario else []
    rule = "drift" if finding.rule in DRIFT_RULES else finding.rule
    about = rule, verdict.slice.id, finding.subject
    return tuple(Claim(title_of(one, verdict), digest(*about, _content(one, verdict.vocabulary))) for one in scenarios)


def title_of(scenario: Scenario, verdict: Verdict) -> str:
    return digest(verdict.slice.id, title_key(scenario.title), length=8)


def _content(scenario: Scenario, words: Vocabulary) -> object:
    inputs = [_step(step, words) for step in scenario.given + scenario.when]
    return inputs, sorted(_step(step, words) for step in scenario.then)


def _step(step: Step, words: Vocabulary) -> str:
    if step.kind is Kind.ERROR:
        return digest(step.kind, sorted(map(name_key, step.texts + step.error_classes)))
    element = words.element(step)
    rows = sorted(sorted(_compared(row, element.marks if element else {})) for row in step.rows or (step.data,))
    name = "" if step.kind is Kind.READMODEL else name_key(step.name)  # a read model's name is the design's
    return digest(name, rows, step.empty, step.row_count)


def _compared(value: Value, marks: Marks, key: str = "", path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, item in value.items():
            inner = f"{key}.{name_key(name)}".lstrip(".")
            if inner not in marks and not is_identifier(name):
                yield from _compared(item, marks, inner, f"{path}.{name_key(name)}")
    elif isinstance(value, list):
        for position, item in enumerate(value):
            yield from _compared(item, marks, key, f"{path}[{position}]")
    elif not isinstance(value, RunTime) and type_of(value) != "UUID":
        yield path, _in_one_spelling(value)


def _in_one_spelling(value: Value) -> str:
    if isinstance(value, str) and (time := as_time(value)):
        return re.sub(r"( 0)+$", "", " ".join(map(str, time.parts)))  # midnight is the day itself
    key = rough_key(value)
    return repr(key).removesuffix(".0") if isinstance(key, float) else str(key)
