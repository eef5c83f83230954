"""Each value that the evaluator gives is the one that Node gives. Unknown is always allowed."""

import json
import math
import os
import subprocess

import pytest

from slicedrift.core.values import RunTime, is_known
from tests.differential.expressions import expressions
from tests.emmett.reading import read
from tests.tools.programs import program

# Prints each value as a step's data has it, or nothing where the expression throws.
RUN = r"""
const plain = (value) => {
  if (value === undefined) return null;
  if (typeof value === 'bigint') return { big: String(value) };
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (value instanceof Date) return isNaN(value) ? 'Invalid Date' : value.toISOString();
  if (Array.isArray(value)) return Array.from(value, plain);
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined && typeof item !== 'function');
  return { fields: entries.map(([key, item]) => [key, plain(item)]) };
};
const run = (code) => {
  try { return plain(new Function(`'use strict'; return { v: ${code} };`)()); } catch { return null; }
};
console.log(JSON.stringify(JSON.parse(require('fs').readFileSync(0, 'utf8')).map(run)));
"""


def by_node(codes):
    done = subprocess.run(
        [program("node"), "--eval", RUN],
        input=json.dumps(codes).encode(),
        env=os.environ | {"TZ": "UTC"},
        capture_output=True,
        check=True,
    )
    return json.loads(done.stdout)


def by_us(code):
    (scenario,) = read(f"it('a', () => given([]).when({{ type: 'Close', data: {{ v: {code} }} }}).then([]));")
    return RunTime() if scenario.problem or not scenario.when else scenario.when[0].data


def fits(ours, real):
    if isinstance(ours, RunTime):
        return True
    if isinstance(real, dict) and "big" in real:
        return str(ours) == real["big"]
    if isinstance(real, dict):
        fields = dict(real["fields"])
        # An object that unseen code had may lack fields here, and an unknown field may be `undefined` there.
        return isinstance(ours, dict) and all(
            fits(value, fields[name]) if name in fields else isinstance(value, RunTime) for name, value in ours.items()
        )
    if isinstance(real, list):
        return isinstance(ours, list) and len(ours) == len(real) and all(map(fits, ours, real))
    if type(ours) in (int, float) and type(real) in (int, float):
        return math.isclose(ours, real, rel_tol=1e-15)
    return type(ours) is type(real) and ours == real


def wrong_and_known(codes):
    wrong, known = [], 0
    for code, real in zip(codes, by_node(codes), strict=True):
        if real is not None:
            ours = by_us(code)
            known += is_known(ours)
            if not fits(ours, real) or (ours == {} and real["fields"]):
                wrong.append(f"{code} is {real['fields']}, not {ours}")
    return wrong, known


@pytest.mark.parametrize("seed", range(3))
def test_a_value_is_right_or_unknown(seed):
    wrong, known = wrong_and_known(expressions(seed, 1500))
    assert wrong == []
    assert known > 750, "being unknown everywhere would pass too"
