"""Playing the part of `eventsourcing.dcb.gwt`."""

import re

from slicedrift.core.steps import Kind, Steps, Style
from slicedrift.frontends.common.asserted_outcomes import error_step, read_model_step
from slicedrift.frontends.common.assertion_log import Asserted, AssertionLog
from slicedrift.frontends.common.found_tests import FoundChain
from slicedrift.frontends.common.message_steps import MessageSteps
from slicedrift.languages.common.evaluation.evaluator import Evaluator
from slicedrift.languages.common.evaluation.known_values import ABSENT, Constructed, Evaluated, Opaque, Passed, StandIn

_VIEW_ENDING = re.compile(r"(?:View|Projection|ReadModel|Query)(?:Slice)?$")


class Raising(Opaque):
    """What `pytest.raises` gives. It stands for the error too."""

    expected: list[Asserted]


class GwtChain(StandIn):
    """One `given(…).when(…).then(…)`. The library also takes `when(…).given(…)`."""

    def __init__(self, run: Evaluator, log: AssertionLog, open_raises: list[Raising]) -> None:
        """`open_raises` holds, at any moment, each `with pytest.raises` that is around the code in hand."""
        self._run = run
        self._log = log
        self._open_raises = open_raises
        self._steps = MessageSteps()
        self._given: Steps | None = None
        self._when: Steps = ()
        self._then: Steps | None = None
        self._slice: Evaluated = ABSENT
        self._raising: Raising | None = None
        self.continuations: list[GwtChain] = []
        """One `given` may be kept in a variable, and be used for several chains."""

    def call(self, name: str, arguments: Passed) -> Evaluated:
        if name == "when" and self._slice is not ABSENT:
            return self._continuation().call(name, arguments)
        if self._run.doubt:
            self._steps.fail(self._run.doubt)
        if name == "then":
            self._then = self._steps.of_all(arguments, Kind.EVENT, "then")
            return self._slice
        if name == "given":
            self._given = self._steps.of_all(arguments, Kind.EVENT, "given")
        elif name == "when":
            self._slice = arguments.at(0)
        else:
            return Opaque(f"`{name}(…)` is not evaluated")
        if self._has_run:
            self._execute()
        return self

    def _continuation(self) -> "GwtChain":
        chain = GwtChain(self._run, self._log, self._open_raises)
        chain._given = self._given
        chain._steps.problem = self._steps.problem
        self.continuations.append(chain)
        return chain

    @property
    def _has_run(self) -> bool:
        return self._given is not None and self._slice is not ABSENT

    def _execute(self) -> None:
        """The library runs the slice as soon as it has both. That changes the slice."""
        self._raising = self._open_raises[-1] if self._open_raises else None
        self._when = self._steps.of_one(self._slice, Kind.COMMAND, "when")
        if isinstance(self._slice, Constructed):
            self._slice.lost = Opaque("it was used in an earlier chain")

    def finished(self) -> FoundChain | None:
        """None for a chain that never ran."""
        if not self._has_run:
            return None
        name = self._when[0].name if self._when else ""
        about_the_slice = self._log.about(self._slice)
        is_a_view = bool(_VIEW_ENDING.search(name))
        if not is_a_view and not name.endswith(("Slice", "Command")):
            is_a_view = bool(about_the_slice) and self._then is None and self._raising is None
        then = self._outcome(is_a_view, about_the_slice)
        chain = FoundChain(Style.DECIDER, self._given or (), self._when, then)
        if is_a_view:
            chain = chain._replace(style=Style.VIEW, when=(), projection=_VIEW_ENDING.sub("", name) or name)
        return chain._replace(problem=self._steps.problem, unread_assertion=self._steps.unread_assertion)

    def _outcome(self, is_a_view: bool, about_the_slice: list[Asserted]) -> Steps:
        if self._raising:
            return error_step([*self._raising.expected, *self._log.about(self._raising)])
        if is_a_view:
            return read_model_step(about_the_slice, self._steps)
        if self._then is None:
            self._steps.fail("it does not say which events it expects")
        return self._then or ()
