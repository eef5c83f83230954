"""The other files that users keep from 0.1.0 open whole."""

import shutil
from datetime import UTC, datetime

import pytest

from slicedrift.commands.cover.chain_text import RECORDED
from slicedrift.commands.cover.journal import Journal
from slicedrift.llm import ledger
from slicedrift.llm.endpoint import Endpoint
from tests.emmett.reading import line, read_file
from tests.released.stored import RELEASED
from tests.support.cinema import BOOK_TEST

BASELINE = "slicedrift.baseline"


def keep(project, *names):
    for name in names:
        source = RELEASED / name
        (shutil.copytree if source.is_dir() else shutil.copy)(source, project.root / name)


def test_a_baseline_of_version_1_accepts_all_that_it_did(cinema):
    keep(cinema, BASELINE)
    cinema.analyze()
    result = cinema.check()
    assert (len(result.known), result.findings) == (11, [])


def test_it_matches_by_fingerprint_until_it_is_written_anew(cinema):
    keep(cinema, BASELINE)
    source = (cinema.root / BOOK_TEST).read_text()
    cinema.write(BOOK_TEST, source.replace("when(book(0))", "when(book(-1))"))
    assert not cinema.check().fails()
    cinema.run("check", "--prune-baseline")
    assert (cinema.root / BASELINE).read_bytes() == (RELEASED / BASELINE).read_bytes()
    cinema.run("check", "--update-baseline")
    assert "version 2" in (cinema.root / BASELINE).read_text() and not cinema.check().fails()
    cinema.write(BOOK_TEST, source)
    assert [finding.test for finding in cinema.findings("undesigned-test")] == ["spec: no seats"]


def test_the_settings(cinema):
    keep(cinema, "slicedrift.toml")
    settings = cinema.check().judgements[0].project.settings
    assert (settings.cover["runner"], settings.llm["input-price"], list(settings.exclude)) == ("node", 10, ["old/"])
    assert settings.severity == {"other-title": "warning"}


def test_a_report_counts_as_ours(cinema):
    keep(cinema, "report")
    assert cinema.run("report", "--out", "report")[0] == 0
    assert (cinema.root / "report/report.json").read_bytes() != (RELEASED / "report/report.json").read_bytes()


def test_the_log_of_cover():
    (row,) = Journal(RELEASED).earlier
    assert (row.status, row.target_file, row.coverage_after) == ("kept", "src/Rent.ts", "100.00")


def test_the_usage_log(monkeypatch):
    class ThatMonth(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime(2026, 12, 31, tzinfo=UTC)

    monkeypatch.setattr(ledger, "datetime", ThatMonth)
    endpoint = Endpoint("http://127.0.0.1/v1", "any", 1, 1, None, None, None)
    assert ledger.Ledger(RELEASED / "usage.jsonl", endpoint).this_month() == pytest.approx(0.04)


def test_a_test_that_cover_wrote():
    source = (RELEASED / "covered.ts").read_text()
    assert f"// {RECORDED}\n" in source
    assert line(read_file(source).scenarios[1]) == "| Rent{bikeId: b1, hours: 25} | !Rental is too long"


def test_a_checksum_still_tells_an_edited_feature_from_an_untouched_one(cinema):
    keep(cinema, "features")
    assert cinema.run("story", "gherkin", "--from-design")[0] == 0
    edited = (RELEASED / "features/box-office/book-seats.feature").read_text().replace("Scenario", "Example", 1)
    cinema.write("features/box-office/book-seats.feature", edited)
    code, output = cinema.run("story", "gherkin", "--from-design")
    assert code == 2 and "edited by hand" in output


def test_a_storys_feature_stays_as_it_may_be_another_storys(cinema):
    keep(cinema, "features", "story.txt")
    code, output = cinema.run("story", "gherkin", "story.txt")
    assert code == 2 and "does not say which story" in output
    assert cinema.run("story", "gherkin", "story.txt", "--force")[0] == 0
    assert cinema.run("story", "gherkin", "story.txt")[0] == 0
