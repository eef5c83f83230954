"""A file that is no decider as a target: its tests are proposed by a language model."""

import posixpath
import re
from collections.abc import Callable
from functools import partial
from itertools import count

from slicedrift.codegen.frameworks import JavaScript
from slicedrift.codegen.outputs import BY_A_MODEL, inside
from slicedrift.codegen.review.inspection import Fault, Inspection, marked
from slicedrift.commands.cover.chain_text import RECORDED
from slicedrift.commands.cover.coverage import Coverage
from slicedrift.commands.cover.journal import Status
from slicedrift.commands.cover.targets import NewTest, Proposal, Skipped
from slicedrift.core.paths import base_name, is_within
from slicedrift.core.text import shorten
from slicedrift.llm.client import Stopped
from slicedrift.llm.drafting import Drafter, Unusable
from slicedrift.llm.guidance import shareable
from slicedrift.llm.surroundings import Shown, sibling_test

_CRASH = re.compile(r"\b(Type|Reference)Error\b|Cannot read prop|is not a function")
_STATEMENT = re.compile(r"\b(return|throw|if)\b|=>")


def model_targets(framework: JavaScript, coverage: Coverage, chosen: list[str], deciders: set[str]) -> list[str]:
    """A file that no test loads may start a server when it is, so it has to be asked for by a path."""
    wanted = (path for path in framework.sources if any(is_within(path, one) for one in chosen))
    return [path for path in wanted if path not in deciders and (path in coverage or chosen != [""])]


class ModelledFile:
    def __init__(self, drafter: Drafter, framework: JavaScript, file: str, named: list[str]) -> None:
        self._drafter, self._framework = drafter, framework
        self._named = named
        self.file, self.files = file, [file]

    def propose(self, coverage: Coverage, is_tried: Callable[[str], bool], seconds: float) -> Proposal | None:
        framework, project = self._framework, self._framework.code.project
        source = shareable(project, self.file, self._named)
        lines = source.split("\n")
        missed = {*coverage.missed_lines(self.file), *coverage.missed_branches(self.file)}
        wanted = [
            n
            for n, line in enumerate(lines, 1)
            if (n in missed or self.file not in coverage) and _STATEMENT.search(line)
        ]
        paths = {f"{self.file}:{n} {shorten(lines[n - 1].strip(), 100)}": n for n in wanted}
        code_path = next((one for one in paths if not is_tried(one)), None)
        if code_path is None or self._drafter.model.stopped:
            return None
        sibling, stem = sibling_test(framework, self.file, BY_A_MODEL), posixpath.splitext(base_name(self.file))[0]
        names = (
            framework.test_path(f"{stem}.covered-{number}", self.file, sibling and sibling.path) for number in count(1)
        )
        path = next(one for one in names if not inside(project.root, one).exists())
        try:
            inspection = self._drafter.draft(
                "cover",
                partial(self._inspect, path, source),
                framework=framework.title,
                path=path,
                line=paths[code_path],
                code=lines[paths[code_path] - 1],
                sources=[Shown(self.file, source, framework.reference(self.file, path))],
                sibling=sibling,
            )
        except Stopped as reason:
            raise Skipped(str(reason)) from None
        except Unusable as reason:
            return Proposal(code_path, None, Status.TEST_FAILED, str(reason))
        if inspection.faults:  # it is not even run
            fault = min(inspection.faults, key=lambda one: one.kind != "crash")
            return Proposal(code_path, None, Status.TEST_FAILED, fault.text)
        text, _ = marked(inspection, "//", {inspection.cases[0]: RECORDED})
        return Proposal(code_path, NewTest(path, inspection.cases[0].title, f"{text}// {BY_A_MODEL}\n".encode()))

    def kept(self) -> None:
        """The coverage tells all that the next proposal needs."""

    def _inspect(self, path: str, source: str, text: str) -> Inspection:
        inspection = self._framework.inspect(path, text)
        faults = [Fault("missing", "it must hold exactly one test")] * (len(inspection.cases) > 1)
        if (crash := _CRASH.search(text)) and crash[0] not in source:
            faults.append(Fault("crash", "it expects a crash, which no test is to enshrine"))
        return inspection._replace(faults=inspection.faults + faults)
