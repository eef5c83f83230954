import json
import os
import pty
import re
import signal
import subprocess
from contextlib import suppress

import pytest

import slicedrift
from slicedrift.core.rules import RULES
from slicedrift.core.schemas import load_schema
from slicedrift.core.settings import Settings
from tests.support.cinema import (
    BOOK,
    BOOK_TEST,
    OPENED,
    PLANNED,
    PROGRAMME_TEST,
    book_design,
    booking,
    books,
    deciders,
    lists,
    refusal,
    refuses,
    views,
)


@pytest.fixture
def drifting(project):
    specs = booking("s1", "two seats", "2", "20"), booking("s2", "doors shut"), refusal("s3", "too many", "99")
    project.model(book_design(*specs, refusal("s4", "too late")))
    tests = (
        books("two seats"),
        books("doors shut", given=f"{PLANNED}, {OPENED}"),
        refuses("a crowd", 99),
        refuses("none", 0),
    )
    project.write(BOOK_TEST, deciders(*tests))
    return project


CHECK = """\
Book Seats  Box Office
  error changed-spec  src/BookSeats/BookSeats.test.ts:6
    The test 'two seats' departs from its spec: Seats booked.price is 20 in the design and 18.5 in the test.
            design            | test
      given Screening planned | Screening planned
                              |   screeningId: s1
      when  Book Seats        | Book Seats
              seats: 2        |   seats: 2
                              |   screeningId: s1
      then  Seats booked      | Seats booked
    !         price: 20       |   price: 18.5
                              |   screeningId: s1
                              |   seats: 2
    Next: Decide which side is right, and change the other.
  error changed-spec  src/BookSeats/BookSeats.test.ts:7
    The test 'doors shut' departs from its spec: `given` is Screening planned in the design and Screening planned, Doors
    opened in the test.
            design            | test
      given Screening planned | Screening planned
                              |   screeningId: s1
    !       -                 | Doors opened
                              |   screeningId: s1
      when  Book Seats        | Book Seats
                              |   screeningId: s1
                              |   seats: 2
      then  Seats booked      | Seats booked
                              |   screeningId: s1
                              |   seats: 2
                              |   price: 18.5
    Next: Decide which side is right, and change the other.
  error undesigned-test  src/BookSeats/BookSeats.test.ts:9
    The design lacks the test 'none'.
    given nothing | when Book Seats | then an error
    Next: The untested spec 'too late' has the same steps: if it is this one, put `// @spec s4` above the test. If not,
          add the test to the board.
  warning untested-spec  .slices/Box Office/bookseats/slice.json:165
    No test covers the spec 'too late'.
    given nothing | when Book Seats | then an error
    Next: Write one, or pin an existing test with `// @spec s4`.

3 slices, 1 of 4 scenarios in sync (1 confirmed): 3 errors, 1 warning, 1 note (--verbose shows notes).
"""


def test_check_as_people_see_it(drifting):
    assert drifting.run("check") == (1, CHECK)


def test_notes_appear_only_on_request(drifting):
    assert "other-title" not in CHECK and "other-title" in drifting.run("check", "--verbose")[1]


@pytest.mark.parametrize("level, code", [("error", 0), ("warning", 0), ("note", 1), ("never", 0)])
def test_fail_on(project, level, code):
    project.model(book_design(refusal("s1", "too many", "99")))
    project.write(BOOK_TEST, deciders(refuses("a crowd", 99)))
    assert project.run("check", "--fail-on", level)[0] == code


def test_severities_come_from_the_settings(drifting):
    drifting.write("slicedrift.toml", "[severity]\nchanged-spec = 'off'\nundesigned-test = 'warning'\n")
    code, output = drifting.run("check")
    assert code == 0 and "changed-spec" not in output and "warning undesigned-test" in output


def test_analyze_says_what_it_did_and_what_would_change(drifting):
    code, output = drifting.run("analyze", "--exit-code")
    assert code == 1 and f"created {BOOK}/code-slice.json (3 specs of drift)\n  + two seats\n" in output
    assert f"git add -- '{BOOK}/code-slice.json'" in output
    drifting.write(BOOK_TEST, deciders(refuses("none", -1)))
    output = drifting.run("analyze", "--dry-run")[1]
    assert "  - two seats\n" in output and "  ~ none\n      when 1 (Book Seats), seats: '0' becomes '-1'\n" in output


@pytest.mark.parametrize(
    "arguments", [["analyze", "--dry-run", "--exit-code", BOOK_TEST], ["check", "src", "--verbose"]]
)
def test_what_hooks_run_loads_nothing_that_only_other_commands_need(drifting, arguments):
    libraries = ["rich", "jsonschema", "deepdiff", "jinja2", "yaml", "multiprocessing"]
    layers = [f"slicedrift.{layer}" for layer in ("commands", "llm", "codegen", "toolchain", "audit", "history.replay")]
    without_them = f"import sys; sys.modules.update(dict.fromkeys({libraries + layers}))"
    assert drifting.run(*arguments, prelude=without_them) == drifting.run(*arguments, "--jobs=1")


def test_analyze_does_not_load_the_comparison_of_source(drifting):
    without_it = "import sys; sys.modules['slicedrift.drift.source.compared'] = None"
    assert drifting.run("analyze", "--dry-run", prelude=without_it) == drifting.run("analyze", "--dry-run")


def on_terminal(project, *arguments, **options):
    screen, end = pty.openpty()
    with project.start(*arguments, stdout=end, stderr=end, **options):
        os.close(end)
        printed = b""
        with suppress(OSError):
            while chunk := os.read(screen, 4096):
                printed += chunk
    os.close(screen)
    return printed.decode()


@pytest.mark.parametrize("no_color, has_colour", [("", True), ("1", False)])
def test_colour_only_on_a_terminal_that_wants_it(drifting, no_color, has_colour):
    printed = on_terminal(drifting, "check", env={"NO_COLOR": no_color, "TERM": "xterm"})
    assert ("\x1b[31merror\x1b[0m" in printed, "\x1b" in printed) == (has_colour, has_colour)


def test_a_long_run_shows_a_progress_bar(drifting):
    at_once = "from slicedrift.cli import console; console._QUIET_SECONDS = -1"
    assert "Reading tests" in on_terminal(drifting, "check", prelude=at_once, env={"TERM": "xterm"})
    assert "Reading tests" not in drifting.run("check", prelude=at_once)[1]


def test_explain_a_test(drifting):
    output = " ".join(drifting.run("explain", f"{BOOK_TEST}:8")[1].split())
    assert "a crowd given nothing when BookSeats {screeningId: s1, seats: 99} then an error" in output
    assert "because its file is called BookSeats" in output and "'too many' (id s3), in pass 3" in output
    assert "two seats" not in output
    assert "no title, error text or value shows" in " ".join(drifting.run("explain", f"{BOOK_TEST}:9")[1].split())


def test_explain_tests_with_no_scenario_in_another_language(drifting):
    drifting.write("src/test/java/LogTest.java", "class LogTest { @Disabled @Test void a() {}\n@Test void b() {} }")
    results = re.findall(r"result +(.*)", drifting.run("explain", "src/test/java/LogTest.java")[1])
    assert results == ["skipped", "no scenario: the test has no given/when/then in a style that is read"]


def test_explain_shows_a_number_of_rows_that_no_spec_is_held_against(project):
    project.write(PROGRAMME_TEST, views(lists("all", check="expect(await rows()).toHaveLength(7)")))
    assert re.search(r"then .*\(7 rows\)", project.run("explain", PROGRAMME_TEST)[1])


def test_explain_a_rule_and_list_them(project):
    output = " ".join(project.run("explain", "changed-spec")[1].split())
    assert all(text in output for text in RULES["changed-spec"][2:])
    assert re.findall(r"^\S+", project.run("explain")[1], re.MULTILINE) == list(RULES)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["explain", "changed-spek"], "Did you mean 'changed-spec'?"),
        (["explain", f"{BOOK_TEST}:1"], "Its tests start at: 6, 7, 8, 9."),
        (["check", "--output", f"{BOOK}/slice.json"], "design file"),
        (["check", "--output", ".slices/index.json"], "design file"),
        (["check", "--output", "src"], "src cannot be written"),
        (["check", "--update-baseline", "--since", "main"], "cannot be used with --since"),
        (["analyze", "--dry-run", "--require-staged"], "needs a git repository"),
        (["report", "--history", "soon"], "such as 30d"),
        (["report", "--source-url", "javascript:alert(1)"], "https://"),
    ],
)
def test_bad_usage_names_the_cause_and_writes_nothing(drifting, arguments, cause):
    before = drifting.other_files()
    code, output = drifting.run(*arguments)
    assert code == 2 and cause in output
    assert drifting.other_files() == before


def test_output_goes_to_the_file_and_the_exit_code_stays(drifting):
    with drifting.start("check", "--format", "json", "--output", "out/findings.json") as process:
        assert (process.communicate()[0], process.returncode) == (b"", 1)
    assert json.loads((drifting.root / "out/findings.json").read_bytes())["summary"]["errors"] == 3


def test_version_and_help(project):
    assert project.run("--version") == (0, f"slicedrift {slicedrift.__version__}\n")
    for command in ("analyze", "check", "explain", "extract", "report", "generate", "audit"):
        assert f"Examples:\n    slicedrift {command}" in project.run(command, "--help")[1]


def test_the_schema_of_the_settings_names_them_all():
    assert set(load_schema("settings")["properties"]) == {name.replace("_", "-") for name in Settings._fields}


def test_watch_runs_again_on_each_save_and_outlives_bad_settings(project):
    def next_run():
        lines = []
        while "Watching" not in (line := process.stdout.readline().decode()):
            assert line, lines
            lines.append(line)
        return "".join(lines)

    project.model()
    project.write(BOOK_TEST, deciders())
    with project.start(
        "analyze", "--watch", stderr=subprocess.STDOUT, prelude="import signal; signal.alarm(120)"
    ) as process:
        try:
            next_run()
            for path, content, expected in [
                (BOOK_TEST, deciders(refuses("new")), "created"),
                ("slicedrift.toml", "dialec", "slicedrift.toml"),
                ("slicedrift.toml", "", "unchanged"),
                (f"{BOOK}/slice.json", book_design(refusal("s1", "new")), "removed"),
            ]:
                project.write(path, content)
                while expected not in next_run():
                    pass  # one save may be seen in two parts
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert project.written() == {}
