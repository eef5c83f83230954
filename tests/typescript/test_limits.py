"""Input past each limit is refused or reported, in a process that has 1 GB of memory."""

import gc
import multiprocessing
import signal
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest

from slicedrift.frontends.emmett.reader import read_test_file
from slicedrift.languages.typescript.source_files import SourceFiles
from slicedrift.project.disk_files import DiskFiles
from tests.emmett.reading import PRELUDE, line, read

resource = pytest.importorskip("resource")

USE = "given([opened]).when({ type: 'Close', data: { v } }).then([closed]);"
RUNAWAYS = {
    "recursion": "const f = (n) => f(n + 1); const v = f(0);",
    "branching recursion": "const f = (n) => n < 2 ? n : f(n - 1) + f(n - 2); const v = f(60);",
    "recursion through a getter": "const o = { get x() { return this.x; } }; const v = o.x;",
    "recursion through a constructor": "class K { k = new K(); } const v = new K();",
    "recursion through sort": "const f = () => [1, 2].sort(f); const v = f();",
    "recursion that is caught": "const f = () => { try { f(); } catch { f(); } finally { f(); } }; const v = f();",
    "an endless loop": "let v = 0; while (true) v++;",
    "an endless loop of calls": "const f = (a) => ({ a }); let v; for (;;) v = f(1);",
    "an endless loop of chains": "let v; while (true) chain();",
    "an endless loop of large chains": "const v = Array(15000).fill(1); while (true) " + USE,
    "an endless loop of decisions": "let v; while (true) expect(decide(close, initialState())).toEqual([closed]);",
    "an endless loop of conversions": "const a = Array(90000).fill(1), s = '1'.repeat(900000); let v; while (true) v = +a + +s + (a == 1);",
    "an endless loop over wide text": "const s = 'é'.repeat(900000); let v; while (true) v = s[5] + s.length;",
    "an endless loop of searches": "const s = 'a'.repeat(200); let v; while (true) v = s.match(/a*a*b/) + s.split(/a*a+b/);",
    "an endless loop of dates": "let v; while (true) v = new Date('2026-01-01').toISOString();",
    "an endless loop of keys": "const o = { ...Array(20000).fill(1) }; let v; while (true) v = Object.keys(o);",
    "a million elements": "const v = Array.from({ length: 1_000_000 }, (_, i) => i);",
    "a billion holes": "const v = []; v[1e9] = 1;",
    "a growing array": "const v = []; while (true) v.push(v.length);",
    "a growing map": "const v = new Map(); for (let i = 0; ; i++) v.set(i, i);",
    "a doubling string": "let v = 'x'; for (let i = 0; i < 99; i++) v += v;",
    "a doubling template": "let v = 'x'; for (let i = 0; i < 99; i++) v = `${v}${v}`;",
    "a doubling array": "let v = [1]; for (let i = 0; i < 99; i++) v = [...v, ...v];",
    "a doubling concat": "let v = [1]; for (let i = 0; i < 99; i++) v = v.concat(v);",
    "a doubling push": "const v = [1]; for (let i = 0; i < 99; i++) v.push.apply(v, v);",
    "a doubling JSON text": "let v = '\"'; for (let i = 0; i < 99; i++) v = JSON.stringify(v);",
    "an object that holds itself": "const v = {}; v.v = v;",
    "an array that holds itself": "const v = []; v.push(v, v);",
    "a clone of itself": "const o = {}; o.o = o; const v = structuredClone(o);",
    "a flattening of itself": "const o = []; o.push(o, o); const v = o.flat(Infinity);",
    "shared arrays": "let v = [1]; for (let i = 0; i < 18; i++) v = [v, v, v, v];",
    "shared objects": "let v = {}; for (let i = 0; i < 18; i++) v = { a: v, b: v, c: v };",
    "a huge repeat": "const v = 'x'.repeat(1e9);",
    "a huge padding": "const v = 'x'.padStart(1e9);",
    "a huge split": "const v = 'x,'.repeat(400000).split(',');",
    "a huge replacement": "const s = 'x'.repeat(90000); const v = s.replaceAll('x', s);",
    "a huge join": "const v = Array(90000).fill('x').join('y'.repeat(90000));",
}
LINKS = {
    "re-exports": "export * from './m{next}';",
    "values": "import {{ v as w }} from './m{next}'; export const v = w;",
    "calls": "import {{ v as w }} from './m{next}'; export const v = (() => [w][0])();",
    "CommonJS": "module.exports = require('./m{next}');",
}


def _cap_memory():
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


def _outcome(folder):
    gc.collect()
    signal.alarm(60)  # a hang ends the process
    file = read_test_file(SourceFiles(DiskFiles(folder)), "tab.test.ts")
    signal.alarm(0)
    if file.broken:
        return file.broken.cause
    return {scenario.title: scenario.problem for scenario in file.scenarios}


@pytest.fixture(scope="module")
def capped_process():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _cap_memory) as process:
        yield process


@pytest.fixture
def capped(tmp_path, capped_process):
    """Reads a test file in `tmp_path`. Gives why it is broken, or else the problem of each test by its title."""

    def outcome(body):
        (tmp_path / "tab.test.ts").write_text(PRELUDE + body, encoding="utf-8")
        return capped_process.submit(_outcome, tmp_path).result()

    return outcome


@pytest.mark.parametrize("runaway", RUNAWAYS)
def test_a_runaway_costs_only_its_own_test(capped, runaway):
    problems = capped(f"it('runs away', () => {{ {RUNAWAYS[runaway]} {USE} }}); it('next', chain);")
    assert problems.pop("next") is None
    assert all("cut short" in problem or "too large" in problem for problem in problems.values())
    assert "runs away" in problems


def test_many_runaways_leave_the_rest_of_the_file_readable(capped):
    tests = "".join(f"it('{n}', () => {{ while (true) {{}} chain(); }});" for n in range(100))
    problems = capped(tests + "it('last', chain);")
    assert [title for title, problem in problems.items() if not problem] == ["last"]
    assert len(problems) == 101


@pytest.mark.parametrize(
    "body",
    [
        "for (let i = 0; ; i++) it(`t${i}`, chain);",
        "for (let i = 0; ; i++) it(`t${i}`, () => { while (true) chain(); });",
        "for (let i = 0; ; i++) describe(`d${i}`, () => it(`t${i}`, chain));",
        "it.each(Array(90000).fill(1))('t%#', chain);",
        "it.each(Array(3000).fill(1))('t%#', () => { while (true) {} chain(); });",
        "const f = () => { describe('a', f); describe('b', f); }; f(); it('t', chain);",
        "it('t', (t) => { for (let i = 0; ; i++) t.test('sub', () => { while (true) {} chain(); }); });",
    ],
)
def test_tests_without_end_are_all_unreadable(capped, body):
    problems = capped(body)
    assert problems and all("cut short" in problem or "20,000 tests" in problem for problem in problems.values())


@pytest.mark.parametrize("last", [0, 1000], ids=["cycle", "chain"])
@pytest.mark.parametrize("link", LINKS)
def test_a_thousand_imports_in_a_row(capped, tmp_path, link, last):
    extension = "js" if link == "CommonJS" else "ts"
    for number in range(1000):
        (tmp_path / f"m{number}.{extension}").write_text(LINKS[link].format(next=number + 1 if number < 999 else last))
    (tmp_path / "m1000.ts").write_text("export const v = 1;")
    problems = capped(f"import {{ v }} from './m0'; it('t', () => {{ {USE} }});")
    assert "more than 50 files" in problems["t"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("//" + "x" * 10_000_000, "larger than 10 MB"),
        ("[" * 501 + "]" * 501, "more than 500 levels"),
        ("(" * 5_000_000, "more than 500 levels"),
    ],
    ids=["size", "nesting", "only brackets"],
)
def test_a_file_past_a_limit_is_broken(capped, body, cause):
    assert cause in capped(body)


@pytest.mark.parametrize("piece", ["1 + ", "!", "a.b ? 1 : ", "await "])
def test_depth_without_brackets_is_unreadable(capped, piece):
    assert "nested too deeply" in capped(f"it('t', () => {{ const v = {piece * 20_000} 1; {USE} }});")["t"]


def test_nesting_just_within_the_limit_is_read():
    (scenario,) = read(f"it('t', () => {{ const v = {'(' * 490}1{')' * 490}; {USE} }});")
    assert (line(scenario), scenario.problem) == ("Opened | Close{v: 1} | Closed", None)


@pytest.mark.parametrize("loop", ["for (const v of rows) it(`t${v}`, () => {", "it.each(rows)('t%i', (v) => {"])
def test_two_thousand_generated_tests_are_no_runaway(loop):
    scenarios = read(f"const rows = Array.from({{ length: 2000 }}, (_, i) => i); {loop} {USE} }});")
    assert [(scenario.when[0].data["v"], scenario.problem) for scenario in scenarios] == [
        (n, None) for n in range(2000)
    ]
