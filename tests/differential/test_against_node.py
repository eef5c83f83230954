"""What is read without running a test equals what Node passes when it does run it."""

import re
from pathlib import Path

import pytest

from slicedrift.core.steps import Kind, Style
from slicedrift.core.values import RunTime, type_of
from slicedrift.frontends.emmett.reader import read_test_file
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.project.disk_files import DiskFiles
from tests.differential.recording import record

FIXTURES = Path(__file__).parents[2] / "fixtures"
FILES = [
    *(
        ("restaurant", f"src/slices/{path.parent.name}/{path.name}")
        for path in sorted(FIXTURES.glob("restaurant/src/slices/*/*.test.ts"))
    ),
    *(("styles", path.name) for path in sorted(FIXTURES.glob("styles/*.test.*"))),
]

# The only fields that may be unknown, by file. They come from a clock or from chance.
RUN_TIME = {
    "ActivateOnlineReservation.test.ts": {"restaurantId"},
    "OnlineReservationStatus.test.ts": {"restaurantId"},
    "ActiveShifts.test.ts": {"shiftId"},
    "PlanVacation.test.ts": {"vacationId"},
    "builtins.test.ts": {"orderId", "reference", "placedAt", "millis", "lucky"},
    "plain.test.js": {"tables"},  # from a generator, which is not evaluated
}


def differences(ours, real, place, unknown):
    """Where two values differ. Fields that we do not know are added to `unknown`."""
    if isinstance(ours, RunTime):
        unknown.add(place.rpartition(".")[2])
        if ours.type not in (None, type_of(real)):
            yield f"{place}: read as some {ours.type}, but is {real!r}"
    elif isinstance(ours, dict) and isinstance(real, dict) and ours.keys() == real.keys():
        for key in ours:
            yield from differences(ours[key], real[key], f"{place}.{key}", unknown)
    elif isinstance(ours, list) and isinstance(real, list) and len(ours) == len(real):
        for pair in zip(ours, real, strict=True):
            yield from differences(*pair, place, unknown)
    elif ours != real or isinstance(ours, bool) != isinstance(real, bool):
        yield f"{place}: read as {ours!r}, but is {real!r}"


def as_recorded(scenario, recorded):
    """Both sides in one form."""

    def messages(steps):
        return [{"type": step.name, "data": step.data} for step in steps]

    ours = {
        "title": re.sub(r" \(\d+\)$", "", scenario.title),
        "given": messages(scenario.given),
        "when": messages(scenario.when),
    }
    real = dict(recorded)
    if scenario.style is Style.VIEW:
        real.update(given=real["given"] + real["when"], when=[])
    kinds = [step.kind for step in scenario.then]
    if kinds == [Kind.ERROR]:
        ours["then"] = "throws"
    elif kinds == [Kind.READMODEL]:
        ours["then"] = "callback" if real["then"] == "callback" else {"document": scenario.then[0].data}
    else:
        ours["then"] = messages(scenario.then)
    return ours, real


@pytest.mark.usefixtures("restaurant")
@pytest.mark.parametrize(("project", "path"), FILES)
def test_every_step_and_value_is_what_node_passes(project, path):
    root = FIXTURES / project
    scenarios = read_test_file(SourceFiles(DiskFiles(root)), path).scenarios
    recording = record(root, path)

    assert len(scenarios) == len(recording) > 0
    assert [scenario.problem for scenario in scenarios if scenario.problem] == []
    unknown, found = set(), []
    for scenario, recorded in zip(scenarios, recording, strict=True):
        found += differences(*as_recorded(scenario, recorded), scenario.title, unknown)
    assert found == []
    assert unknown == RUN_TIME.get(Path(path).name, set())
