"""The log, and coverage reports."""

import pytest

from slicedrift.commands.cover.coverage import read_coverage
from slicedrift.commands.cover.journal import Journal, Status, cell
from slicedrift.toolchain.programs import CannotRun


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_log_that_a_spreadsheet_saved_is_gone_on_with(tmp_path, encoding):
    Journal(tmp_path).add("a.ts", "", 'a.ts:1 throw "é"', 1, 1, Status.NO_GAIN, "")
    file = tmp_path / "results.tsv"
    saved = file.read_text(encoding="utf-8").replace('a.ts:1 throw "é"', '"a.ts:1 throw ""é"""').replace("\n", "\r\n")
    file.write_bytes(saved.encode(encoding))
    assert Journal(tmp_path).has_tried("a.ts", 'a.ts:1 throw "é"')
    Journal(tmp_path).add("a.ts", "", "a.ts:2", 1, 2, Status.KEPT, "")
    assert [row.iteration for row in Journal(tmp_path).earlier] == ["1", "2"]


def test_lcov_records_of_one_file_are_merged(tmp_path):
    records = [
        "SF:a.ts\nDA:1,1\nDA:2,0\nBRDA:2,0,0,-\nBRDA:2,0,1,0",
        f"SF:{tmp_path}/a.ts\nDA:3,0\nDA:2,4\nBRDA:2,0,1,1",
    ]
    (tmp_path / "lcov.info").write_text("\nend_of_record\n".join(records))
    coverage = read_coverage(tmp_path.resolve(), "lcov.info")
    assert coverage.tally(["a.ts"]) == ((2, 3), (1, 2)) and coverage.missed_lines("a.ts") == [3]


@pytest.mark.parametrize("content", ['{"total": {"lines": {}}}', "<coverage/>"])
def test_another_format_is_named(tmp_path, content):
    (tmp_path / "report").write_text(content)
    with pytest.raises(CannotRun, match="report is neither lcov nor Istanbul"):
        read_coverage(tmp_path, "report")
