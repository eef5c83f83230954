"""The rules on plain tests, on helpers, and in each runner."""

import json

import pytest
from junitparser import JUnitXml

from tests.audit.auditing import audited
from tests.support import cinema

EMMETT = "@event-driven-io/emmett"
NODE = "import { it } from 'node:test';\nimport assert from 'node:assert/strict';\n"
VITEST = "import { it, expect } from 'vitest';\n"
SOUND = "it('adds', () => { expect(sum(1, 2)).toBe(3) });\n"


def found(project, source):
    project.write("sum.test.ts", source)
    return [(one["rule"], one["severity"], one["line"]) for one in audited(project)["findings"]]


@pytest.mark.parametrize(
    ("source", "rule", "severity", "line"),
    [
        (SOUND + "it.only('doubles', () => { expect(sum(2, 2)).toBe(4) });", "focused-test", "error", 2),
        (NODE + "it('doubles', { only: true }, () => { assert.equal(sum(2, 2), 4) });", "focused-test", "warning", 3),
        ("it('adds', () => {});", "no-assertion", "error", 1),
        ("it('adds', () => { expect(true).toBe(true) });", "no-assertion", "error", 1),
        ("it('adds', () => { sum(1, 2); /* expect(x).toBe(3) */ });", "no-assertion", "warning", 1),
        (SOUND + 'it("sums", () => {\n  expect(sum(1,2)).toBe(3); // again\n});', "duplicate-test", "warning", 2),
        (SOUND + "it('adds', () => { expect(sum(2, 2)).toBe(4) });", "duplicate-test", "warning", 2),
        ("it('adds', () => {\n expect(sum(1, 2)).toBeDefined() });", "vague-matcher", "warning", 2),
        ("it('adds', () => { expect(sum(1, 2)).toBe });", "idle-assertion", "error", 1),
        ("it('refuses', () => { expect(() => sum()).toThrow() });", "any-error", "warning", 1),
        (NODE + "it('refuses', () => { assert.throws(() => sum(), 'too few') });", "any-error", "warning", 3),
        ("it('refuses', () => { expect(sum()).rejects.toThrow('too few') });", "unawaited-check", "error", 1),
        (NODE + "it('refuses', () => { assert.rejects(sum(), /too few/) });", "unawaited-check", "warning", 3),
    ],
)
def test_flagged(project, source, rule, severity, line):
    assert found(project, source) == [(rule, severity, line)]


@pytest.mark.parametrize(
    "source",
    [
        SOUND,
        "it('does not throw on zero', () => { sum(0, 0) });",
        "it.skip('adds', () => {}); it.todo('doubles');",
        "const is = (a, b) => expect(a).toBe(b);\nit('adds', () => { is(sum(1, 2), 3) });",
        "it('adds', () => { expect(sum(1, 2)).toBeDefined(); expect(sum(1, 2)).toBe(3) });",
        "it('adds', () => { expect(sum(1, 2) === 3).toBeTruthy() });",
        "it('adds', () => { expect(sum(1, 2)).to.be.finite });",
        "it('adds', () => { if (sum(1, 2) !== 3) throw new Error('it.only(') });",
        "describe('a', () => {" + SOUND + "}); describe('b', () => {" + SOUND + "});",
        "// slicedrift-allow: no-assertion\nit('adds', () => {});",
        VITEST + "it('refuses', () => { expect(sum()).rejects.toThrow('too few') });",
    ],
)
def test_not_flagged(project, source):
    assert found(project, source) == []


def test_a_flaw_in_a_helper_shows_at_its_call(project):
    project.write("helpers.ts", "export const refuses = (run) => expect(run).toThrow();")
    source = "import { refuses } from './helpers';\nit('refuses', () => {\n  refuses(() => sum());\n});"
    assert found(project, source) == [("any-error", "warning", 3)]
    assert "See helpers.ts:1." in audited(project)["findings"][0]["message"]


@pytest.mark.parametrize(
    ("wanted", "installed", "rules"),
    [
        ("^0.42.0", None, ["uncalled-callback"]),
        ("^0.42.1-alpha.1", None, ["uncalled-callback"]),
        ("0.43.0-alpha.30", None, ["uncalled-callback"]),
        ("0.43.0-beta.3", None, ["uncalled-callback"]),
        ("0.43.0-beta.22", None, ["uncalled-callback"]),
        ("^0.43.0-beta.12", "0.43.0-beta.12", ["uncalled-callback"]),
        ("^0.43.0-beta.12", "0.43.0-beta.39", ["no-assertion"]),
        ("^0.43.0-beta.23", None, ["no-assertion"]),
        ("0.43.0-rc.1", None, ["no-assertion"]),
        ("0.43.1", None, ["no-assertion"]),
        ("0.44.0-alpha.1", None, ["no-assertion"]),
        ("^0.43.0-beta.12", None, []),
        ("*", None, []),
    ],
)
def test_a_deciders_callback_depends_on_emmetts_version(project, wanted, installed, rules):
    project.write("package.json", {"dependencies": {EMMETT: wanted}})
    if installed:
        project.write(f"node_modules/{EMMETT}/package.json", {"version": installed})
    test = cinema.it("books", then="then((events) => events[0].data.seats === 2)")
    assert [rule for rule, _, _ in found(project, cinema.deciders(test))] == rules


@pytest.mark.parametrize(
    ("package", "arguments", "rules"),
    [
        (EMMETT, "sum()", ["idle-assertion"]),
        (EMMETT, "sum(), undefined", ["idle-assertion"]),
        (EMMETT, "sum(), () => true", ["idle-assertion"]),
        (EMMETT, "sum(), (error) => error instanceof RangeError", []),
        (EMMETT, "sum(), new Error('too few')", []),
        ("@std/assert", "() => sum()", ["any-error"]),
    ],
)
def test_only_emmetts_assert_rejects_needs_a_check_to_fail(project, package, arguments, rules):
    source = f"import {{ assertRejects }} from '{package}';\nit('refuses', () => assertRejects({arguments}));"
    assert [rule for rule, _, _ in found(project, source)] == rules


@pytest.mark.parametrize(
    ("metadata", "rules"),
    [("{}", []), ("{ tags: [] }", ["empty-expectation"]), ("{ now: new Date() }", ["unchecked-value"])],
)
def test_empty_metadata_expects_nothing(project, metadata, rules):
    test = cinema.it("books", then=f"then([{{ type: 'SeatsBooked', data: {{ seats: 2 }}, metadata: {metadata} }}])")
    assert [rule for rule, _, _ in found(project, cinema.deciders(test))] == rules


def test_settings_change_a_severity_or_turn_a_rule_off(project):
    project.write("slicedrift.toml", '[severity]\nany-error = "error"\nno-assertion = "off"')
    source = "it('adds', () => {});\nit('refuses', () => { expect(() => sum()).toThrow() });"
    assert found(project, source) == [("any-error", "error", 2)]


def test_a_broken_file_costs_only_itself(project):
    project.write("broken.test.ts", "it('adds', () => {")
    project.write("sum.test.ts", "it('adds', () => {});")
    code, output = project.run("audit")
    assert code == 2 and "broken-file" in output and "no-assertion" in output


@pytest.mark.parametrize("format_", ["text", "json", "sarif", "github", "gitlab", "junit", "markdown"])
def test_each_format_names_the_rule_and_the_file(project, format_):
    project.write("sum.test.ts", SOUND + "it('<script> | doubles', () => {});")
    code, output = project.run("audit", "--format", format_)
    assert code == 1 and "no-assertion" in output and "sum.test.ts" in output
    if format_ == "junit":
        assert (JUnitXml.fromstring(output.encode()).tests, JUnitXml.fromstring(output.encode()).failures) == (2, 1)
    elif format_ == "markdown":
        assert "<script>" not in output
    elif format_ in ("json", "sarif", "gitlab"):
        assert json.loads(output)
