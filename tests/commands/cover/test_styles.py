"""Deciders as different teams write them: what is reached, and what is no bug."""

import pytest

from slicedrift.toolchain.coverage_reports import CoverageTotals, CoveredCount


def rewrite(bikes, *pairs):
    source = (bikes.root / "src/Rent.ts").read_text()
    for old, new in pairs:
        assert old in source
        source = source.replace(old, new)
    bikes.write("src/Rent.ts", source)
    bikes.commit()


def test_a_commonjs_package(bikes):
    bikes.set_up().write("package.json", {"scripts": {"test": "node --import tsx --test src/*.test.ts"}})
    bikes.commit()
    assert bikes.run("cover")[0] == 0 and bikes.statuses() == ["kept"]


def test_types_that_are_generic_or_taken_from_constants(bikes):
    top = """const RATES = { road: { fee: 1 }, cargo: { fee: 2 } };
const Size = { Small: 's', Large: 'l' } as const;
type Size = (typeof Size)[keyof typeof Size];
interface Box<T, U = Size> { one: T; other: U }"""
    rule = "if (data.box && RATES[data.box.one].fee > 1 && data.box.other === 'l') throw new Error('Too big');"
    rule += "if (data.at && data.at[1] > 90) throw new Error('Off the map');"
    bikes.set_up(rule, top=top, fields="; box?: Box<keyof typeof RATES>; at?: [string, number]")
    assert bikes.run("cover")[0] == 0 and set(bikes.statuses()) == {"kept"}
    assert "{ one: 'cargo', other: 'l' }" in bikes.tests() and ", 91]" in bikes.tests()


def test_a_crash_on_a_value_of_unknown_type_is_no_bug(bikes):
    bikes.set_up("if (data.tags) data.tags.has('x');", fields="; tags?: Set<string>")
    assert bikes.run("cover")[0] == 0 and "no type or test describes tags" in bikes.rows()[-1]["reason"]


def test_a_crash_on_an_input_that_does_not_compile_is_no_bug(bikes):
    bikes.check_types()
    bikes.set_up("data.bikeId.split('b')[1].trim();")
    rewrite(bikes, ("bikeId: string; hours", "bikeId: `b${number}`; hours"))
    assert bikes.run("cover")[0] == 0 and "does not compile" in bikes.rows()[-1]["reason"]


def test_a_crash_on_a_history_that_no_decider_produces_says_so(bikes):
    bikes.set_up("if (data.hours < 1) throw new Error('Too short');")
    rewrite(bikes, ("_event: Rented) => state", "{ data }: Rented) => (Array(Math.sign(data.fee)), state)"))
    assert bikes.run("cover")[0] == 1 and "no decider here was seen" in bikes.rows()[0]["reason"]


def test_commands_without_types_are_read_from_the_code(bikes):
    rules = """const { data } = command;
  switch (command.type) {
    case 'Extend':
      if (data.extraHours > 6) throw new Error('Too long');
      if (!data.reason.startsWith('LATE')) throw new Error('No reason');
      return [];
  }"""
    rewrite(bikes.set_up(rules), ("{ data }: Rent", "command: any"))
    assert bikes.run("cover")[0] == 0
    assert "extraHours: 7" in bikes.tests() and "reason: 'LATE'" in bikes.tests()


@pytest.mark.parametrize(
    ("top", "fields", "rule", "said"),
    [
        (
            "const FEES: Record<string, number> = { QX: 1 };",
            "; code?: string",
            r"data.code && /^[A-Z]{2}\d{6}$/.test(data.code) && FEES[data.code.slice(0, 2)]",
            "code: 'QX",
        ),
        ("const MOST = 37 * 41;", "", "data.hours === MOST", "hours: 1517"),
        ("", "; day?: string", "data.day && Date.parse(data.day) === Date.parse('2031-07-04')", "day: '2031-07-04'"),
    ],
)
def test_a_rule_on_a_constant_is_reached(bikes, top, fields, rule, said):
    bikes.set_up(f"if ({rule}) throw new Error('No');", top=top, fields=fields).run("cover")
    assert said in bikes.tests()


def test_a_branch_that_v8_merges_with_its_neighbour_is_a_gain():
    before, after = (CoverageTotals(CoveredCount(9, 9), CoveredCount(5, total)) for total in (7, 6))
    assert after.is_above(before) and not before.is_above(before)
