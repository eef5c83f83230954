"""The rules on tests in BATS, Python, Java, Kotlin, C# and Go."""

import pytest

from tests.audit.auditing import audited
from tests.audit.other_tests import CHECKS, FILES, write_tests


def found(project):
    return [(one["rule"], one["severity"]) for one in audited(project)["findings"]]


def each(**by_language):
    return [(language, sample) for language, samples in by_language.items() for sample in samples]


@pytest.mark.parametrize(
    ("language", "body"),
    each(
        python=[CHECKS["python"], "with pytest.raises(E):\n  fee(-1)", "self.assertEqual(fee(1), 2)", "mock.assert_called_once()", "given(a).when(b).then(c)", "if fee(1) != 2:\n  raise Wrong()", "assert False", '"""\n>>> fee(1)\n2\n"""', "later.addCallback(self.assertEqual, 2)"],
        java=[CHECKS["java"], "verify(bank, never()).charge(1);", "fixture.given(a).when(b).expectEvents(c);", "fixture.when().command(b).then().success();", "assertThat(fee(1)).isEqualTo(2);", "expect.that(fee(1)).isEqualTo(2);", "assertTrue(false);"],
        kotlin=[CHECKS["kotlin"], "fee(1) shouldBe 2", "shouldThrow<Wrong> { fee(-1) }", "verify { bank.charge(1) }", 'assertNamed<Fee>("fee")', "bank.verify<Fee>(1)", "assertFailsWith<Wrong> { fee(-1) }"],
        csharp=[CHECKS["csharp"], "Fee(1).Should().Be(2);", "Should.Throw<Wrong>(() => Fee(-1));", "bank.Verify(b => b.Charge(1));", "bank.Received().Charge(1);", "Fee(1)?.ShouldBe(2);"],
        go=[CHECKS["go"], "require.Equal(t, 2, fee(1))", "golden.Run(t, fee)", 't.Run("one", one.run)', 't.Run("one", func(t *testing.T) { t.Fatal(1) })', 't.Run("one", func(t *testing.T) { pay() })\nrequire.True(t, paid)', "var _ Payer = Fee{}", 'pays := func() { t.Fatal(1) }\nt.Run("one", func(t *testing.T) { pays() })'],
        bats=[CHECKS["bats"], "run -1 fee", "run ! fee", "run fee\nassert_output 2", "fee 1", "fee 1 | grep -q 2\nrm -f x", 'cat > x <<<"1"\n[[ -s x ]] || false', "run fee\n(( status == 1 ))"],
    ),
)  # fmt: skip
def test_a_check_counts(project, language, body):
    write_tests(project, language, body)
    document = audited(project)
    assert (document["findings"], document["summary"]["tests"]) == ([], 1)


@pytest.mark.parametrize(
    ("language", "body"),
    each(
        python=["pass", "assert True", '"""assert fee(1) == 2"""', "self.assertEqual(1, 1)"],
        java=["// assertEquals(2, fee(1));", "assertTrue(true);", "assertThat(true).isTrue();"],
        kotlin=["", "1 shouldBe 1"],
        csharp=["", "Assert.True(true);", "Assert.Pass();"],
        go=["", "assert.True(t, true)"],
        bats=["run fee 1", "true", "[ 1 -eq 1 ]", 'run fee\necho "$output"'],
    ),
)
def test_a_test_that_cannot_fail_is_an_error(project, language, body):
    write_tests(project, language, body)
    assert found(project) == [("no-assertion", "error")]


@pytest.mark.parametrize(
    ("language", "body"),
    each(
        python=[
            "fee(1)",
            "import fee",
            "FEE",
            "raise KeyboardInterrupt",
            "result = form.validate()",
            "def test_inner():\n  pass\nfee(test_inner)",
        ],
        java=["when(bank.rate()).thenReturn(2); fee(1);", "assertThat(fee(1) == 2);"],
        kotlin=["fee(1)", "val rate = bank.rate", 'json { "key" { put(1) } }'],
        csharp=["Fee(1);", "var rate = bank.Rate;"],
        go=["fee(1)", "t.Log(fee(1).Error())"],
        bats=[
            "mkdir in\nrun fee in",
            "[ -d in ] || skip\nrun fee",
            "! fee 0\nrun fee",
            "if grep -q a in; then run fee; fi",
        ],
    ),
)
def test_a_test_that_only_runs_code_is_a_warning(project, language, body):
    write_tests(project, language, body)
    assert found(project) == [("no-assertion", "warning")]


@pytest.mark.parametrize(
    ("language", "body", "helper_path", "helper"),
    [
        ("python", "costs(2)", "tests/conftest.py", "def costs(x):\n  inner(x)\ndef inner(x):\n  costs(x)\n  CHECK"),
        ("java", "Fees.costs(2);", "src/test/java/Fees.java", "class Fees { static void costs(int x) { CHECK } }"),
        ("kotlin", "Fees.costs(2)", "src/test/java/Fees.java", "class Fees { static void costs(int x) { CHECK; } }"),
        ("csharp", "fee.Costs(2);", "UnitTests/More.cs", "static class More { static void Costs(this Fee f) { CHECK } }"),
        ("go", "costs(t, 2)", "more_test.go", "package fee\nfunc costs(t *testing.T, x int) {\nCHECK\n}"),
        ("bats", "costs 2\nrm -f x", "test/helper.bash", "costs() {\n:\nCHECK\n}"),
    ],
)  # fmt: skip
@pytest.mark.parametrize("checks", [True, False])
def test_a_helper_in_another_file_is_followed(project, language, body, helper_path, helper, checks):
    project.write(helper_path, helper.replace("CHECK", CHECKS[language] if checks else "") + "\n")
    path = write_tests(project, language, body)
    assert [one["rule"] for one in audited(project, path)["findings"]] == ([] if checks else ["no-assertion"])


def test_a_common_name_does_not_lead_to_a_far_helper(project):
    project.write("tool/src/test/kotlin/Build.kt", "class Build {\n fun invoke() { fail() }\n}\n")
    write_tests(project, "kotlin", "block.invoke()")
    assert found(project) == [("no-assertion", "warning")]


@pytest.mark.parametrize(
    ("path", "source", "rules"),
    [
        ("test_a.py", "class TestA(LibraryCase):\n  def test_a(self):\n    self.round_trip(1)", []),
        ("test_a.py", "class TestA(unittest.TestCase):\n  def test_a(self):\n    self.pay(1)", ["no-assertion"]),
        ("test_a.py", "from lib.testing import round_trip\ndef test_a():\n  round_trip(1)", []),
        ("test_a.py", "def assert_paid(x):\n  print(x)\ndef test_a():\n  assert_paid(1)", ["no-assertion"]),
        ("test_a.py", "def test_does_not_raise():\n  pay()", []),
        ("test_a.py", "@pytest.fixture\ndef test_bank():\n  return 1", []),
        ("ATest.java", "class ATest { @Test(expected = E.class) public void a() { pay(); } }", []),
        ("ATest.java", "class ATest { @AfterEach void paid() { verify(bank); } @Test void a() { pay(); } }", []),
        ("ATest.java", "@SpringBootTest class ATest { @Test void contextLoads() {} }", []),
        ("ATest.java", "class ATest extends TestCase { public void testA() { pay(); } }", ["no-assertion"]),
        ("ATest.java", "class ATest { @Test void a() { var x = bank.pay(); } class F { @Override int pay() { fail(); } } }", ["no-assertion"]),
        ("ATest.java", "class ATest extends Unseen { @Test void a() { assumeTrue(b); bank.pay(); } }", ["no-assertion"]),
        ("ATest.java", "class ATest { @After void z() { f.close(); } @Test void a() { pay(); } class F { void close() { fail(); } } }", ["no-assertion"]),
        ("ATests.cs", "class A { [TestCase(1, ExpectedResult = 2)] public int B(int x) => Fee(x); }", []),
        ("ATests.cs", "class A { [TestMethod, ExpectedException(typeof(E))] public void B() { Fee(0); } }", []),
        ("ASpec.kt", 'class A : FunSpec({\n context("c") {\n test("t") { pay() }\n}\n})', ["no-assertion"]),
        ("ASpec.kt", 'class A : FunSpec({\n test("t").config(timeout = 1) { pay() }\n})', ["no-assertion"]),
        ("a_test.go", 'package a\nfunc TestA(t *testing.T) {\nrequire.True(t, a)\nt.Run("b", func(t *testing.T) { pay() })\n}', ["no-assertion"]),
        ("a_test.go", "package a\nfunc TestMain(m *testing.M) { m.Run() }", []),
        ("a.bats", '@test "a" {\n if ((0x$a & 1)); then a; fi\n}\n@test "b" {\n run b\n}', ["unreadable-test", "no-assertion"]),
        ("a.bats", 'paid() {\n [ -f a ]\n}\n@test "a" {\n run paid\n}', ["no-assertion"]),
        ("test_a.py", "class TestA:\n  def paid(self):\n    assert a\n  def test_a(self):\n    later(self.paid)", []),
        ("ATest.kt", 'data class A(val a: Int) { fun b() = $$"${a}" }\nclass B { val c = 1 }\nfun d() = "d"', []),
        ("test_a.py", "class P(Protocol):\n  def assertEqual(self): ...\nclass TestA:\n  def test_a(self):\n    self.assertEqual(a, b)", []),
        ("test_a.py", "class Testable(Protocol):\n  def test_a(self): ...", []),
        ("a.bats", "pays() { # @test\n  run pay\n}", ["no-assertion"]),
    ],
)  # fmt: skip
def test_each_frameworks_ways(project, path, source, rules):
    project.write(path, source + "\n")
    assert [rule for rule, _ in found(project)] == rules


@pytest.mark.parametrize(
    ("language", "mark", "body"),
    [
        ("python", "@pytest.mark.skip(reason='later')\n", "pass"),
        ("python", "", "pytest.skip('later')"),
        ("java", "@Disabled\n", ""),
        ("kotlin", "@Ignore\n", ""),
        ("csharp", "[Ignore]\n", ""),
        ("go", "", 't.Skip("later")'),
        ("bats", "", "skip later"),
    ],
)
def test_a_skipped_test_is_left_out(project, language, mark, body):
    write_tests(project, language, body, CHECKS[language], before=mark)
    document = audited(project)
    assert (document["findings"], document["summary"]["tests"]) == ([], 1)


@pytest.mark.parametrize("language", FILES)
def test_the_same_code_twice(project, language):
    comment = "#" if language in ("python", "bats") else "//"
    check = CHECKS[language]
    write_tests(project, language, check, check.replace("2", "3"), f"{check} {comment} again")
    (finding,) = audited(project)["findings"]
    assert (finding["rule"], finding["test"].endswith("adds")) == ("duplicate-test", True)


def test_the_same_name_twice_and_the_same_code_on_other_rows(project):
    rows = "@pytest.mark.parametrize('x', [{}])\ndef test_{}(x):\n  assert fee(x)\n"
    project.write("test_fee.py", rows.format(1, "small") + rows.format(2, "large") + rows.format(3, "small"))
    (finding,) = audited(project)["findings"]
    assert (finding["line"], "same title" in finding["message"]) == (7, True)


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.bats", '# bats test_tags=bats:focus\n@test "a" {\n a\n}\n@test "b" {\n b\n}'),
        ("test_a.py", "@pytest.mark.only\ndef test_a():\n  assert a\ndef test_b():\n  assert b"),
        ("ASpec.kt", 'class A : StringSpec({\n "f:a" { a shouldBe 1 }\n "b" { b shouldBe 1 }\n "!c" { }\n})'),
        ("a_test.go", 'package a\nvar _ = Describe("d", func() {\nFIt("a", func() { Expect(a).To(X) })\nIt("b", func() { Expect(b).To(X) })\n})'),
    ],
)  # fmt: skip
def test_a_focused_test(project, path, source):
    project.write(path, source + "\n")
    (finding,) = audited(project)["findings"]
    assert (finding["rule"], finding["severity"], "1 other test" in finding["message"]) == (
        "focused-test",
        "error",
        True,
    )


@pytest.mark.parametrize("language", FILES)
def test_an_allow_comment_holds_for_one_test(project, language):
    allow = f"{'#' if language in ('python', 'bats') else '//'} slicedrift-allow: no-assertion\n"
    nothing = {"python": "pass", "bats": "true"}.get(language, "")
    write_tests(project, language, nothing, allow + nothing, nothing, before=allow)
    assert [one["test"][-4:] for one in audited(project)["findings"]] == ["adds"]


def test_the_severity_can_be_set(project):
    write_tests(project, "go", "fee(1)")
    project.write("slicedrift.toml", '[severity]\nno-assertion = "error"\n')
    assert found(project) == [("no-assertion", "error")]


@pytest.mark.parametrize("language", FILES)
def test_a_file_as_windows_saves_it(project, language):
    path = write_tests(project, language, CHECKS[language], CHECKS[language], names=("größe", "rounds"))
    clean = audited(project)
    project.write(path, (project.root / path).read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-16"))
    assert clean["findings"] and audited(project) == clean


def test_an_empty_test_with_a_teardown_is_not_said_to_be_unable_to_fail(project):
    write_tests(project, "java", "", after="@AfterEach void end() { session.finish(); }\n")
    (finding,) = audited(project)["findings"]
    assert "only the code around it can fail" in finding["message"]


def test_a_least_score_is_not_met_by_files_that_are_not_read(project):
    project.write("spec/fee_spec.rb", "it('doubles') { }")
    assert [project.run("audit", *options)[0] for options in ((), ("--min-score", "80"))] == [0, 2]
