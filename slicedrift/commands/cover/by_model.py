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
from slicedrift.commands.cover.deciders import Decider
from slicedrift.commands.cover.journal import AttemptStatus
from slicedrift.commands.cover.targets import NewTest, Proposal, Skipped
from slicedrift.core.paths import base_name, is_within
from slicedrift.core.text import shorten
from slicedrift.llm.client import Stopped
from slicedrift.llm.drafting import Drafter, Unusable
from slicedrift.llm.sharing import shareable
from slicedrift.llm.surroundings import Shown, sibling_test
from slicedrift.toolchain.coverage_reports import Coverage

_CRASH = re.compile(r"\b(Type|Reference)Error\b|Cannot read prop|is not a function")
_WORTH_A_TEST = re.compile(r"\b(return|throw|if)\b|=>")


def files_for_model(framework: JavaScript, coverage: Coverage, chosen: list[str], deciders: list[Decider]) -> list[str]:
    """A file that no test loads may start a server when it is loaded, so a path has to ask for it."""
    decider_files = {decider.file for decider in deciders}
    others = [file for file in framework.sources if file not in decider_files]
    if chosen == [""]:
        return [file for file in others if file in coverage]
    return [file for file in others if any(is_within(file, path) for path in chosen)]


class ModelTarget:
    """A source file for which a language model writes tests, one for each line that no test reaches."""

    def __init__(self, drafter: Drafter, framework: JavaScript, file: str, chosen: list[str]) -> None:
        self._drafter = drafter
        self._framework = framework
        self._chosen = chosen
        self.file = file
        self.files = [file]

    def propose(self, coverage: Coverage, is_tried: Callable[[str], bool], seconds: float) -> Proposal | None:
        source = shareable(self._framework.code.project, self.file, self._chosen)
        if self._drafter.model.stopped:
            return None
        missed = {*coverage.missed_lines(self.file), *coverage.lines_with_missed_branches(self.file)}
        for number, line in enumerate(source.split("\n"), 1):
            is_missed = number in missed or self.file not in coverage
            if is_missed and _WORTH_A_TEST.search(line):
                code_path = f"{self.file}:{number} {shorten(line.strip(), 100)}"
                if not is_tried(code_path):
                    return self._ask_model(code_path, source, number)
        return None

    def note_kept(self) -> None:
        """The coverage tells all that the next proposal needs."""

    def _ask_model(self, code_path: str, source: str, line_number: int) -> Proposal:
        framework = self._framework
        sibling = sibling_test(framework, self.file, BY_A_MODEL)
        path = self._free_test_path(sibling)
        try:
            inspection = self._drafter.draft(
                "cover",
                partial(self._inspect, path, source),
                framework=framework.title,
                path=path,
                line=line_number,
                code=source.split("\n")[line_number - 1],
                sources=[Shown(self.file, source, framework.reference(self.file, path))],
                sibling=sibling,
            )
        except Stopped as reason:
            raise Skipped(str(reason)) from None
        except Unusable as reason:
            return Proposal(code_path, None, AttemptStatus.TEST_FAILED, str(reason))
        if inspection.faults:  # it is not even run
            crashes = (fault for fault in inspection.faults if fault.kind == "crash")
            worst = next(crashes, inspection.faults[0])
            return Proposal(code_path, None, AttemptStatus.TEST_FAILED, worst.text)
        case = inspection.cases[0]
        text, _ = marked(inspection, "//", {case: RECORDED})
        return Proposal(code_path, NewTest(path, case.title, f"{text}// {BY_A_MODEL}\n".encode()))

    def _free_test_path(self, sibling: Shown | None) -> str:
        framework = self._framework
        stem = posixpath.splitext(base_name(self.file))[0]
        sibling_path = sibling.path if sibling else None
        paths = (framework.test_path(f"{stem}.covered-{number}", self.file, sibling_path) for number in count(1))
        return next(path for path in paths if not inside(framework.code.project.root, path).exists())

    def _inspect(self, path: str, source: str, text: str) -> Inspection:
        inspection = self._framework.inspect(path, text)
        faults = list(inspection.faults)
        if len(inspection.cases) > 1:
            faults.append(Fault("missing", "it must hold exactly one test"))
        crash = _CRASH.search(text)
        if crash and crash[0] not in source:
            faults.append(Fault("crash", "it expects a crash, which no test is to enshrine"))
        return inspection._replace(faults=faults)
