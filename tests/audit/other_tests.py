"""Test files in each of the other languages, from the bodies of their tests."""

import textwrap

FILES = {
    "python": ("tests/test_fee.py", "{}", "def test_{name}(self):\n{body}\n"),
    "java": ("src/test/java/FeeTest.java", "class FeeTest {{\n{}}}\n", "@Test void {name}() {{\n{body}\n}}\n"),
    "kotlin": ("src/test/kotlin/FeeTest.kt", "class FeeTest {{\n{}}}\n", "@Test fun {name}() {{\n{body}\n}}\n"),
    "csharp": ("UnitTests/Fee.cs", "class FeeTests {{\n{}}}\n", "[Fact] public void {name}() {{\n{body}\n}}\n"),
    "go": ("fee_test.go", "package fee\n{}", "func Test_{name}(t *testing.T) {{\n{body}\n}}\n"),
    "bats": ("test/fee.bats", "{}", '@test "{name}" {{\n{body}\n}}\n'),
}
CHECKS = {
    "python": "assert fee(1) == 2",
    "java": "assertEquals(2, fee(1));",
    "kotlin": "assertEquals(2, fee(1))",
    "csharp": "Assert.Equal(2, Fee(1));",
    "go": 'if fee(1) != 2 { t.Error("fee") }',
    "bats": 'run fee 1\n[ "$output" = 2 ]',
}


def write_tests(project, language, *bodies, before="", after="", names=("doubles", "rounds", "adds", "caps")):
    """`before` stands right above the first test, and `after` below the last."""
    path, file, test = FILES[language]
    tests = [
        test.format(name=name, body=textwrap.indent(body, "  ")) for name, body in zip(names, bodies, strict=False)
    ]
    project.write(path, file.format(before + "".join(tests) + after + "\n"))
    return path
