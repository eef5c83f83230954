"""Files as people really save them give the result of the clean file, or name the cause."""

import json
import unicodedata

import pytest

from tests.support import cinema as c

DESIGN = f"{c.BOOK}/slice.json"


@pytest.fixture
def clean(project):
    specs = c.booking("11", "Séance à deux", "2", "18.5"), c.refusal("12", "Complet"), c.refusal("13", "Jamais testé")
    project.model(
        c.book_design(*specs, id="10"), c.book_design(title="slice: Other", commands=[], events=[c.element("Sold out")])
    )
    project.write(c.BOOK_TEST, c.deciders(c.books("Séance à deux"), c.refuses("Complet"), c.books("neuf", given="")))
    project.write("slicedrift.toml", '# Réglages\n[severity]\nuntested-spec = "error"\n')
    project.write("src/BookSeats/.slice.json", {"id": "10"})
    return outcome(project)


def outcome(project):
    result = project.check()
    assert result.counts.in_sync == 2
    return [(f.rule, f.severity, f.spec, f.line is None) for f in result.findings], [
        change.document for change in result.changes
    ]


def rewritten(node, change):
    if isinstance(node, list):
        return [rewritten(item, change) for item in node]
    if not isinstance(node, dict):
        return node
    pairs = ((key, change(key, rewritten(value, change))) for key, value in node.items())
    return {key: value for key, value in pairs if value is not ...}


@pytest.mark.parametrize(
    "encoding, newline, form",
    [
        ("utf-8-sig", "\r\n", "NFC"),
        ("utf-16", "\r\n", "NFC"),
        ("utf-16-be", "\n", "NFC"),
        ("utf-8", "\r", "NFC"),
        ("utf-8", "\n", "NFD"),
    ],
)
def test_encodings_line_ends_and_accents(project, clean, encoding, newline, form):
    for file, raw in project.other_files().items():
        text = json.dumps(json.loads(raw), indent=2, ensure_ascii=False) if file.suffix == ".json" else raw.decode()
        text = text if file.suffix == ".ts" else unicodedata.normalize(form, text)
        file.write_bytes(text.replace("\n", newline).encode(encoding))
    assert outcome(project) == clean


FORMS = {
    "numbers as ids": lambda key, value: int(value) if isinstance(value, str) and value.isdigit() else value,
    "text as index": lambda key, value: str(value) if key == "index" else value,
    "null for a list": lambda key, value: None if value == [] else value,
    "no key for a list": lambda key, value: ... if value == [] else value,
    "null in a list": lambda key, value: [None, *value] if isinstance(value, list) else value,
    "a lone object": lambda key, value: value[0] if isinstance(value, list) and len(value) == 1 else value,
    "missing keys": lambda key, value: ... if key in ("index", "linkedId", "context", "status", "folder") else value,
    "lower case": lambda key, value: value.lower() if key in ("type", "name", "status") else value,
    "upper case": lambda key, value: value.upper() if key in ("type", "folder", "slice") else value,
}


@pytest.mark.parametrize("name", FORMS)
def test_shapes(project, clean, name):
    for file, raw in project.other_files().items():
        if file.suffix == ".json":
            project.write(file, rewritten(json.loads(raw), FORMS[name]))
    assert outcome(project) == clean


@pytest.mark.parametrize(
    "content, cause",
    [
        ([], "must be an object, not a list"),
        (c.book_design(events="none"), "'events' must be a list, not text"),
        (
            c.book_design(c.refusal("s1", "a") | {"given": [4]}),
            "in specification 1, each item of 'given' must be an object",
        ),
    ],
)
def test_a_wrong_shape_is_named(project, content, cause):
    project.write(DESIGN, content)
    (finding,) = project.findings("broken-file")
    assert finding.file == DESIGN
    assert cause in finding.message


def test_a_spec_with_no_id_gets_a_stable_one(project):
    project.model(c.book_design(c.refusal(None, "a")))
    (first,) = project.findings("untested-spec")
    project.model(c.book_design(c.refusal(None, "b"), c.refusal(None, "a")))
    assert [finding.spec == first.spec for finding in project.findings("untested-spec")] == [False, True]


def test_an_example_at_the_limit_of_nesting(project):
    deep = json.dumps(c.book_design(c.booking("s1", "a", "DEEP"))).replace('"DEEP"', '{"a":' * 490 + "1" + "}" * 490)
    project.model()
    project.write(DESIGN, deep)
    project.write(c.BOOK_TEST, c.deciders(c.books("a")))
    assert project.rules() == {"other-values"}
