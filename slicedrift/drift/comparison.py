"""The values of a scenario against those of a spec with the same steps."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from slicedrift.core.elements import Element
from slicedrift.core.findings import Difference
from slicedrift.core.names import is_identifier, name_key, same_stem
from slicedrift.core.steps import Kind, Scenario, Step, Steps
from slicedrift.core.values import Data, RunTime, Value, show
from slicedrift.drift.looseness import as_structure, is_same_plain_value, is_time
from slicedrift.drift.vocabulary import Vocabulary

_MAX_ALTERNATIVES = 50


class Agreement(Enum):
    AGREE = "agree"
    DIFFER = "differ"
    CONTRADICT = "contradict"


class Comparison(NamedTuple):
    agreement: Agreement
    equal: int = 0
    differences: tuple[Difference, ...] = ()


class _Mismatch(NamedTuple):
    field: str
    design: Value
    test: Value


class _Tally:
    __slots__ = ("equal", "mismatches")

    def __init__(self) -> None:
        self.equal = 0
        self.mismatches: list[_Mismatch] = []

    def fields(self, design: Data, test: Data, prefix: str = "") -> None:
        for name, example in design.items():
            if is_identifier(name):
                continue
            own = test.get(name)
            if example and (own if type(own) is str else type(own) is int and str(own)) == example:
                self.equal += 1  # the usual case, spared the general one
            elif (own_name := _name_in(test, name, design)) and not is_identifier(own_name):
                self.value(prefix + own_name, example, test[own_name])

    def value(self, path: str, design: Value, test: Value) -> None:
        if type(test) is RunTime or design is None or design == "":
            return
        if isinstance(test, list | dict):
            design = as_structure(design, type(test))
            if isinstance(design, dict) and isinstance(test, dict):
                self.fields(design, test, f"{path}.")
                return
            if isinstance(design, list) and isinstance(test, list) and len(design) == len(test):
                self.equal += not test
                for position, pair in enumerate(zip(design, test, strict=True)):
                    self.value(f"{path}[{position}]", *pair)
                return
        elif not isinstance(design, list | dict) and is_same_plain_value(design, test):
            self.equal += 1
            return
        self.mismatches.append(_Mismatch(path, design, test))

    @property
    def rank(self) -> tuple[int, int]:
        return len(self.mismatches), -self.equal


def _name_in(data: Data, name: str, siblings: Iterable[str] = ()) -> str | None:
    """How the data spells a name. What is the exact name of a sibling cannot be that name with an ending."""
    if name in data:
        return name
    key, names = name_key(name), {name_key(own): own for own in data}
    return names.get(key) or names.get(same_stem(key, sorted(names.keys() - map(name_key, siblings))) or "")


def _examples(data: Data, step: Step, element: Element | None) -> Data:
    """The examples that count: not those of identifiers or generated fields."""
    unchecked = step.unchecked | element.unchecked if element else step.unchecked
    if unchecked.isdisjoint(map(name_key, data)):
        return data
    return {name: example for name, example in data.items() if name_key(name) not in unchecked}


def _tally(words: Vocabulary, design: Step, design_data: Data, test_data: Data) -> _Tally:
    tally = _Tally()
    if design_data and test_data:
        tally.fields(_examples(design_data, design, words.design_element(design)), test_data)
    return tally


def compare(words: Vocabulary, scenario: Scenario, inputs: Steps, then: Steps) -> Comparison:
    """`inputs` and `then` are the spec's."""
    differences: list[Difference] = []
    equal, test_inputs = 0, scenario.given + scenario.when
    for position, (test, design) in enumerate(zip(test_inputs, inputs, strict=False)):
        if design.data and words.is_same(test, design):
            tally = _tally(words, design, design.data, test.data)
            equal += tally.equal
            if tally.mismatches:
                differences += _described("given" if position < len(scenario.given) else "when", words, test, tally)
    same_inputs, contradicts = equal > 0 and not differences, False
    for test, tally in _outcomes(words, scenario.then, then):
        equal += tally.equal
        if tally.mismatches:
            differences += _described("then", words, test, tally)
            timeless = (m for m in tally.mismatches if not is_time(m.test) and not is_time(m.design))
            telling = (m for m in timeless if not _echoes(m, test_inputs, inputs))
            contradicts |= same_inputs and test.kind is not Kind.READMODEL and any(telling)
    if then and scenario.then and None not in (ends := (then[0].empty, scenario.then[0].empty)) and ends[0] != ends[1]:
        sides = ("no rows" if empty else "some rows" for empty in ends)
        differences.append(Difference("then", words.title(scenario.then[0]), "", *sides))
        contradicts = True
    agreement = Agreement.CONTRADICT if contradicts else Agreement.DIFFER if differences else Agreement.AGREE
    return Comparison(agreement, equal, tuple(differences))


def _outcomes(words: Vocabulary, tests: Steps, designs: Steps) -> list[tuple[Step, _Tally]]:
    """Each expected event, or row, against the one in the design that it is most like."""
    if not tests or not designs or Kind.ERROR in (tests[0].kind, designs[0].kind):
        return []
    if tests[0].kind is Kind.READMODEL:
        test, design = tests[0], designs[0]
        rows = [
            (i, j, _tally(words, design, theirs, ours))
            for i, ours in enumerate(test.rows[:_MAX_ALTERNATIVES])
            for j, theirs in enumerate(design.rows[:_MAX_ALTERNATIVES])
        ]
        return [(test, tally) for _, tally in _best_first(rows)]
    options = [
        (i, j, _tally(words, design, design.data, test.data))
        for i, test in enumerate(tests)
        for j, design in enumerate(designs)
        if abs(i - j) < _MAX_ALTERNATIVES and words.is_same(test, design)
    ]
    return [(tests[i], tally) for i, tally in _best_first(options)]


def _best_first(options: list[tuple[int, int, _Tally]]) -> list[tuple[int, _Tally]]:
    chosen: dict[int, _Tally] = {}
    taken = set()
    for test, design, tally in sorted(options, key=lambda option: option[2].rank) if len(options) > 1 else options:
        if test not in chosen and design not in taken:
            chosen[test] = tally
            taken.add(design)
    return sorted(chosen.items())


def _echoes(mismatch: _Mismatch, test_inputs: Steps, design_inputs: Steps) -> bool:
    """The event only passes on an input of the test's own choosing."""
    name = mismatch.field.partition(".")[0].partition("[")[0]
    for test, design in zip(test_inputs, design_inputs, strict=False):
        own_name = _name_in(test.data, name)
        if own_name is not None and _name_in(design.data, name) is None:
            passed_on = test.data[own_name]
            if isinstance(passed_on, list | dict) and mismatch.field != name:
                if show(mismatch.test) in show(passed_on):
                    return True
            elif passed_on == mismatch.test or show(passed_on) == show(mismatch.test):
                return True
    return False


def _described(part: str, words: Vocabulary, step: Step, tally: _Tally) -> list[Difference]:
    return [Difference(part, words.title(step), m.field, show(m.design), show(m.test)) for m in tally.mismatches]
