"""A BATS file's score. A test of a script has a list of its own, also worth 100 points."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from slicedrift.audit.multilingual.outline_rules import is_edge_case
from slicedrift.audit.multilingual.outlines import FileOutline, OutlinedTest
from slicedrift.audit.scores import CriterionScore, FileScore, in_proportion
from slicedrift.audit.summary import FileSummary
from slicedrift.core.paths import base_name, folders_above, join
from slicedrift.core.text import count

BATS_POINTS = {
    "header": 10,
    "setup": 10,
    "target": 10,
    "safety": 10,
    "positive": 15,
    "negative": 15,
    "edges": 10,
    "spec": 10,
    "assertions": 10,
}
_POSITIVE_CASES = 5
_NEGATIVE_CASES = 4
_EDGE_CASES = 3
_KINDS_WANTED = 2
_WORDS_OF_A_STRATEGY = 8

_LOADED = re.compile(r"^\s*(?:load|source|\.)\s+.*?([\w-]+)(?:\.bash|\.sh)?[\"']?\s*$", re.MULTILINE)
_NO_PROSE = re.compile(r"#!.*|#\s*(shellcheck|bats \w+_tags|vim?:|-\*-|SPDX).*")
_LICENCE = re.compile(r"copyright|licen[cs]e", re.IGNORECASE)
_STRATEGY = re.compile(r"strateg|approach|test plan", re.IGNORECASE)
_COMMENT = re.compile(r"^#.*", re.MULTILINE)
_FUNCTION = re.compile(r"^(function |[\w-]+ *\(\))", re.MULTILINE)
_EDGE_HEADING = re.compile(r"[\W\d]*(edge|boundary|corner)\b", re.IGNORECASE)
_TEMPORARY_FOLDER = re.compile(r"mktemp\b.*\s(-\w*d|--directory)|\btemp_make\b|\bBATS_\w*TMPDIR\b|/tmp/|\$\{?TMPDIR")
_IS_EXECUTABLE = re.compile(r"(\[|\btest|&&| -a) +-x +\S|\bassert_file_executable\b")
_SAFETY_FLAGS = re.compile(
    r"(grep|assert|=~|==?\s).*(\bset([ .*+]|\\s|\[\[:\w+:]])+\\?-\S*[eu]|pipefail|errexit|nounset)"
)
_DOCUMENT = r"[\w./-]+\.(?:md|rst|adoc)\b"
_MUST_EXIST = re.compile(r"(?:(?:\[|\btest|&&) +-[efrs]|\bassert_(?:file_)?exists?) +([^\];\n]+)")
_A_SPEC = re.compile(rf"{_DOCUMENT}|(?i:(?<![a-z])(spec|specification|doc|documentation)s?(?![a-z]))")
_DOCUMENT_VARIABLE = re.compile(rf"\b(\w+)=.*{_DOCUMENT}")
_KINDS_OF_ASSERTION = {
    "the status": re.compile(r"\$\{?status\b|\bassert_(success|failure)\b|\brun( +--\S+)* +(!|-\d)"),
    "the output": re.compile(r"\$\{?(output|lines|stderr)|\b(assert|refute)_(output|line|stderr)|\bassert_\w+ +[\"'<]"),
    "a file": re.compile(
        r"(\[|\btest)( +!)? +-[defsxL] |\b(assert|refute)_(file|dir|exist|not_exist|link)|\b(grep|diff|cmp) "
    ),
}


def bats_score(
    file: FileOutline, summary: FileSummary, test_code: Sequence[FileOutline], is_file: Callable[[str], bool]
) -> FileScore:
    """`test_code` has the files that it may load."""
    checking = [test for test, judged in zip(file.tests, summary.tests, strict=True) if not judged.has_weak_check]
    code = "\n".join(test.text for test in checking).replace("\\\n", " ")
    refusals = [refuses for test in summary.tests for refuses in test.refusals]
    has_spec = _checks_for_a_document(code, file) or _names_a_document(file, is_file)
    listed_as_edges = set(_under_edge_headings(file))
    edges = sum(is_edge_case(test) or test in listed_as_edges for test in checking)
    criteria = (
        _met("header", _has_strategy(_header(file)), "Start the file with a comment that gives its strategy."),
        _setup([file, *_loaded_by(file, test_code)]),
        _met("target", _IS_EXECUTABLE.search(code), "Test that the script exists and is executable, with `[ -x … ]`."),
        _met("safety", _SAFETY_FLAGS.search(code), "Test that the script has `set -euo pipefail`."),
        _cases("positive", refusals.count(False), _POSITIVE_CASES, "in which it succeeds"),
        _cases("negative", refusals.count(True), _NEGATIVE_CASES, "in which it fails"),
        _cases("edges", edges, _EDGE_CASES, "at a boundary: zero, empty, or a limit"),
        _met("spec", has_spec, "Test that the script's spec document exists, or name that file in the header."),
        _assertions(code, len(checking), len(file.tests)),
    )
    return FileScore(file.path, (), len(file.tests), criteria, sum(test.checks_nothing for test in summary.tests))


def _met(name: str, is_met: object, next_step: str) -> CriterionScore:
    return in_proportion(name, int(bool(is_met)), 1, next_step, BATS_POINTS)


def _cases(name: str, have: int, need: int, what: str) -> CriterionScore:
    return in_proportion(name, have, need, f"Add {count(need - have, 'case')} {what}.", BATS_POINTS)


def _above_the_tests(file: FileOutline) -> str:
    return "\n".join(file.text.split("\n")[: file.tests[0].line - 1])


def _header(file: FileOutline) -> str:
    """The comments above the first function or test. A `load` or a variable may come before them."""
    return "\n".join(_COMMENT.findall(_FUNCTION.split(file.text, maxsplit=1)[0]))


def _under_edge_headings(file: FileOutline) -> Iterator[OutlinedTest]:
    """The tests from a comment such as `# --- Edge cases ---` up to the next comment between tests."""
    lines = file.text.split("\n")
    is_under_one = False
    for earlier, test in pairwise(file.tests):
        if comments := _COMMENT.findall("\n".join(lines[earlier.end_line : test.line - 1])):
            is_under_one = any(map(_EDGE_HEADING.match, comments))
        if is_under_one:
            yield test


def _checks_for_a_document(code: str, file: FileOutline) -> bool:
    variables = set(_DOCUMENT_VARIABLE.findall(file.text))
    paths = _MUST_EXIST.findall(code)
    return any(_A_SPEC.search(path) or variables.intersection(re.findall(r"\$\{?(\w+)", path)) for path in paths)


def _has_strategy(header: str) -> bool:
    """It uses the word, or is a sentence long and no licence."""
    prose = _NO_PROSE.sub("", header)
    is_a_sentence = len(re.findall(r"\w+", prose)) >= _WORDS_OF_A_STRATEGY and not _LICENCE.search(prose)
    return is_a_sentence or bool(_STRATEGY.search(prose))


def _names_a_document(file: FileOutline, is_file: Callable[[str], bool]) -> bool:
    folders = [*folders_above(file.path), ""]
    return any(is_file(join(folder, name)) for name in re.findall(_DOCUMENT, _header(file)) for folder in folders)


def _loaded_by(file: FileOutline, test_code: Sequence[FileOutline]) -> list[FileOutline]:
    names = set(_LOADED.findall(file.text))
    return [other for other in test_code if not other.tests and base_name(other.path).partition(".")[0] in names]


def _setup(files: list[FileOutline]) -> CriterionScore:
    setups = "\n".join(setup for file in files for setup in file.setups)
    # A `setup` often leaves the work to another function, here or in a loaded file.
    texts = (setups, _above_the_tests(files[0]), *(one.text for one in files[1:]))
    has_folder = bool(setups) and any(_TEMPORARY_FOLDER.search(_COMMENT.sub("", text)) for text in texts)
    parts = {
        "a `setup` that makes a temporary folder": has_folder,
        "a `teardown`": any(file.has_teardown for file in files),
    }
    missing = " and ".join(part for part, is_there in parts.items() if not is_there)
    return in_proportion("setup", sum(parts.values()), len(parts), f"Add {missing}.", BATS_POINTS)


def _assertions(code: str, checking: int, tests: int) -> CriterionScore:
    unused = [kind for kind, pattern in _KINDS_OF_ASSERTION.items() if not pattern.search(code)]
    kinds = min(len(_KINDS_OF_ASSERTION) - len(unused), _KINDS_WANTED)
    next_step = f"Also check {' or '.join(unused)}."
    if checking < tests:
        next_step = "Give each test a check, as the findings say."
    return in_proportion("assertions", kinds * checking, _KINDS_WANTED * tests, next_step, BATS_POINTS)
