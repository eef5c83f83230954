"""What a Python test does with `eventsourcing`, pytest and unittest."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from slicedrift.frontends.common.assertion_log import Asserted, AssertionLog, Relation
from slicedrift.frontends.common.found_tests import FoundChain
from slicedrift.frontends.eventsourcing.gwt_chains import GwtChain, Raising
from slicedrift.languages.common.evaluation.evaluator import Evaluator, Watcher
from slicedrift.languages.common.evaluation.known_values import Evaluated, Items, Opaque, Passed

_CHAIN_START = re.compile(r"eventsourcing\b.*\.(?:given|when)")
_RAISES = ("raises", "assertRaises", "assertRaisesRegex")
_LEFT_ALONE = ("pytest.param", "pytest.approx", "re.escape", "re.compile")
_ESCAPE = re.compile(r"\\(\W)")


class GwtWatcher(Watcher):
    """Watches one test."""

    def __init__(self, run: Evaluator) -> None:
        self._run = run
        self._log = AssertionLog(run)
        self._chains: list[GwtChain] = []
        self._open_raises: list[Raising] = []
        self.skipped = False
        self.may_be_skipped = False

    @property
    def chains(self) -> list[FoundChain]:
        chains = (one for chain in self._chains for one in (chain, *chain.continuations))
        return list(filter(None, (chain.finished() for chain in chains)))

    def asserted(self, value: Evaluated) -> None:
        self._log.add_truth(value)

    def answer(self, call: Opaque) -> Evaluated:
        assert call.arguments is not None
        if _CHAIN_START.fullmatch(call.full_name):
            self._chains.append(GwtChain(self._run, self._log, self._open_raises))
            return self._chains[-1].call(call.name, call.arguments)
        if call.name in _RAISES:
            return _raising(call.arguments)
        if call.full_name in ("pytest.skip", "pytest.xfail") or call.name == "skipTest":
            self.skipped |= not self._run.doubt
            self.may_be_skipped |= bool(self._run.doubt)
        if call.name == "match" and isinstance(call.owner, Raising):
            self._log.add(call.owner, Relation.CONTAINS, _wording(call.arguments.at(0)))
        if call.full_name in _LEFT_ALONE:
            return call.arguments.at(0) if call.name == "approx" else call
        return self._log.answer(call)

    @contextmanager
    def within(self, context: Evaluated) -> Iterator[Evaluated]:
        if not isinstance(context, Raising):
            yield Opaque("it comes from a `with`")
            return
        self._open_raises.append(context)
        try:
            yield context
        finally:
            self._open_raises.pop()


def _raising(arguments: Passed) -> Raising:
    classes = arguments.at(0, "expected_exception")
    raising = Raising("it is the error")
    raising.expected = [
        Asserted(raising, Relation.CONTAINS, _wording(arguments.at(1, "match"))),
        *(
            Asserted(raising, Relation.INSTANCE_OF, one)
            for one in (classes if isinstance(classes, Items) else [classes])
        ),
    ]
    return raising


def _wording(pattern: Evaluated) -> Evaluated:
    """A regular expression as the text that it stands for."""
    if isinstance(pattern, Opaque) and pattern.arguments and pattern.full_name in _LEFT_ALONE:
        inner = pattern.arguments.at(0)
        return inner if pattern.name == "escape" else _wording(inner)
    if not isinstance(pattern, str):
        return pattern
    return _ESCAPE.sub(r"\1", pattern.removeprefix("^").removesuffix("$"))
