"""`cover --propose model`, under the same rules."""

import pytest

HEAD = "import assert from 'node:assert/strict';\nimport { it } from 'node:test';\nimport { fee } from './fee';\n"
FEE = "export const fee = (hours: number) => {\n  if (hours > 8) {\n    return 24;\n  }\n  return hours * 3;\n};\n"


@pytest.fixture
def fees(bikes):
    bikes.write("src/fee.ts", FEE)
    bikes.write("src/fee.test.ts", HEAD + "it('charges by the hour', () => { assert.equal(fee(1), 3) });")
    return bikes.set_up("", "node")


def proposing(body):
    return f"{HEAD}it('caps a day', async () => {{\n  {body};\n}});\n"


def test_it_needs_run(fees, model):
    code, output = fees.run("cover", "--propose", "model")
    assert code == 2 and "--run" in output and not model.requests


def test_a_test_that_gains_is_kept(fees, model):
    model.says(proposing("assert.equal(fee(9), 24)"))
    code, output = fees.run("cover", "--propose", "model", "--run")
    assert (code, fees.statuses()) == (0, ["kept"]) and "1 call" in output, output
    assert fees.ask_git("show", "--format=", "--name-only") == "src/fee.covered-1.test.ts" and fees.is_clean()


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ("assert.equal(fee(2), 6)", "no_gain", "coverage"),
        ("assert.equal(fee(9), 27)", "test_failed", "27"),
        ("fee(9)", "test_failed", "asserts nothing"),
        ("assert.throws(() => fee(9n as never), TypeError)", "test_failed", "expects a crash"),
    ],
)
def test_the_others_are_discarded(fees, model, body, status, reason):
    model.says(proposing(body))
    fees.run("cover", "--propose", "model", "--run", "--max-iterations", "1", "src/fee.ts")
    assert fees.statuses() == [status] and reason in fees.rows()[0]["reason"] and fees.is_clean()


def test_a_test_that_changes_the_source_ends_the_run(fees, model):
    model.says(proposing("(await import('node:fs')).appendFileSync('src/fee.ts', ' '); assert.equal(fee(9), 24)"))
    code, output = fees.run("cover", "--propose", "model", "--run", "src/fee.ts")
    assert code == 2 and "src/fee.ts changed while a test ran" in output
    assert fees.ask_git("log", "--format=%s") == "Work" and not (fees.root / "src/fee.covered-1.test.ts").exists()
