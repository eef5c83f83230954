"""No test file makes the evaluator crash, hang or fill the memory. Set FUZZ_SECONDS for a long, random run."""

import os
import re
import signal
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.emmett.reading import read_file
from tests.fuzz.programs import NEIGHBOURS, SAMPLES, damaged, program

resource = pytest.importorskip("resource")

SECONDS = float(os.environ.get("FUZZ_SECONDS", "0"))
HANG_CPU_SECONDS = 20
MOST_GROWTH = 500_000 * (1024 if os.uname().sysname == "Darwin" else 1)

tapes = st.binary(min_size=300, max_size=300)
edits = st.tuples(st.sampled_from(["expression", "swap", "comment", "drop", "cut"]), st.floats(0, 1))
SOURCES = {
    "generated": tapes.map(program),
    "commented": tapes.map(lambda tape: re.sub(r"(?<=[(,:{\[]) ?(?![^']*\\)", "/**/", program(tape))),
    "damaged": st.builds(
        damaged,
        st.integers(0, len(SAMPLES) - 1).map(SAMPLES.__getitem__),
        st.lists(edits, min_size=1, max_size=3),
        tapes,
    ),
}


def _hang(*_):
    raise TimeoutError("the evaluator hangs")


def check(source):
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    previous = signal.signal(signal.SIGPROF, _hang)
    signal.setitimer(signal.ITIMER_PROF, HANG_CPU_SECONDS)
    try:
        file = read_file(source, NEIGHBOURS)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)
    assert not (file.broken and file.broken.traceback), file.broken.traceback
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - peak < MOST_GROWTH
    return file


@pytest.mark.parametrize("kind", SOURCES)
def test_any_file_is_read_or_refused(kind):
    parsed = []

    @settings(
        max_examples=150, derandomize=not SECONDS, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )
    @given(SOURCES[kind])
    def batch(source):
        parsed.append(check(source).broken is None)

    end = time.monotonic() + SECONDS / len(SOURCES)
    batch()
    while time.monotonic() < end:
        batch()
    assert sum(parsed) > len(parsed) / 10, "too few files get past the parser to try the evaluator"
