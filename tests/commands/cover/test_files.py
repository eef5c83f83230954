"""The log, the settings, and coverage reports."""

import codecs
import tomllib

import pytest

from slicedrift.commands.cover.cover_settings import save_commands
from slicedrift.commands.cover.journal import AttemptStatus, Journal, cell
from slicedrift.toolchain.coverage_reports import read_coverage
from slicedrift.toolchain.programs import CannotRun
from slicedrift.toolchain.suite_commands import SuiteCommands


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("=1+1", "'=1+1"),
        (" +1", "'+1"),
        ("-1", "'-1"),
        ("@A1", "'@A1"),
        ('"=1', "'\"=1"),
        ("a\t=1\n=2", "a\\t=1\\n=2"),
        ("a;=1,=2", "a; =1, =2"),
    ],
)
def test_no_cell_is_a_formula(text, safe):
    assert cell(text) == safe


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_log_that_a_spreadsheet_saved_is_gone_on_with(tmp_path, encoding):
    Journal(tmp_path).add("a.ts", "", 'a.ts:1 throw "é"', 1, 1, AttemptStatus.NO_GAIN, "")
    file = tmp_path / "results.tsv"
    saved = file.read_text(encoding="utf-8").replace('a.ts:1 throw "é"', '"a.ts:1 throw ""é"""').replace("\n", "\r\n")
    file.write_bytes(saved.encode(encoding))
    assert Journal(tmp_path).has_tried("a.ts", 'a.ts:1 throw "é"')
    Journal(tmp_path).add("a.ts", "", "a.ts:2", 1, 2, AttemptStatus.KEPT, "")
    assert [row.iteration for row in Journal(tmp_path).earlier] == ["1", "2"]


COMMANDS = SuiteCommands("node", 'run "é"', "cover", "lcov.info", 600)
ADDED = 'test-command = "run \\"é\\""\ncoverage-command = "cover"\ncoverage-report = "lcov.info"\n'


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("bom", "encoding"), [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be")]
)
def test_init_keeps_the_comments_order_line_ends_and_encoding_of_the_settings(tmp_path, line_end, bom, encoding):
    def as_saved(text):
        return bom + text.replace("\n", line_end).encode(encoding)

    start = "# Café\n[cover] # ours\n"
    rest = 'time-limit = 90 # slow\nrunner = "jest"\n\n# What fails CI\n[severity]\nany-error = "off"\n'
    file = tmp_path / "slicedrift.toml"
    file.write_bytes(as_saved(start + rest))
    assert save_commands(tmp_path, COMMANDS) and file.read_bytes() == as_saved(start + ADDED + rest)
    assert not save_commands(tmp_path, COMMANDS)


@pytest.mark.parametrize("old", ["", "# ours", "cover.time-limit = 90\n", "cover = { time-limit = 90 }\n"])
def test_init_adds_to_settings_in_any_form(tmp_path, old):
    file = tmp_path / "slicedrift.toml"
    file.write_text(old)
    save_commands(tmp_path, COMMANDS)
    assert tomllib.loads(file.read_text())["cover"] == tomllib.loads(old).get("cover", {}) | COMMANDS.settings


def test_a_report_in_utf16_is_read(tmp_path):
    (tmp_path / "lcov.info").write_text("SF:é.ts\r\nDA:1,0\r\n", encoding="utf-16")
    assert read_coverage(tmp_path.resolve(), "lcov.info").missed_lines("é.ts") == [1]


def test_lcov_records_of_one_file_are_merged(tmp_path):
    records = [
        "SF:a.ts\nDA:1,1\nDA:2,0\nBRDA:2,0,0,-\nBRDA:2,0,1,0",
        f"SF:{tmp_path}/a.ts\nDA:3,0\nDA:2,4\nBRDA:2,0,1,1",
    ]
    (tmp_path / "lcov.info").write_text("\nend_of_record\n".join(records))
    coverage = read_coverage(tmp_path.resolve(), "lcov.info")
    assert coverage.totals(["a.ts"]) == ((2, 3), (1, 2)) and coverage.missed_lines("a.ts") == [3]


@pytest.mark.parametrize("content", ['{"total": {"lines": {}}}', "<coverage/>"])
def test_another_format_is_named(tmp_path, content):
    (tmp_path / "report").write_text(content)
    with pytest.raises(CannotRun, match="report is neither lcov nor Istanbul"):
        read_coverage(tmp_path, "report")
