"""What a test claims: its steps and compared values, as a digest that a new title or other ids leave the same."""

import re
from collections.abc import Iterator

from slicedrift.core.findings import Claim, Finding
from slicedrift.core.jsonio import digest
from slicedrift.core.names import is_identifier, name_key, title_key
from slicedrift.core.steps import NO_MARKS, Kind, Marks, Scenario, Step
from slicedrift.core.values import RunTime, Value, type_of
from slicedrift.drift.comparing.times import as_time
from slicedrift.drift.comparing.value_equality import rough_key
from slicedrift.drift.pairing.vocabulary import Vocabulary
from slicedrift.drift.verdict import Verdict

DRIFT_RULES = ("undesigned-test", "changed-spec", "undesigned-slice")
"""A new title can turn one of these into another, so they share their claims."""


def claims_of(finding: Finding, verdict: Verdict) -> tuple[Claim, ...]:
    """One for each test that the finding is about. Baselines store them, so they are the same in every release."""
    rule = "drift" if finding.rule in DRIFT_RULES else finding.rule
    claims = []
    for scenario in _scenarios_of(finding, verdict):
        content = digest(rule, verdict.slice.id, finding.subject, _step_digests(scenario, verdict.vocabulary))
        claims.append(Claim(title_of(scenario, verdict), content))
    return tuple(claims)


def _scenarios_of(finding: Finding, verdict: Verdict) -> list[Scenario]:
    if finding.rule == "undesigned-slice":
        return [pair.scenario for pair in verdict.drift]
    if finding.scenario:
        return [finding.scenario]
    return []


def title_of(scenario: Scenario, verdict: Verdict) -> str:
    return digest(verdict.slice.id, title_key(scenario.title), length=8)


def _step_digests(scenario: Scenario, vocabulary: Vocabulary) -> tuple[list[str], list[str]]:
    """Those of the inputs in their order, and those of the outcome, whose order does not count."""
    inputs = [_step_digest(step, vocabulary) for step in scenario.given + scenario.when]
    outcome = sorted(_step_digest(step, vocabulary) for step in scenario.then)
    return inputs, outcome


def _step_digest(step: Step, vocabulary: Vocabulary) -> str:
    if step.kind is Kind.ERROR:
        return digest(step.kind, sorted(map(name_key, step.texts + step.error_classes)))
    element = vocabulary.element(step)
    marks = element.marks if element else NO_MARKS
    rows = [sorted(_compared_values(row, marks)) for row in step.rows or (step.data,)]
    name = "" if step.kind is Kind.READMODEL else name_key(step.name)  # a read model's name is the design's
    return digest(name, sorted(rows), step.empty, step.row_count)


def _compared_values(value: Value, marks: Marks, key: str = "", path: str = "") -> Iterator[tuple[str, str]]:
    """Each plain value that pairing would compare, with its path. `key` is the path as `marks` spells it."""
    if isinstance(value, dict):
        for name, item in value.items():
            item_key = f"{key}.{name_key(name)}".lstrip(".")
            if item_key not in marks and not is_identifier(name):
                yield from _compared_values(item, marks, item_key, f"{path}.{name_key(name)}")
    elif isinstance(value, list):
        for position, item in enumerate(value):
            yield from _compared_values(item, marks, key, f"{path}[{position}]")
    elif not isinstance(value, RunTime) and type_of(value) != "UUID":
        yield path, _in_one_spelling(value)


def _in_one_spelling(value: Value) -> str:
    if isinstance(value, str) and (time := as_time(value)):
        return re.sub(r"( 0)+$", "", " ".join(map(str, time.parts)))  # midnight is the day itself
    key = rough_key(value)
    if isinstance(key, float):
        return repr(key).removesuffix(".0")
    return str(key)
