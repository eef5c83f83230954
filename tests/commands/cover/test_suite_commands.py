"""The commands that run the suite: how they are written, and what their output says."""

import subprocess

import pytest

from slicedrift.cli.scope import Scope
from slicedrift.toolchain import programs, shell_words
from slicedrift.toolchain.npm_package import NpmPackage
from slicedrift.toolchain.suite_commands import discover_commands
from slicedrift.toolchain.suite_output import found_no_test, ran_no_test


def commands_of(root):
    return discover_commands(NpmPackage(Scope((), root, None).one_project()[0]), "node")


@pytest.mark.parametrize(
    ("word", "on_windows"),
    [
        ("src/é.test.ts", "src/é.test.ts"),
        ("my tests/[id]/a.ts", '"my tests/[id]/a.ts"'),
        ("R&D/(it's)^*.ts", '"R&D/(it\'s)^*.ts"'),
        ("R&D/$id.ts", '"R&D/$id.ts"'),
        ('tsc && node "a b.js"', '"tsc && node \\"a b.js\\""'),
    ],
)
def test_a_word_is_quoted_for_each_shell(monkeypatch, word, on_windows):
    assert subprocess.check_output(f"printf %s {shell_words.quoted(word)}", shell=True, text=True) == word
    monkeypatch.setattr(shell_words, "IS_WINDOWS", True)
    assert shell_words.quoted(word) == on_windows


@pytest.mark.parametrize(("is_windows", "shell"), [(False, " sh -c '"), (True, ' npx -c "')])
def test_a_script_of_several_programs_runs_under_c8(bikes, monkeypatch, is_windows, shell):
    """`sh` reads the form for Windows too, so both are run."""
    monkeypatch.setattr(shell_words, "IS_WINDOWS", is_windows)
    bikes.set_up().write("package.json", {"scripts": {"test": 'echo "a b" && node --import tsx src/Rent.test.ts'}})
    commands = commands_of(bikes.root)
    assert shell in commands.coverage_command and commands.coverage_runs_the_suite
    code, output = programs.run(commands.coverage_command, bikes.root)
    assert code == 0 and "a b\n" in output
    assert "SF:src/Rent.ts" in (bikes.root / commands.coverage_report).read_text()


@pytest.mark.parametrize(("version", "named"), [("v20.11.0", '"[id]/a.test.js"'), ("v22.1.0", '"[[]id]/a.test.js"')])
def test_brackets_are_escaped_for_a_node_that_takes_globs(tmp_path, monkeypatch, version, named):
    (tmp_path / "[id]").mkdir()
    (tmp_path / "[id]/a.test.js").touch()
    (tmp_path / "node").write_text(f"#!/bin/sh\necho {version}\n")
    (tmp_path / "node").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    assert commands_of(tmp_path).test_command == f"node --test {named}"


@pytest.mark.parametrize("runner", ["node", "vitest"])
def test_a_path_with_brackets_and_spaces(bikes, runner):
    bikes.set_up(runner=runner).write("package.json", {"type": "module"})
    (bikes.root / "src").rename(bikes.root / "[id] & co")
    bikes.commit()
    code, output = bikes.run("cover")
    assert (code, bikes.statuses()) == (0, ["kept"]), output


@pytest.mark.parametrize(
    "script", ["tsx --test other/*.test.ts", "cd .git/refs && node --test", "vitest run other", "jest other"]
)
def test_a_suite_that_finds_none_of_the_tests_is_refused(bikes, script):
    bikes.set_up().write("package.json", {"type": "module", "scripts": {"test": script}})
    bikes.commit()
    code, output = bikes.run("cover")
    assert code == 2 and f"the suite ran no test: `{script}` finds none" in output, output
    assert bikes.ask_git("branch", "--format=%(refname:short)") == "main"


def test_a_suite_that_skips_every_test_is_said_to_run_none(bikes):
    bikes.set_up().write(bikes.test_file, bikes.tests().replace("  it(", "  it.skip("))
    bikes.commit()
    code, output = bikes.run("cover", "--max-iterations", "1")
    assert (code, bikes.statuses()) == (0, ["kept"]) and "The suite ran no test." in output


@pytest.mark.parametrize(
    ("output", "found_none", "ran_none"),
    [
        ("# tests 0\n# pass 0\n", True, True),
        ("# tests 0\n# pass 0\n# tests 10\n# pass 10\n", False, False),
        ("      Tests  2 skipped (2)\n", False, True),
        ("      Tests  1 passed | 2 skipped (3)\n", False, False),
        ("Tests:       2 skipped, 2 total\n", False, True),
        ("Tests:       2 skipped, 1 passed, 3 total\n", False, False),
        ("  0 passing (1ms)\n  2 pending\n", False, True),
        ("  10 passing (1ms)\n", False, False),
    ],
)
def test_what_a_summary_says(output, found_none, ran_none):
    assert (found_no_test(output), ran_no_test(output)) == (found_none, ran_none)
