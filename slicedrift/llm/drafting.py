"""Asking for a file, inspecting it, and having it repaired once."""

from collections.abc import Callable
from contextlib import suppress

from slicedrift.codegen.review.inspection import Inspection
from slicedrift.llm.client import Model, Stopped
from slicedrift.llm.guidance import Guidance
from slicedrift.llm.prompting import file_in, prompt
from slicedrift.project.opening import Project

_FAULTS_SHOWN = 20


class Unusable(Exception):
    """Why a reply gave no file."""


class CutOff(Unusable):
    pass


class Drafter:
    def __init__(self, project: Project, needed_for: str) -> None:
        self.model = Model(project, needed_for)
        self._guidance = Guidance(project, self.model.folder)

    def draft(self, template: str, inspect: Callable[[str], Inspection], **values: object) -> Inspection:
        """The better of the reply and its repair. Raises Unusable, or Stopped."""
        question = prompt(template, conventions=self._guidance.conventions, lessons=self._guidance.lessons, **values)
        reply = self.model.ask(question)
        if reply.is_cut_off:
            raise CutOff("the reply was cut off: raise max-tokens under [llm]")
        if not reply.text.strip():
            raise Unusable("the reply was empty")
        best = inspect(file_in(reply.text))
        if faults := [fault for fault in best.faults if fault.kind != "said"]:
            self._guidance.note(question, {fault.kind for fault in faults})
            with suppress(Stopped):
                again = self.model.ask(
                    prompt("repair", question=question, file=best.text, faults=faults[:_FAULTS_SHOWN])
                )
                if again.text.strip() and not again.is_cut_off:
                    best = min(inspect(file_in(again.text)), best, key=lambda one: one.badness)
        if reason := best.why_unusable:
            raise Unusable(reason)
        return best

    def closing_lines(self) -> list[str]:
        stopped = [f"Stopped: {self.model.stopped}. What is done is kept."] if self.model.stopped else []
        return [*self._guidance.offers(), *stopped, str(self.model.ledger)]
