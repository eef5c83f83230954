"""The commands, events and read models that the tests use, and the slice that each belongs to."""

from dataclasses import dataclass, field
from typing import NamedTuple

from slicedrift.core.declarations import Shape
from slicedrift.core.elements import Element
from slicedrift.core.jsonio import digest
from slicedrift.core.model import Slice
from slicedrift.core.names import name_key
from slicedrift.core.steps import Kind, Scenario, Step, Style
from slicedrift.core.values import Data
from slicedrift.drift.verdict import Verdict


class Ownership(NamedTuple):
    """Why a slice may own an element, the strongest reason first. The greatest value wins.

    The design counts most, because tests find their slice by the commands that it owns.
    """

    is_designed_there: bool = False
    is_its_command: bool = False
    is_its_outcome: bool = False


@dataclass(eq=False)
class ImpliedElement:
    """A command, event or read model, as the tests that use it and the source show it."""

    id: str
    title: str
    kind: Kind
    designed: Element | None
    owner: Slice
    ownership: Ownership = field(default_factory=Ownership)
    samples: list[Data] = field(default_factory=list)
    """The data of each use."""
    complete_samples: list[Data] = field(default_factory=list)
    """Those that have to give every field that is not optional."""
    links: dict[tuple[str, "ImpliedElement"], None] = field(default_factory=dict)
    """Each direction and the element at its other end, in the order in which they were found."""
    declared: Shape | None = None
    """Its fields, where the source has a type for it."""


class ImpliedElements:
    """Collects the elements of scenario after scenario."""

    def __init__(self) -> None:
        self.by_key: dict[tuple[Kind, str], ImpliedElement] = {}
        self._first_deciders: dict[str, Verdict] = {}
        """For each command that the model lacks, the first slice that has it under `when`."""

    def add(self, verdict: Verdict, scenario: Scenario) -> None:
        given = self._add_steps(verdict, scenario, "given")
        when = self._add_steps(verdict, scenario, "when")
        then = self._add_steps(verdict, scenario, "then")
        causes = given if scenario.style is Style.VIEW else when
        for cause in causes:
            for effect in then:
                if cause.kind is not effect.kind:
                    cause.links["OUTBOUND", effect] = None
                    effect.links["INBOUND", cause] = None

    def _add_steps(self, verdict: Verdict, scenario: Scenario, part: str) -> list[ImpliedElement]:
        elements = []
        for step in getattr(scenario, part):
            if step.kind is Kind.ERROR:
                continue
            element = self.of(verdict, scenario, step)
            samples = step.rows or [step.data]
            element.samples += samples
            if part != "then" and not step.partial:
                element.complete_samples += samples
            ownership = Ownership(
                is_designed_there=element.designed in verdict.slice.elements,
                is_its_command=_is_the_command(scenario, step),
                is_its_outcome=part == "then",
            )
            if ownership > element.ownership:
                element.owner = verdict.slice
                element.ownership = ownership
            elements.append(element)
        return elements

    def of(self, verdict: Verdict, scenario: Scenario, step: Step) -> ImpliedElement:
        """The element that a step stands for. It is created on first use."""
        designed = verdict.vocabulary.element(step)
        title = verdict.vocabulary.title(step)
        designed_id = designed.id if designed else None
        key = designed_id or name_key(title)
        if designed is None and _is_the_command(scenario, step):
            # A slice that owned no command would lose its tests to one that does, so each gets its own.
            first_decider = self._first_deciders.setdefault(key, verdict)
            if first_decider is not verdict:
                key = f"{key} {verdict.slice.id}"
        return self.named(step.kind, title, designed, verdict.slice, key)

    def named(self, kind: Kind, title: str, designed: Element | None, owner: Slice, key: str = "") -> ImpliedElement:
        """It is created on first use, and `owner` has it then."""
        designed_id = designed.id if designed else None
        key = key or designed_id or name_key(title)
        if (kind, key) not in self.by_key:
            id_ = designed_id or f"GENERATED-{kind}-{digest(key)}"
            self.by_key[kind, key] = ImpliedElement(id_, title, kind, designed, owner)
        return self.by_key[kind, key]


def _is_the_command(scenario: Scenario, step: Step) -> bool:
    return step.kind is Kind.COMMAND and step in scenario.when
