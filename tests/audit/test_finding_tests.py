"""Audit judges the tests that `check` sees, however they are declared."""

import json

import pytest

from tests.audit.auditing import audited
from tests.support import cinema

IMPORT = "import { spec, refuses, shared } from './helpers';\n"
WRAPPERS = {
    "hands it on": "export const spec = (title, body) => it(`spec: ${title}`, body);",
    "calls it": "export function spec(title, body) { it(`spec: ${title}`, async () => { await body() }) }",
    "spreads": "export const spec = (title, ...rest) => it(`spec: ${title}`, ...rest);",
    "in two steps": "const inner = (a, b) => it(a, b);\nexport const spec = (a, b) => inner(`spec: ${a}`, b);",
}


def found(project, source, helpers=""):
    """The number of tests, and each finding's rule, test and line."""
    project.write("helpers.ts", helpers)
    project.write("sum.test.ts", source)
    document = audited(project)
    return document["summary"]["tests"], [(one["rule"], one["test"], one["line"]) for one in document["findings"]]


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_a_wrapper_around_it(project, wrapper):
    source = IMPORT + (
        "spec('adds', () => { expect(sum(1, 2)).toBe(3) });\n"
        "spec('doubles', () => { sum(2, 2) });\n"
        "spec('halves', () => {\n  expect(sum(1, 1)).toBeDefined() });\n"
        "spec('sums', () => { expect(sum(1, 2)).toBe(3) });\n"
    )
    assert found(project, source, WRAPPERS[wrapper]) == (
        4,
        [
            ("no-assertion", "spec: doubles", 3),
            ("vague-matcher", "spec: halves", 5),
            ("duplicate-test", "spec: sums", 6),
        ],
    )


def test_a_helper_that_declares_a_whole_test(project):
    helpers = "export const refuses = (n) => it(`refuses ${n}`, () => {\n  expect(() => sum(n)).toThrow() });"
    source = IMPORT + "refuses(1);\nrefuses(2);\n// slicedrift-allow: any-error\nrefuses(3);"
    assert found(project, source, helpers) == (3, [("any-error", "refuses 1", 2), ("any-error", "refuses 2", 3)])
    assert "See helpers.ts:2." in audited(project)["findings"][0]["message"]


def test_a_helper_that_declares_a_suite_with_hooks(project):
    helpers = """export const shared = (name, hasHook) => describe(name, () => {
      if (hasHook) afterEach(() => { expect(errors()).toEqual([]) });
      it('adds', () => { expect(sum(1, 2)).toBe(3) });
      it('doubles', () => { sum(2, 2) });
      it.skip('halves', () => {});
    });"""
    source = IMPORT + "shared('watched', true);\nshared('unwatched', false);"
    assert found(project, source, helpers) == (4, [("no-assertion", "doubles", 3)])


def test_a_helper_that_is_handed_its_checks_gets_the_benefit_of_the_doubt(project):
    helpers = "export const shared = (rows) => { for (const row of rows) it(row.name, () => { row.run() }) };"
    source = IMPORT + "shared([{ name: 'adds', run: () => expect(sum(1, 2)).toBe(3) }]);"
    assert found(project, source, helpers) == (1, [])


def test_a_file_that_is_imported_for_its_tests(project):
    assert found(project, "\nimport './helpers';", "it('adds', () => {});") == (1, [("no-assertion", "adds", 1)])


def test_only_the_one_of_a_helpers_tests_that_checks_nothing_loses_its_spec(project):
    project.model(cinema.book_design(cinema.booking("s1", "books one seat")))
    source = cinema.deciders(cinema.books("books one seat", 1), "it('holds', () => {});")
    project.write("src/BookSeats/both.ts", source.replace("describe(", "export const both = () => describe("))
    project.write(cinema.BOOK_TEST, "import { both } from './both';\nboth();")
    document = audited(project)
    assert [(one["test"], one["slice_id"]) for one in document["findings"]] == [("holds", "book")]
    assert document["scores"][0]["criteria"]["coverage"]["next"] is None


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("it.each([1, 2])('adds %i', (n) => {});", "adds %i"),
        ("for (const n of [1, 2]) it(`adds ${n}`, () => {});", "adds ${n}"),
        ("load().forEach((n) => { it(`adds ${n}`, () => {}) });", "adds ${n}"),
        ("test('sums', async (t) => { await t.test('adds', () => {}) });", "adds"),
        ("test.describe.parallel('sums', () => { test('adds', () => {}); test.fixme('halves', () => {}) });", "adds"),
    ],
)
def test_a_test_is_judged_once_where_it_is_written(project, source, title):
    assert found(project, source) == (1, [("no-assertion", title, 1)])


def test_a_mark_inside_a_test_is_no_subtest(project):
    source = "test('adds', () => { test.skip(process.env.SLOW); expect(sum(1, 2)).toBeDefined() });"
    assert found(project, source) == (1, [("vague-matcher", "adds", 1)])


def test_workers_give_the_same_audit(project):
    project.model(cinema.book_design())
    for number in range(4):
        project.write(f"src/BookSeats/{number}.test.ts", cinema.deciders(cinema.refuses(f"refuses {number}")))
    alone, in_workers = (project.run("audit", "--plan", "--format", "json", "--jobs", jobs)[1] for jobs in "12")
    assert alone == in_workers and len(json.loads(alone)["findings"]) == 4
