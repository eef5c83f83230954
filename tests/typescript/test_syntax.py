import pytest

from tests.emmett.reading import PRELUDE, line, read, read_file, value_of


@pytest.mark.parametrize(
    "valid",
    [
        "export type * from './a'; export type * as b from './b';",
        "let a: import('./a').T[]; let b: import('./a').T<string>[];",
        "load<typeof import('./a')>();",
        "load<typeof import('./a')>(1);",
        "sql<Row>`x`; sql<Row[]>`x`; sql<{ a: 'x>y' }[]>`x`; sql<() => void> `x`;",
        "interface A<in T, out U, in out v> {}",
        "class A { static accessor a = 1; accessor b = 2; }",
        "export * from './a.json' with { type: 'json' };",
        "interface Shift {\n  out: string\n  in: string\n  in_at?: string\n  abstract: boolean\n}",
        "const n = <number>x, f = <const T,>(x: T) => x;",
        "await using db = open(); for (using a of b) {}",
    ],
)
def test_valid_code_is_read_and_keeps_its_lines(valid):
    (scenario,) = read(f"{valid}\ndescribe('d', () => {{ it('t', chain); }});")
    assert (line(scenario), scenario.line) == ("Opened | Close | Closed", valid.count("\n") + 2)


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("const x = { f: (a) => ({ g: (b) => a + b }) } =>> await x.f<number>(1).g<number>(2)", "3"),
        ("const tag = (texts, a) => texts[0] + a =>> tag<string>`x${1}`", "x1"),
        ("const a = 1, b = 2 =>> a<b && 'z'>`y`", "true"),
        (
            "let t: import('./a').T[] =>> { in: 1, abstract: 'export type * from' }",
            "{in: 1, abstract: export type * from}",
        ),
        (r"'a\n\u00e9\u{1F600}\x41\''.replace('\n', '')", "aé😀A'"),
        ("const größe = 'é' =>> [/* é */ größe, // b\n 2]", "[é, 2]"),
        ("[10.0, 1_000, 0x10, 1e3, .5]", "[10.0, 1000, 16, 1000, 0.5]"),
    ],
)
def test_repairs_and_odd_spellings_leave_values_alone(code, value):
    assert value_of(code) == value


def test_the_extension_picks_the_grammar():
    source = PRELUDE + "const page = <b>{1}</b>; it('t', chain);"
    assert [read_file(source, path=f"tab.test.{end}").broken is None for end in ("tsx", "jsx", "js", "ts")] == [
        True,
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("source", "cause", "row"),
    [
        ("\nconst = 1;", "syntax error", 2),
        ("it('t', () => {\n  f(1;\n});", "syntax error", 2),
        ("f();\n<<<<<<< HEAD\nf(1);\n=======\nf(2);\n>>>>>>> other\n", "merge conflict", 2),
    ],
)
def test_a_real_error_is_named_with_its_line(source, cause, row):
    broken = read_file(source).broken
    assert cause in broken.cause
    assert broken.line == row
