"""A program that reads the JSON of 0.1.0 finds every key and fingerprint in today's."""

import json

import pytest

from slicedrift.core.schemas import schema_error
from tests.released.stored import key_paths, stored_json


def printed(project, *arguments):
    with project.start(*arguments, "--format", "json") as process:
        return json.loads(process.communicate(timeout=120)[0])


def identities(document):
    keys = "fingerprint", "rule", "slice_id", "test", "spec", "file", "line"
    return {tuple(finding[key] for key in keys) for finding in document["findings"]}


@pytest.mark.parametrize(
    ("schema", "file"), [("findings", "findings.json"), ("audit", "audit.json"), ("report", "report/report.json")]
)
def test_the_stored_file_passes_the_schema(schema, file):
    assert schema_error(schema, stored_json(file)) is None


@pytest.mark.parametrize(("file", "command"), [("findings.json", ["check"]), ("audit.json", ["audit", "--plan"])])
def test_findings_keep_their_keys_and_fingerprints(cinema, file, command):
    old, new = stored_json(file), printed(cinema, *command)
    assert new["version"] == old["version"]
    assert key_paths(new) >= key_paths(old)
    assert identities(new) >= identities(old) != set()
