"""`only`, expected failures, conditions and fixtures, as the runners have them."""

import pytest

from tests.emmett.reading import line, read, value_of

MODES = ("skipped", "expected_to_fail", "may_be_skipped", "left_out")


@pytest.mark.parametrize(
    "source, modes",
    [
        ("it.ignore('a', chain);", {"skipped"}),
        ("it.failing('a', chain);", {"skipped", "expected_to_fail"}),
        ("it('a', { expectFailure: true }, chain);", {"skipped", "expected_to_fail"}),
        ("it.skipIf(process.env.CI)('a', chain);", {"may_be_skipped"}),
        ("it('a', { skip: !process.env.DB }, chain);", {"may_be_skipped"}),
        ("(process.env.DB ? describe : describe.skip)('s', () => it('a', chain));", {"may_be_skipped"}),
        ("it('a', (t) => { if (!process.env.DB) t.skip(); chain(); });", {"may_be_skipped"}),
        ("it('a', chain); it.only('b', chain);", {"left_out"}),
        ("describe('s', () => it('a', chain)); describe('t', () => fit('b', chain));", {"left_out"}),
        ("describe.only('s', () => { it('a', chain); it.only('b', chain); });", {"left_out"}),
        ("describe.only('s', () => it('a', chain)); it('b', chain);", set()),
        ("it.only.each([1])('a', chain); it('b', chain);", set()),
        ("it('a', chain); describe.skip('s', () => it.only('b', chain));", set()),
    ],
)
def test_the_mode_of_a_test(source, modes):
    scenario = next(scenario for scenario in read(source) if scenario.title == "a")
    assert {mode for mode in MODES if getattr(scenario, mode)} == modes


@pytest.mark.parametrize(
    "declaration",
    [
        "test.extend({ past: [opened] })",
        "test.extend({ past: async ({}, use) => { const all = [opened]; await use(all); all.length = 0; } })",
        "test.extend({ one: opened }).extend({ past: [({ one }, use) => use([one]), { auto: true }] })",
        "test.extend('past', () => [opened])",
    ],
)
def test_a_fixture(declaration):
    (scenario,) = read(f"{declaration}('a', ({{ past }}) => given(past).when(close).then([closed]));")
    assert line(scenario) == "Opened | Close | Closed"


@pytest.mark.parametrize(
    "call, value",
    [("merge(plan, {})", "?"), ("new Store([{ plan }])", "?"), ("console.log(plan)", "2"), ("db.where(plan)", "2")],
)
def test_an_object_that_unseen_code_is_handed(call, value):
    assert value_of(f"const plan = {{ hall: {{ rows: 2 }} }}; {call} =>> plan.hall.rows") == value


def test_a_large_table_is_read_and_so_is_the_test_beside_it():
    scenarios = read("it.each(Array(15000).fill(1))('row %#', chain); it('a', chain);")
    assert (len(scenarios), {scenario.problem for scenario in scenarios}) == (15001, {None})


def test_a_table_past_the_limit_costs_only_itself():
    table, other = read("it.each(Array(20001).fill(1))('row %#', chain);\nit('a', chain);")
    assert "more than 20,000 tests" in table.problem and other.problem is None


def test_too_many_written_tests_are_one_finding():
    (scenario,) = read("it('a', chain);\n" * 20001)
    assert scenario.hides_tests and "more than 20,000 tests" in scenario.problem
