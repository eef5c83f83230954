"""Asking for a file, inspecting it, and having it repaired once."""

from collections.abc import Callable

from slicedrift.codegen.review.inspection import Inspection
from slicedrift.llm.client import LanguageModel, Stopped
from slicedrift.llm.prompting import file_in, prompt
from slicedrift.llm.team_guidance import Guidance
from slicedrift.project.opening import Project

_FAULTS_SHOWN = 20


class Unusable(Exception):
    """Why a reply gave no file."""


class CutOff(Unusable):
    """The reply reached the limit of tokens before its end."""


class Drafter:
    """Has a language model write files for one project, under the team's conventions and lessons."""

    def __init__(self, project: Project, needed_for: str) -> None:
        self.model = LanguageModel(project, needed_for)
        self._guidance = Guidance(project, self.model.folder)

    def draft(self, template: str, inspect: Callable[[str], Inspection], **values: object) -> Inspection:
        """The better of the reply and its repair. Raises Unusable, or Stopped."""
        question = prompt(template, conventions=self._guidance.conventions, lessons=self._guidance.lessons, **values)
        reply = self.model.ask(question)
        if reply.is_cut_off:
            raise CutOff("the reply was cut off: raise max-tokens under [llm], unless a content filter stopped it")
        if reply.is_empty:
            raise Unusable("the reply was empty")
        best = self._repaired(question, inspect(file_in(reply.text)), inspect)
        if reason := best.why_unusable:
            raise Unusable(reason)
        return best

    def closing_lines(self) -> list[str]:
        """The lessons to offer, why the run stopped, and what it cost."""
        lines = self._guidance.offers()
        if self.model.stopped:
            lines.append(f"Stopped: {self.model.stopped}. What is done is kept.")
        return [*lines, str(self.model.ledger)]

    def _repaired(self, question: str, first: Inspection, inspect: Callable[[str], Inspection]) -> Inspection:
        """The first reply stays where it needs no repair, or where the repair fails or is worse."""
        faults = [fault for fault in first.faults if fault.kind != "said"]
        if not faults:
            return first
        self._guidance.note(question, {fault.kind for fault in faults})
        try:
            reply = self.model.ask(prompt("repair", question=question, file=first.text, faults=faults[:_FAULTS_SHOWN]))
        except Stopped:
            return first
        if reply.is_empty or reply.is_cut_off:
            return first
        second = inspect(file_in(reply.text))
        return min(second, first, key=lambda inspection: inspection.badness)
