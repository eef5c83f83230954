import json

import pytest

from slicedrift.core.errors import BrokenFile
from slicedrift.core.jsonio import dump_json, parse_json


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_encodings(encoding):
    assert parse_json('{\r\n"a": "é🎬"}'.encode(encoding)) == {"a": "é🎬"}


@pytest.mark.parametrize(
    "raw, cause, line",
    [
        (b" \n", "empty", None),
        (b'{\n"a": 1,\n}', "not valid JSON", 3),
        (b"{\r\n<<<<<<< ours\r\n}", "merge conflict", 2),
        ('{\n"a": "é"}'.encode("cp1252"), "not valid UTF-8", 2),
        (b"[" * 501 + b"]" * 501, "500 levels", None),
    ],
    ids=["empty", "comma", "conflict", "encoding", "depth"],
)
def test_faults_name_the_cause_and_the_line(raw, cause, line):
    with pytest.raises(BrokenFile) as caught:
        parse_json(raw)
    assert cause in caught.value.cause
    assert caught.value.line == line


def test_500_levels_and_brackets_in_text_are_within_the_limit():
    assert parse_json(b"[" * 500 + b"]" * 500)
    assert parse_json(json.dumps("[" * 600).encode()) == "[" * 600


def test_half_an_emoji_survives():
    assert parse_json(dump_json(["\ud83c"])) == ["\ud83c"]
