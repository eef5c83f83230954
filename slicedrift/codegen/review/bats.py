"""Inspecting a bats file."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from slicedrift.codegen.review.inspection import Fault, InspectedTest, Inspection, own_doubts, with_leading_comments
from slicedrift.core.paths import base_name
from slicedrift.toolchain.programs import CannotRun, run

_TEST = re.compile(r"""^[ \t]*@test[ \t]+(?P<title>.*\S)[ \t]+\{(?P<rest>.*)$""", re.MULTILINE)
_CHECK = re.compile(
    r"(^|[;&{]\s*)(\[\[? .*\$|\(\(|test .*\$|(assert|refute)\w*|diff |cmp |run (-\d+|!))|\| *grep", re.MULTILINE
)
_CHECK_THAT_CANNOT_FAIL = re.compile(r"^(\[|test |assert|refute).*\|\| *(true|:)$")
_FUNCTION = re.compile(r"^(?:function +)?([\w:-]+) *(?:\(\))?\s*\{(.*\}[ \t]*$|(?s:.*?)^\})", re.MULTILINE)
_ASSIGNMENT = re.compile(r"""(\w+)=("[^"]*"|[^\s"]+)""")
_LOAD = re.compile(r"""^[ \t]*(?:load|source|\.)[ \t]+["']?([^\s"';]+)""", re.MULTILINE)


def inspect_bats(root: Path, path: str, text: str, scripts: list[str]) -> Inspection:
    """`scripts` are the project's own."""
    code_lines = [_without_comment(line) for line in text.split("\n")]
    helpers = dict(_FUNCTION.findall("\n".join(code_lines)))
    cases = list(_cases_in(text, code_lines, helpers))
    faults = [*own_doubts(text), *_load_faults(root, path, text)]
    unchecked = ""
    try:
        faults += _syntax_faults(text)
    except CannotRun as reason:
        unchecked = str(reason)
    for case in cases:
        faults += [Fault("weak", weakness, case.lines[0]) for weakness in _weaknesses(case, scripts, helpers)]
    return Inspection(text, cases, faults, unchecked)


def _without_comment(line: str) -> str:
    if line.lstrip().startswith("#"):
        return ""
    return re.sub(r"""\s#[^"']*$""", "", line)


def _line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _cases_in(text: str, code_lines: list[str], helpers: dict[str, str]) -> Iterator[InspectedTest]:
    """A test is taken to go on until the next one starts."""
    lines = text.split("\n")
    setup = _run_for_every_test("\n".join(code_lines), helpers)
    heads = {_line_at(text, head.start()): head for head in _TEST.finditer(text)}
    starts = [with_leading_comments(lines, line, line)[0] for line in heads]
    ends = [*starts[1:], len(lines) + 1]
    for (line, head), start, end in zip(heads.items(), starts, ends, strict=False):
        body = _FUNCTION.sub("", "\n".join([head["rest"], *code_lines[line : end - 1]]))
        yield InspectedTest(_unquoted(head["title"]), range(start, end), _with_helpers(f"{setup}\n{body}", helpers))


def _unquoted(title: str) -> str:
    if len(title) < 2 or title[0] != title[-1] or title[0] not in "\"'":
        return title
    return re.sub(r'\\([$"`\\])', r"\1", title[1:-1])


def _run_for_every_test(code: str, helpers: dict[str, str]) -> str:
    above_the_tests = _TEST.split(_FUNCTION.sub("", code))[0]
    return "\n".join([above_the_tests, helpers.get("setup_file", ""), helpers.get("setup", "")])


def _with_helpers(code: str, helpers: dict[str, str]) -> str:
    pieces = [code]
    for piece in pieces:
        words = set(re.findall(r"[\w:-]+", piece))
        pieces += [body for name, body in helpers.items() if name in words and body not in pieces]
    return "\n".join(pieces)


def _weaknesses(case: InspectedTest, scripts: list[str], helpers: dict[str, str]) -> Iterator[str]:
    code = _without_idle_lines(case.code)
    if not any(base_name(script) in code for script in scripts):
        yield "it uses none of the project's scripts"
    if not _CHECK.search(code):
        yield "it asserts nothing that could fail"
    undefined = [name for name in re.findall(r"(?m)^(?:assert|refute)\w*", code) if name not in helpers]
    loads_a_library = re.search(r"(?m)^(load|source|\.|bats_load_library) ", code)
    if undefined and not loads_a_library:
        yield f"{undefined[0]} is not defined"
    if re.search(r"(?m)^skip\b", code):
        yield "it is skipped"


def _without_idle_lines(code: str) -> str:
    """Without the checks that cannot fail, and the variables that nothing reads."""

    def is_idle(line: str) -> bool:
        assignment = _ASSIGNMENT.fullmatch(line)
        is_unread = assignment and not re.search(rf"\$\{{?{assignment[1]}\b", code)
        return bool(is_unread or _CHECK_THAT_CANNOT_FAIL.search(line))

    return "\n".join(line for line in map(str.strip, code.split("\n")) if not is_idle(line))


def _load_faults(root: Path, path: str, text: str) -> Iterator[Fault]:
    for load in _LOAD.finditer(text):
        name = re.sub(r"^\$\{?BATS_TEST_DIRNAME\}?/", "", load[1])
        places = (base / f"{name}{ending}" for base in ((root / path).parent, root) for ending in ("", ".bash"))
        if "$" not in name and not any(map(os.path.isfile, places)):
            yield Fault("import", f"the import of {load[1]} does not resolve", _line_at(text, load.start()))


def _syntax_faults(text: str) -> list[Fault]:
    """From 1.10 on, `bats --count` runs a file's top level. So bash reads the code, and bats only the tests' titles."""
    with tempfile.TemporaryDirectory() as folder:
        return _faults_by_bash(text, Path(folder)) or _faults_by_bats(text, Path(folder))


def _faults_by_bash(text: str, folder: Path) -> list[Fault]:
    (folder / "draft.sh").write_bytes(_TEST.sub(r"a_test() {\g<rest>", text).encode())
    status, output = run(["bash", "-n", "draft.sh"], folder, BASH_ENV="")
    if not status:
        return []
    if error := re.search(r"line (\d+): (.*)", output):
        return [Fault("syntax", error[2], int(error[1]))]
    return [Fault("syntax", output.strip())]


def _faults_by_bats(text: str, folder: Path) -> list[Fault]:
    if not shutil.which("bats"):
        raise CannotRun("bats is not installed")
    titles = [re.sub(r"[^\w .:-]", " ", head["title"]) for head in _TEST.finditer(text)]
    empty_tests = "".join(f'@test "{title}" {{\n  :\n}}\n' for title in titles)
    (folder / "draft.bats").write_bytes(empty_tests.encode())
    status, output = run(["bats", "--count", "draft.bats"], folder)
    if not status and output.split()[-1:] == [str(len(titles))]:
        return []
    return [Fault("syntax", output.replace(f"{folder}/", "").strip())]
