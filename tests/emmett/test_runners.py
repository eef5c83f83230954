"""Which tests a file has, and with which values they run."""

import pytest

from tests.emmett.reading import line, read, read_file

USE = "given([]).when({ type: 'Close', data: { v } }).then([])"
HELPERS = {
    "broken.ts": "export const f = () => given([]).when(",
    "shared.ts": "export const f = (title, body) => it(title, body);",
}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("it.each([[1, 'a'], [2, 'b']])('%i %s %# %%', (v) => USE);", {"1 a 0 %": 1, "2 b 1 %": 2}),
        ("it.each([[1]])('t', (a, v = 5) => USE);", {"t": 5}),
        ("test.each([{ a: { v: 1 } }])('is $a.v', ({ a: { v } }) => USE);", {"is 1": 1}),
        ("test.for([[1, 2]])('%i', ([a, v], { expect }) => USE);", {"1": 2}),
        ("it.concurrent.each<Row>`\n a | v\n ${1} | ${2}\n ${3} | ${4}`('$a', ({ v }) => USE);", {"1": 2, "3": 4}),
        ("describe.each([1, 2])('d', (v) => { it(`t${v}`, () => USE); });", {"t1": 1, "t2": 2}),
        ("for (let v = 0; v < 2; v++) it(`t${v}`, () => USE);", {"t0": 0, "t1": 1}),
        ("for (var v = 0; v < 2; v++) it(`t${v}`, () => USE);", {"t0": 2, "t1": 2}),
        (
            "for (const v of [1, 2, 3]) { if (process.env.QUICK) break; it(`t${v}`, () => USE); }",
            {"t1": 1, "t2": 2, "t3": 3},
        ),
        ("Object.entries({ a: 1 }).forEach(([title, v]) => specify(title, () => USE));", {"a": 1}),
        (
            "let v = 0; beforeEach(() => v++); describe('d', () => { beforeEach(() => { v *= 10; }); it('a', () => USE); }); it('b', () => USE);",
            {"a": 10, "b": 11},
        ),
        ("let v = 1; it.skip('a', () => { v = 2; }); it('b', () => USE);", {"b": 1}),
        (
            "context('d', function () { before(function () { this.v = 3; }); it('t', function () { const { v } = this; USE; }); });",
            {"t": 3},
        ),
        (
            "test('t', async (t) => { let v = 1; await t.test('a', () => USE); v = 2; await t.test('b', () => USE); v = 3; USE; });",
            {"a": 1, "b": 2, "t": 3},
        ),
        (
            "test('t', async (t) => { let v = 0; t.beforeEach(() => v++); await t.test('a', () => USE); await t.test('b', () => USE); });",
            {"a": 1, "b": 2},
        ),
        ("import { it as check } from 'vitest'; const v = 1; check.extend({})('t', () => USE, 500);", {"t": 1}),
        (
            "const node = require('node:test'); const v = 1; node.describe('d', () => node.it('t', () => USE));",
            {"t": 1},
        ),
        ("import { f } from './shared'; const v = 1; f('t', () => USE);", {"t": 1}),
        (
            "(u ? describe.skip : describe)('d', () => { let v; (u ? it : it.skip)('t', () => USE); before(() => { v = 1; }); });",
            {"t": 1},
        ),
        (
            "let given; const v = 1; beforeEach(() => { if (u) given = DeciderSpecification.for({}); }); it('a', () => USE); it('b', () => USE);",
            {"a": 1, "b": 1},
        ),
        ("beforeEach(chain); it('t', () => { for (const v of [1, 2]) USE; });", {"t": 1, "t (2)": 2}),
    ],
)
def test_titles_and_values(body, expected):
    scenarios = [scenario for scenario in read(body.replace("USE", USE), HELPERS) if not scenario.is_plain]
    assert {scenario.title: scenario.problem or scenario.when[0].data["v"] for scenario in scenarios} == expected


@pytest.mark.parametrize(
    ("body", "skipped"),
    [
        ("xit('t', chain);", True),
        ("it('t');", True),
        ("test.todo('t');", True),
        ("it('t', { todo: 'later' }, chain);", True),
        ("it.skip.each([1])('t', chain);", True),
        ("it.skipIf(true)('t', chain);", True),
        ("it.runIf(false)('t', chain);", True),
        ("it.fails('t', chain);", True),
        ("describe('d', { skip: true }, () => describe('e', () => it('t', chain)));", True),
        ("it('t', (t) => { t.skip('later'); chain(); });", True),
        ("it('t', function () { this.skip(); chain(); });", True),
        ("describe('d', () => { before(function () { this.skip(); }); describe('e', () => it('t', chain)); });", True),
        ("it('t', { skip: false }, chain);", False),
        ("it.only('t', chain);", False),
        ("it.skipIf(process.env.CI)('t', chain);", False),
        ("it('t', (t) => { if (!process.env.DB) return t.skip(); chain(); });", False),
    ],
)
def test_skipping(body, skipped):
    assert [scenario.skipped for scenario in read(body)] == [skipped]


@pytest.mark.parametrize(
    "body",
    [
        "it.each(load())('t %s', chain);",
        "for (const row of load()) it(`t ${row}`, chain);",
        "describe.each(load())('d', () => it('t', chain));",
        "import { f } from './broken'; describe('d', () => { f(given); });",
        "import { f } from './broken'; describe('d', f);",
        "describe('d', () => { throw new Error('no'); it('t', chain); });",
        "throw new Error('no'); it('t', chain);",
    ],
)
def test_tests_that_cannot_be_listed_are_reported(body):
    assert [(bool(scenario.problem), scenario.hides_tests) for scenario in read(body, HELPERS)] == [(True, True)]


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("it('spec: t', () => {});", "no given/when/then"),
        ("it('t', () => { given([]).when(close); });", "no `then`"),
        ("it('t', () => given(load()).when(close).then([]));", "`given` cannot be worked out"),
        ("let events; it('t', () => given(events).when(close).then([]));", "`given` cannot be worked out"),
        ("it('t', () => given([]).when({ type: u }).then([]));", "`when` cannot be worked out"),
        ("it('t', () => given([]).when(close).then([closed, ...u]));", "`then` cannot be worked out"),
        ("it('t', () => other([]).when(close).then([]));", "cannot be traced"),
        ("import { f } from './broken'; it('t', () => f(given));", "broken.ts:1 is imported"),
        ("const f = () => { while (true) {} chain(); }; it('t', () => f());", "cut short"),
    ],
)
def test_what_cannot_be_read_says_why(body, problem):
    (scenario,) = read(body, HELPERS)
    assert problem in scenario.problem


def test_other_tests_are_plain():
    body = """import { ApiSpecification } from '@event-driven-io/emmett-expressjs';
    it('adds', () => expect(1 + 1).toBe(2));
    it('posts', () => ApiSpecification.for({})([opened]).when((request) => request.post('/')).then([]));"""
    assert [scenario.is_plain for scenario in read(body)] == [True, True]


def test_a_chain_may_lie_wholly_in_another_file():
    helper = "import { DeciderSpecification as D } from '@event-driven-io/emmett'; export const f = (type) => D.for({})([]).when({ type }).thenNothingHappened();"
    file = read_file("import { f } from './a'; it('t', () => f('Close'));", {"a.ts": helper})
    assert ([line(scenario) for scenario in file.scenarios], file.imports) == (["| Close |"], {"a.ts"})


@pytest.mark.parametrize(
    "misuse",
    [
        "[].map(it.each)`a`;",
        "it.each.bind(0, [])`a`;",
        "[[]].forEach(it.each)`${1}`;",
        "it.each([1])('$999999999999 %i');",
        "vi.mock(...u);",
        "vi.mock.call(0, 1);",
    ],
)
def test_a_misused_runner_is_no_crash(misuse):
    assert line(read(f"{misuse} it('t', chain);")[-1]) == "Opened | Close | Closed"
