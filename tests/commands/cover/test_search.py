"""What the search finds in real deciders, and what it makes of bugs."""

import json
import shutil
import subprocess

import pytest

from tests.tools.programs import CHECKOUT


def only_bug(bikes):
    before = bikes.tests()
    code, output = bikes.run("cover")
    assert (code, bikes.statuses(), bikes.tests()) == (1, ["bug_found"], before), output
    return bikes.rows()[0]["reason"]


@pytest.mark.parametrize(
    ("rule", "is_async", "said"),
    [
        ("if (data.hours > 24) (state as any).rates.long;", False, "TypeError: Cannot read properties of undefined"),
        ("if (data.hours > 24) return undefined as never;", False, "decide returns"),
        ("if (data.hours > 24) process.exit(3);", False, "process.exit"),
        ("while (data.hours > 24);", False, "never returns"),
        ("if (data.hours > 24) await new Promise(() => {});", True, "never returns"),
    ],
)
def test_a_bug_is_logged_with_its_smallest_input_and_gets_no_test(bikes, rule, is_async, said):
    reason = only_bug(bikes.set_up(rule, is_async=is_async))
    assert said in reason and reason.endswith("given nothing when Rent {bikeId: 'b1', hours: 25}")


def test_a_loop_after_an_await_is_a_hang_too(bikes):
    assert "never returns" in only_bug(bikes.set_up("await null; while (data.hours > 24);", is_async=True))


def design(hours, then):
    when = [{"title": "Rent", "type": "SPEC_COMMAND", "fields": [{"name": "hours", "example": hours}]}]
    return {
        "id": "rent",
        "title": "slice: Rent",
        "specifications": [{"id": "s1", "title": "a long ride", "given": [], "when": when, "then": [then]}],
    }


RENTED = {"title": "Rented", "type": "SPEC_EVENT", "fields": [{"name": "fee", "example": "90"}]}


@pytest.mark.parametrize(
    ("rule", "then", "said"),
    [
        (
            "if (data.hours > 24) throw new Error('Too long');",
            RENTED,
            "expects Rented {fee: 90}, and the code gives Error: Too long",
        ),
        ("if (data.hours > 24) data.hours = 24;", RENTED, "the code gives Rented {bikeId: 'b1', fee: 72}"),
        ("", {"title": "Too long", "type": "SPEC_ERROR"}, "expects an error, and the code gives Rented"),
    ],
)
def test_a_result_that_contradicts_a_spec_is_a_bug(bikes, rule, then, said):
    bikes.write(".slices/Hire/rent/slice.json", design("30", then))
    assert said in only_bug(bikes.set_up(rule))


def test_a_spec_with_a_blank_is_not_contradicted_by_one_way_of_filling_it(bikes):
    bikes.write(".slices/Hire/rent/slice.json", design("", RENTED))
    assert bikes.set_up().run("cover")[0] == 0 and bikes.statuses() == ["kept"]


def test_a_module_that_cannot_be_loaded_is_named_and_skipped(bikes):
    broken = (bikes.set_up().root / "src/Rent.ts").read_text().replace("Rent", "Sell")
    bikes.write("src/Sell.ts", f"import 'not-installed';{broken}")
    bikes.write("src/Swap.ts", f"throw new Error('SHOP_URL is not set');{broken.replace('Sell', 'Swap')}")
    bikes.commit()
    code, output = bikes.run("cover")
    said = " ".join(output.split())
    assert code == 2 and bikes.statuses() == ["kept"]
    assert "Skipped src/Sell.ts: it cannot be loaded: Cannot find package 'not-installed'" in said
    assert "Skipped src/Swap.ts: it cannot be loaded: SHOP_URL is not set" in said
    assert "Skipped" not in bikes.run("cover", "src/Rent.ts")[1]


def test_what_changes_from_run_to_run_is_left_out(bikes):
    rules = """if (data.hours > 24) return [{ type: 'Rented', data: { bikeId: randomUUID(), fee: 70, on: new Date().toISOString().slice(0, 10) } }];
  if (data.hours < 1) throw new RangeError(`Too short at ${Date.now()}`);
  if (data.hours === 13 && Math.random() < 0.5) return [];"""
    bikes.set_up(rules, top="import { randomUUID } from 'node:crypto';").run("cover")
    assert "data: { fee: 70 } as Rented['data']" in bikes.tests()
    assert "thenThrows(RangeError, (error) => error.message.startsWith('Too short at '))" in bikes.tests()
    assert bikes.statuses().count("kept") == 2 and "hours: 13" not in bikes.tests()


def test_inputs_are_well_typed_and_a_seed_repeats(bikes):
    top = "export enum Size { Small, Large }\nconst KINDS = ['road', 'cargo'] as const;"
    fields = "; size?: Size; kind?: (typeof KINDS)[number]; from?: Date; cents?: bigint; note?: string | null"
    rules = """if (data.size === Size.Large && data.kind === KINDS[1]) throw new Error("It's `too` ${big} */");
  if (data.from && data.from.getUTCDay() === 0) throw new Error('Closed');
  if (data.cents !== undefined && data.cents > 500n) throw new Error('Dear');
  if (data.note === null) return [];"""
    bikes.check_types()
    bikes.set_up(rules, top=top, fields=fields).run("cover")
    first = bikes.tests()
    assert all(
        text in first
        for text in ("size: Size.Large, kind: 'cargo'", "from: new Date('2026-01-", "cents: 501n", "note: null")
    )
    assert subprocess.run(["node_modules/.bin/tsc"], cwd=bikes.root).returncode == 0
    bikes.git("checkout", "main")
    bikes.run("cover")
    assert bikes.tests() == first


def test_a_decider_with_no_test_gets_a_file(bikes):
    bikes.set_up("", "node")
    source = (bikes.root / "src/Rent.ts").read_text().replace("Rent", "Sell").replace("export const", "const")
    bikes.write("src/Sell.ts", source + "export const sellDecider = { decide, evolve, initialState };")
    bikes.commit()
    assert bikes.run("cover", "src/Sell.ts")[0] == 0
    assert "decide: sellDecider.decide" in (bikes.root / "src/Sell.test.ts").read_text()


def test_plain_javascript_is_understood_from_its_tests(bikes):
    bikes.set_up()
    (bikes.root / "src/Rent.ts").unlink()
    bikes.write(
        "src/Rent.js",
        """export const initialState = () => 0;
export const evolve = (count, event) => (event.type === 'Rented' ? count + 1 : count);
export const decide = ({ data }, count) => {
  if (count >= 2) throw { code: 'TOO_MANY' };
  return { type: 'Rented', data: { bikeId: data.bikeId, fee: data.hours * 3 } };
};""",
    )
    bikes.commit()
    bikes.run("cover")
    assert "refuses: too many" in bikes.tests() and "error.code === 'TOO_MANY'" in bikes.tests()


def test_the_library(bikes):
    """Five deciders with one test each. The search reaches every branch, and `analyze` carries the rules on."""
    shutil.copytree(
        CHECKOUT / "fixtures/library", bikes.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_modules")
    )
    bikes.check_types()
    bikes.commit()
    with bikes.start("cover") as process:
        output = process.communicate(timeout=1200)[0].decode()
    assert "10 iterations: " in output and output.count("(100.0%).\nEnded: nothing more is reachable") == 1, output
    (bug,) = [row for row in bikes.rows() if row["status"] != "kept"]
    assert bug["status"] == "bug_found" and bug["reason"].endswith("guests: []}")
    assert bikes.ask_git("diff", "--name-only", "main", "--", ":!*.test.ts") == ""
    assert "No decider here was seen" not in bikes.ask_git("diff", "main")
    assert subprocess.run(["node_modules/.bin/tsc"], cwd=bikes.root).returncode == 0
    assert json.loads(bikes.run("audit", "--format", "json")[1])["findings"] == []
    drift = bikes.drift()
    assert sum(map(len, drift.values())) == bikes.statuses().count("kept") >= 20
    (loans,) = [spec for spec in bikes.entries(".slices/Lending/borrowbook") if "at most three" in spec["title"]]
    assert [step["title"] for step in loans["given"]] == ["Member Registered", *["Book Borrowed"] * 3]
