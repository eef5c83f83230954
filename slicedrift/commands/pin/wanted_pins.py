"""Which tests to pin, and to which specs."""

from collections.abc import Iterator
from typing import NamedTuple

from slicedrift.core.errors import UsageError
from slicedrift.core.grouping import grouped
from slicedrift.core.names import title_key
from slicedrift.core.spelling import Speller
from slicedrift.core.steps import Scenario, Spec
from slicedrift.drift.judgement import Judgement
from slicedrift.drift.pairing.pair import PairedBy


class Pin(NamedTuple):
    """A test, and the spec to pin it to."""

    test: Scenario
    spec: Spec
    obstacle: str | None = None
    """Why the pin is not written."""


def pins_for_other_titles(judgement: Judgement) -> Iterator[Pin]:
    """For each test that covers its spec only by evidence, which a later edit may take away."""
    pairs = (pair for verdict in judgement.verdicts for pair in verdict.pairs)
    for of_one_test in grouped(pairs, lambda pair: [(pair.scenario.file, pair.scenario.line)]).values():
        first = next((pair for pair in of_one_test if pair.paired_by is PairedBy.EVIDENCE), None)
        if first and first.spec:
            obstacle = "it holds several scenarios, and a pin would claim them all" if len(of_one_test) > 1 else None
            yield Pin(first.scenario, first.spec, obstacle)


def requested_pin(judgement: Judgement, path: str, line: int, spec_name: str) -> Pin:
    """`spec_name` is any spec's id, or the title of one in the test's slice."""
    file = judgement.test_files.get(path)
    if file is None:
        raise UsageError(f"{path} is no test file that is read")
    if file.broken:
        raise UsageError(f"{path} cannot be read: {file.broken.cause}")
    tests = [test for test in file.scenarios if test.line <= line <= test.end_line]
    if not tests:
        lines = ", ".join(map(str, sorted({test.line for test in file.scenarios}))) or "none"
        raise UsageError(f"{path} has no test at line {line}. Its tests start at: {lines}.")
    test = max(tests, key=lambda test: test.line)
    return Pin(test, _spec_named(judgement, test, spec_name))


def _spec_named(judgement: Judgement, test: Scenario, name: str) -> Spec:
    model = judgement.model
    own = [verdict for verdict in judgement.verdicts if any(one.scenario is test for one in verdict.tests)]
    for slice_ in (*(verdict.slice for verdict in own), *model.slices):
        if with_id := [spec for spec in model.behaviour(slice_).specs if spec.id == name]:
            return with_id[0]
    specs = [(spec, verdict.slice.keys) for verdict in own for spec in verdict.specs]
    titled = [spec for spec, keys in specs if title_key(spec.title, keys) == title_key(name, keys)]
    if len(titled) == 1:
        return titled[0]
    if titled:
        raise UsageError(f"several specs are titled '{name}'. Give an id: {', '.join(spec.id for spec in titled)}.")
    nearest = Speller(spec.title for spec, _ in specs).nearest(name)
    advice = f" Did you mean '{nearest}'?" if nearest else ""
    raise UsageError(f"no spec has the id '{name}', and none of the test's slice has that title.{advice}")
