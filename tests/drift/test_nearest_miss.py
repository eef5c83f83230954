"""Which spec `explain` names for a test without a partner."""

from slicedrift.drift.pairing import misses
from tests.support import cinema as c


def nearest_to_the_test(project, specs, test):
    project.model(c.book_design(*specs))
    project.write(c.BOOK_TEST, c.deciders(test))
    verdict = next(slice_.verdict for slice_ in project.check().slices if slice_.verdict.tests)
    return misses.nearest_miss(verdict.design, verdict.pairs[0], verdict.untested).spec.id


def test_the_same_steps_count_before_the_title(project):
    specs = [c.booking("s1", "hall is full today"), c.refusal("s2", "late")]
    assert nearest_to_the_test(project, specs, c.refuses("hall is full")) == "s2"


def test_the_title_counts_before_the_steps_in_common(project):
    specs = [c.booking("s1", "late"), c.booking("s2", "hall is full today", given=())]
    assert nearest_to_the_test(project, specs, c.refuses("hall is full", given=c.PLANNED)) == "s2"


def test_the_steps_in_common_are_counted_once_for_specs_with_the_same_steps(project, monkeypatch):
    counted = []
    count = misses.steps_in_common
    monkeypatch.setattr(misses, "steps_in_common", lambda *steps: counted.append(steps) or count(*steps))
    specs = [
        c.booking("s0", "other", given=()),
        *(c.booking(f"s{number}", f"rule {number}") for number in range(1, 30)),
    ]
    assert nearest_to_the_test(project, specs, c.refuses("full", given=c.PLANNED)) == "s1"
    assert len(counted) == 2
