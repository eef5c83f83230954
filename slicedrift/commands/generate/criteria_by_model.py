"""The criteria in free text, written by a model in batches. Each batch is a new file, whose path is ours."""

import json
import math
import re
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from slicedrift.codegen.draft import Draft
from slicedrift.codegen.frameworks import Framework
from slicedrift.codegen.outputs import BY_A_MODEL, inside
from slicedrift.codegen.review.inspection import Case, Fault, Inspection, drafted, marked
from slicedrift.codegen.running import note_outcomes
from slicedrift.commands.generate.criteria_file import Criterion
from slicedrift.commands.generate.criteria_values import absent_values
from slicedrift.core.names import name_key
from slicedrift.core.steps import Spec
from slicedrift.llm.client import Stopped
from slicedrift.llm.drafting import CutOff, Drafter, Unusable
from slicedrift.llm.guidance import shareable
from slicedrift.llm.surroundings import nearest_sources, sibling_test, signatures
from slicedrift.toolchain.programs import CannotRun
from slicedrift.toolchain.runners import comparable

_LARGEST_BATCH = 10
_PLACEHOLDER = re.compile(r"%[sdifjop#$]|\$\{.*?\}|\$[\w.]+")


def batches(criteria: list[Criterion]) -> list[list[Criterion]]:
    """Of even sizes, so that none has fewer than five where there are that many."""
    total, parts = len(criteria), math.ceil(len(criteria) / _LARGEST_BATCH)
    return [criteria[part * total // parts : (part + 1) * total // parts] for part in range(parts)]


class Writer:
    def __init__(self, drafter: Drafter, framework: Framework, name: str, chosen: list[str]) -> None:
        self._drafter, self._framework, self._name, self._chosen = drafter, framework, name, chosen
        self._root = framework.code.project.root
        self.drafts: list[Draft] = []
        self.files: dict[str, str] = {}
        self.rejected: dict[str, str] = {}
        """Why a criterion got no test, by its id."""
        self.remarks: list[str] = []

    def write(self, criteria: list[Criterion], save: Callable[[Path, bytes], None] | None) -> None:
        pending = batches(criteria)
        while pending:
            batch = pending.pop(0)
            try:
                path = self._draft(batch)
            except (Unusable, Stopped) as reason:
                if isinstance(reason, CutOff) and len(batch) > 1:
                    pending[:0] = [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
                else:
                    self.rejected |= {
                        one.id: "the model was not asked, or did not answer"
                        if isinstance(reason, Stopped)
                        else str(reason)
                        for one in batch
                    }
            else:
                if save:
                    save(self._root / path, self.files[path].encode())

    def run(self) -> None:
        for path in self.files:
            drafts = [draft for draft in self.drafts if draft.file == path]
            try:
                note_outcomes(drafts, _by_test(drafts, self._framework.run(path)))
            except CannotRun as reason:
                for draft in drafts:
                    draft.outcome, draft.failure = "could not run", str(reason)
        for draft in (draft for draft in self.drafts if draft.outcome != "passed"):
            draft.deductions.append((40, "it does not pass, and a model's test may be at fault as well as the code"))

    def _draft(self, batch: list[Criterion]) -> str:
        framework, first = self._framework, batch[0]
        listed = yaml.safe_dump([{"id": one.id, **one.fields} for one in batch], sort_keys=False, allow_unicode=True)
        sources = nearest_sources(framework, f"{self._name} {listed}", self._chosen)
        sibling = sibling_test(framework, next(iter(sources), None), BY_A_MODEL)
        names = (self._name + (f"-{number}" if number > 1 else "") for number in count(1))
        paths = (framework.test_path(name, next(iter(sources), None), sibling and sibling.path) for name in names)
        path = next(one for one in paths if one not in self.files and not inside(self._root, one).exists())
        inspection = self._drafter.draft(
            "criteria",
            partial(self._inspect, path, batch),
            framework=framework.title,
            naming=framework.naming.format(id=first.id, key=re.sub(r"\W+", "_", first.id.lower())),
            path=path,
            sources=signatures(framework, sources, path),
            sibling=sibling,
            story=shareable(framework.code.project, first.source) if first.source.endswith((".md", ".txt")) else "",
            criteria=listed,
        )
        tests = _tests_for(batch, inspection)
        text, moved = marked(
            inspection, framework.sign, {case: one.mark for one in batch if (case := tests.get(one.id))}
        )
        self.files[path] = f"{text}{framework.sign} {BY_A_MODEL}\n"
        for one in batch:
            if one.id not in tests:
                self.rejected[one.id] = "the reply has no test with its id"
                continue
            draft = drafted(inspection, tests[one.id], Spec(one.id, one.description, (), (), ()), path)
            draft.lines, draft.expects = (
                moved(draft.lines),
                json.dumps(one.fields.get("expected", one.description), default=str),
            )
            self.drafts.append(draft)
        self.remarks += (
            [f"{path} was not checked by its compiler: {inspection.unchecked}."] if inspection.unchecked else []
        )
        self.remarks += [f"{path}: {fault.text}." for fault in inspection.faults if fault.kind == "extra"]
        return path

    def _inspect(self, path: str, batch: list[Criterion], text: str) -> Inspection:
        inspection = self._framework.inspect(path, text)
        tests, faults = _tests_for(batch, inspection), list(inspection.faults)
        for one in batch if not inspection.why_unusable else ():
            if one.id not in tests:
                faults.append(Fault("missing", f"no test has {one.id} in its title"))
            elif absent := next(absent_values(one, tests[one.id].code), None):
                faults.append(Fault("weak", f"the criterion's value {absent} is not in it", tests[one.id].lines[0]))
        faults += [
            Fault("extra", f"'{case.title}' is one test too many", case.lines[0])
            for case in inspection.cases
            if case not in tests.values()
        ]
        return inspection._replace(cases=inspection.cases if tests else [], faults=faults)


def _tests_for(batch: list[Criterion], inspection: Inspection) -> dict[str, Case]:
    """The longest id chooses first, as `1.1` is in `AC-1.1.2`. Each takes the test that names it soonest."""
    tests: dict[str, Case] = {}
    for one in sorted(batch, key=lambda one: -len(one.id)):
        free = [case for case in inspection.cases if one.is_named_in(case.title) and case not in tests.values()]
        if free:
            tests[one.id] = min(free, key=lambda case: name_key(case.title).find(name_key(one.id)))
    for one in (one for one in batch if one.id not in tests):  # a suite may carry the id for its test
        free = [case for case in inspection.cases if one.is_named_in(case.suite) and case not in tests.values()]
        tests |= {one.id: free[0]} if free else {}
    return tests


def _by_test(drafts: list[Draft], results: dict[str, Any]) -> dict[str, Any]:
    """One result for each draft. A test with a table runs once a row, under a title filled in, and its worst counts."""
    folded, left = [], list(results["assertionResults"])
    titles = [draft.title for draft in drafts]
    for title in titles:
        pattern = ".*".join(re.escape(comparable(part)) for part in _PLACEHOLDER.split(title))
        own = [one for one in left if re.fullmatch(pattern, comparable(one["title"]))]
        own = own[:1] if titles.count(title) > 1 else own
        left = [one for one in left if all(one is not taken for taken in own)]
        if own:
            folded.append(
                min(own, key=lambda one: (one["status"] != "failed", one["status"] == "passed")) | {"title": title}
            )
    return results | {"assertionResults": folded}
