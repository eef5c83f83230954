"""How one slice's tests stand to its design."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from slicedrift.core.findings import Finding
from slicedrift.core.model import Slice, State
from slicedrift.core.names import short_key
from slicedrift.core.steps import Kind, Scenario, Spec, Step, Style
from slicedrift.drift.code_slice.entries import Json
from slicedrift.drift.counts import Counts, counted
from slicedrift.drift.pairing.pair import Pair, Result
from slicedrift.drift.pairing.slice_design import SliceDesign
from slicedrift.drift.pairing.vocabulary import Vocabulary
from slicedrift.drift.placing.placed_files import PlacedTest

DRIFT = (Result.CHANGED, Result.UNDESIGNED)
_NOT_READ = (Result.UNVERIFIED, Result.UNREADABLE)


class Status(StrEnum):
    """One word for how a slice stands."""

    NOT_JUDGED = "not-judged"
    DRIFT = "drift"
    SOURCE_DRIFT = "source-drift"
    """Its tests do not drift, and its source does."""
    UNVERIFIED = "unverified"
    UNTESTED = "untested"
    IN_SYNC = "in-sync"
    SOURCE_IN_SYNC = "source-in-sync"
    """It has neither specs nor scenarios, and its source agrees with all its elements."""
    EMPTY = "empty"
    """It has no specs, no scenarios and no source."""


@dataclass(frozen=True, eq=False)
class Verdict:
    """One slice with its tests, each paired with a spec or with none, and the findings about them."""

    slice: Slice
    tests: Sequence[PlacedTest]
    """In the order of their files and lines."""
    specs: Sequence[Spec]
    design: SliceDesign
    has_unsupported_tests: bool
    is_judged: bool = False
    """False for a stub, a broken design and a slice that a test file blocks. It has no pairs then."""
    pairs: Sequence[Pair] = ()
    untested: Sequence[Spec] = ()
    plain: Sequence[Scenario] = ()
    """Tests of the slice that are no scenarios."""
    entries: Sequence[Json] = ()
    """For each pair of `drift`: its entry in `code-slice.json`."""
    findings: Sequence[Finding] = ()
    """They get their severity and fingerprint with those of the whole project."""

    @property
    def vocabulary(self) -> Vocabulary:
        return self.design.vocabulary

    @cached_property
    def drift(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.result in DRIFT]

    @property
    def unchecked_tests(self) -> list[Scenario]:
        """Those that are skipped, ignored, unreadable or no scenario."""
        return [*self.plain, *(pair.scenario for pair in self.pairs if not pair.is_checked)]

    @cached_property
    def counts(self) -> Counts:
        if not self.is_judged:
            return Counts()
        return counted(self.pairs, len(self.specs), len(self.untested))

    @property
    def has_design_or_tests(self) -> bool:
        """False for a slice that only an index lists. No report shows such a slice."""
        return self.slice.state is not State.UNDESIGNED or bool(self.tests)

    @property
    def has_only_unknown_tests(self) -> bool:
        """It has tests that run, and none of them yields a scenario."""
        if any(pair.scenario.style is not Style.OTHER and not pair.scenario.skipped for pair in self.pairs):
            return False
        if self.plain or self.has_unsupported_tests:
            return True
        return any(pair.result in _NOT_READ for pair in self.pairs)

    @property
    def may_hide_tests(self) -> bool:
        """Whether a test that was not found may be there all the same."""
        if not self.is_judged or self.has_only_unknown_tests:
            return True
        return any(pair.scenario.hides_tests for pair in self.pairs)

    @cached_property
    def test_paths(self) -> set[str]:
        return {test.scenario.file for test in self.tests}

    @cached_property
    def mentions(self) -> set[str | None]:
        """The ids and short keys of the elements that its tests and specs name."""
        steps = list(self._all_steps())
        names = {step.name for step in steps}
        names |= {test.scenario.projection or "" for test in self.tests}
        return {step.element_id for step in steps} | set(map(short_key, names))

    def _all_steps(self) -> Iterator[Step]:
        for test in self.tests:
            yield from test.scenario.steps
        for spec in self.specs:
            yield from spec.given + spec.when + spec.then
        for storyline in self.design.storylines:
            yield from storyline.beats

    @cached_property
    def names_unknown_elements(self) -> bool:
        """Whether one of its scenarios has a command, event or read model that the model lacks."""
        steps = (step for pair in self.pairs for step in pair.scenario.steps if step.kind is not Kind.ERROR)
        return any(self.vocabulary.element(step) is None for step in steps)

    @property
    def status(self) -> Status:
        """By its tests alone."""
        if not self.is_judged:
            return Status.NOT_JUDGED
        if self.drift:
            return Status.DRIFT
        if self._is_unverified:
            return Status.UNVERIFIED
        if self.untested:
            return Status.UNTESTED
        if self.specs or self.counts.in_sync:
            return Status.IN_SYNC
        return Status.EMPTY

    @property
    def _is_unverified(self) -> bool:
        may_be_tested_unread = self.has_unsupported_tests and bool(self.untested)
        return self.counts.unverified > 0 or self.has_only_unknown_tests or may_be_tested_unread
