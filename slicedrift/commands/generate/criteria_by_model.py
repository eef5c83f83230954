"""Criteria in free text, written by a language model in batches. Each batch is a new file, at a path that we choose."""

import json
import math
import re
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any

import yaml

from slicedrift.codegen.draft import Draft, RunOutcome
from slicedrift.codegen.frameworks import TestFramework
from slicedrift.codegen.outputs import BY_A_MODEL, inside
from slicedrift.codegen.review.inspection import Fault, InspectedTest, Inspection, drafted, marked
from slicedrift.commands.generate.criteria_file import AcceptanceCriterion
from slicedrift.commands.generate.criteria_values import absent_values
from slicedrift.commands.generate.run_outcomes import note_could_not_run, note_outcomes
from slicedrift.core.names import name_key
from slicedrift.core.steps import Spec
from slicedrift.llm.client import Stopped
from slicedrift.llm.drafting import CutOff, Drafter, Unusable
from slicedrift.llm.sharing import shareable
from slicedrift.llm.surroundings import Shown, nearest_sources, sibling_test, signatures
from slicedrift.project.writing import write_file
from slicedrift.toolchain.programs import CannotRun
from slicedrift.toolchain.runners import comparable

_LARGEST_BATCH = 10
_PLACEHOLDER = re.compile(r"%[sdifjop#$]|\$\{.*?\}|\$[\w.]+")
"""In the title of a test with a table."""
_BARE_DOUBT = re.compile(r"^([ \t]*)(?=CONFIDENCE: *(low|medium|high)\b)", re.MULTILINE)
"""The prompt shows this comment without a sign, and a model may copy it so."""
_PUBLIC_NAME = re.compile(r"^(?:export .*?\b(?:function|class|const)|(?:async )?def|class) (\w+)", re.MULTILINE)
_DOES_NOT_PASS = (40, "it does not pass, and a model's test may be at fault as well as the code")


class FreeTextWriter:
    """Has a language model write the tests of criteria, and keeps what came of it."""

    def __init__(self, drafter: Drafter, framework: TestFramework, name: str, chosen_paths: list[str]) -> None:
        """New files are named after `name`. The code under test is looked for in `chosen_paths`."""
        self._drafter = drafter
        self._framework = framework
        self._name = name
        self._chosen_paths = chosen_paths
        self._project = framework.code.project
        self.drafts: list[Draft] = []
        self.files: dict[str, str] = {}
        """The text of each, by path."""
        self.rejected: dict[str, str] = {}
        """Why a criterion got no test, by its id."""
        self.remarks: list[str] = []

    def write(self, criteria: list[AcceptanceCriterion], saves: bool) -> None:
        """Each file is saved as soon as it is there, so that a run which ends early keeps what was paid for."""
        for batch in _batches(criteria):
            self._write_batch(batch, saves)

    def run(self) -> None:
        for path in self.files:
            drafts = [draft for draft in self.drafts if draft.file == path]
            try:
                note_outcomes(drafts, _with_one_result_each(drafts, self._framework.run(path)))
            except CannotRun as reason:
                note_could_not_run(drafts, reason)
        for draft in self.drafts:
            if draft.outcome is not RunOutcome.PASSED:
                draft.deductions.append(_DOES_NOT_PASS)

    def _write_batch(self, batch: list[AcceptanceCriterion], saves: bool) -> None:
        try:
            path, inspection = self._ask_for_file(batch)
        except Stopped:
            self._reject(batch, "the model was not asked, or did not answer")
        except Unusable as reason:
            if isinstance(reason, CutOff) and len(batch) > 1:
                half = len(batch) // 2
                self._write_batch(batch[:half], saves)
                self._write_batch(batch[half:], saves)
            else:
                self._reject(batch, str(reason))
        else:
            self._keep(batch, path, inspection)
            if saves:
                write_file(self._project.root / path, self.files[path].encode())

    def _reject(self, criteria: list[AcceptanceCriterion], reason: str) -> None:
        for criterion in criteria:
            self.rejected[criterion.id] = reason

    def _ask_for_file(self, batch: list[AcceptanceCriterion]) -> tuple[str, Inspection]:
        framework = self._framework
        first = batch[0]
        entries = [{"id": criterion.id, **criterion.fields} for criterion in batch]
        as_yaml = yaml.safe_dump(entries, sort_keys=False, allow_unicode=True)
        sources = nearest_sources(framework, f"{self._name} {as_yaml}", self._chosen_paths)
        source = next(iter(sources), None)
        sibling = sibling_test(framework, source, BY_A_MODEL)
        path = self._free_path(source, sibling.path if sibling else None)
        shown = signatures(framework, sources, path)
        return path, self._drafter.draft(
            "criteria",
            partial(self._inspect, path, batch, shown),
            framework=framework.title,
            naming=framework.naming.format(id=first.id, key=re.sub(r"\W+", "_", first.id.lower())),
            path=path,
            sources=shown,
            sibling=sibling,
            story=self._story(first),
            criteria=as_yaml,
        )

    def _free_path(self, source: str | None, sibling: str | None) -> str:
        path = self._framework.test_path(self._name, source, sibling)
        numbers = count(2)
        while path in self.files or inside(self._project.root, path).exists():
            path = self._framework.test_path(f"{self._name}-{next(numbers)}", source, sibling)
        return path

    def _story(self, criterion: AcceptanceCriterion) -> str:
        """The text of the document that the criterion comes from."""
        if criterion.source.endswith((".md", ".txt")):
            return shareable(self._project, criterion.source)
        return ""

    def _inspect(self, path: str, batch: list[AcceptanceCriterion], shown: list[Shown], text: str) -> Inspection:
        """The framework's inspection, with the faults that only the criteria can show."""
        text = _BARE_DOUBT.sub(rf"\1{self._framework.sign} ", text)
        inspection = self._framework.inspect(path, text)
        tests = _tests_by_id(batch, inspection)
        faults = list(inspection.faults)
        if not inspection.why_unusable:
            faults += _faults_against_criteria(batch, tests)
            faults += _other_subject(shown, text)
        for case in inspection.cases:
            if case not in tests.values():
                faults.append(Fault("extra", f"'{case.title}' is one test too many", case.lines[0]))
        if not tests:
            return inspection._replace(cases=[], faults=faults)
        return inspection._replace(faults=faults)

    def _keep(self, batch: list[AcceptanceCriterion], path: str, inspection: Inspection) -> None:
        sign = self._framework.sign
        tests = _tests_by_id(batch, inspection)
        marks = {tests[criterion.id]: criterion.mark for criterion in batch if criterion.id in tests}
        text, moved = marked(inspection, sign, marks)
        self.files[path] = f"{text}{sign} {BY_A_MODEL}\n"
        for criterion in batch:
            if criterion.id not in tests:
                self._reject([criterion], "the reply has no test with its id")
                continue
            spec = Spec(criterion.id, criterion.description, (), (), ())
            draft = drafted(inspection, tests[criterion.id], spec, path)
            draft.lines = moved(draft.lines)
            draft.expects = json.dumps(criterion.fields.get("expected", criterion.description), default=str)
            self.drafts.append(draft)
        if inspection.unchecked:
            self.remarks.append(f"{path} was not checked by its compiler: {inspection.unchecked}.")
        self.remarks += [f"{path}: {fault.text}." for fault in inspection.faults if fault.kind == "extra"]


def _batches(criteria: list[AcceptanceCriterion]) -> list[list[AcceptanceCriterion]]:
    """Of even sizes, so that none has fewer than five where there are that many."""
    total = len(criteria)
    parts = math.ceil(total / _LARGEST_BATCH)
    return [criteria[part * total // parts : (part + 1) * total // parts] for part in range(parts)]


def _faults_against_criteria(batch: list[AcceptanceCriterion], tests: dict[str, InspectedTest]) -> Iterator[Fault]:
    for criterion in batch:
        test = tests.get(criterion.id)
        if test is None:
            yield Fault("missing", f"no test has {criterion.id} in its title")
        elif absent := next(absent_values(criterion, test.code), None):
            yield Fault("weak", f"the criterion's value {absent} is not in it", test.lines[0])


def _other_subject(shown: list[Shown], text: str) -> Iterator[Fault]:
    """A model may copy the imports of the test that it was shown, and so test the wrong function."""
    names = {name for source in shown for name in _PUBLIC_NAME.findall(source.text)}
    if names and names.isdisjoint(re.findall(r"\w+", text)):
        yield Fault("weak", f"it uses nothing from {shown[0].path}, which fits the criteria best")


def _tests_by_id(batch: list[AcceptanceCriterion], inspection: Inspection) -> dict[str, InspectedTest]:
    """The longest id chooses first, as `1.1` is in `AC-1.1.2`. A suite's title may carry the id for its test."""
    tests: dict[str, InspectedTest] = {}

    def untaken() -> list[InspectedTest]:
        return [case for case in inspection.cases if case not in tests.values()]

    for criterion in sorted(batch, key=lambda criterion: -len(criterion.id)):
        if test := _naming_it_soonest(criterion, untaken()):
            tests[criterion.id] = test
    for criterion in batch:
        if in_its_suite := [case for case in untaken() if criterion.is_named_in(case.suite)]:
            tests.setdefault(criterion.id, in_its_suite[0])
    return tests


def _naming_it_soonest(criterion: AcceptanceCriterion, cases: list[InspectedTest]) -> InspectedTest | None:
    naming_it = [case for case in cases if criterion.is_named_in(case.title)]
    return min(naming_it, key=lambda case: name_key(case.title).find(name_key(criterion.id)), default=None)


def _with_one_result_each(drafts: list[Draft], results: dict[str, Any]) -> dict[str, Any]:
    """A test with a table runs once a row, under a title that is filled in. Its worst result counts."""
    titles = [draft.title for draft in drafts]
    left = list(results["assertionResults"])
    chosen = []
    for title in titles:
        own = _results_titled(title, left)
        if titles.count(title) > 1:
            own = own[:1]
        for result in own:
            left.remove(result)
        if own:
            worst = min(own, key=lambda result: (result["status"] != "failed", result["status"] == "passed"))
            chosen.append(worst | {"title": title})
    return results | {"assertionResults": chosen}


def _results_titled(title: str, results: list[dict[str, Any]]) -> list[dict[str, Any]]:
    pattern = ".*".join(re.escape(comparable(part)) for part in _PLACEHOLDER.split(title))
    return [result for result in results if re.fullmatch(pattern, comparable(result["title"]))]
