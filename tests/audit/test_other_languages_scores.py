"""The scores of files in the other languages, and which of those files a run audits."""

import subprocess
import sys

import pytest
from click.testing import CliRunner

from slicedrift.cli.app import app
from tests.audit.auditing import audited
from tests.audit.other_tests import CHECKS, FILES, write_tests
from tests.tools.programs import CHECKOUT

SOUND_TYPESCRIPT = "it('adds', () => { expect(sum(1, 2)).toBe(3) });\n"
FULL_BATS = """#!/usr/bin/env bats
# Strategy: run the script on files in a folder of its own.
load helper
@test "is executable" { [ -x "$SCRIPT" ]; }
@test "is strict" { grep -q 'set -euo pipefail' "$SCRIPT"; }
@test "has a spec" { [ -f docs/fee.md ]; }
@test "charges nothing for zero" { run -0 fee 0; }
@test "prints nothing for empty input" {
  run fee ""
  [ "$output" = "" ]
}
@test "refuses a negative number" { run -2 fee -1; }
@test "wants a number" { run ! fee x; }
@test "wants an argument" {
  run fee
  [ "$status" -ne 0 ]
}
@test "wants only one" {
  run fee 1 2
  assert_failure
}
"""


def lost(project):
    (file,) = audited(project)["scores"]
    return {name: one["max"] - one["points"] for name, one in file["criteria"].items() if one["next"]}


def run_audit(project, monkeypatch, *arguments):
    monkeypatch.chdir(project.root)
    return CliRunner().invoke(app, ["audit", *arguments], catch_exceptions=False)


@pytest.mark.parametrize(
    ("language", "first", "after", "criterion"),
    [
        ("python", "time.sleep(1)", "", "determinism"),
        ("java", "fee(new Random().nextInt());", "", "determinism"),
        ("kotlin", "assertEquals(Instant.now(), at)", "", "determinism"),
        ("csharp", "Thread.Sleep(9);", "", "determinism"),
        ("go", "fee(rand.Intn(9))", "", "determinism"),
        ("python", "paid.append(1)", "paid = []", "isolation"),
        ("java", "paid++;", "static int paid;", "isolation"),
        ("kotlin", "paid += 1", "companion object {\nvar paid = 1\n}", "isolation"),
        ("csharp", "paid.Add(1);", "static List<int> paid;", "isolation"),
        ("go", "paid = 1", "var paid int", "isolation"),
    ],
)
def test_what_costs_points(project, language, first, after, criterion):
    check = CHECKS[language]
    bodies = [check.replace("1", "0"), check, check.replace("2", "3")]
    write_tests(project, language, *bodies, after=after)
    assert lost(project) == {}
    write_tests(project, language, *(f"{first}\n{body}" for body in bodies), after=after)
    assert lost(project) == {criterion: 10}


def test_a_set_up_that_resets_a_variable(project):
    bodies = [f"paid++; assertEquals({number}, paid);" for number in (1, 2)]
    write_tests(project, "java", *bodies, after="static int paid; @BeforeEach void reset() { paid = 0; }")
    assert "isolation" not in lost(project)


@pytest.mark.parametrize(
    ("language", "names"),
    [
        ("python", ("1", "it_works", "caps_the_fee")),
        ("java", ("test1", "shouldWork", "capsTheFee")),
        ("kotlin", ("testA", "`it works`", "`caps the fee`")),
        ("csharp", ("TestMethod1", "It_Works", "Fee_TooHigh_IsCapped")),
        ("go", ("1", "Foo", "Fee")),
    ],
)
def test_names_are_read_as_the_language_writes_them(project, language, names):
    write_tests(project, language, *[CHECKS[language]] * 3, names=names)
    assert lost(project)["names"] == 7


def test_rows_are_cases(project):
    table = "for _, c := range []struct{ in int; err error }{{in: 0}, {in: 1}, {in: 2}, {in: 9, err: ErrHigh}} {"
    write_tests(project, "go", table + "\nt.Run(c.name, func(t *testing.T) { require.Equal(t, c.err, fee(c.in)) })\n}")
    assert lost(project) == {"negative": 8}


def test_subtests_of_unittest_are_rows(project):
    write_tests(project, "python", "for hours in (0, 1, 2):\n  with self.subTest(hours):\n    assert fee(hours) < 5")
    assert lost(project) == {}


def test_rows_of_a_named_type_with_no_field_names(project):
    table = 'cases := []row{{"a", 0, false}, {"b", 1, false}, {"c", 2, false}, {"d", 9, true}}\n'
    loop = "for _, c := range cases { require.Equal(t, c.wantErr, fee(c.in) != nil) }"
    write_tests(project, "go", table + loop)
    assert lost(project) == {"negative": 8}


@pytest.mark.parametrize("claim", ['(fee(1) == 2, "wrong")', '"fee is 2"'])
def test_python_claims_that_are_always_true(project, claim):
    write_tests(project, "python", f"assert {claim}")
    assert ["only on constants" in one["message"] for one in audited(project)["findings"]] == [True]


@pytest.mark.parametrize("language", ["python", "java", "kotlin", "csharp", "go"])
def test_a_division_may_throw(project, language):
    write_tests(project, language, "share = 8 / guests;")
    assert [one["severity"] for one in audited(project)["findings"]] == ["warning"]


def test_refusals_are_asked_for_where_the_subject_throws(project):
    write_tests(project, "python", CHECKS["python"])
    assert "negative" not in lost(project)
    project.write("src/fee.py", "def fee(hours):\n    if hours < 0:\n        raise ValueError(hours)\n")
    assert lost(project)["negative"] == 15


def test_tests_that_only_run_code_are_not_certified(project):
    write_tests(project, "python", "fee(0)", "fee(1)", "fee(2)")
    assert lost(project) == {"positive": 15, "edges": 10, "assertions": 20}


def test_the_list_of_a_bats_file(project, monkeypatch):
    project.write("test/fee.bats", FULL_BATS)
    project.write("test/helper.bash", 'setup() { DIR=$(mktemp -d); }\nteardown() { rm -r "$DIR"; }\n')
    assert lost(project) == {}
    write_tests(project, "bats", CHECKS["bats"], before="#!/usr/bin/env bats\n# shellcheck shell=bash\n")
    whole = dict.fromkeys(("header", "setup", "target", "safety", "edges", "spec"), 10)
    assert lost(project) == whole | {"positive": 12, "negative": 15, "assertions": 5}
    write_tests(project, "go", CHECKS["go"])
    markdown = run_audit(project, monkeypatch, "--format", "markdown").output
    assert "| Header | Setup |" in markdown and "| Isolation | Positive |" in markdown


@pytest.mark.parametrize(
    ("old", "new", "points"),
    [
        ("# Strategy: run the script on files in a folder of its own.", "load other\n# Approach: black box.", {}),
        ("load helper", 'box() { DIR=$(mktemp -d); }\nsetup() { box; }\nteardown() { rm -r "$DIR"; }', {}),
        ("load helper", "# No mktemp -d here.\nsetup() { cd .; }\nteardown() { cd -; }", {"setup": 5}),
        ('[ -x "$SCRIPT" ]', '[ -f "$SCRIPT" -a -x "$SCRIPT" ]', {}),
        ("'set -euo pipefail'", "-E '^set -[a-z]*e'", {}),
        ("'set -euo pipefail'", "\\\n 'set -euo pipefail'", {}),
        ("'set -euo pipefail'", "'is set by .node-version'", {"safety": 10}),
        ("[ -f docs/fee.md ]", '[ -f "$(dirname "$SCRIPT")/fee.md" ]', {}),
        ("[ -f docs/fee.md ]", 'MANUAL=fee.md; [ -f "$MANUAL" ]', {}),
        ("[ -f docs/fee.md ]", "[ -f docker-compose.yml ]", {"spec": 10}),
        ("assert_failure", "(( status != 0 ))", {}),
        ("assert_failure", 'assert_equal "$status" 2', {}),
        ("assert_failure", '[ 1 -eq "$status" ]', {}),
        ("assert_failure", '[ "$status" -ge 1 ]', {}),
        ("assert_failure", '[ ! "$status" -eq 0 ]', {}),
        ("assert_failure", '[ "$status" -eq "$EX_USAGE" ]', {}),
        ("assert_failure", '[ "$status" -eq "$EX_OK" ]', {"negative": 4}),
        ('wants a number" { run ! fee x', 'Negative: text" { run fee x; assert_output Usage', {}),
        ('wants a number" { run !', 'prints no error" { run -0', {"negative": 4}),
        ('for zero" { run -0 fee 0', 'for a name with spaces" { run -0 fee "a b"', {}),
        ('@test "charges nothing for zero" { run -0 fee 0', '# -- Edge cases --\n@test "leap day" { run -0 fee 29', {}),
        ('refuses a negative number" { run -2 fee -1', 'negative: a word" { run -2 fee y', {"edges": 4}),
    ],
)
def test_a_bats_file_in_other_words(project, old, new, points):
    assert old in FULL_BATS
    project.write("test/fee.bats", FULL_BATS.replace(old, new))
    project.write("test/helper.bash", 'setup() { DIR=$(mktemp -d); }\nteardown() { rm -r "$DIR"; }\n')
    assert lost(project) == points


@pytest.mark.parametrize(
    ("paths", "files"),
    [
        ((), ["web/sum.test.ts"]),
        (("web",), ["web/sum.test.ts"]),
        (("test",), ["test/fee.bats"]),
        (("fee_test.go",), ["fee_test.go"]),
        (("web/test_sum.py", "test/fee.bats", "web/sum.test.ts"), ["test/fee.bats", "web/sum.test.ts", "web/test_sum.py"]),
        (("fee_test.go", "web/sum.ts"), ["fee_test.go", "web/sum.test.ts"]),
        (("tool",), ["tests/test_tool.py"]),
    ],
)  # fmt: skip
def test_beside_typescript_tests_only_what_is_named(project, paths, files):
    project.write("web/sum.test.ts", SOUND_TYPESCRIPT)
    project.write("web/sum.ts", "")
    project.write("tool/pyproject.toml", "")
    for path in ("web/test_sum.py", "tool/tests/test_tool.py"):
        project.write(path, "def test_sum():\n  pass\n")
    for language in ("bats", "go"):
        write_tests(project, language, CHECKS[language])
    assert [one["file"] for one in audited(project, *paths)["scores"]] == files


@pytest.mark.parametrize("paths", [(), ("spec/fee_spec.rb",)])
def test_another_language_is_not_read(project, paths):
    project.write("spec/fee_spec.rb", "it('doubles') { }")
    document = audited(project, *paths)
    (finding,) = document["findings"]
    assert finding["message"].startswith("Ruby is not read")
    assert (document["scores"], document["summary"]["not_audited"]) == ([], 1)


@pytest.mark.parametrize("language", FILES)
def test_a_file_that_is_cut_off_is_broken(project, language):
    write_tests(project, language, CHECKS[language], after="fee((")
    document = audited(project)
    assert ([one["rule"] for one in document["findings"]], document["scores"]) == (["broken-file"], [])


@pytest.mark.parametrize("language", FILES)
def test_a_syntax_error_gets_no_score_and_stops_a_gate_on_scores(project, monkeypatch, language):
    write_tests(project, language, "fee | | 1 = = 2;", CHECKS[language])
    document = audited(project)
    (finding,) = document["findings"]
    assert (finding["rule"], "syntax error" in finding["message"], document["scores"]) == ("unreadable-test", True, [])
    assert "error broken-file" in run_audit(project, monkeypatch, "--min-score", "0").output


def test_a_finding_names_the_slice_of_its_test(project):
    project.model()
    project.write("test_book_seats.py", "# @slice book\n@mark.slow\ndef test_books():\n  pass\n")
    assert [one["slice_id"] for one in audited(project)["findings"]] == ["book"]


def test_a_grammar_is_loaded_only_for_its_files(project):
    write_tests(project, "go", CHECKS["go"])
    code = (
        "import sys; from slicedrift.cli.app import app; app(['audit', sys.argv[1]], standalone_mode=False);"
        "print(*sorted(name for name in sys.modules if name.startswith('tree_sitter_') and '.' not in name))"
    )
    run = subprocess.run([sys.executable, "-c", code, project.root], cwd=CHECKOUT, capture_output=True, text=True)
    assert set(run.stdout.splitlines()[-1].split()) - {"tree_sitter_typescript"} == {"tree_sitter_go"}
