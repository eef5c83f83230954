"""Corners where Python and JavaScript disagree. Each value is either Node's, or unknown."""

import json
import subprocess

import pytest

from slicedrift.core.values import is_known
from tests.differential.test_against_node import differences
from tests.emmett.reading import read_test

KNOWN = r"""
(2 < (-1))
Number(-7n / 2n)
[...Array(2)].map((_, i) => i)
[1, 2, 1].indexOf(1, 1)
[1, 2].includes(1, 1)
[null].includes(null)
['a', 'b'].reduceRight((all, item, i) => all + item + i, '')
[undefined, 2, 1].sort()
[2, 1].sort(undefined)
[10, 9].sort()
[1, 2].splice()
[1, [2, [3]]].join()
'aXa'.lastIndexOf('a', 1)
'abc'.substr(1, -1)
'abc'.startsWith('c', -1)
'abc'.indexOf('a', -1)
'abc'.endsWith('b', -1)
'a-b'.replace(/-/, (all, at) => at)
'a-b-c'.replaceAll('-', '$&$$')
['b', 'A', 'a', 'B'].sort((a, b) => a.localeCompare(b))
'😀'.length
-7 % 3
(-0.0).toFixed(1)
(1.005).toFixed(2)
Math.round(-2.5)
0.1 + 0.2
`${1e21} ${1e-7} ${2 ** 53 + 1}`
Number('0x1_0') > 0
Number('infinity') > 0
parseFloat('1E2x')
JSON.stringify({ b: 1, 2: 2, a: undefined })
JSON.stringify({ a: { toJSON: () => 1 } })
JSON.stringify([1], null, 1)
new Date(Date.UTC(99, 0)).toISOString()
new (class A {})() instanceof Object
new (class A extends TypeError {})() instanceof Error
new (class A {})().constructor.name
Object.keys(new (class { #a = 1; b = 2; })())
Object.defineProperty({ a: 1 }, 'a', { value: 2 }).a
(() => { class A { set x(v) { this.y = v; } } const a = new A(); a.x = 1; return a; })()
(() => { var x = 1; var x; return x; })()
(([a, , b]) => b)([1, 2, 3])
"""
MAY_BE_UNKNOWN = r"""
1 / -0.0 < 0
0 ** -1 > 0
[1, , 2]
[, 1]
[NaN].includes(NaN)
[].with.call({ length: 1 }, 0, 1)
[1, 2].slice(0, null)
(() => { const a = [1, 2]; a.copyWithin(0, 1); return a; })()
Array.from({ length: 1, 0: 'a' })
[2] < [10]
[1] == 'x'
['x'] == 'x'
'a null b'.split(null)
'a,b'.split(',', -1)
'abc'.replace('b', '$`')
'a10'.localeCompare('a9', undefined, { numeric: true })
'ä'.localeCompare('z')
'É'.replace(/é/i, '')
'a\u00a0b'.replace(/\s/, '')
/a$/.test('a\n')
/b/y.test('ab')
/[^]/.test('a')
parseFloat('Infinity') > 0
parseInt([[[[7]]]])
({ valueOf: () => 2 }) * 2
String(new Error('x'))
JSON.stringify(new Error('x'))
(() => { function A() {} return new A() instanceof A; })()
[...{ *[Symbol.iterator]() { yield 1; } }]
[...({ *g() { yield 1; } }).g()]
"""
CASES = [*KNOWN.strip().splitlines(), *MAY_BE_UNKNOWN.strip().splitlines()]


@pytest.fixture(scope="module")
def in_node(restaurant):
    values = subprocess.check_output(["node", "--print", f"JSON.stringify([{', '.join(CASES)}])"])
    return dict(zip(CASES, json.loads(values), strict=True))


@pytest.mark.parametrize("code", CASES)
def test_value(in_node, code):
    ours = read_test(f"given([]).when({{ type: 'Close', data: {{ v: {code} }} }}).then([]);").when[0].data["v"]
    assert list(differences(ours, in_node[code], "v", set())) == []
    assert is_known(ours) or code in MAY_BE_UNKNOWN.splitlines()
