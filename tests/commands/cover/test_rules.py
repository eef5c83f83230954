"""What counts as a rule: each refusal, whoever throws it, and no `default:` that does no work."""

import json
import shutil

import pytest

from slicedrift.cli.scope import Scope
from slicedrift.codegen.codebase import Codebase
from slicedrift.commands.cover.default_cases import type_switch
from slicedrift.languages.typescript.symbols import SourceNode

RULES = """ensure(data.hours >= 1, 'At least 1 hour'); ensure(data.hours <= 24, 'At least ' + 1 + ' hour is too many');
  ensure(data.hours !== 13, `Bike ${data.bikeId} is unlucky at ${data.hours}`);"""


@pytest.mark.parametrize(
    "thrown", ["new Error(`Refused: ${text}`)", "{ code: 'refused', message: text }", "{ code: text }"]
)
def test_each_rule_behind_a_helper_gets_one_test(bikes, thrown):
    bikes.write("src/ensure.ts", f"export const ensure = (holds, text) => {{\n  if (!holds) throw {thrown};\n}};")
    code, output = bikes.set_up(RULES, top="import { ensure } from './ensure';").run("cover")
    assert (code, bikes.statuses()) == (0, ["kept"] * 3), output
    assert all(f"hours: {hours} }}" in bikes.tests() for hours in (0, 25, 13))


def test_a_refusal_is_not_tested_again_where_its_test_cannot_be_replayed(bikes):
    top = "const ensure = (holds: boolean, text: string) => {\n  if (!holds) throw new Error(text);\n};"
    bikes.set_up("ensure(data.hours < 9, 'Too long'); ensure(data.hours > 0, 'Too short');", top=top)
    test = """it('spec: no time', () => given([])
    .when({ type: 'Rent', data: { bikeId: 'b1', hours: -process.pid } })
    .thenThrows((error) => error.message === 'Too short'));
  it('spec: three"""
    bikes.write(bikes.test_file, bikes.tests().replace("it('spec: three", test))
    bikes.commit()
    bikes.run("cover")
    assert [row["reason"] for row in bikes.rows()] == ["spec: Rent - refuses: too long"]


def test_the_kit(bikes, kit):
    """The rules behind `ensure` get a test each, and no `default:` gets one. A second run finds nothing more."""
    shutil.copytree(kit, bikes.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_modules"))
    (bikes.root / "node_modules").unlink()
    (bikes.root / "node_modules").symlink_to(kit / "node_modules")
    folder = "src/slices/rental/RentBike"
    bikes.write("slicedrift.toml", f'[cover]\ntest-command = "tsx --test {folder}/*.test.ts"\n')
    bikes.commit()
    code, output = bikes.run("cover", folder)
    assert (code, bikes.statuses()) == (0, ["kept"] * 3), output
    assert output.count(f"  {folder}/RentBikeCommand.ts:") == 2 and "A `default:` gets no test" in output
    assert "0 iterations" in bikes.run("cover", folder)[1]

    bikes.run("analyze")
    drift = json.loads((bikes.root / ".build-kit/.slices/rental/rentbike/code-slice.json").read_text())
    assert {spec["then"][0]["title"] for spec in drift["specifications"]} == {
        "A ride lasts at least one hour",
        "A ride lasts at most a day",
        "Riders must be sixteen or older",
    }


def test_a_guessed_command_is_not_sent_to_a_default_that_refuses_unknown_ones(bikes):
    rules = """const { data } = command;
  switch (command.type) {
    case 'Rent':
      if (data.hours > 24) throw new Error('Too long');
      break;
    default:
      throw new Error('Unknown command');
  }"""
    sell = {"id": "c1", "title": "Sell", "type": "COMMAND", "fields": [{"name": "bikeId", "type": "String"}]}
    bikes.write(".slices/Hire/sell/slice.json", {"id": "sell", "title": "Sell", "commands": [sell]})
    bikes.set_up(rules, top="export const NEXT = 'Sell';")
    bikes.write("src/Rent.ts", (bikes.root / "src/Rent.ts").read_text().replace("{ data }: Rent", "command: any"))
    bikes.commit()
    output = bikes.run("cover")[1]
    assert bikes.statuses() == ["kept"] and "Unknown command" not in bikes.tests()
    assert "  src/Rent.ts:13\n" in output


def test_a_default_on_a_value_is_a_rule(bikes):
    rules = "switch (data.hours) { case 3: break; default: throw new Error('Only three hours'); }"
    bikes.set_up(rules).run("cover")
    assert "Only three hours" in bikes.tests()


@pytest.mark.parametrize(
    ("body", "ignores", "refuses"),
    [
        ("switch (event.type) { CASE default: return state; }", True, False),
        ("const { type } = event; switch (type) { CASE default: { /* no */ return { ...state }; } }", True, False),
        ("switch (event.type) { default: break; CASE } return state;", True, False),
        ("switch (event.type) { CASE } return state;", True, False),
        ("switch (event.type) { CASE default: { const _: never = event; return state; } }", True, True),
        ("switch (event.type) { CASE default: throw new Error('Unknown'); }", False, True),
        ("switch (event.type) { CASE default: return assertNever(event); }", False, True),
        ("switch (event.type) { CASE default: return { ...state, others: 1 }; }", False, False),
        ("switch (event.type) { CASE default: if (state.shut) throw 1; return state; }", False, False),
        ("switch (event.type) { default: CASE }", False, False),
        ("if (isSold(event)) return {}; switch (event.type) { CASE default: return state; }", False, False),
    ],
)
def test_what_a_switch_does_for_other_types(tmp_path, body, ignores, refuses):
    body = body.replace("CASE", "case Types.Rented: return {};")
    (tmp_path / "a.ts").write_text(f"enum Types {{ Rented = 'Rented' }}\nfunction evolve(state, event) {{ {body} }}")
    code = Codebase(Scope((), tmp_path, None).one_project()[0])
    switch = type_switch(code.resolver, SourceNode(code.declarations("a.ts")["evolve"], "a.ts"))
    assert (switch.named, switch.ignores_others, switch.refuses_others) == ({"Rented"}, ignores, refuses)


def test_control_characters_stay_out_of_titles_and_commits(bikes):
    text = r"\u001b[31mToo\u0000long\u001b[0m\r\nby\u202e far"
    bikes.set_up(f"if (data.hours > 24) throw new Error('{text}');").run("cover")
    assert bikes.ask_git("log", "-1", "--format=%s") == "Test Rent - refuses: too long by far"
    assert bikes.ask_git("log", "-1", "--format=%b").replace("\n", "").isprintable()
