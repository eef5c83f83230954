"""What holds for any project. Each seed is one project, full of look-alikes and near misses."""

import json
import random

import pytest

from tests.support import cinema as c
from tests.support.scratch_project import ScratchProject

TITLES = ["scenario", "full", "hall full", "late", "too late", "spec: two seats"]
FILES = [
    c.BOOK_TEST,
    "src/BookSeats/more.spec.ts",
    c.PLAN_TEST,
    "src/Programme/rules.test.ts",
    "test/misc.test.ts",
    "src/Sell.test.ts",
    "src/box-office/Sell.test.ts",
]
HISTORIES = {
    (): "",
    ("Screening planned",): c.PLANNED,
    ("Screening planned", "Doors opened"): f"{c.PLANNED}, {c.OPENED}",
}


@pytest.fixture(params=range(25))
def dice(request):
    return random.Random(request.param)


def some_spec(dice, id_):
    title, seats = dice.choice(TITLES), dice.choice(["", "1", "2"])
    if dice.random() < 0.4:
        return c.refusal(id_, title, seats)
    return c.booking(id_, title, seats, dice.choice(["", "9"]), dice.choice(list(HISTORIES)))


def some_test(dice):
    title, seats, given = dice.choice(TITLES), dice.randint(1, 2), dice.choice(list(HISTORIES.values()))
    comment = dice.choice(["// @spec s1\n", "// @slice book\n", "// slicedrift-ignore: slow\n", *[""] * 12])
    usual = [c.books(title, seats, dice.choice([9, 18]), given), c.refuses(title, seats)]
    odd = [
        c.it(title, when=c.message("SellPopcorn")),
        c.refuses(title, given=c.UNKNOWN),
        c.it(title, call="it.skip"),
        f"it('{title}', () => {{}});\n",
    ]
    return comment + dice.choice(usual * 4 + odd)


def some_project(dice):
    specs = [some_spec(dice, f"s{number}") for number in range(dice.randint(2, 7))]
    return specs, {path: [some_test(dice) for _ in range(dice.randint(0, 4))] for path in FILES}


def save(project, specs, tests):
    project.model(c.book_design(*specs))
    for path, inside in tests.items():
        project.write(path, c.deciders(*inside))
    project.write(c.PROGRAMME_TEST, c.views(c.lists("listed")))


def with_history(project, dice):
    """Results from an earlier state, of which about half has changed since."""
    (_, earlier), (specs, tests) = some_project(dice), some_project(dice)
    save(project, specs, earlier)
    project.analyze()
    save(project, specs, {path: dice.choice([earlier, tests])[path] for path in FILES})
    if dice.random() < 0.3:
        project.write(dice.choice([*FILES, f"{c.PLAN}/slice.json"]), "{(")


def verdict(project):
    result = project.check()
    entries = {
        change.path: sorted(change.document["specifications"], key=lambda e: e["id"]) for change in result.changes
    }
    return entries, result.counts, sorted((f.rule, f.slice or "", f.test or "", f.spec or "") for f in result.findings)


def test_the_order_of_files_tests_and_specs_changes_no_verdict(project, dice):
    specs, tests = some_project(dice)
    save(project, specs, tests)
    before = verdict(project)
    for listed in (specs, *tests.values()):
        dice.shuffle(listed)
    tests[FILES[0]], tests[FILES[1]] = tests[FILES[1]], tests[FILES[0]]
    save(project, specs, tests)
    assert verdict(project) == before


def test_analyzing_twice_is_analyzing_once(project, dice):
    with_history(project, dice)
    project.analyze()
    once = project.written()
    assert not project.analyze().changed
    assert project.written() == once


def test_one_file_writes_what_the_whole_project_does_for_its_slices(project, dice):
    with_history(project, dice)
    whole = project.analyze(dry_run=True).changes
    for path in [*FILES, f"{c.BOOK}/slice.json"]:
        part = project.analyze(path, dry_run=True)
        selected = {slice_.code_slice for slice_ in part.slices} | {change.path for change in part.changes}
        assert part.changes == [change for change in whole if change.path in selected]


def test_a_change_to_a_paired_tests_steps_is_reported(project, dice):
    history, title = dice.choice(list(HISTORIES)), dice.choice(TITLES)
    given, comment = HISTORIES[history], dice.choice(["", "// @spec s1\n"])
    project.model(c.book_design(c.booking("s1", dice.choice([title, "other"]), dice.choice(["", "2"]), given=history)))
    project.write(c.BOOK_TEST, c.deciders(comment + c.books(title, given=given)))
    assert project.drift() == {}
    outcomes = "thenThrows()", "thenNothingHappened()", f"then([{c.SOLD_OUT}])", f"then([{c.booked()}, {c.booked()}])"
    histories = {*HISTORIES.values(), c.OPENED, f"{c.OPENED}, {c.PLANNED}", f"{c.PLANNED}, {c.PLANNED}"} - {given}
    mutants = [c.it(title, given, then=then) for then in outcomes] + [
        c.books(title, given=other) for other in sorted(histories)
    ]
    for mutant in [*mutants, c.books(title, given=given).replace("BookSeats", "PlanScreening")]:
        project.write(c.BOOK_TEST, c.deciders(comment + mutant))
        assert project.check().fails(), mutant


def test_damage_removes_no_result_unreported(project, dice):
    save(project, *some_project(dice))
    project.analyze()
    originals = {file: raw for file, raw in sorted(project.other_files().items()) if file.name != "package.json"}
    for file in dice.sample(list(originals), 8):
        raw = originals[file]
        # A test file that is cut off before its suite is a valid one whose tests were deleted.
        at = dice.randrange(raw.index(b"describe(") + 9 if file.suffix == ".ts" else 0, len(raw) - 2)
        file.write_bytes(
            dice.choice([raw[:at], raw[:at] + b"\n<<<<<<< ours\n" + raw[at:], raw[:at] + b"\xff" + raw[at:]])
        )
        result = project.analyze(dry_run=True)
        lost = [change.path for change in result.changes if change.action == "remove"]
        assert lost == [], file.read_bytes()
        file.write_bytes(raw)


@pytest.mark.parametrize("seed", range(2))
def test_the_number_of_jobs_changes_no_byte(tmp_path, seed):
    outputs = []
    for jobs in ("1", "3"):
        project = ScratchProject(tmp_path / jobs)
        with_history(project, random.Random(seed))
        outputs.append((project.run("analyze", "--format", "json", "--jobs", jobs), project.written()))
    assert outputs[0] == outputs[1]
    assert json.loads(outputs[0][0][1])["findings"]
