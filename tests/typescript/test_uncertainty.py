"""A value that only a run would know is never invented, and costs nothing around it. `u` is such a value."""

import pytest

from tests.emmett.reading import read_test, value_of


@pytest.mark.parametrize(
    "code",
    [
        "u ? 1 : 2",
        "process.env.TABLE ?? 4",
        "`table ${u}`",
        "({ a: 1, ...u }).a",
        "({ a: 1, [u]: 2 }).a",
        "[...u, 1][0]",
        "[1, ...u].length",
        "[1, 2].filter(() => u)",
        "[2, 1].sort(u)",
        "let x = 1; if (u) x = 2 =>> x",
        "let x = 1; u && (x = 2) =>> x",
        "let x = 1; switch (u) { case 1: x = 2; } =>> x",
        "let x = 1; try { u(); x = 2; } catch { x = 3; } =>> x",
        "let x = 1; u.forEach(() => x++) =>> x",
        "let x = 1; setTimeout(() => { x = 2; }) =>> x",
        "let x = 0; for (const item of u) x++ =>> x",
        "let x = 0; while (u()) x++ =>> x",
        "let x = 0; for (const i of [1, 2, 3]) { if (u) break; if (i === 3) x = 1; } =>> x",
        "let x = 0; for (; x < 5; x++) if (u()) break =>> x",
        "const f = () => { for (const i of [1, 2, 3]) { if (u) break; if (i === 3) return 1; } return 2; } =>> f()",
        "const f = () => { if (u) return 1; return 2; } =>> f()",
        "const x = []; if (u) x.push(1) =>> x",
        "const x = []; fill(x) =>> x",
        "const x = { a: 1 }; Object.assign(x, u) =>> x.a",
        "const x = new Map([[1, 2]]); x.set(u, 3) =>> x.get(1)",
        "const x = new Date(0); x.setHours(u) =>> x",
        "const x = { f: () => 1 }; vi.spyOn(x, 'f').mockReturnValue(2) =>> x.f()",
        "const walk = (x) => typeof x === 'object' ? Object.values(x).map(walk) : walk(x.a) + walk(x.b) =>> walk(u)",
        "const x = {}; x.x = x =>> JSON.stringify(x)",
        "/(a+)+$/.test('a'.repeat(50) + 'b')",
    ],
)
def test_is_unknown(code):
    assert value_of(code) == "?"


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("u ? 1 : 1", "1"),
        ("({ ...u, a: 1 }).a", "1"),
        ("[1, ...u][0]", "1"),
        ("({ a: u, b: 2 })", "{a: ?, b: 2}"),
        ("let x = 1; if (u) x = 2; x = 3 =>> x", "3"),
        ("let x = 1; if (!u) throw new Error('no') =>> x", "1"),
        ("let x = 1; while (true) if (await u()) break =>> x", "1"),
        ("const x = []; console.log(x) =>> x", "[]"),
    ],
)
def test_stays_known(code, value):
    assert value_of(code) == value


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("crypto.randomUUID()", "UUID"),
        ("`t-${crypto.randomUUID()}`", "String"),
        ("new Date()", "DateTime"),
        ("new Date(Date.now() + 1000).toISOString()", "DateTime"),
        ("new Date().toISOString().slice(0, 10)", "Date"),
        ("new Date().toISOString().split('T')[0]", "Date"),
        ("Date.now()", "Integer"),
        ("Math.random()", "Decimal"),
        ("u > 1", "Boolean"),
        ("u", None),
    ],
)
def test_keeps_its_type(code, kind):
    scenario = read_test(f"given([]).when({{ type: 'Close', data: {{ v: {code} }} }}).then([]);")
    assert scenario.when[0].data["v"].type == kind
