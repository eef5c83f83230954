"""How many specs and scenarios there are, and how they stand."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from slicedrift.drift.pairing.pair import Pair, Result


class Counts(NamedTuple):
    """The numbers of one slice, or of a whole run."""

    specs: int = 0
    tested_specs: int = 0
    """Those that a test is paired with, in sync or not."""
    untested_specs: int = 0
    scenarios: int = 0
    """Skipped and ignored tests are not among them."""
    in_sync: int = 0
    changed: int = 0
    undesigned: int = 0
    unverified: int = 0
    skipped: int = 0
    ignored: int = 0
    confirmed: int = 0
    """Those in sync for which a value or an error text was compared, and none differs."""


def counted(pairs: Sequence[Pair], specs: int, untested_specs: int) -> Counts:
    results = Counter(pair.result for pair in pairs)
    return Counts(
        specs=specs,
        tested_specs=specs - untested_specs,
        untested_specs=untested_specs,
        scenarios=len(pairs) - results[Result.SKIPPED] - results[Result.IGNORED],
        in_sync=results[Result.IN_SYNC],
        changed=results[Result.CHANGED],
        undesigned=results[Result.UNDESIGNED],
        unverified=results[Result.UNVERIFIED] + results[Result.UNREADABLE],
        skipped=results[Result.SKIPPED],
        ignored=results[Result.IGNORED],
        confirmed=sum(pair.is_confirmed for pair in pairs),
    )


def total(counts: Iterable[Counts]) -> Counts:
    columns = zip(*counts, strict=True)
    return Counts(*map(sum, columns))
