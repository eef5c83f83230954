"""Making scenarios of the chains that were recorded in a test, with the pins that its comments give them."""

from collections.abc import Iterator
from typing import NamedTuple

from slicedrift.core.steps import Kind, Scenario, Step, Style
from slicedrift.frontends.emmett.declared import Declared, calls_in
from slicedrift.frontends.emmett.directives import Directives
from slicedrift.frontends.emmett.recording import Chain
from slicedrift.languages.typescript.syntax import line_of

NO_CHAIN = "no given/when/then was found in it"


class _Comments(NamedTuple):
    """What the directives say of one chain."""

    slice_pin: str | None = None
    spec_pin: str | None = None
    ignored: str | None = None
    claims_a_spec: bool = False
    """Its test has a `@spec` pin, though that may be meant for another of its chains."""


_NO_COMMENTS = _Comments()


class ScenarioList:
    """The scenarios of one file."""

    def __init__(self, path: str, directives: Directives) -> None:
        self.scenarios: list[Scenario] = []
        self.has_directives = bool(directives)
        self._path = path
        self._directives = directives

    def add(self, test: Declared, chains: list[Chain]) -> None:
        """One for each chain. A second one is titled `<title> (2)`."""
        if test.skipped or test.suite.skipped:
            chains = chains[:1]
        comments = self._comments(test, chains)
        for number, chain in enumerate(chains, 1):
            title = test.title if number == 1 else f"{test.title} ({number})"
            self.scenarios.append(self._scenario(title, test, chain, next(comments, _NO_COMMENTS)))

    def _scenario(self, title: str, test: Declared, chain: Chain, comments: _Comments) -> Scenario:
        suite = test.suite
        line, end_line = _lines(test)
        hidden_by = test.hidden_by or suite.hidden_by
        problem = chain.problem or _problem(chain, hidden_by, comments)
        hides_tests = bool(hidden_by) and (bool(chain.problem) or chain.style is not Style.OTHER)
        return Scenario(
            title,
            self._path,
            line,
            end_line,
            suite.titles,
            chain.style,
            chain.given,
            chain.when,
            chain.then,
            chain.projection,
            slice_pin=comments.slice_pin,
            spec_pin=comments.spec_pin,
            skipped=test.mode.skipped or suite.skipped,
            ignored=comments.ignored,
            problem=problem,
            hides_tests=hides_tests,
            expected_to_fail=test.mode.expected_to_fail,
            may_be_skipped=test.mode.may_be_skipped or suite.may_be_skipped,
            left_out=_is_left_out(test),
            unread_assertion=chain.unread_assertion,
        )

    def _comments(self, test: Declared, chains: list[Chain]) -> Iterator[_Comments]:
        """For each chain in turn. Nothing at all in a file without directives."""
        if not self.has_directives:
            return
        outward = [test, *reversed(test.suite.enclosing)]
        above = self._directives.around(call for declared in outward for call in calls_in(self._path, declared.stack))
        start, end = test.place.byte_range if test.place else (0, 0)
        for position, chain in enumerate(chains):
            # A comment inside the test speaks of the chain that follows it.
            stop = chain.position if start <= chain.position <= end else end
            inside = self._directives.between(start, stop)
            start = stop
            said = above | inside
            if position == 0:
                above = said
            # A pin is for the first chain, and for those that repeat it with other values.
            is_pinned = "spec" in inside or _step_names(chain) == _step_names(chains[0])
            spec_pin = said.get("spec") if is_pinned else None
            yield _Comments(said.get("slice"), spec_pin, said.get("ignore"), "spec" in said)


def _lines(test: Declared) -> tuple[int, int]:
    if test.place is None:
        return 1, 1
    return line_of(test.place), test.place.end_point.row + 1


def _problem(chain: Chain, hidden_by: str | None, comments: _Comments) -> str | None:
    """For a chain that was itself read in full."""
    if chain.style is Style.OTHER:
        return NO_CHAIN if comments.claims_a_spec else None
    if hidden_by:
        return f"its rows or titles cannot be worked out: {hidden_by}"
    return None


def _is_left_out(test: Declared) -> bool:
    return test.is_left_out or any(outer.is_left_out for outer in test.suite.enclosing)


def _step_names(chain: Chain) -> list[str | None]:
    """All errors count as one."""
    return [_name_unless_error(step) for step in chain.given + chain.when + chain.then]


def _name_unless_error(step: Step) -> str | None:
    return None if step.kind is Kind.ERROR else step.name
