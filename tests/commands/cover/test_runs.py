"""A run's life in a real repository: what it needs, what it keeps, and how it ends."""

import signal
import tomllib

import pytest

from tests.tools.processes import wait_until, working_in

THREE_RULES = """if (data.hours > 24) throw new Error('Rental is too long');
  if (data.hours < 1) throw new Error('Rental is too short');
  if (data.hours === 13) throw new Error('=HYPERLINK("x")\\t13 is unlucky');"""
FILES = "import { appendFileSync, readFileSync } from 'node:fs';"
IN_A_TEST = "process.argv[1].endsWith('.test.ts')"


def test_a_dirty_tree_is_refused(bikes):
    bikes.set_up().write("notes.txt", "mine")
    assert bikes.run("cover") == (2, "slicedrift: the work tree is not clean: commit or stash notes.txt\n")
    assert bikes.ask_git("branch", "--format=%(refname:short)") == "main"


def test_a_red_suite_is_refused(bikes):
    code, output = bikes.set_up("if (data.hours) return [];").run("cover")
    assert code == 2 and "the suite does not pass" in output
    assert "three hours" in (bikes.root / "run.log").read_text()
    assert bikes.ask_git("branch", "--format=%(refname:short)") == "main" and bikes.is_clean()


@pytest.mark.parametrize("name", ["results.tsv", "run.log"])
def test_somebody_elses_file_is_not_written_over(bikes, name):
    file = bikes.set_up().write(name, "my\tdata\n")
    code, output = bikes.run("cover")
    assert code == 2 and name in output and file.read_text() == "my\tdata\n"


def test_each_kept_test_is_one_commit_on_a_free_branch_and_a_later_run_goes_on(bikes):
    bikes.set_up(THREE_RULES)
    bikes.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n").chmod(0o755)
    for taken in ("autotest/rules", "autotest/rules-2"):
        bikes.git("branch", taken)
    code, output = bikes.run("cover", "--tag", "rules", "--max-iterations", "2")
    assert code == 0 and "2 iterations: 2 kept." in output, output
    assert bikes.ask_git("branch", "--show-current") == "autotest/rules-3"
    assert bikes.ask_git("log", "--format=", "--name-only", "main..").split() == [bikes.test_file] * 2
    assert "Coverage of src/Rent.ts: lines " in bikes.ask_git("log", "-1") and bikes.is_clean()

    assert "nothing more is reachable" in bikes.run("cover")[1]
    rows = bikes.rows()
    assert [(row["iteration"], row["status"]) for row in rows] == [("1", "kept"), ("2", "kept"), ("3", "kept")]
    assert float(rows[0]["coverage_before"]) < float(rows[-1]["coverage_after"]) == 100
    assert all(f"hours: {hours} }}" in bikes.tests() for hours in (25, 0, 13))
    assert "it('spec: Rent - refuses when the rental is too long'" in bikes.tests()
    assert bikes.tests().count("// RECORDED from the code") == 3


def test_a_flaky_candidate_is_discarded(bikes, tmp_path):
    counter = str(tmp_path / "runs")
    every_third = f"{IN_A_TEST} && !process.env.NODE_V8_COVERAGE && (appendFileSync('{counter}', '.'), readFileSync('{counter}').length % 3 === 0)"
    bikes.set_up(f"if (data.hours > 24) throw new Error({every_third} ? 'Other' : 'Too long');", top=FILES)
    before = bikes.tests()
    bikes.run("cover", prelude="")
    assert bikes.statuses() == ["flaky"] and "run 3 of 5 failed" in bikes.rows()[0]["reason"]
    assert bikes.tests() == before and bikes.is_clean()


def test_a_test_that_breaks_another_is_discarded(bikes):
    rule = "if (data.hours > 24) { seen.push(1); throw new Error('Too long'); }"
    bikes.set_up(rule, "node", top="export const seen: number[] = [];")
    check = "import { seen } from './Rent';\ndescribe('Later', () => { after(() => { if (seen.length) process.exitCode = Number(!!process.env.NODE_V8_COVERAGE) }); it('waits', () => {}) });"
    bikes.write(bikes.test_file, bikes.tests().replace("{ describe,", "{ after, describe,") + check)
    bikes.commit()
    bikes.run("cover")
    assert bikes.statuses() == ["broke_existing"] and bikes.is_clean()


def test_a_target_rests_after_three_discards_and_a_later_run_tries_the_rest(bikes):
    rules = "\n".join(
        f"if (data.hours === {hours}) throw new Error(`No {hours} ${{{IN_A_TEST}}}`);" for hours in (10, 20, 30, 40)
    )
    output = bikes.set_up(rules).run("cover")[1]
    assert bikes.statuses() == ["test_failed"] * 3 and "src/Rent.ts rests" in output
    bikes.run("cover")
    assert len({row["code_path_tested"] for row in bikes.rows()}) == len(bikes.rows()) == 4


def test_a_test_that_the_suite_does_not_run_gains_nothing(bikes):
    bikes.set_up().write("slicedrift.toml", '[cover]\ntest-command = "node --import tsx --test other.test.ts"\n')
    bikes.write("other.test.ts", "import './src/Rent';")
    bikes.commit()
    bikes.run("cover")
    assert set(bikes.statuses()) == {"no_gain"} and bikes.is_clean()
    assert "does the suite run src/Rent.test.ts?" in bikes.rows()[0]["reason"]


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_run_that_is_ended_in_mid_test_leaves_nothing_behind(bikes, tmp_path, sent, code):
    stall = tmp_path / "stall"
    stall.touch()
    top = f"import {{ existsSync, writeFileSync }} from 'node:fs';\nconst stall = () => {{ if ({IN_A_TEST}) writeFileSync('{stall}.reached', ''); while ({IN_A_TEST} && existsSync('{stall}')); }};"
    before = bikes.set_up("if (data.hours > 24) { stall(); throw new Error('Too long'); }", top=top).tests()
    with bikes.start("cover") as process:
        wait_until((tmp_path / "stall.reached").exists)
        assert bikes.tests() != before
        process.send_signal(sent)
        assert process.wait(60) == code
    wait_until(lambda: not working_in(bikes.root))
    assert bikes.tests() == before and bikes.is_clean()
    stall.unlink()
    assert bikes.run("cover")[0] == 0 and bikes.statuses() == ["kept"]


def test_a_commit_ends_with_a_run_that_is_killed(bikes, tmp_path):
    before = bikes.set_up().tests()
    signer = bikes.write(".git/signer", f"#!/bin/sh\ntouch '{tmp_path}/signing'\nsleep 300\n")
    signer.chmod(0o755)
    bikes.git("config", "gpg.program", str(signer))
    bikes.git("config", "commit.gpgsign", "true")
    commit = f"""from pathlib import Path; from slicedrift.commands.cover.worktree import Worktree
worktree = Worktree(Path.cwd())
with worktree.held():
    worktree.try_out('{bikes.test_file}', b'new'); worktree.commit('{bikes.test_file}', 'Test')"""
    with bikes.start(prelude=commit) as process:
        wait_until((tmp_path / "signing").exists)
        process.kill()
    wait_until(lambda: not working_in(bikes.root))
    assert bikes.tests() == before and bikes.is_clean() and bikes.ask_git("log", "--format=%s") == "Work"


@pytest.mark.parametrize("is_edited", [False, True])
def test_after_a_power_cut_the_next_run_undoes_only_its_own_change(bikes, is_edited):
    before = bikes.set_up().tests()
    cut = f"from pathlib import Path; from slicedrift.commands.cover.worktree import Worktree; import os\nWorktree(Path.cwd()).try_out('{bikes.test_file}', b'half'); os._exit(0)"
    bikes.run(prelude=cut)
    if is_edited:
        bikes.write(bikes.test_file, "mine")
    code, _ = bikes.run("cover", "--time", "0s")
    assert (code, bikes.tests()) == ((2, "mine") if is_edited else (0, before))


def test_init_shows_and_saves_what_it_found_and_keeps_the_rest(bikes):
    old = '# ours\n[cover]\ntime-limit = 90\n\n[severity]\nany-error = "off"\n'
    file = bikes.set_up(runner="node").write("slicedrift.toml", old)
    code, output = bikes.run("cover", "--init")
    assert code == 0 and "src/Rent.ts (decider)" in output
    saved = file.read_text()
    assert tomllib.loads(saved)["cover"].keys() == {
        "runner",
        "test-command",
        "coverage-command",
        "coverage-report",
        "time-limit",
    }
    assert all(line in saved for line in old.splitlines())
    bikes.run("cover", "--init")
    assert file.read_text() == saved


@pytest.mark.parametrize(
    ("runner", "hidden"),
    [
        ("node", ["c8"]),
        ("mocha", []),
        ("vitest", ["tsx", "typescript"]),
        ("jest", ["tsx"]),
        ("jest", ["tsx", "typescript", "vite"]),
    ],
)
def test_each_runner_and_each_way_of_loading_typescript(bikes, tmp_path, runner, hidden):
    for link in (tmp_path / "node_modules", bikes.root / "node_modules"):
        real = link.resolve()
        link.unlink()
        link.mkdir()
        for package in (one for one in real.iterdir() if one.name not in hidden):
            (link / package.name).symlink_to(package)
    bikes.write("src/limits.ts", "export enum Limit { Hours = 24 }")
    two_refusals = "if (data.hours > Limit.Hours) throw new Error(['Too long', 'Days'][Number(data.hours > 48)]);"
    bikes.set_up(two_refusals, runner, top="import { Limit } from './limits';")
    if runner == "jest":
        bikes.write(
            "package.json",
            {"scripts": {"test": "jest"}, "jest": {"transformIgnorePatterns": ["node_modules/(?!uuid/)"]}},
        )
        bikes.write(
            "babel.config.json",
            {"presets": ["@babel/preset-typescript"], "plugins": ["@babel/plugin-transform-modules-commonjs"]},
        )
        bikes.commit()
    code, output = bikes.run("cover")
    assert (code, bikes.statuses()) == (0, ["kept", "kept"]), output
    assert bikes.rows()[0]["code_path_tested"].startswith("src/Rent.ts:8:")
    assert "hours: 25" in bikes.tests() and "hours: 49" in bikes.tests()
