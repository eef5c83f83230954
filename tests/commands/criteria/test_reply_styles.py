"""`generate --criteria`: a good test is high in whichever style, and one that misses its criterion is not."""

import json
import re
import sys
from pathlib import Path

import pytest

from slicedrift.commands.generate.criteria_as_specs import NotInModel, as_spec
from slicedrift.commands.generate.criteria_file import AcceptanceCriterion
from slicedrift.commands.generate.criteria_values import absent_values
from tests.tools.programs import program

VITEST = """import { describe, expect, it } from 'vitest';
import { fee } from './fee.js';
const costs = (hours) => expect(fee(hours)).toBe(3);
it.each([[1, 3], [2, 6]])('AC-1: %i hours cost %i', (hours, cost) => { expect(fee(hours)).toBe(cost); });
describe('AC-2', () => {
  it('charges through a helper', () => { costs(1); });
});
it('AC-3: 1 hour costs 3', () => { expect(fee(2)).toBe(6); /* 1, 3 */ });
it('AC-4: constants', () => { fee(1); expect(1 * 3).toBe(3); });
it('AC-5: itself', () => { expect(fee(1) + 3).toBe(fee(1) + 3); });
it.each([[1, 4], [1, 3]])('AC-6: one row fails, %i for %i', (hours, cost) => { expect(fee(hours)).toBe(cost); });
"""
PYTEST = """import pytest
from fee import fee
ROWS = [(1, 3), (2, 6)]
@pytest.mark.parametrize("hours, cost", ROWS)
def test_ac_1_table(hours, cost):
    assert fee(hours) == cost
def test_ac_2_shared_fixture(price):
    assert price(1) == 3
def test_ac_3_other_values():
    "1, 3"
    assert fee(2) == 6
def test_ac_4_constants():
    cost = 3
    assert cost == 3
    assert fee(1) == 3 or True
def test_ac_5_swallowed():
    try:
        assert fee(1) == 3
    except AssertionError:
        pass
@pytest.mark.parametrize("cost", [4, 3])
def test_ac_6_one_row_fails(cost):
    assert fee(1) == cost
"""
BATS = r"""setup() {
  SCRIPT="$BATS_TEST_DIRNAME/../src/fee.sh"
}
costs() {
  run bash "$SCRIPT" "$1"
  [ "$output" = "$2" ]
}
@test "AC-1: through a helper" {
  costs 1 3
}
@test "AC-2: an \"hour\"" { costs 1 3; }
@test "AC-3: other values" {
  costs 2 6
}
@test "AC-4: no script" {
  run echo 1 3
  [ "$output" = "1 3" ]
}
@test "AC-5: cannot fail" {
  run bash "$SCRIPT" 1
  [ "$output" = 3 ] || true
}
"""


@pytest.mark.parametrize(
    ("framework", "reply"), [("vitest", VITEST), ("pytest", PYTEST), ("bats", BATS)], ids=["vitest", "pytest", "bats"]
)
def test_only_the_good_are_high(shop, model, framework, reply):
    program("bats" if framework == "bats" else "node")
    (shop.root / ".venv").symlink_to(Path(sys.executable).parents[1])
    shop.write("src/fee.js", "export const fee = (hours) => hours * 3;")
    shop.write("src/fee.py", "def fee(hours):\n    return hours * 3\n")
    shop.write("src/fee.sh", "echo $(($1 * 3))\n")
    shop.write("conftest.py", "import pytest, fee\n@pytest.fixture\ndef price():\n    return fee.fee\n")
    listed = [{"id": f"AC-{n}", "description": "the fee", "inputs": {"hours": 1}, "expected": 3} for n in range(1, 7)]
    shop.write("fees.yaml", json.dumps({"acceptance_criteria": listed}))
    model.says(reply)
    output = shop.run("generate", "--criteria", "fees.yaml", "--framework", framework, "--run")[1]
    tiers = re.findall(r"(?m)^ +(high|medium|low) \d+", output)
    assert tiers[:2] == ["high"] * 2 and len(tiers) >= 5 and "high" not in tiers[2:], output


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (-3, "toBe(-3)", "toBe(3)"),
        ({"tier": "gold"}, "expect(tier).toBe(Tier.Gold)", "expect(tier).toBe('silver')"),
        (True, "assert.ok(open())", "assert.equal(open(), false)"),
        ({"error": "Shift does not exist"}, "toThrow(/does not exist/)", "toThrow('Shift not found')"),
    ],
)
def test_the_values_that_a_test_has_to_spell(expected, right, wrong):
    criterion = AcceptanceCriterion("AC-1", "", {"expected": expected}, "")
    assert not list(absent_values(criterion, right)) and list(absent_values(criterion, wrong))


def test_keywords_may_have_capitals():
    with pytest.raises(NotInModel, match="no `then`"):
        as_spec(AcceptanceCriterion("AC-1", "", {"When": "Pay"}, ""), None)
