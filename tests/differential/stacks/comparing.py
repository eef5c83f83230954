"""Compares the scenarios that were read with the chains that a real run recorded."""

import re
from collections import Counter, defaultdict

from slicedrift.core.steps import Style
from slicedrift.core.values import RunTime, leaves_of
from tests.support.scenarios_read import scenarios_read

_FUNCTION = re.compile(r"(?:def|void) (\w+)\(")


def scenarios_by_test(root):
    scenarios = defaultdict(list)
    for scenario in scenarios_read(root):
        lines = (root / scenario.file).read_text().splitlines()[scenario.line - 1 :]
        scenarios[_FUNCTION.search("\n".join(lines))[1]].append(scenario)
    return scenarios


def chains_by_test(recorded):
    chains = defaultdict(list)
    for chain in recorded:
        chains[chain["test"]].append(chain)
    return chains


def compare(root, first_run, second_run):
    """Counts what was compared. A value is random if the two runs disagree on it, and only then may it be unknown."""
    read, first, second = scenarios_by_test(root), chains_by_test(first_run), chains_by_test(second_run)
    assert {test: len(read[test]) for test in read} == {test: len(first[test]) for test in first}
    counts = Counter()
    found, expected = {}, {}
    for test in read:
        for row, (scenario, chain, again) in enumerate(zip(read[test], first[test], second[test], strict=True)):
            assert (scenario.problem, scenario.unread_assertion) == (None, None), test
            counts["scenarios"] += 1
            found |= leaves_of(_as_read(scenario), f"{test}[{row}]")
            once, twice = (dict(leaves_of(_as_run(one, scenario), f"{test}[{row}]")) for one in (chain, again))
            expected |= {path: value if value == twice[path] else RunTime() for path, value in once.items()}
    assert _comparable(found) == _comparable(expected)
    counts.update("random" if isinstance(value, RunTime) else "values" for value in found.values())
    return dict(counts)


def _comparable(values):
    # To Python, `True` equals 1.
    return {
        path: RunTime() if isinstance(value, RunTime) else (value, isinstance(value, bool))
        for path, value in values.items()
    }


def _as_read(scenario):
    parts = {part: [[step.name, step.data] for step in getattr(scenario, part)] for part in ("given", "when", "then")}
    if scenario.style is Style.VIEW:
        parts["then"] = scenario.then[0].data
    elif scenario.then and scenario.then[0].error_classes:
        parts["then"] = [*scenario.then[0].error_classes, *scenario.then[0].texts]
    return parts


def _as_run(chain, scenario):
    if "error" in chain:
        name, message = chain["error"]
        # A test may expect only a part of the message.
        texts = [text for step in scenario.then for text in step.texts if text in message]
        return {"given": chain["given"], "when": chain["when"], "then": [name, *(texts or [message])]}
    if "then" not in chain:
        return {"given": chain["given"], "then": {name: chain["state"][name] for name in scenario.then[0].data}}
    return {part: chain[part] for part in ("given", "when", "then")}


def outcomes(root, recorded):
    """By test: the `value` of its first given event as it was read, and as it was run."""
    read = scenarios_by_test(root)
    values = {test: RunTime() if one.problem else one.given[0].data["value"] for test, [one] in read.items()}
    return {chain["test"]: (values[chain["test"]], chain["given"][0][1]["value"]) for chain in recorded}
