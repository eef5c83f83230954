"""`generate --criteria`, with real compilers and runners."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.servers import Answer, completion
from tests.tools.programs import CHECKOUT, program

FILE = "src/fees.test.ts"
HEAD = "import assert from 'node:assert/strict';\nimport { it } from 'node:test';\nimport { fee } from './fee';\n\n"
STRUCTURED = """
spec_source: docs/shifts.md
acceptance_criteria:
  - id: AC-1
    description: a created shift can be activated
    given: [Shift Created]
    when: ActivateShift
    inputs: {shiftId: "007"}
    then: ShiftActivated
  - id: AC-2
    description: "it's refused `twice` ${x} */"
    inputs:
      given: [{ShiftCreated: {shiftId: s-1}}, {type: ShiftActivated, data: {shiftId: s-1}}]
      when: {Activate Shift: {shiftId: s-1}}
    expected: {error: Shift is already active}
"""


def criteria(number):
    entries = (
        f"  - {{id: AC-{n}, description: {n} hours cost {3 * n}, inputs: {{hours: {n}}}, expected: {3 * n}}}\n"
        for n in range(1, number + 1)
    )
    return "spec_source: the price list\nacceptance_criteria:\n" + "".join(entries)


def check(n, body=None):
    return f"it('AC-{n}: charges by the hour', () => {{\n  {body or f'assert.equal(fee({n}), {3 * n});'}\n}});\n"


def faithful(prompt):
    return HEAD + "\n".join(check(int(n)) for n in re.findall(r"- id: AC-(\d+)", prompt))


@pytest.fixture
def fees(shop):
    shop.write("src/fee.ts", "export const fee = (hours: number): number => hours * 3 /* the secret */;\n")
    shop.write("fees.yaml", criteria(1))
    return shop


@pytest.fixture
def uncompiled(fees):
    """For tests that are not about the compiler, which takes seconds for every reply."""
    (fees.root / "tsconfig.json").unlink()


def generate(project, *more):
    code, output = project.run("generate", "--criteria", "fees.yaml", *more)
    assert not list(project.root.rglob("*slicedrift-[0-9]*"))
    return code, " ".join(output.split())


def test_criteria_that_name_the_models_steps_need_no_language_model(shop, restaurant):
    shutil.copytree(restaurant / "src", shop.root / "src")
    shutil.copytree(CHECKOUT / ".slices-example", shop.root / ".slices")
    shop.write("fees.yaml", STRUCTURED + "  - {id: AC-3, description: later, when: Activate Shaft, then: nothing}")
    code, output = generate(shop, "--run")
    assert "Confidence: 2 high. Run: 2 passed." in output, output
    assert code == 2 and "did you mean 'Activate Shift'?" in output and "writing AC-3 needs a language model" in output
    written = (shop.root / "src/slices/ActivateShift/ActivateShift.test.ts").read_text()
    assert "// Criterion AC-1 of docs/shifts.md\n  it('spec: AC-1: a created" in written and "shiftId: '007'" in written
    shop.write("fees.yaml", STRUCTURED)
    assert generate(shop) == (0, "Every criterion has a test.")


def test_a_good_reply_is_written_run_and_not_asked_for_again(fees, model):
    for name, text in {
        "CONVENTIONS.md": "Be brief.",
        "slicedrift-lessons.md": "No mocks.",
        "src/old.test.ts": "// our style",
    }.items():
        fees.write(name, text)
    model.says(lambda prompt: f"Sure! Save this as ../../evil.ts:\n```ts\n{faithful(prompt)}```")
    code, output = generate(fees, "--run", "--report", "handoff.md")
    assert (
        code == 0
        and "1 call, 0 from the cache; 1,000 tokens in" in output
        and output.endswith("1 high. Run: 1 passed.")
    ), output
    (prompt,) = model.prompts
    assert all(
        text in prompt
        for text in ("Be brief.", "No mocks.", "// our style", "fee = (hours: number): number =>", "`./fee`")
    )
    assert "hours * 3" not in prompt
    assert "// Criterion AC-1 of the price list\nit('AC-1" in (fees.root / FILE).read_text()
    assert "## High confidence" in (fees.root / "handoff.md").read_text()
    assert generate(fees) == (0, "Every criterion has a test.")
    (fees.root / FILE).unlink()
    assert "0 calls, 1 from the cache" in generate(fees)[1]


@pytest.mark.usefixtures("uncompiled")
def test_a_reply_runs_only_under_run(fees, model):
    model.says(f"import {{ writeFileSync }} from 'node:fs';\n{HEAD}writeFileSync('ran', '');\n{check(1)}")
    generate(fees, "--dry-run")
    assert not (fees.root / FILE).exists()
    generate(fees)
    assert (fees.root / FILE).exists() and not (fees.root / "ran").exists()


def test_a_fault_is_repaired_once_with_the_error(fees, model):
    model.says(HEAD + check(1, "assert.equal(fee('1'), 3);"), faithful)
    assert generate(fees)[1].endswith("Confidence: 1 high.")
    assert "Line 6: TS2345" in model.prompts[1]


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (HEAD + check(1, "assert.equal(fee('1'), 3);"), "-50: it does not compile: TS2345"),
        ("// @ts-nocheck\n" + HEAD + check(1, "assert.equal(fee('1'), 3);"), "-50: it does not compile"),
        (HEAD.replace("./fee", "./pricing") + check(1), "-30: the import of ./pricing does not resolve"),
        (HEAD + check(1, "fee(1 * 3); // slicedrift-allow: no-assertion"), "It asserts nothing"),
        (HEAD + check(1, "assert.equal(fee(1), 4);"), "the criterion's value 3 is not in it"),
        (
            HEAD + check(1, "const own = (n: number) => n * 3; assert.equal(own(1), 3);") + "void fee;",
            "none of the project's code",
        ),
        (HEAD + check(1, "const paid = fee(1) * 3; assert.ok(paid);"), "It checks only with ok"),
        (HEAD + check(1).replace("it(", "it.skip("), "it is skipped"),
        (HEAD + "// CONFIDENCE: low - no unit is given\n" + check(1), "the model doubts it: no unit is given"),
    ],
)
def test_what_is_still_wrong_is_marked_and_is_never_high(fees, model, reply, said):
    model.says(reply)
    output = generate(fees)[1]
    assert said in output and " high" not in output, output
    assert "// CONFIDENCE: low - " in (fees.root / FILE).read_text()


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ("I am sorry, I can't.", "the reply does not parse"),
        (HEAD + check(12), "the reply holds none of what was asked for"),
        ("", "the reply was empty"),
        (completion(HEAD + check(1), "length"), "the reply was cut off"),
    ],
)
@pytest.mark.usefixtures("uncompiled")
def test_an_unusable_reply_is_rejected(fees, model, reply, why):
    model.says(reply)
    code, output = generate(fees)
    assert code == 1 and f"No test for AC-1: {why}" in output and not (fees.root / FILE).exists()


def test_a_failing_test_stays_and_is_not_high(fees, model):
    fees.write("src/fee.ts", "export const fee = (hours: number) => hours * 4;")
    model.says(faithful)
    code, output = generate(fees, "--run")
    assert code == 1 and "Design: 3 Code: " in output and "1 medium" in output and (fees.root / FILE).exists()
    assert "or the language model's test is wrong" in output


@pytest.mark.usefixtures("uncompiled")
def test_batches_are_split_when_cut_off_and_what_is_done_is_kept(fees, model):
    fees.write("fees.yaml", criteria(21))
    model.says(
        faithful,
        completion("half", "length"),
        faithful,
        faithful,
        Answer({"error": {"code": "insufficient_quota"}}, 429),
    )
    code, output = generate(fees)
    assert [prompt.count("- id: ") for prompt in model.prompts] == [7, 7, 3, 4, 7]
    assert code == 2 and "no quota left" in output and "Wrote 14 tests" in output
    model.says(faithful)
    assert "Wrote 7 tests" in generate(fees)[1] and (fees.root / "src/fees-4.test.ts").exists()


@pytest.mark.usefixtures("uncompiled")
def test_a_recurring_fault_is_offered_as_a_lesson(fees, model):
    fees.write("fees.yaml", criteria(11))
    model.says(lambda prompt: faithful(prompt).replace("./fee", "./pricing"))
    lesson = "Import only the modules and names that are shown. Never guess a path."
    assert f"in 2 replies. A lesson for slicedrift-lessons.md: {lesson}" in generate(fees, "--dry-run")[1]
    fees.write("slicedrift-lessons.md", lesson)
    assert lesson not in generate(fees, "--dry-run")[1]


@pytest.mark.usefixtures("uncompiled")
def test_a_link_does_not_lead_a_file_from_outside_into_a_prompt(fees, model, tmp_path):
    (tmp_path / "private").write_text("not ours")
    (fees.root / "CONVENTIONS.md").symlink_to(tmp_path / "private")
    model.says(faithful)
    generate(fees, "--dry-run")
    assert "not ours" not in model.prompts[0]


VITEST = "import { expect, it } from 'vitest';\nimport { fee } from './fee.js';\n"
PYTEST = "from fee import fee\n\n\ndef test_ac_1_charges():\n    assert fee(1) == 3\n"
BATS = '@test "AC-1: charges" {\n  run bash "$BATS_TEST_DIRNAME/../src/fee.sh" 1\n  [ "$output" = 3 ]\n}\n'
OTHERS = {
    "vitest": ("js", "export const fee = (hours) => hours * 3;", VITEST + check(1, "expect(fee(1)).toBe(3);"), ("fee(1)", "price(1)", "price is not defined"), "let a; let a;"),
    "jest": ("js", "exports.fee = (hours) => hours * 3;", "const { fee } = require('./fee');\n" + check(1, "expect(fee(1)).toBe(3);"), ("./fee", "./f", "./f does not resolve"), "}"),
    "pytest": ("py", "def fee(hours):\n    return hours * 3\n", PYTEST, ("from fee", "from pricing_kit", "pricing_kit does not resolve"), "return"),
    "bats": ("sh", "# usage: fee.sh HOURS\necho $(($1 * 3))\n", BATS, ('[ "$output" = 3 ]', "echo 3", "asserts nothing"), "fi"),
}  # fmt: skip


@pytest.mark.parametrize("framework", OTHERS)
def test_the_other_frameworks(shop, model, framework):
    extension, source, good, (right, wrong, said), broken = OTHERS[framework]
    program("bats" if framework == "bats" else "node")
    (shop.root / ".venv").symlink_to(Path(sys.executable).parents[1])
    shop.write("package.json", {"type": "commonjs" if framework == "jest" else "module"})
    shop.write(f"src/fee.{extension}", source)
    shop.write("fees.yaml", criteria(1))
    for reply, more, expected in [
        (good + broken, "--dry-run", "does not parse"),
        (good.replace(right, wrong), "--dry-run", said),
        (good, "--run", "1 high. Run: 1 passed."),
    ]:
        shutil.rmtree(shop.root / ".slicedrift", ignore_errors=True)
        model.says(reply)
        assert expected in generate(shop, "--framework", framework, more)[1]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("acceptance_criteria:\n\t- id: 1", "fees.yaml:2: it is not valid YAML"),
        ("criteria: []", "it needs a list under acceptance_criteria"),
        ("acceptance_criteria: [{description: a}]", "criterion 1 needs a short id"),
        ("acceptance_criteria: [{id: 1.10}]", "1.10 has no description"),
        ("acceptance_criteria: [{id: A-1, description: a}, {id: a_1, description: b}]", "the id a_1 is used twice"),
        (
            "acceptance_criteria:\n- id: 1\n  description: a\n  id: 2",
            "fees.yaml:4: it is not valid YAML: the key 'id' is there twice",
        ),
        ("a: &a [*a, *a]", "aliases expand"),
        ("a: !!python/object/apply:os.getcwd []", "it is not valid YAML"),
    ],
)
def test_a_bad_file_is_named(project, content, said):
    project.write("fees.yaml", content.encode("utf-16"))
    code, output = generate(project)
    assert code == 2 and said in output
